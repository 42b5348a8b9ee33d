// Setting a position up by clicks, with no knowledge of the game.
//
// Where a position is written as a letter for each cell, a click changes that letter, and the draft
// need not be legal until it is done. Where moves take cells away, a click takes one or puts it back.

import { framed, hasFixedCells, isDrawable, isPresent, spotsOf } from "./layout.js";

/** @import { Backend, Diagram, Situation } from "./backend.js" */
/** @import { Spot } from "./layout.js" */

const SIDE = /:(\w+)$/;

/**
 * Whether the position's text ends in the side to move, or its initial.
 * @param {Situation} situation
 */
export function namesSide({ position, sides }) {
  const word = SIDE.exec(position)?.[1];
  return Boolean(word && sides?.[0].toLowerCase().startsWith(word));
}

/** @type {(position: string, sides: string[] | null) => string} */
export const withOtherSide = (position, sides) =>
  position.replace(SIDE, (_, word) => {
    const other = sides?.map((side) => side.toLowerCase()).find((side) => !side.startsWith(word));
    return `:${(word.length === 1 ? other?.[0] : other) ?? word}`;
  });

/**
 * Where in `text` the letter of each cell is, if it is written as rows from the top.
 * @type {(text: string, diagram: Diagram) => number[] | null}
 */
function letterPlaces(text, { board, cells, rows_rise: rises, form }) {
  const rows = [...text.replace(SIDE, "").matchAll(/[^/]+/g)];
  const fits = rows.length * board.columns === cells.length && rows.every(([it]) => it.length === board.columns);
  if (!fits || form !== "grid" || !cells.includes(".")) return null;
  return cells.map((_, cell) => {
    const line = Math.floor(cell / board.columns);
    const row = line % board.rows;
    return rows[rises ? line - row + board.rows - 1 - row : line].index + (cell % board.columns);
  });
}

/**
 * The letters that the first moves write, each with how it is drawn.
 * @type {(backend: Backend, start: Situation, now: Situation, places: number[]) => Promise<Map<string, string>>}
 */
async function alphabetOf(backend, start, now, places) {
  const seen = [start];
  for (const count of [0, 1]) {
    const position = seen[count]?.moves[0]?.position;
    if (position) seen.push(await backend.situation({ game: start.game, position }));
  }
  const alphabet = new Map();
  for (const { position, diagram } of [...seen, now]) {
    for (const [cell, drawn] of diagram?.cells.entries() ?? []) {
      if (drawn !== " ") alphabet.set(position[places[cell]], drawn);
    }
  }
  const open = places.filter((_, cell) => start.diagram?.cells[cell] !== " ");
  for (const { position } of start.moves.slice(0, 100)) {
    for (const letter of open.map((place) => position[place])) {
      if (!alphabet.has(letter)) alphabet.set(letter, letter);
    }
  }
  return alphabet;
}

/** @type {(situation: Situation) => string[]} */
const presentIn = ({ diagram }) =>
  (diagram ? spotsOf(diagram) : []).filter(isPresent).map(({ name }) => name);

/**
 * The position after moves of either side at the `unwanted` cells, but for any that takes `kept`.
 * @type {(backend: Backend, from: Situation, unwanted: Set<string>, kept?: string) => Promise<string>}
 */
async function takeAway(backend, from, unwanted, kept) {
  /** @param {string} position */
  const look = (position) => backend.situation({ game: from.game, position });
  for (let now = from; ; ) {
    const turned = namesSide(now) ? await look(withOtherSide(now.position, now.sides)) : null;
    const spots = now.diagram ? spotsOf(now.diagram) : [];
    const [move] = [...now.moves, ...(turned?.moves ?? [])]
      .filter(({ cells }) => unwanted.has(spots[cells[0]]?.name))
      .filter(({ cells }) => !cells.some((cell) => spots[cell]?.name === kept))
      .sort((a, b) => b.cells.length - a.cells.length || a.cells[0] - b.cells[0]);
    if (!move) return now.position;
    unwanted.delete(spots[move.cells[0]].name);
    const next = await look(move.position);
    if (!kept || presentIn(next).includes(kept)) now = next;
  }
}

/**
 * @typedef {object} SetUp
 * @property {Diagram | null} diagram
 * @property {Spot[]} spots
 * @property {boolean} takesClicks
 * @property {(cell: number) => string | Promise<string>} afterClickOn The next draft.
 */

/** @type {(backend: Backend, now: Situation, draft: string) => Promise<SetUp>} */
export async function openSetUp(backend, now, draft) {
  const start = await backend.situation({ game: now.game, position: "" });
  const frame = isDrawable(start.diagram) ? start.diagram : null;
  const places = frame && letterPlaces(draft, frame);
  if (frame && places) {
    const alphabet = await alphabetOf(backend, start, now, places);
    const letters = [...alphabet.keys()];
    const cells = places.map((place, cell) =>
      frame.cells[cell] === " " ? " " : (alphabet.get(draft[place]) ?? draft[place]),
    );
    /** @param {number} cell */
    const afterClickOn = (cell) => {
      const next = letters[(letters.indexOf(draft[places[cell]]) + 1) % letters.length];
      return draft.slice(0, places[cell]) + next + draft.slice(places[cell] + 1);
    };
    const diagram = { ...frame, cells };
    return { diagram, spots: spotsOf(diagram), takesClicks: true, afterClickOn };
  }

  const drafted = await backend.situation({ game: now.game, position: draft });
  const { diagram } = drafted;
  const spots = diagram && isDrawable(diagram) ? framed(diagram, frame) : [];
  /** @param {number} cell */
  const afterClickOn = async (cell) => {
    const { name } = spots[cell];
    const gone = new Set(spots.filter(({ look }) => look === "gone").map(({ name }) => name));
    const position = await (gone.has(name)
      ? takeAway(backend, start, gone, name)
      : takeAway(backend, drafted, new Set([name])));
    return position.replace(SIDE, (side) => SIDE.exec(drafted.position)?.[0] ?? side);
  };
  const isMaterial = spots.some(({ look }) => /tile|edge|gone/.test(look));
  return { diagram, spots, takesClicks: isMaterial && frame !== null && hasFixedCells(frame), afterClickOn };
}
