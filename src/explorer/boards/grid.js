// What the boards share: a grid of cells, on which moves are buttons.

import { element, mark } from "../dom.js";
import { describe } from "../report.js";

/** @import { Move } from "../api.js" */

/**
 * All that a board is drawn from. The rules stay on the server: a board offers the moves it is given.
 * @typedef {object} View
 * @property {string} game
 * @property {string} position
 * @property {Map<string, Move>} moves By name.
 * @property {string[]} played
 * @property {boolean} showsValues
 * @property {(move: Move) => void} play
 * @property {((position: string) => void) | null} edit Set while a position is being set up.
 */

/**
 * Counted from 0.
 * @type {(row: number, column: number) => string}
 */
export const squareName = (row, column) => `r${row + 1}c${column + 1}`;

/**
 * @param {string} className
 * @param {number} rows
 * @param {number} columns
 * @param {(row: number, column: number) => HTMLElement | null} cellAt From the top left.
 */
export function grid(className, rows, columns, cellAt) {
  const board = element("div", `grid ${className}`);
  board.style.setProperty("--rows", String(rows));
  board.style.setProperty("--columns", String(columns));
  for (let row = 0; row < rows; row += 1) {
    for (let column = 0; column < columns; column += 1) {
      const cell = cellAt(row, column);
      if (!cell) continue;
      cell.style.gridArea = `${row + 1} / ${column + 1}`;
      board.append(cell);
    }
  }
  return board;
}

/**
 * A place on the board. It plays the move of its name if there is one, and in set-up it edits.
 * @param {View} view
 * @param {object} place
 * @param {string} place.name
 * @param {string} place.className
 * @param {string} place.state In words, for a screen reader.
 * @param {() => string} place.edited The position after a click in set-up.
 * @param {...(Node | string)} content
 */
export function spot(view, { name, className, state, edited }, ...content) {
  const { edit, moves, showsValues } = view;
  const move = moves.get(name);
  const made = element(move || edit ? "button" : "div", className, ...content);
  made.dataset.name = name;
  made.classList.toggle("last", name === view.played.at(-1));
  made.ariaLabel = made.title = move ? describe(move, showsValues) : `${name}, ${state}`;
  if (edit) {
    made.onclick = () => edit(edited());
  } else if (move) {
    made.append(mark(showsValues ? move.outcome : null));
    made.onclick = () => view.play(move);
  } else {
    made.role = "img";
  }
  return made;
}

/**
 * While a move is pointed at, shows what it would take.
 * @param {HTMLElement} move
 * @param {() => HTMLElement[]} taken
 */
export function preview(move, taken) {
  if (!move.matches("button:has(.mark)")) return;
  move.onpointerenter = move.onpointerleave = ({ type }) => {
    for (const cell of taken()) cell.classList.toggle("doomed", type === "pointerenter");
  };
}

/**
 * A board's text with the letter at `index` replaced by the next of `cycle`.
 * @type {(text: string, index: number, cycle: string) => string}
 */
export function cycled(text, index, cycle) {
  const next = cycle[(cycle.indexOf(text[index]) + 1) % cycle.length];
  return text.slice(0, index) + next + text.slice(index + 1);
}
