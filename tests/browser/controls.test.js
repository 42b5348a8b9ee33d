// Undo, set-up, links, the keyboard, small screens and errors.

import assert from "node:assert/strict";
import { test } from "node:test";

import { launch, PHONE } from "./explorer.js";
import { serve } from "./program.js";

const open = await launch(await serve());

test("undo takes back the table's reply too", async (t) => {
  const explorer = await open(t, "?game=chomp:3x3");
  await explorer.choose("#opponent", "second");
  await explorer.clickOn("r3c3");
  assert.equal(await explorer.position(), "3,1,1");
  await explorer.click("#undo");
  assert.equal(await explorer.position(), "3,3,3");
  assert.equal(await explorer.page.getAttribute("#undo", "aria-disabled"), "true");
});

test("a position is set up by clicking on any board", async (t) => {
  for (const [game, clicks, expected] of [
    ["chomp:3x4", "r2c2 r2c3", "4,3,1"],
    ["cram:2x3", "r1c1 r2c3 r1c2 r1c2", "x../..x"],
    ["tictactoe:3x3", "r1c1 r1c1 r2c2", "O../.X./..."],
    ["knight:2x3", "r1c1 r1c1 r2c3", "x../..N"],
    ["ukodus:4", "r1c1 r1c2 r1c2", "12../..../..../...."],
    ["hackenbush:BRR%2BGB", "1 2 5", "1,2,4:blue"],
  ]) {
    const explorer = await open(t, `?game=${game}`);
    await explorer.click("#set-up");
    await explorer.clickOn(...clicks.split(" "));
    await explorer.click("#set-up");
    assert.equal(new URL(explorer.page.url()).searchParams.get("position"), expected);
  }
});

test("the cube is played on three layers", async (t) => {
  const explorer = await open(t, "?game=tictactoe:3x3x3&position=XXX/OO./...//.../.../...//.../.../...");
  assert.equal(await explorer.page.locator("#board figure").count(), 3);
  await explorer.click("#set-up");
  await explorer.clickOn("l3r2c1");
  assert.equal(await explorer.position(), "XXX/OO./...//.../.../...//.../X../...");
});

test("a copied link leads to the same position", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const explorer = await open(t, "?game=domineering:3x3&metric=distance", { permissions });
  await explorer.clickOn("r1c1-r2c1");
  await explorer.click("#side");
  await explorer.click("#share");
  const shared = await open(t, await explorer.page.evaluate("navigator.clipboard.readText()"));
  assert.equal(await shared.position(), "x../x../...:v");
  assert.match(await shared.page.innerText("#status"), /distance \d/);
});

test("the keyboard alone plays and undoes", async (t) => {
  const explorer = await open(t, "?game=tictactoe:3x3");
  await explorer.page.focus("#position");
  await explorer.press("Tab", "Tab", "ArrowDown", "ArrowRight", "Enter");
  assert.equal(await explorer.position(), ".../.X./...");
  await explorer.press("Space");
  assert.match(await explorer.position(), /O/);
  await explorer.press("u", "u");
  assert.equal(await explorer.position(), ".../.../...");
});

test("hidden values are given away nowhere", async (t) => {
  const explorer = await open(t, "?game=chomp:2x3");
  await explorer.click("#values");
  assert.equal(await explorer.page.locator("#board .win, #moves .win, [title*=wins]").count(), 0);
  assert.equal(await explorer.page.locator("#moves button").first().innerText(), "r1c2");
  assert.equal(await explorer.headline(), "The first player is to move");
});

test("every board fits a phone", async (t) => {
  for (const game of ["chomp:8x10", "cram:4x5", "knight:8x8", "hackenbush:BRR%2BGB", "divisor:99"]) {
    const { page } = await open(t, `?game=${game}`, PHONE);
    const overflows = (/** @type {Element} */ part) => part.scrollWidth > part.clientWidth;
    assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360, game);
    assert.equal(await page.locator("#board > *").first().evaluate(overflows), false, game);
  }
});

test("a bad position is explained in plain text, and Back returns to the game", async (t) => {
  const explorer = await open(t, "?game=chomp:2x3");
  await explorer.page.fill("#position", "<img src=x>");
  await explorer.press("Enter");
  assert.match(await explorer.page.innerText("#error"), /Bad position `<img src=x>`/);
  await explorer.page.goBack();
  await explorer.page.waitForSelector("#board .mark");
  await explorer.clickOn("r2c3");
  assert.equal(await explorer.position(), "3,2");
  assert.equal(await explorer.error(), "");
});

test("a link copied during set-up leads to the position shown", async (t) => {
  const explorer = await open(t, "?game=cram:2x3", { permissions: ["clipboard-read", "clipboard-write"] });
  await explorer.click("#set-up");
  await explorer.clickOn("r1c2");
  await explorer.click("#share");
  const shared = await open(t, await explorer.page.evaluate("navigator.clipboard.readText()"));
  assert.equal(await shared.position(), ".x./...");
});

test("the arrow keys reach every entry of the picker", async (t) => {
  const explorer = await open(t, "");
  await explorer.page.focus("#tables");
  const entries = await explorer.page.locator("#tables optgroup option").allInnerTexts();
  assert.equal(new Set(entries).size, entries.length);
  for (const entry of entries.slice(1)) {
    await explorer.press("ArrowDown");
    assert.equal(await explorer.page.innerText("#tables :checked"), entry);
    assert.doesNotMatch(await explorer.page.innerText("main"), /--[a-z]/);
  }
});

test("the list starts from its top after a move, and the focus outlasts the game", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7");
  await explorer.click(`#moves [data-move="r4c7"]`);
  assert.equal(await explorer.page.locator("#moves").evaluate((list) => list.scrollTop), 0);
  await explorer.ask("chomp:4x7", "2");
  await explorer.page.focus("#board button");
  await explorer.press("Enter");
  assert.equal(await explorer.page.evaluate("document.activeElement.id"), "board");
});

test("on a phone, a bad set-up and a position with no board come into view", async (t) => {
  const explorer = await open(t, "?game=tictactoe:3x3", PHONE);
  await explorer.click("#set-up");
  await explorer.clickOn("r1c1", "r1c2");
  await explorer.click("#set-up");
  assert.ok(await explorer.isInView("#error"));
  assert.equal(await explorer.position(), "XX./.../...");
  await explorer.ask("divisor:999", "360");
  await explorer.click("#moves button:last-child");
  assert.ok(await explorer.isInView("#board .text"));
});

test("the signs of a value are explained where they appear", async (t) => {
  const explorer = await open(t, "?game=hackenbush:BRR%2BGB");
  assert.ok(await explorer.page.isVisible("#signs"));
  await explorer.ask("hackenbush:BRR");
  assert.ok(await explorer.page.isHidden("#signs"));
});

test("a click on any mark of any board plays that move", async (t) => {
  const stalks = "hackenbush:BRRBRBRBRBRBRBRBRB+BRBBRRBR+RB";
  for (const device of [{}, PHONE]) {
    const explorer = await open(t, "", device);
    // The marks lie in the same places whatever they show, so no search is waited for.
    await explorer.page.route("**/api/probe?*", (route) => route.fulfill({ status: 404, json: { error: "no table", kind: "no_table" } }));
    const examples = await explorer.page.locator("#tables optgroup option").allInnerTexts();
    for (const game of [...new Set(examples.map((it) => it.split(" by ")[0])), stalks, "chomp:18x18", "cram:6x6", "tictactoe:3x3x3"]) {
      await explorer.ask(game);
      const misread = await explorer.page.locator("#board .mark").evaluateAll((marks) =>
        marks.flatMap((mark) => {
          mark.scrollIntoView({ block: "center", inline: "center" });
          const { x, y, width, height } = mark.getBoundingClientRect();
          const points = [0.15, 0.5, 0.85].flatMap((a) => [0.15, 0.5, 0.85].map((b) => [a, b]));
          const hits = points.map(([a, b]) => document.elementFromPoint(x + a * width, y + b * height));
          const own = mark.closest("button");
          return hits.every((hit) => hit?.closest("button") === own) ? [] : [own?.title];
        }),
      );
      assert.deepEqual(misread, [], game);
    }
    await explorer.ask(stalks);
    await explorer.click(`#board [data-move="1"] .mark`);
    assert.equal(await explorer.played(), "1");
  }
});

test("a small phone shows the board, the opponent and the moves at once", async (t) => {
  for (const game of ["tictactoe:3x3", "chomp:8x10", "cram:4x6"]) {
    const explorer = await open(t, `?game=${game}`, { ...PHONE, viewport: { width: 320, height: 640 } });
    for (const part of ["#board .layer", "#opponent", "#moves button"]) assert.ok(await explorer.isInView(part), game + part);
  }
});

test("a page without its scripts says so", async (t) => {
  const explorer = await open(t, "");
  assert.equal(await explorer.count("#unloaded"), 0);
  await explorer.page.route("**/*.js", (route) => route.abort());
  await explorer.page.reload();
  await explorer.page.getByText("scripts have not loaded").waitFor();
});

test("a `#` in a link is a covered cell, and the copied HTML shows the position", async (t) => {
  const explorer = await open(t, "?game=cram:2x3&position=##./...", { permissions: ["clipboard-read", "clipboard-write"] });
  assert.equal(await explorer.position(), "xx./...");
  await explorer.click("#embed");
  const body = String(await explorer.page.evaluate("navigator.clipboard.readText()"));
  await explorer.page.route("**/essay.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await explorer.page.goto(new URL("essay.html", explorer.page.url()).href);
  await explorer.page.frameLocator("iframe").locator(".embedded #board .covered").nth(1).waitFor();
});
