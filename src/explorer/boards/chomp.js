// Chomp, with the poisoned row at the bottom.

import { grid, preview, spot, squareName } from "./grid.js";

/** @param {import("./grid.js").View} view */
export function drawChomp(view) {
  const [rows, columns] = view.game.split(":")[1].split("x").map(Number);
  const typed = view.position.split(",").map(Number);
  const lengths = Array.from({ length: rows }, (_, row) => typed[row] ?? 0);

  /**
   * In set-up, a square that is there is bitten, and one that is eaten grows back.
   * @type {(row: number, column: number) => string}
   */
  const edited = (row, column) => {
    const after =
      column < lengths[row]
        ? lengths.map((length, at) => (at < row ? length : Math.min(length, column)))
        : lengths.map((length, at) => (at > row ? length : Math.max(length, column + 1)));
    return after.filter(Boolean).join(",") || "1";
  };

  /** @type {HTMLElement[][]} */
  const cells = lengths.map(() => []);
  return grid("chomp", rows, columns, (fromTop, column) => {
    const row = rows - 1 - fromTop;
    const state = row + column === 0 ? "poison" : column < lengths[row] ? "there" : "eaten";
    const name = squareName(row, column);
    const place = { name, className: `cell ${state}`, state, edited: () => edited(row, column) };
    const cell = spot(view, place, state === "poison" ? "☠\uFE0E" : "");
    cells[row].push(cell);
    preview(cell, () => cells.slice(row).flatMap((line) => line.slice(column)));
    return cell;
  });
}
