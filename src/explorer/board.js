// The board of a match, drawn from the game's own diagram: its moves as marks to click, and the
// traces of those played. No game's rules are known here.

import { element, onSingleClick } from "./dom.js";
import { Grid } from "./grid.js";
import { framed, hasFixedCells, isDrawable, longestLines, spotsOf } from "./layout.js";
import { describe, mark, moveList } from "./report.js";

/** @import { Spot } from "./layout.js" */
/** @import { Match, Move } from "./match.js" */
/** @import { SetUp } from "./setup.js" */

/** @typedef {{cell: number, side: string, moves: Move[]}} Anchor A cell or a side of one. */

/**
 * Whether moves lay pieces over empty cells, in which no cell of a piece comes first.
 * @type {(spots: Spot[], moves: Move[]) => boolean}
 */
function arePlacements(spots, moves) {
  const sets = new Set(moves.map(({ cells }) => cells.toSorted().join()));
  return sets.size === moves.length && moves.every(({ cells }) => cells.every((cell) => spots[cell].look === "empty"));
}

/**
 * Where the marks go: between the two cells of a domino, and otherwise on a move's first cell.
 * @type {(grid: Grid, moves: Move[]) => Anchor[]}
 */
function anchorsOf(grid, moves) {
  /** @type {Map<string, Anchor>} */
  const anchors = new Map();
  const mayJoin = arePlacements(grid.spots, moves);
  for (const move of moves) {
    const [one, other] = move.cells.map((cell) => grid.spots[cell]);
    const joint = mayJoin && move.cells.length === 2 ? grid.joint(one, other) : null;
    const [cell, side] = [move.cells[joint && joint.spot === other ? 1 : 0], joint?.side ?? ""];
    const anchor = anchors.get(cell + side) ?? { cell, side, moves: [] };
    anchors.set(cell + side, anchor);
    anchor.moves.push(move);
  }
  return [...anchors.values()].sort((a, b) => a.cell - b.cell);
}

/**
 * Lays a button for each anchor of some moves, and returns them.
 * @param {Grid} grid
 * @param {Move[]} moves
 * @param {boolean} showsValues
 * @param {(anchor: Anchor) => void} click
 */
function layMarks(grid, moves, showsValues, click) {
  return anchorsOf(grid, moves).map((anchor) => {
    const { cell, side, moves: own } = anchor;
    const [best] = own;
    const button = element("button", side ? `joint ${side}` : "over");
    const kinds = new Map(own.map((move) => [showsValues && move.outcome, move]));
    button.append(...[...kinds.values()].map((move) => mark(move, showsValues)));
    if (own.length === 1) button.dataset.move = best.move;
    else button.dataset.choice = grid.spots[cell].name;
    button.ariaLabel = button.title =
      own.length === 1 ? describe(best, showsValues) : `${grid.spots[cell].name}: ${own.length} moves`;
    button.classList.toggle("aside", !side && grid.spots[cell].sign !== "");
    onSingleClick(button, () => click(anchor));
    button.onpointerenter = button.onpointerleave = ({ type }) => {
      for (const touched of own.length === 1 ? best.cells : []) {
        grid.cells[touched].classList.toggle("touched", type === "pointerenter");
      }
    };
    return grid.lay(button, grid.spots[cell]);
  });
}

/**
 * The moves that a click on a bare cell means. One that is named after its column is made anywhere in that.
 * @type {(grid: Grid, moves: Move[], cell: number) => Move[]}
 */
function inColumn({ spots }, moves, cell) {
  const areColumns = moves.every(({ move, cells }) => move === String(spots[cells[0]].column + 1));
  const isGrid = spots[cell].name.startsWith("r");
  return areColumns && isGrid ? moves.filter(({ move }) => move === String(spots[cell].column + 1)) : [];
}

/**
 * Makes the moves playable. Where a click leaves several, they are listed under the board, and only
 * their marks are shown, each on another of its cells.
 * @param {Grid} grid
 * @param {Move[]} moves
 * @param {boolean} showsValues
 * @param {(move: Move) => void} play
 */
function offerMoves(grid, moves, showsValues, play) {
  const list = element("div", "choices");
  /** @typedef {{cell: number, moves: Move[]} | null} Choice */
  /** @type {Choice} */
  let chosen = null;
  /** @type {HTMLElement[]} */
  let marks = [];

  /** @param {Choice} choice */
  const choose = (choice) => {
    chosen = choice;
    const targets = new Set(choice?.moves.flatMap(({ cells }) => cells));
    for (const [index, made] of grid.cells.entries()) {
      made.classList.toggle("chosen", index === choice?.cell);
      made.classList.toggle("target", targets.has(index));
      made.classList.remove("touched");
    }
    /** @type {(move: Move) => Move} */
    const onward = (move) => ({
      ...move,
      cells: move.cells.toSorted((a, b) => Number(a === choice?.cell) - Number(b === choice?.cell)),
    });
    const hadFocus = [...marks, list].some((it) => it.contains(document.activeElement));
    marks.forEach((it) => it.remove());
    marks = layMarks(grid, choice ? choice.moves.map(onward) : moves, showsValues, ({ cell, side, moves }) =>
      side && moves.length === 1 ? play(moves[0]) : click(cell, moves),
    );
    list.replaceChildren(...(choice ? moveList(choice.moves, showsValues, false, play) : []));
    if (hadFocus) marks[0]?.focus({ preventScroll: true });
  };

  /** @type {(cell: number, own: Move[]) => void} */
  const click = (cell, own) => {
    /** @type {(among: Move[]) => Move[]} */
    const through = (among) => among.filter(({ cells }) => cells.includes(cell));
    const completed = chosen && chosen.cell !== cell ? through(chosen.moves) : [];
    const meant = completed.length > 0 ? completed : own;
    if (meant.length === 1) return play(meant[0]);
    const starting = arePlacements(grid.spots, moves) ? [] : moves.filter(({ cells }) => cells[0] === cell);
    const open = [meant, starting, through(moves)].find((it) => it.length > 0);
    choose(chosen?.cell === cell || !open ? null : { cell, moves: open });
  };

  for (const [cell, made] of grid.cells.entries()) onSingleClick(made, () => click(cell, inColumn(grid, moves, cell)));
  list.addEventListener("cancel", () => chosen && choose(null));
  choose(null);
  return list;
}

/**
 * Shows the pieces laid, the last move, a lone player's path, and the line that ended the game.
 * @type {(grid: Grid, match: Match) => void}
 */
function showPast(grid, { steps, now, isOver, answer }) {
  const byName = new Map(grid.spots.map((spot) => [spot.name, spot]));
  /** @type {(spot: Spot, className: string) => void} */
  const flag = (spot, className) => grid.cells[grid.spots.indexOf(spot)].classList.add(className);
  const played = steps.map(({ before, move }) => {
    const spots = before.diagram && isDrawable(before.diagram) ? spotsOf(before.diagram) : [];
    return move.cells.flatMap((cell) => byName.get(spots[cell]?.name) ?? []);
  });

  for (const [index, piece] of played.entries()) {
    if (piece.length < 2 || !piece.every(({ look }) => look === "covered")) continue;
    const side = `side-${steps[index].side}`;
    for (const [count, spot] of piece.entries()) {
      ["laid", side].forEach((className) => flag(spot, className));
      for (const joint of piece.slice(0, count).flatMap((other) => grid.joint(spot, other) ?? [])) {
        grid.lay(element("div", `bridge ${joint.side} ${side}`), joint.spot);
      }
    }
  }
  for (const spot of played.at(-1) ?? []) flag(spot, "last");
  const path = played.flatMap((spots) => spots.slice(0, 1));
  if (now.solitaire && path.length > 1) grid.trace(path);
  if (isOver && now.sides && answer && answer.outcome !== "draw") {
    for (const spot of longestLines(grid.spots, now.sides)) flag(spot, "in-line");
  }
}

/**
 * Null for a position that has no picture.
 * @type {(match: Match, moves: Move[], play: (move: Move) => void) => HTMLElement[] | null}
 */
export function drawMatch(match, moves, play) {
  const { diagram } = match.now;
  const spots = diagram && isDrawable(diagram) ? framed(diagram, match.first.diagram) : [];
  if (!diagram || spots.length === 0) return null;
  const grid = new Grid(diagram, spots, () => false);
  if (hasFixedCells(diagram)) showPast(grid, match);
  // A user's game may name no cells for a move, or cells that its diagram lacks.
  const drawn = moves.filter(({ cells }) => cells.length > 0 && cells.every((it) => it < diagram.cells.length));
  return [element("div", "scroller", grid.element), offerMoves(grid, drawn, match.state.showsValues, play)];
}

/** @type {(setUp: SetUp, edit: (cell: number) => void) => HTMLElement[] | null} */
export function drawDraft({ diagram, spots, takesClicks }, edit) {
  if (!diagram || spots.length === 0) return null;
  const grid = new Grid(diagram, spots, (cell) => takesClicks && spots[cell].look !== "absent");
  for (const [cell, made] of grid.cells.entries()) {
    if (made.matches("button")) made.onclick = () => edit(cell);
  }
  return [element("div", "scroller", grid.element)];
}
