// Whole games, played by clicking on the board.

import assert from "node:assert/strict";
import { test } from "node:test";

import { launch } from "./explorer.js";
import { serve } from "./program.js";

const open = await launch(await serve("chomp:4x7", "cram:3x4"));

test("Chomp is won against the table by the bites marked as wins", async (t) => {
  const explorer = await open(t, "?game=chomp:4x7");
  await explorer.choose("#opponent", "second");
  assert.equal(await explorer.page.locator("#board .mark").count(), 27);
  assert.ok((await explorer.playAll("W")) > 1);
  assert.equal(await explorer.position(), "1");
  assert.equal(await explorer.headline(), "Game over: you win");
});

test("Cram is lost against the table when it starts on a winning board", async (t) => {
  const explorer = await open(t, "");
  await explorer.choose("#tables", "outcome cram:3x4");
  await explorer.choose("#opponent", "first");
  const moves = await explorer.playAll("L");
  assert.equal(await explorer.count(".bridge"), 2 * moves + 1);
  assert.equal(await explorer.count(".last"), 2);
  assert.equal(await explorer.headline(), "Game over: the table wins");
});

test("tic-tac-toe is drawn against the table, and won against a blunder", async (t) => {
  const explorer = await open(t, "?game=tictactoe:3x3");
  await explorer.clickOn("r1c1", "r2c1", "r1c2", "r2c2", "r1c3");
  assert.equal(await explorer.headline(), "Game over: X wins");
  assert.equal(await explorer.count(".in-line[data-name^=r1]"), 3);
  assert.equal(await explorer.count(".in-line"), 3);
  await explorer.click("#restart");
  await explorer.choose("#opponent", "second");
  assert.equal(await explorer.playAll("D"), 5);
  assert.equal(await explorer.headline(), "Game over: a draw");
});

test("a knight's tour is completed", async (t) => {
  const explorer = await open(t, "?game=knight-tour:3x4");
  assert.equal(await explorer.playAll("W"), 12);
  assert.equal(await explorer.headline(), "Completed: you win");
  assert.equal((await explorer.page.getAttribute(".path polyline", "points"))?.split(" ").length, 12);
});

test("a domino is laid by its two cells, in its side's direction only", async (t) => {
  const explorer = await open(t, "?game=domineering:2x3");
  await explorer.clickOn("r1c1", "r1c2");
  assert.equal(await explorer.position(), ".../...:v");
  await explorer.clickOn("r2c2");
  assert.equal(await explorer.position(), ".x./.x.:h");
});

test("a cut in Hackenbush takes what stands on it", async (t) => {
  const explorer = await open(t, "?game=hackenbush:BRR%2BGB");
  await explorer.clickOn("1");
  assert.equal(await explorer.position(), "4,5:red");
  await explorer.clickOn("4");
  assert.equal(await explorer.headline(), "Game over: red wins");
});

test("a game with no board is played from the list", async (t) => {
  const explorer = await open(t, "?game=divisor:4");
  assert.equal(await explorer.headline(), "The first player is to move, and loses");
  await explorer.click("#moves button");
  await explorer.click("#moves button");
  assert.equal(await explorer.position(), "4");
  assert.equal(await explorer.headline(), "Game over: the second player wins");
  assert.match(await explorer.page.innerText("#status"), /The first player would be next/);
});

test("a cell with several moves offers a choice of them", async (t) => {
  const explorer = await open(t, "?game=ukodus:4&position=12../..../..../....");
  await explorer.clickOn("r1c3");
  assert.equal(await explorer.count(".choices button"), 2);
  await explorer.click(`.choices [data-move="r1c3=4"]`);
  assert.equal(await explorer.position(), "124./..../..../....");
});

test("a move that the search gave up on is marked as unknown, and can be played", async (t) => {
  const explorer = await open(t, "?game=knight-tour:3x4&position=N.../..../....");
  await explorer.page.route("**/api/probe*", async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, moves: json.moves.slice(0, -1) } });
  });
  await explorer.page.reload();
  await explorer.settle();
  assert.equal(await explorer.count("#board .unknown"), 1);
  await explorer.click("#board .unknown");
  assert.match(await explorer.played(), /^r\dc\d$/);
});

test("the table puts up a defence in a lost game", async (t) => {
  // Every move of O loses, and all but the block lose at once.
  const blocking = await open(t, "?game=tictactoe:3x3&position=XO./.X./...&table=first");
  assert.equal(await blocking.played(), "r3c3");
  // Two rows, the first longer by one, are lost. The largest bite would leave a single move to find.
  const nibbling = await open(t, "?game=chomp:4x7&position=7,6&table=first");
  assert.ok(["7,5", "6,6"].includes(await nibbling.position()));
});

test("an open choice shows the marks of its own moves, until Esc", async (t) => {
  const explorer = await open(t, "?game=quixo:3x3");
  const marks = () => explorer.page.locator("#board .layer button").evaluateAll((all) => all.map((it) => it.getAttribute("title") ?? ""));
  const before = await marks();
  await explorer.clickOn("r1c1");
  assert.deepEqual((await marks()).map((it) => it.split(" ")[0]), ["r1c1-r1c3", "r1c1-r3c1"]);
  await explorer.press("Escape");
  assert.deepEqual(await marks(), before);
});

test("a repetition is pointed out", async (t) => {
  const explorer = await open(t, "?game=quixo:3x3&position=X../.../..O:x");
  for (const [from, to] of ["r1c1 r1c3", "r3c3 r3c1", "r1c3 r1c1", "r3c1 r3c3"].map((it) => it.split(" "))) {
    await explorer.clickOn(from, to);
  }
  assert.match(await explorer.page.innerText("#status"), /has now stood 2 times/);
});

test("Kalah is played for its score", async (t) => {
  const explorer = await open(t, "?game=kalah:3x3&table=second");
  assert.match(await explorer.page.innerText("#status"), /score 2/);
  while ((await explorer.count("#moves button")) > 0) await explorer.click("#moves button");
  assert.equal(await explorer.headline(), "Game over: you win by 2");
});

test("Ukodus has its boxes, and no game's rules lean on another's", async (t) => {
  const explorer = await open(t, "?game=ukodus:4&position=12../34../..../....");
  assert.deepEqual([await explorer.count(".box-right"), await explorer.count(".box-foot")], [4, 4]);
  for (const game of ["domineering:2x2", "knight-tour:3x4", "kayles:5"]) {
    await explorer.ask(game);
    assert.doesNotMatch(await explorer.page.innerText("aside"), /Cram|[Aa]s for|same moves|octal/);
  }
});
