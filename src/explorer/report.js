// A match in words: how it stands, and the list of moves.

import { element, onSingleClick } from "./dom.js";

/** @import { Details } from "./backend.js" */
/** @import { Match, Move } from "./match.js" */

const MOST_MOVES_LISTED = 2000;
const LONGEST_POSITION_LISTED = 24;
const SOURCES = { table: "From the table", solved: "Solved on the spot", theory: "By theory" };
const VERBS = { win: "wins", draw: "draws", loss: "loses", unknown: "has an unknown value" };
const LETTERS = { win: "W", draw: "D", loss: "L", unknown: "?" };

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Details} details */
function facts({ distance, nimber, score, margin, value }) {
  const known = Object.entries({ distance, nimber, score, margin, value });
  return known.filter(([, fact]) => fact != null).map((pair) => pair.join(" "));
}

/**
 * An outcome's letter, or a blank mark while values are hidden.
 * @type {(move: Move, showsValues: boolean) => HTMLElement}
 */
export const mark = ({ outcome }, showsValues) =>
  showsValues ? element("span", `mark ${outcome}`, LETTERS[outcome]) : element("span", "mark");

/** @type {(move: Move, showsValues: boolean) => string} */
export const describe = (move, showsValues) =>
  showsValues ? [`${move.move} ${VERBS[move.outcome]}`, ...facts(move)].join(", ") : move.move;

/**
 * The side to move, and the other.
 * @param {Match} match
 */
function players({ now, side }) {
  const inOrder = ["the first player", "the second player"];
  return now.sides ?? [inOrder[side], inOrder[1 - side]];
}

/** @param {Match} match */
function ending(match) {
  const { answer, now, hasOpponent, isTablesTurn } = match;
  if (!answer) return "Game over";
  if (answer.outcome === "draw") return "Game over: a draw";
  const moverWon = answer.outcome === "win";
  if (now.solitaire) return moverWon ? "Completed: you win" : "Game over: no move is left";
  const margin = answer.score ? ` by ${Math.abs(answer.score)}` : "";
  if (hasOpponent) return `Game over: ${moverWon === isTablesTurn ? "the table wins" : "you win"}${margin}`;
  return `Game over: ${players(match)[moverWon ? 0 : 1]} wins${margin}`;
}

/** @param {Match} match */
function headline(match) {
  const { now, state, answer } = match;
  if (match.isOver) return ending(match);
  if (match.isTablesTurn) return "The table is to move";
  const outcome = state.showsValues ? answer?.outcome : undefined;
  if (!match.hasOpponent && !now.solitaire) {
    return `${capitalised(players(match)[0])} is to move${outcome ? `, and ${VERBS[outcome]}` : ""}`;
  }
  const turn = now.sides ? `Your move, as ${now.sides[0]}` : "Your move";
  const loss = now.solitaire ? "you cannot win" : "the table can win";
  return outcome ? `${turn}: ${{ win: "you can win", draw: "you can draw", loss }[outcome]}` : turn;
}

/**
 * The last move, with those before it that the same side made against an opponent.
 * @param {Match} match
 */
function lastMoves({ steps, hasOpponent, tableSide }) {
  const last = steps.at(-1);
  if (!last) return "";
  if (!hasOpponent) return `The last move was ${last.move.move}`;
  const run = steps.slice(steps.findLastIndex(({ side }) => side !== last.side) + 1);
  const names = run.map(({ move }) => move.move).join(", then ");
  return `${last.side === tableSide ? "The table" : "You"} played ${names}`;
}

/**
 * A headline, and the details under it.
 * @type {(match: Match) => [string, string]}
 */
export function status(match) {
  const { answer, now, moves, state } = match;
  const unknown = moves.filter(({ outcome }) => outcome === "unknown").length;
  const isTold = answer && state.showsValues;
  const sentences = [
    lastMoves(match),
    match.isOver && !now.solitaire && `${capitalised(players(match)[0])} would be next`,
    isTold && [SOURCES[answer.source], ...facts(answer)].join(", "),
    match.repeats > 0 && `This position has now stood ${match.repeats + 1} times, and endless play is a draw`,
    isTold && unknown > 0 && `The search gave up on ${unknown} of the moves`,
  ];
  return [headline(match), sentences.flatMap((it) => (it ? [`${it}.`] : [])).join(" ")];
}

/**
 * Whether a value on the page has a sign that needs explaining.
 * @param {Match} match
 */
export const hasInfinitesimals = ({ answer, moves, state }) =>
  state.showsValues && [answer, ...moves].some((it) => /[\^v*]/.test(it?.value ?? ""));

/**
 * Leaves out the sentences that speak of the command line.
 * @param {string} text
 */
export const withoutFlags = (text) =>
  text
    .split(/(?<=\w\.) /)
    .filter((sentence) => !/(^|\s)--[a-z]/.test(sentence))
    .join(" ");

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
    const button = element("button", "", mark(move, showsValues), move.move);
    if (notes.length > 0) button.append(element("span", "quiet", notes.join(", ")));
    button.ariaLabel = describe(move, showsValues);
    button.dataset.move = move.move;
    onSingleClick(button, () => play(move));
    return button;
  });
  const unlisted = moves.length - buttons.length;
  if (unlisted > 0) return [...buttons, element("p", "", `And ${unlisted} more.`)];
  return buttons.length > 0 ? buttons : [element("p", "", "None.")];
}
