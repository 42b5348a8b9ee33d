// A match in words: how it stands, and the list of moves.

import { element, mark } from "./dom.js";

/** @import { Details, Move } from "./api.js" */
/** @import { Match } from "./match.js" */

const MOST_MOVES_LISTED = 2000;
const LONGEST_POSITION_LISTED = 24;
const SOURCES = { table: "From the table", solved: "Solved on the spot", theory: "By theory" };
const VERBS = { win: "wins", draw: "draws", loss: "loses" };

/** @param {Details} details */
function facts({ distance, nimber, margin, value }) {
  const known = Object.entries({ distance, nimber, margin, value });
  return known.filter(([, fact]) => fact != null).map((pair) => pair.join(" "));
}

/** @type {(move: Move, showsValues: boolean) => string} */
export const describe = (move, showsValues) =>
  showsValues ? [`${move.move} ${VERBS[move.outcome]}`, ...facts(move)].join(", ") : move.move;

/** @param {Match} match */
function ending({ now, isSolitaire, hasOpponent, isTablesTurn }) {
  if (now.outcome === "draw") return "Game over: a draw";
  const moverWon = now.outcome === "win";
  if (isSolitaire) return moverWon ? "The tour is complete" : "Game over: no move is left";
  if (hasOpponent) return `Game over: ${moverWon === isTablesTurn ? "the table wins" : "you win"}`;
  return `Game over: ${now.to_move ?? "the player to move"} has ${moverWon ? "won" : "lost"}`;
}

/** @type {(match: Match, showsValues: boolean) => string} */
function headline(match, showsValues) {
  const { finished, outcome, to_move: side } = match.now;
  if (finished) return ending(match);
  if (match.isSolitaire && showsValues) {
    return outcome === "win" ? "A tour can be completed" : "No tour can be completed";
  }
  if (match.hasOpponent || match.isSolitaire) {
    const turn = side ? `Your move, as ${side}` : "Your move";
    const prospect = { win: "you can win", draw: "you can draw", loss: "the table can win" };
    return showsValues ? `${turn}: ${prospect[outcome]}` : turn;
  }
  const mover = side ? side[0].toUpperCase() + side.slice(1) : "The player";
  return `${mover} to move${showsValues ? ` ${VERBS[outcome]}` : ""}`;
}

/** @type {(match: Match, showsValues: boolean) => (Node | string)[]} */
export function status(match, showsValues) {
  const { now, played, hasOpponent, isTablesTurn } = match;
  const last = played.at(-1)?.move.move;
  const sentences = [
    last && hasOpponent && !isTablesTurn && `The table played ${last}`,
    showsValues && [SOURCES[now.source], ...facts(now)].join(", "),
    now.undecided_moves && `The search gave up on ${now.undecided_moves.length} moves`,
  ];
  const detail = sentences.filter(Boolean).map((sentence) => `${sentence}. `);
  return [element("strong", "", headline(match, showsValues)), element("span", "quiet", ...detail)];
}

/**
 * @param {Move[]} moves Best first.
 * @param {boolean} showsValues If not, the order gives nothing away either.
 * @param {boolean} showsPositions
 * @param {(move: Move) => void} play
 */
export function moveList(moves, showsValues, showsPositions, play) {
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const sorted = showsValues ? moves : [...moves].sort((a, b) => byName(a.move, b.move));
  const buttons = sorted.slice(0, MOST_MOVES_LISTED).map((move) => {
    const notes = showsValues ? facts(move) : [];
    if (showsPositions && move.position.length <= LONGEST_POSITION_LISTED) {
      notes.unshift(`to ${move.position}`);
    }
    const button = element("button", "", mark(showsValues ? move.outcome : null), move.move);
    if (notes.length > 0) button.append(element("span", "quiet", notes.join(", ")));
    button.ariaLabel = describe(move, showsValues);
    button.onclick = () => play(move);
    return button;
  });
  const unlisted = moves.length - buttons.length;
  if (unlisted > 0) return [...buttons, element("p", "", `And ${unlisted} more.`)];
  return buttons.length > 0 ? buttons : [element("p", "", "None.")];
}
