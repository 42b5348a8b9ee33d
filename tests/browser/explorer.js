// Starts a server and a browser for the tests, and drives the explorer as a person would.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const program = fileURLToPath(new URL("../../target/debug/tablebase", import.meta.url));
const dir = mkdtempSync(join(tmpdir(), "tablebase-"));
execFileSync(program, ["generate", "chomp:4x7", "cram:3x4", "--dir", dir, "--quiet"]);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const server = spawn(program, ["serve", "--port", "0", "--dir", dir, "--quiet"]);
const [site] = await once(createInterface(server.stdout), "line");

after(async () => {
  server.kill();
  await browser.close();
  rmSync(dir, { recursive: true });
});

export class Explorer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Opens a link. The test fails on any error in a script, and on any request to another site.
   * @param {import("node:test").TestContext} test
   * @param {string} link
   * @param {BrowserContextOptions} [device]
   */
  static async open(test, link, device) {
    const page = await browser.newPage(device);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(site) || faults.push(request.url()));
    page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(new URL(link, site).href);
    const explorer = new Explorer(page);
    await explorer.settle();
    return explorer;
  }

  async settle() {
    await this.page.waitForSelector("main[aria-busy=false]");
  }

  /** @param {string} selector */
  async click(selector) {
    await this.page.locator(selector).first().click();
    await this.settle();
  }

  /** @param {string[]} names Cells or moves on the board. */
  async clickOn(...names) {
    for (const name of names) await this.click(`#board [data-name="${name}"]`);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  /** @type {(selector: string, value: string) => Promise<void>} */
  async choose(selector, value) {
    await this.page.selectOption(selector, value);
    await this.settle();
  }

  /**
   * Clicks on marks with this letter until there is none, and counts them.
   * @param {string} letter
   */
  async playAll(letter) {
    const marks = `#board .mark:text-is("${letter}")`;
    let count = 0;
    for (; (await this.page.locator(marks).count()) > 0; count += 1) await this.click(marks);
    return count;
  }

  position = () => this.page.inputValue("#position");
  headline = () => this.page.innerText("#status strong");
}
