// A match stays the same match, whatever is pressed and however the server answers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { launch } from "./explorer.js";
import { serve } from "./program.js";

const open = await launch(await serve("chomp:4x7"));

test("Show, another metric and an idle set-up change nothing", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7&table=second");
  await explorer.playAll("W");
  const played = await explorer.played();
  for (const step of [
    () => explorer.click("#form button"),
    () => explorer.choose("#metric", "distance"),
    () => explorer.click("#set-up").then(() => explorer.click("#set-up")),
  ]) {
    await step();
    assert.deepEqual([await explorer.played(), await explorer.headline()], [played, "Game over: you win"]);
  }
});

test("a reload keeps the match, and Back takes a move back", async (t) => {
  const explorer = await open(t, "?game=cram:3x4&table=second");
  await explorer.clickOn("r1c1-r1c2");
  const played = await explorer.played();
  await explorer.page.reload();
  await explorer.settle();
  assert.deepEqual([await explorer.played(), await explorer.count(".bridge")], [played, 2]);
  await explorer.page.goBack();
  await explorer.page.getByText("Nothing yet.").waitFor();
  assert.equal(await explorer.position(), "..../..../....");
});

test("a link with a move that is not legal is refused", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7&move=r2c2&move=r3c3");
  assert.match((await explorer.error()) ?? "", /Move 2 of this link, r3c3/);
  assert.equal(await explorer.count("#board *"), 0);
});

test("when the table's reply fails, it is still the table's turn until a retry", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7&table=second");
  await explorer.page.route("**/api/probe*", (route) => route.abort());
  await explorer.clickOn("r4c7");
  assert.match((await explorer.error()) ?? "", /does not answer/);
  assert.deepEqual([await explorer.headline(), await explorer.count("[data-move]")], ["The table is to move", 0]);
  await explorer.page.unrouteAll();
  await explorer.click("#retry");
  assert.match(await explorer.page.innerText("#status"), /Your move.*The table played/s);
  assert.equal((await explorer.played()).split(", ").length, 2);
});

test("a double click makes one move", async (t) => {
  const { page, played } = await open(t, "?game=divisor:99");
  await page.locator("#moves button").dblclick({ delay: 200 });
  await page.waitForSelector("main[aria-busy=false]");
  assert.equal(await played(), "+1");
});

test("no answer outlasts its question", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7");
  const values = "#main :is(#board, #moves) :is(.win, .loss):visible";
  await explorer.ask("chomp:22x22");
  assert.equal(await explorer.count(values), 0);
  assert.match((await explorer.error()) ?? "", /whoever keeps these tables for one of chomp:22x22/);

  await explorer.ask("chomp:4x7");
  /** @type {(() => Promise<void>)[]} */
  const held = [];
  await explorer.page.route("**/api/probe?game=chomp*", (route) => held.push(() => route.continue()));
  await explorer.page.click(`#board [data-move="r2c2"]`);
  await explorer.page.getByText("Working…").waitFor();
  assert.equal(await explorer.count(values), 0);

  // The slow answer arrives after that of a later question.
  await explorer.page.selectOption("#tables", "outcome cram:3x3");
  await explorer.page.waitForSelector("#board .joint");
  await Promise.all(held.map((release) => release()));
  await explorer.settle();
  assert.equal(await explorer.position(), ".../.../...");
});
