// The explorer of a published site, in Chromium and in Firefox, against the program's own answers.
//
// Puppeteer drives these, since Playwright needs a Firefox of its own making.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import puppeteer from "puppeteer-core";

import { Host } from "./host.js";
import { inProject, newFolder, run } from "./program.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "puppeteer-core" */

const MODULE = "explorer-probes.wasm.xz";
const tables = inProject("tables");
const site = newFolder();
run("publish", site, "--dir", tables);

/** @param {Page} page */
const settle = (page) => page.waitForSelector("main:not([aria-busy=true])", { timeout: 120_000 });

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) =>
  page.$$eval(selector, (found) => found.map((it) => it.ariaLabel ?? it.textContent ?? ""));

/** @type {(page: Page, selector: string) => Promise<string>} */
const valueOf = (page, selector) =>
  page.$eval(selector, (field) => /** @type {HTMLInputElement} */ (field).value);

/** @type {(page: Page, selector: string) => Promise<void>} */
async function press(page, selector) {
  await page.$eval(selector, (button) => /** @type {HTMLElement} */ (button).click());
  await settle(page);
}

/** @type {Map<string, string>} Both browsers and both modules are asked the same. */
const answers = new Map();

/**
 * The page must list the moves that the program does, with the same values and in the same order.
 * @param {Page} page
 */
async function assertAnswersAsProgram(page) {
  const [game, metric, position] = await Promise.all(
    ["#game", "#metric", "#position"].map((field) => valueOf(page, field)),
  );
  const words = ["probe", game, position || "start", "--metric", metric, "--json", "--dir", tables];
  const printed = answers.get(String(words)) ?? run(...words);
  answers.set(String(words), printed);
  const answer = JSON.parse(printed);
  /** @type {Record<string, string>} */
  const verbs = { win: "wins", draw: "draws", loss: "loses" };
  const expected = answer.moves.map((/** @type {Record<string, string>} */ move) => {
    const facts = ["distance", "nimber", "score", "margin", "value"].filter((fact) => move[fact] != null);
    return [`${move.move} ${verbs[move.outcome]}`, ...facts.map((it) => `${it} ${move[it]}`)].join(", ");
  });
  assert.deepEqual(await texts(page, "#error"), [""], game);
  assert.deepEqual(await texts(page, "#moves button"), expected, `${game} ${position}`);
  const [status] = await texts(page, "#status");
  assert.equal(status.includes("From the table"), answer.source === "table", `${game}: ${status}`);
}

/**
 * Compares the first positions of the picker's entries in one of its groups, and counts those.
 * @type {(page: Page, group: string) => Promise<number>}
 */
async function compareEntries(page, group) {
  const entries = await page.$$eval(`#tables [label="${group}"] option`, (all) => all.map((it) => it.value));
  for (const entry of entries) {
    await page.select("#tables", entry);
    await settle(page);
    await assertAnswersAsProgram(page);
    await press(page, "#moves button:last-child");
    await assertAnswersAsProgram(page);
  }
  return entries.length;
}

for (const name of /** @type {const} */ (["chrome", "firefox"])) {
  describe(name, async () => {
    const browser = await puppeteer.launch({
      browser: name,
      executablePath: name === "chrome" ? process.env.CHROMIUM : process.env.FIREFOX,
      // Chromium has no sandbox for root.
      args: name === "chrome" && process.getuid?.() === 0 ? ["--no-sandbox"] : [],
      timeout: 120_000,
    });
    after(() => browser.close());

    /** @type {(test: TestContext, host: Host, link: string) => Promise<Page>} */
    const open = async (test, host, link) => {
      const [page, base] = [await browser.newPage(), await host.start(test)];
      /** @type {unknown[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error));
      page.on("request", (it) => it.url().startsWith(new URL(base).origin) || it.url().startsWith("data:") || faults.push(it.url()));
      test.after(() => page.close().then(() => assert.deepEqual(faults, [])));
      await page.goto(base + link);
      await settle(page);
      return page;
    };

    test("every committed table answers as the program does", async (t) => {
      const page = await open(t, new Host(site), "explorer.html");
      assert.equal(await compareEntries(page, "Stored tables"), readdirSync(tables).filter((it) => it.endsWith(".tb")).length);
    });

    test("small games are solved on the spot", async (t) => {
      const page = await open(t, new Host(site), "explorer.html");
      assert.ok((await compareEntries(page, "Small games")) > 5);
    });

    test("a damaged block is reported and never answered from", async (t) => {
      const [host, file] = [new Host(site), "cram_5x5.outcome.tb"];
      const page = await open(t, host, "explorer.html?game=cram:5x5");
      // What is read last is a block, since all else serves to find those.
      const bytes = readFileSync(join(site, file));
      const { start, end } = host.requests.findLast((it) => it.name === file) ?? assert.fail();
      host.replaced.set(file, Buffer.from(bytes).fill(0x55, start, end));
      await page.reload();
      await settle(page);
      assert.match((await texts(page, "#error"))[0], /checksum/);
      assert.deepEqual(await texts(page, ":is(#board, #moves) :is(.win, .draw, .loss)"), []);

      host.replaced.clear();
      await press(page, "#retry");
      await assertAnswersAsProgram(page);
    });

    test("a host that ignores ranges is not asked again for a table", async (t) => {
      const host = Object.assign(new Host(site), { ignoresRanges: true });
      const page = await open(t, host, "explorer.html?game=chomp:14x14");
      await assertAnswersAsProgram(page);
      host.requests = [];
      await press(page, `#board [data-move="r9c9"]`);
      await assertAnswersAsProgram(page);
      assert.deepEqual(host.requests, []);
    });

    test("a table's page leads into the explorer, and gives a frame to embed", async (t) => {
      const host = new Host(site);
      const page = await open(t, host, "hackenbush_brr%2Bgb.outcome.html");
      const [frame] = await texts(page, "#embed");
      await page.goto(await page.$eval("a.explore", (link) => link.href));
      await settle(page);
      assert.equal(await valueOf(page, "#game"), "hackenbush:BRR+GB");

      host.replaced.set("essay.html", Buffer.from(frame.replace("URL", ".")));
      await page.goto(new URL("essay.html", page.url()).href);
      const inner = await page.waitForFrame((it) => it.url().includes("embed"));
      await inner.waitForSelector("#board .win");
      assert.equal(await inner.$eval("form", (form) => form.checkVisibility()), false);
    });

    if (name === "firefox") return;

    test("the site's charts fit a phone", async (t) => {
      const page = await open(t, new Host(site), "chomp_14x14.outcome.html");
      await page.setViewport({ width: 360, height: 640 });
      const edges = await page.$$eval("figure:not(.wide) img, .wide", (all) => all.map((it) => it.getBoundingClientRect().right));
      assert.ok(edges.length > 0 && edges.every((right) => right <= 360), String(edges));
    });

    test("a site that is cut into parts answers alike", async (t) => {
      const [few, parted] = [newFolder(), newFolder()];
      cpSync(join(tables, "cram_5x5,misere.outcome.tb"), join(few, "cram_5x5,misere.outcome.tb"));
      run("publish", parted, "--dir", few, "--part-size", "20K");
      await assertAnswersAsProgram(await open(t, new Host(parted), "explorer.html"));
    });

    test("the largest part that is advised is read from a host that ignores ranges", async (t) => {
      const host = Object.assign(new Host(site), { ignoresRanges: true });
      // Bytes after a table's end would be damage, so the limit is tried on the download alone.
      host.replaced.set("part.bin", Buffer.alloc(25 << 20));
      const page = await open(t, host, "explorer.html");
      const script = `import("./explorer-download.js")
        .then((it) => it.downloadRange({ file: "part.bin", start: 0, end: 9, file_bytes: ${25 << 20} }))
        .then(({ bytes }) => bytes.length)`;
      assert.equal(await page.evaluate(script), 25 << 20);
    });

    test("a search gives way to the next question", async (t) => {
      const page = await open(t, new Host(site), "explorer.html");
      await page.goto(`${page.url().split("?")[0]}?game=connect4:7x7`);
      await page.waitForSelector("#board .unknown");
      const ended = new Promise((resolve) => page.once("workerdestroyed", resolve));
      await page.select("#tables", "outcome cram:3x3");
      await Promise.all([ended, settle(page)]);
      await assertAnswersAsProgram(page);
    });

    test("the index fits a phone and goes by size, and a wide picture keeps its size", async (t) => {
      const page = await open(t, new Host(site), "explorer.html");
      await page.setViewport({ width: 360, height: 640 });
      await page.goto(new URL("index.html", page.url()).href);
      assert.ok(await page.$eval(".wide", (it) => it.scrollWidth <= it.clientWidth));
      const games = await texts(page, "td:first-child");
      assert.ok(games.indexOf("chomp:8x10") < games.indexOf("chomp:14x14"));
      await page.goto(new URL("coins_100.outcome.html", page.url()).href);
      assert.ok(await page.$eval(".wide img", (it) => it.clientWidth === Number(it.getAttribute("width"))));
      await page.goto(await page.$eval("a.play", (link) => link.href));
      await settle(page);
      assert.equal(await valueOf(page, "#opponent"), "second");
    });

    test("the code leaves room within a megabyte for a large table's first answer", async (t) => {
      const host = new Host(site);
      await open(t, host, "explorer.html?game=cram:5x5");
      const sent = host.requests.reduce((sum, { start, end }) => sum + end - start, 0);
      assert.ok(sent < 1_000_000, String(sent));
    });

    const fresh = process.env.FRESH_MODULE;
    test("a module built from today's source answers alike", { skip: !fresh }, async (t) => {
      const host = new Host(site);
      host.replaced.set(MODULE, readFileSync(fresh ?? ""));
      const page = await open(t, host, "explorer.html");
      for (const group of ["Stored tables", "Small games"]) assert.ok(await compareEntries(page, group));
    });
  });
}
