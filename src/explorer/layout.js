// Where the cells of a diagram lie on the page, and what each shows.

/** @import { Diagram, Edge } from "./backend.js" */

/**
 * @typedef {object} Spot
 * @property {string} name The same in every position of a grid or a graph.
 * @property {number} layer
 * @property {number} row
 * @property {number} column
 * @property {string} look In words, which are also its classes in the style sheet.
 * @property {string} sign The text on it.
 */

/** A larger diagram is not drawn. */
const MOST_CELLS = 5000;

/** @type {Record<string, string | undefined>} */
const LOOKS = { " ": "absent", ".": "empty", "#": "covered", o: "tile", "*": "crossed tile" };

/** @type {(diagram: Diagram) => Spot[]} */
function gridSpots({ board: { rows, columns }, cells }) {
  return cells.map((letter, cell) => {
    const layer = Math.floor(cell / (rows * columns));
    const [row, column] = [Math.floor(cell / columns) % rows, cell % columns];
    const name = `${cells.length > rows * columns ? `l${layer + 1}` : ""}r${row + 1}c${column + 1}`;
    const look = LOOKS[letter];
    return { name, layer, row, column, look: look ?? "piece", sign: look ? "" : letter };
  });
}

/**
 * Each stalk is a column. Any other graph is a row of its edges.
 * @type {(edges: Edge[], areStalks: boolean) => Spot[]}
 */
function edgeSpots(edges, areStalks) {
  let [row, column] = [0, -1];
  return edges.map(({ number, ends, colour }, index) => {
    const standsOnLast = areStalks && ends[0] === edges[index - 1]?.ends[1];
    [row, column] = standsOnLast ? [row + 1, column] : [0, column + 1];
    const name = String(number);
    return { name, layer: 0, row, column, look: `${colour} edge`, sign: name };
  });
}

/**
 * The mover's pits run along the bottom to its store, and the other's back along the top.
 * @type {(seeds: number[], stores: number[]) => Spot[]}
 */
function pitSpots(seeds, stores) {
  const pits = seeds.length / 2;
  return [...seeds, ...stores].map((count, cell) => {
    const isStore = cell >= 2 * pits;
    const [side, nth] = isStore ? [cell - 2 * pits, pits] : [Math.floor(cell / pits), cell % pits];
    const look = isStore ? "store" : "pit";
    const name = `${side ? "the other's" : "the mover's"} ${isStore ? look : `pit ${nth + 1}`}`;
    return { name, layer: 0, row: 1 - side, column: side ? pits - nth : nth + 1, look, sign: String(count) };
  });
}

/**
 * One spot for each cell, in order, and then any for stores.
 * @param {Diagram} diagram
 * @returns {Spot[]}
 */
export function spotsOf(diagram) {
  const { edges, nodes, sizes, values, seeds, stores } = diagram;
  if (seeds && stores) return pitSpots(seeds, stores);
  if (edges) return edgeSpots(edges, !nodes?.length);
  const look = sizes ? "heap" : "coin";
  const counters = (sizes ?? values)?.map((number, column) => {
    return { name: `${look} ${column + 1}`, layer: 0, row: 0, column, look, sign: String(number) };
  });
  return counters ?? gridSpots(diagram);
}

/** @param {Diagram | null} diagram */
export const isDrawable = (diagram) => diagram !== null && diagram.cells.length <= MOST_CELLS;

/**
 * Heaps and coins shift along when one goes, and pits change sides with the turn, so their names
 * tell nothing from move to move.
 * @param {Diagram} diagram
 */
export const hasFixedCells = ({ sizes, values, seeds }) => !sizes && !values && !seeds;

/** @param {Spot} spot */
export const isPresent = ({ look }) => look !== "absent" && look !== "gone";

/**
 * The spots of a diagram in the places that they had in an `earlier` one, so that a board does not
 * jump as it shrinks. Those that have gone come last.
 * @type {(diagram: Diagram, earlier: Diagram | null) => Spot[]}
 */
export function framed(diagram, earlier) {
  const spots = spotsOf(diagram);
  if (!earlier || !isDrawable(earlier) || !hasFixedCells(diagram)) return spots;
  const frame = new Map(spotsOf(earlier).map((spot) => [spot.name, spot]));
  if (!spots.every(({ name }) => frame.has(name))) return spots;
  /** @type {(spot: Spot) => Spot} */
  const gone = (spot) => (isPresent(spot) ? { ...spot, look: "gone" } : spot);
  const placed = spots.map((spot) => {
    const was = frame.get(spot.name) ?? spot;
    frame.delete(spot.name);
    return isPresent(spot) ? { ...was, look: spot.look, sign: spot.sign } : gone(was);
  });
  return [...placed, ...[...frame.values()].map(gone)];
}

/**
 * The longest straight runs of any one of `signs`, through the layers too.
 * @type {(spots: Spot[], signs: string[]) => Spot[]}
 */
export function longestLines(spots, signs) {
  const marked = spots.filter(({ sign }) => signs.includes(sign));
  const at = new Map(marked.map((spot) => [[spot.layer, spot.row, spot.column].join(), spot]));
  // Of the 26 directions, one from each opposite pair.
  const directions = Array.from({ length: 13 }, (_, index) =>
    [9, 3, 1].map((unit) => (Math.floor(index / unit) % 3) - 1),
  );
  const lines = marked.flatMap((first) =>
    directions.map((direction) => {
      const line = [first];
      for (;;) {
        const from = [first.layer, first.row, first.column];
        const next = at.get(from.map((it, axis) => it + line.length * direction[axis]).join());
        if (next?.sign !== first.sign) return line;
        line.push(next);
      }
    }),
  );
  const longest = lines.reduce((most, line) => Math.max(most, line.length), 2);
  return lines.filter((line) => line.length === longest).flat();
}
