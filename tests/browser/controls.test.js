// Undo, set-up, links, the keyboard, small screens and errors.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Explorer } from "./explorer.js";

test("undo takes back the table's reply too", async (t) => {
  const explorer = await Explorer.open(t, "?game=chomp:3x3");
  await explorer.choose("#opponent", "second");
  await explorer.clickOn("r3c3");
  assert.equal(await explorer.position(), "3,1,1");
  await explorer.click("#undo");
  assert.equal(await explorer.position(), "3,3,3");
  assert.ok(await explorer.page.isDisabled("#undo"));
});

test("a position is set up by clicking on any board", async (t) => {
  for (const [game, clicks, expected] of [
    ["chomp:3x4", "r2c2 r2c3", "4,3,1"],
    ["cram:2x3", "r1c1 r2c3 r1c2 r1c2", "x../..x"],
    ["tictactoe:3x3", "r1c1 r1c1 r2c2", "O../.X./..."],
    ["knight:2x3", "r1c1 r1c1 r2c3 r2c3", "x../..N"],
    ["hackenbush:BRR%2BGB", "1 2 5", "1,2,4:blue"],
  ]) {
    const explorer = await Explorer.open(t, `?game=${game}`);
    await explorer.click("#set-up");
    await explorer.clickOn(...clicks.split(" "));
    await explorer.click("#set-up");
    assert.equal(new URL(explorer.page.url()).searchParams.get("position"), expected);
  }
});

test("the cube is played on three layers", async (t) => {
  const explorer = await Explorer.open(t, "?game=tictactoe:3x3x3&position=XXX/OO./...//.../.../...//.../.../...");
  assert.equal(await explorer.page.locator("#board figure").count(), 3);
  await explorer.click("#set-up");
  await explorer.clickOn("l3r2c1");
  assert.equal(await explorer.position(), "XXX/OO./...//.../.../...//.../X../...");
});

test("a copied link leads to the same position", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const explorer = await Explorer.open(t, "?game=domineering:3x3&metric=distance", { permissions });
  await explorer.clickOn("r1c1-r2c1");
  await explorer.click("#side");
  await explorer.click("#share");
  const shared = await Explorer.open(t, await explorer.page.evaluate("navigator.clipboard.readText()"));
  assert.equal(await shared.position(), "x../x../...:v");
  assert.match(await shared.page.innerText("#status"), /distance \d/);
});

test("the keyboard alone plays and undoes", async (t) => {
  const explorer = await Explorer.open(t, "?game=tictactoe:3x3");
  await explorer.page.focus("#position");
  await explorer.press("Tab", "Tab", "ArrowDown", "ArrowRight", "Enter");
  assert.equal(await explorer.position(), ".../.X./...");
  await explorer.press("Space");
  assert.match(await explorer.position(), /O/);
  await explorer.press("u", "u");
  assert.equal(await explorer.position(), ".../.../...");
});

test("hidden values are given away nowhere", async (t) => {
  const explorer = await Explorer.open(t, "?game=chomp:2x3");
  await explorer.click("#values");
  assert.equal(await explorer.page.locator("#board .win, #moves .win, [title*=wins]").count(), 0);
  assert.equal(await explorer.page.locator("#moves button").first().innerText(), "r1c2");
  assert.equal(await explorer.headline(), "The player to move");
});

test("every board fits a phone", async (t) => {
  const phone = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
  for (const game of ["chomp:8x10", "cram:4x5", "knight:8x8", "hackenbush:BRR%2BGB", "divisor:99"]) {
    const { page } = await Explorer.open(t, `?game=${game}`, phone);
    const overflows = (/** @type {Element} */ part) => part.scrollWidth > part.clientWidth;
    assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360, game);
    assert.equal(await page.locator("#board").evaluate(overflows), false, game);
  }
});

test("a bad position is explained in plain text, and the game goes on", async (t) => {
  const explorer = await Explorer.open(t, "?game=chomp:2x3");
  await explorer.page.fill("#position", "<img src=x>");
  await explorer.press("Enter");
  assert.match(await explorer.page.innerText("#error"), /bad position `<img src=x>`/);
  await explorer.clickOn("r2c3");
  assert.equal(await explorer.position(), "3,2");
  assert.equal(await explorer.page.innerText("#error"), "");
});
