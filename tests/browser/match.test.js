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
  // Both clicks bear the same time, however long the first takes to be drawn.
  await page.evaluate(async () => {
    for (const click of [1, 2].map((detail) => new MouseEvent("click", { detail }))) {
      document.querySelector("#moves button")?.dispatchEvent(click);
      while (document.querySelector("main[aria-busy=true]")) await new Promise(requestAnimationFrame);
    }
  });
  await page.waitForSelector("main[aria-busy=false]");
  assert.equal(await played(), "+1");
});

test("no answer outlasts its question", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7");
  const values = "#main :is(#board, #moves) :is(.win, .loss):visible";
  await explorer.ask("chomp:22x22");
  assert.equal(await explorer.count(values), 0);
  assert.match((await explorer.error()) ?? "", /chomp:22x22/);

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

test("the person keeps a side through a set-up, and takes the other on request", async (t) => {
  const noughts = await open(t, "?game=tictactoe:3x3&table=first");
  await noughts.setUp("X../.O./..X");
  assert.deepEqual([await noughts.played(), await noughts.headline()], ["Nothing yet.", "Your move, as O: you can draw"]);
  await noughts.setUp("X../.O./...");
  assert.match(await noughts.page.innerText("#status"), /as O.*The table played/s);
  await noughts.click("#undo");
  assert.deepEqual([await noughts.position(), await noughts.headline()], ["X../.O./...", "Setting up"]);

  const dominoes = await open(t, "?game=domineering:3x3&table=first");
  const board = (await dominoes.position()).slice(0, -2);
  await dominoes.click("#side");
  assert.equal(await dominoes.position(), `${board}:v`);
});

test("a typed set-up is taken, and Restart returns to it", async (t) => {
  const explorer = await open(t, "?game=nim:3,4,5");
  await explorer.setUp("1,2,3");
  assert.equal(await explorer.headline(), "The first player is to move, and loses");
  await explorer.click("#moves button");
  await explorer.click("#restart");
  assert.equal(await explorer.position(), "1,2,3");
});

test("Back leaves the settings alone", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7");
  await explorer.clickOn("r4c7", "r4c6");
  await explorer.click("#values");
  await explorer.choose("#opponent", "second");
  await explorer.page.evaluate("history.go(-2)");
  await explorer.page.getByText("Nothing yet.").waitFor();
  assert.deepEqual([await explorer.page.isChecked("#values"), await explorer.page.inputValue("#opponent")], [false, "second"]);
});

test("slow clicks on one spot all count, and a double click on Undo counts once", async (t) => {
  const explorer = await open(t, "?game=connect4:3x3");
  const { page } = explorer;
  await page.hover(`#board [data-name="r1c2"]`);
  for (const clickCount of [1, 2, 3]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await Promise.all([explorer.settle(), page.waitForTimeout(400)]);
  }
  assert.equal(await explorer.played(), "2, 2, 2");
  await page.dblclick("#undo");
  await explorer.settle();
  assert.equal(await explorer.played(), "2, 2");
});

test("a board is played on while its search is still going", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7");
  await explorer.page.route("**/api/probe?*position=7%2C7%2C7%2C6*", () => {});
  await explorer.page.click(`#board [data-move="r4c7"]`);
  await explorer.page.waitForSelector("#board .unknown");
  await explorer.clickOn("r4c6");
  assert.deepEqual([await explorer.played(), await explorer.count("#board .unknown")], ["r4c7, r4c6", 0]);
});

test("a missing table is named with its command, and with those that are there", async (t) => {
  const explorer = await open(t, "?game=chomp:20x20");
  assert.match(await explorer.page.innerText("#failure"), /Make it with: tablebase generate chomp:20x20.*tables: chomp:4x7/s);
});
