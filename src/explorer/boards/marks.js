// Boards with one letter a cell, on which a move is a cell: tic-tac-toe and the knight games.

import { element } from "../dom.js";
import { cycled, grid, spot, squareName } from "./grid.js";

/** @import { View } from "./grid.js" */

/** @type {Record<string, [state: string, sign: string]>} */
const LETTERS = {
  ".": ["free", ""],
  X: ["X", "X"],
  O: ["O", "O"],
  x: ["visited", "•"],
  N: ["knight", "♞"],
};

/**
 * @param {View} view
 * @param {object} layer
 * @param {string} layer.className
 * @param {string} layer.text Rows joined by `/`.
 * @param {string} layer.prefix What the names of its cells start with.
 * @param {(index: number) => string} layer.edited The position after a click on that letter.
 */
function drawLayer(view, { className, text, prefix, edited }) {
  const rows = text.split("/");
  return grid(className, rows.length, rows[0].length, (row, column) => {
    const [state, sign] = LETTERS[rows[row][column]];
    const place = {
      name: prefix + squareName(row, column),
      className: (row + column) % 2 === 0 ? "cell" : "cell dark",
      state,
      edited: () => edited(row * (rows[0].length + 1) + column),
    };
    return spot(view, place, sign);
  });
}

/** @param {View} view */
export function drawTicTacToe(view) {
  const texts = view.position.split("//");
  const layers = texts.map((text, layer) =>
    drawLayer(view, {
      className: "marks",
      text,
      prefix: texts.length > 1 ? `l${layer + 1}` : "",
      edited: (index) => cycled(view.position, layer * (text.length + 2) + index, ".XO"),
    }),
  );
  if (layers.length === 1) return layers[0];
  const figures = layers.map((board, layer) =>
    element("figure", "", board, element("figcaption", "quiet", `Layer ${layer + 1}`)),
  );
  return element("div", "layers", ...figures);
}

/** @param {View} view */
export function drawKnight(view) {
  const text = view.position;
  /**
   * A visited square becomes the knight's, which leaves the one it was on.
   * @param {number} index
   */
  const edited = (index) =>
    cycled(text[index] === "x" ? text.replace("N", "x") : text, index, ".xN");
  return drawLayer(view, { className: "knight", text, prefix: "", edited });
}
