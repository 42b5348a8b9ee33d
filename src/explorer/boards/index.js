// The games that have a drawn board.

import { nameOf } from "../api.js";
import { drawChomp } from "./chomp.js";
import { drawDominoes } from "./dominoes.js";
import { drawKnight, drawTicTacToe } from "./marks.js";
import { drawStalks } from "./stalks.js";

/** @import { View } from "./grid.js" */

/** @type {Record<string, ((view: View) => HTMLElement | null) | undefined>} */
const BOARDS = {
  chomp: drawChomp,
  cram: drawDominoes,
  domineering: drawDominoes,
  hackenbush: drawStalks,
  knight: drawKnight,
  "knight-tour": drawKnight,
  tictactoe: drawTicTacToe,
};

/** @type {Record<string, string | undefined>} */
const OTHER_SIDE = { v: "h", h: "v", blue: "red", red: "blue" };

/** @param {View} view */
export const drawBoard = (view) => BOARDS[nameOf(view.game)]?.(view) ?? null;

/**
 * Leaves alone a position that names no side.
 * @param {string} position
 */
export const withOtherSide = (position) =>
  position.replace(/:(\w+)$/, (_, side) => `:${OTHER_SIDE[side] ?? side}`);
