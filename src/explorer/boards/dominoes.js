// Cram and Domineering. A move is the mark between its two cells, or a click on each of them.

import { element } from "../dom.js";
import { cycled, grid, preview, spot, squareName } from "./grid.js";

/** @import { View } from "./grid.js" */

/**
 * Lays an element over the two cells of a move such as `r1c1-r1c2`.
 * @type {(made: HTMLElement, move: string) => HTMLElement}
 */
function across(made, move) {
  const [top, left, bottom, right] = (move.match(/\d+/g) ?? []).map(Number);
  made.style.gridArea = `${top} / ${left} / ${bottom + 1} / ${right + 1}`;
  made.classList.add(top === bottom ? "horizontal" : "vertical");
  return made;
}

/** @type {(view: View, cells: Map<string, HTMLElement>) => void} */
function playByCells({ moves, play }, cells) {
  let chosen = "";
  for (const [name, cell] of cells) {
    cell.onclick = () => {
      const move = moves.get(`${chosen}-${name}`) ?? moves.get(`${name}-${chosen}`);
      cells.get(chosen)?.classList.remove("chosen");
      chosen = move || name === chosen || cell.matches(".covered") ? "" : name;
      cells.get(chosen)?.classList.add("chosen");
      if (move) play(move);
    };
  }
}

/** @param {View} view */
export function drawDominoes(view) {
  const rows = view.position.split(":")[0].split("/");
  /** @type {Map<string, HTMLElement>} */
  const cells = new Map();
  const board = grid("dominoes", rows.length, rows[0].length, (row, column) => {
    const [name, state] = [squareName(row, column), rows[row][column] === "." ? "free" : "covered"];
    const edited = () => cycled(view.position, row * (rows[0].length + 1) + column, ".x");
    const cell = spot(view, { name, className: `cell ${state}`, state, edited });
    cells.set(name, cell);
    return cell;
  });
  /** @param {string} move */
  const cellsOf = (move) => move.split("-").flatMap((name) => cells.get(name) ?? []);

  for (const move of view.played) {
    for (const cell of cellsOf(move)) cell.classList.add("under");
    const className = move === view.played.at(-1) ? "domino last" : "domino";
    board.append(across(element("div", className), move));
  }
  for (const name of [...view.moves.keys()].sort()) {
    const joint = spot(view, { name, className: "joint", state: "", edited: () => view.position });
    preview(joint, () => cellsOf(name));
    board.append(across(joint, name));
  }
  if (!view.edit) playByCells(view, cells);
  return board;
}
