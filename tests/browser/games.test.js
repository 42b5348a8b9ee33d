// Whole games, played by clicking on the board.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Explorer } from "./explorer.js";

test("Chomp is won against the table by the bites marked as wins", async (t) => {
  const explorer = await Explorer.open(t, "?game=chomp:4x7");
  await explorer.choose("#opponent", "second");
  assert.equal(await explorer.page.locator("#board .mark").count(), 27);
  assert.ok((await explorer.playAll("W")) > 1);
  assert.equal(await explorer.position(), "1");
  assert.equal(await explorer.headline(), "Game over: you win");
});

test("Cram is lost against the table when it starts on a winning board", async (t) => {
  const explorer = await Explorer.open(t, "");
  await explorer.choose("#tables", "cram:3x4 outcome");
  await explorer.choose("#opponent", "first");
  const moves = await explorer.playAll("L");
  assert.equal(await explorer.page.locator(".domino").count(), 2 * moves + 1);
  assert.equal(await explorer.headline(), "Game over: the table wins");
});

test("tic-tac-toe is drawn against the table, and won against a blunder", async (t) => {
  const explorer = await Explorer.open(t, "?game=tictactoe:3x3");
  await explorer.clickOn("r1c1", "r2c1", "r1c2", "r2c2", "r1c3");
  assert.equal(await explorer.headline(), "Game over: O has lost");
  await explorer.click("#restart");
  await explorer.choose("#opponent", "second");
  assert.equal(await explorer.playAll("D"), 5);
  assert.equal(await explorer.headline(), "Game over: a draw");
});

test("a knight's tour is completed", async (t) => {
  const explorer = await Explorer.open(t, "?game=knight-tour:3x4");
  assert.equal(await explorer.playAll("W"), 12);
  assert.equal(await explorer.headline(), "The tour is complete");
});

test("a domino is laid by its two cells, in its side's direction only", async (t) => {
  const explorer = await Explorer.open(t, "?game=domineering:2x3");
  await explorer.clickOn("r1c1", "r1c2");
  assert.equal(await explorer.position(), ".../...:v");
  await explorer.clickOn("r2c2");
  assert.equal(await explorer.position(), ".x./.x.:h");
});

test("a cut in Hackenbush takes what stands on it", async (t) => {
  const explorer = await Explorer.open(t, "?game=hackenbush:BRR%2BGB");
  await explorer.clickOn("1");
  assert.equal(await explorer.position(), "4,5:red");
  await explorer.clickOn("4");
  assert.equal(await explorer.headline(), "Game over: blue has lost");
});

test("a game with no board is played from the list", async (t) => {
  const explorer = await Explorer.open(t, "?game=divisor:4");
  await explorer.click("#moves button");
  await explorer.click("#moves button");
  assert.equal(await explorer.position(), "4");
  assert.match(await explorer.headline(), /^Game over/);
});
