// Spots as elements: a labelled grid for each layer, and what is laid over its cells.

import { element, shape } from "./dom.js";

/** @import { Diagram } from "./backend.js" */
/** @import { Spot } from "./layout.js" */

/** Red edges are wavy and green ones thick, for those who cannot tell the colours apart. */
const [STRAIGHT, WAVY] = ["M20 0V40", "M20 0q7 5 0 10t0 10t0 10t0 10"];

/** @type {(spots: Spot[], axis: "layer" | "row" | "column") => number} */
const extent = (spots, axis) => spots.reduce((most, spot) => Math.max(most, spot[axis] + 1), 1);

/** @param {Spot} spot */
function picture({ look, sign }) {
  if (!look.endsWith("edge")) return sign ? [element("span", "sign", sign)] : [];
  const line = shape("path", { d: look.startsWith("red") ? WAVY : STRAIGHT });
  const node = shape("circle", { cx: 20, cy: 0, r: 3.5 });
  return [shape("svg", { viewBox: "0 0 40 40" }, line, node), element("small", "", sign)];
}

export class Grid {
  /**
   * @param {Diagram} diagram
   * @param {Spot[]} spots
   * @param {(cell: number) => boolean} isButton
   */
  constructor(diagram, spots, isButton) {
    this.spots = spots;
    this.rows = extent(spots, "row");
    this.columns = extent(spots, "column");
    this.rises = diagram.rows_rise || diagram.form === "graph";
    this.layers = Array.from({ length: extent(spots, "layer") }, () => this.#layer(diagram.form));
    this.cells = spots.map((spot, cell) => {
      const made = element(isButton(cell) ? "button" : "div", `cell ${spot.look}`, ...picture(spot));
      /** @type {(before: number, box: number | undefined, all: number) => boolean} */
      const endsBox = (before, box, all) => (before + 1) % (box ?? all) === 0 && before + 1 < all;
      made.classList.toggle("box-right", endsBox(spot.column, diagram.boxes?.columns, this.columns));
      made.classList.toggle("box-foot", endsBox(this.fromTop(spot.row), diagram.boxes?.rows, this.rows));
      made.dataset.name = spot.name;
      made.dataset.sign = spot.sign;
      made.ariaLabel = `${spot.name}, ${spot.look} ${spot.sign}`.trim();
      if (!isButton(cell)) made.role = "img";
      return this.lay(made, spot);
    });
  }

  /** @param {string} form */
  #layer(form) {
    const layer = element("div", `layer ${form}`);
    layer.style.setProperty("--rows", String(this.rows));
    layer.style.setProperty("--columns", String(this.columns));
    /** @type {(index: number, area: string) => void} */
    const label = (index, area) => {
      const made = layer.appendChild(element("span", "label", String(index + 1)));
      made.style.gridArea = area;
      made.ariaHidden = "true";
    };
    if (form !== "grid") return layer;
    for (let row = 0; row < this.rows; row += 1) label(row, `${this.fromTop(row) + 2} / 1`);
    for (let column = 0; column < this.columns; column += 1) label(column, `1 / ${column + 2}`);
    return layer;
  }

  /** @param {number} row */
  fromTop(row) {
    return this.rises ? this.rows - 1 - row : row;
  }

  /** @type {(made: HTMLElement, spot: Spot) => HTMLElement} */
  lay(made, { layer, row, column }) {
    made.style.gridArea = `${this.fromTop(row) + 2} / ${column + 2}`;
    return this.layers[layer].appendChild(made);
  }

  /**
   * The side that two cells share, as the right or the foot of one of them. Cells at opposite ends
   * of a line share the board's own edge, as they do on a torus.
   * @type {(one: Spot, other: Spot) => {spot: Spot, side: string} | null}
   */
  joint(one, other) {
    if (one.layer !== other.layer || (one.row === other.row) === (one.column === other.column)) {
      return null;
    }
    const [side, length, gap] =
      one.row === other.row
        ? ["right", this.columns, other.column - one.column]
        : ["foot", this.rows, this.fromTop(other.row) - this.fromTop(one.row)];
    if (Math.abs(gap) === 1) return { spot: gap > 0 ? one : other, side };
    return Math.abs(gap) === length - 1 ? { spot: gap > 0 ? other : one, side } : null;
  }

  /**
   * Draws a line from centre to centre.
   * @param {Spot[]} spots All in one layer.
   */
  trace(spots) {
    const points = spots.map(({ row, column }) => `${column + 0.5},${this.fromTop(row) + 0.5}`);
    const line = shape("polyline", { points: points.join(" ") });
    const viewBox = `0 0 ${this.columns} ${this.rows}`;
    this.layers[spots[0].layer].append(shape("svg", { class: "path", viewBox }, line));
  }

  get element() {
    if (this.layers.length === 1) return this.layers[0];
    const figures = this.layers.map((layer, index) =>
      element("figure", "", layer, element("figcaption", "quiet", `Layer ${index + 1}`)),
    );
    return element("div", "layers", ...figures);
  }
}
