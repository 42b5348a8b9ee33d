// Times the first answer of a published site's explorer in Chromium, and counts what it fetches.
//
//     CHROMIUM=$(command -v chromium) node tests/browser/measure.js SITE DELAY_MS SPEC...

import { chromium } from "playwright-core";

import { Host } from "./host.js";

const [site, delay, ...specs] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
for (const game of specs) {
  const host = Object.assign(new Host(site), { delay: Number(delay) });
  /** @type {(() => unknown)[]} */
  const endings = [];
  const [page, base] = [await browser.newPage(), await host.start({ after: (it) => endings.push(it) })];
  /** @type {(label: string, act: () => Promise<unknown>) => Promise<void>} */
  const measure = async (label, act) => {
    const started = performance.now();
    host.requests = [];
    await act();
    await page.waitForSelector("main[aria-busy=false]", { timeout: 120_000 });
    const [ms, error] = [Math.round(performance.now() - started), await page.textContent("#error")];
    const bytes = host.requests.reduce((sum, { start, end }) => sum + end - start, 0);
    console.log(`${game}, ${label}: ${ms} ms, ${host.requests.length} requests, ${bytes} bytes ${error}`);
  };
  await measure("first answer", () => page.goto(`${base}explorer.html?${new URLSearchParams({ game })}`));
  await measure("after a move", () => page.locator("#moves button").last().dispatchEvent("click"));
  await page.close();
  endings.forEach((end) => end());
}
await browser.close();
