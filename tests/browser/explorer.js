// Starts a browser for the tests, and drives the explorer as a person would.

import assert from "node:assert/strict";
import { after } from "node:test";

import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/**
 * Gives a way to open links from `base`. A test fails on any error in a script, and on any request
 * to another site.
 * @param {string} base
 */
export async function launch(base) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  after(() => browser.close());

  /** @type {(test: TestContext, link: string, device?: BrowserContextOptions) => Promise<Explorer>} */
  const open = async (test, link, device) => {
    const page = await browser.newPage(device);
    page.setDefaultTimeout(120_000);
    const address = new URL(link, base);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (it) => new URL(it.url()).host === address.host || faults.push(it.url()));
    page.on("console", (line) => /Security.Policy/.test(line.text()) && faults.push(line.text()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(address.href);
    const explorer = new Explorer(page);
    await explorer.settle();
    return explorer;
  };
  return open;
}

export class Explorer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  async settle() {
    await this.page.waitForSelector("main:not([aria-busy=true])");
  }

  /** @param {string} selector */
  async click(selector) {
    await this.page.locator(selector).first().click();
    await this.settle();
  }

  /** @param {string[]} names Cells or moves on the board. */
  async clickOn(...names) {
    for (const name of names) {
      // By its place, since a move's button may lie over the cell.
      await this.page.locator(`#board :is([data-name="${name}"], [data-move="${name}"])`).first().click({ force: true });
      await this.settle();
    }
  }

  /** @type {(game: string, position?: string) => Promise<void>} */
  async ask(game, position = "") {
    await this.page.fill("#game", game);
    await this.page.fill("#position", position);
    await this.press("Enter");
  }

  /** @param {string} position */
  async setUp(position) {
    await this.click("#set-up");
    await this.page.fill("#position", position);
    await this.click("#set-up");
  }

  /** @param {string} selector */
  isInView(selector) {
    return this.page.locator(selector).first().evaluate((part) => {
      const { top, bottom, left, right } = part.getBoundingClientRect();
      return top >= -1 && left >= 0 && bottom <= innerHeight + 1 && right <= innerWidth && bottom > top;
    });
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
  played = () => this.page.innerText("#played");
  error = () => this.page.textContent("#error");
  count = (/** @type {string} */ selector) => this.page.locator(selector).count();
  headline = () => this.page.innerText("#status strong");
}
