// Hackenbush stalks. Blue edges are straight, red ones wavy and green ones thick.

import { element } from "../dom.js";
import { grid, preview, spot } from "./grid.js";

/** @type {Record<string, [colour: string, path: string]>} */
const EDGES = {
  B: ["blue", "M20 0V40"],
  R: ["red", "M20 0q7 5 0 10t0 10t0 10t0 10"],
  G: ["green", "M20 0V40"],
};

/** @type {(tag: string, attributes: Record<string, string>, ...children: Node[]) => SVGElement} */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {import("./grid.js").View} view */
export function drawStalks(view) {
  let count = 0;
  const stalks = view.game.split(":")[1].split("+");
  const numbers = stalks.map((stalk) => [...stalk].map(() => (count += 1)));
  const [listed, side] = view.position.split(":");
  const left = listed === "start" ? numbers.flat() : listed.split(",").map(Number).filter(Boolean);

  /**
   * In set-up, an edge that stands is cut, and one that is cut grows back with those below it.
   * @type {(stalk: number[], edge: number) => string}
   */
  const edited = (stalk, edge) => {
    const standing = stalk.filter((it) => it < edge || (it === edge && !left.includes(edge)));
    const edges = [...left.filter((it) => !stalk.includes(it)), ...standing].sort((a, b) => a - b);
    return `${edges.join(",") || "empty"}:${side}`;
  };

  const tallest = Math.max(...stalks.map((stalk) => stalk.length));
  /** @type {HTMLElement[][]} */
  const drawn = stalks.map(() => []);
  return grid("stalks", tallest, stalks.length, (fromTop, stalk) => {
    const height = tallest - 1 - fromTop;
    const number = numbers[stalk][height];
    if (!number) return null;
    const [colour, path] = EDGES[stalks[stalk][height]];
    const state = left.includes(number) ? colour : `${colour} cut`;
    const node = shape("circle", { cx: "20", cy: "0", r: "3.5" });
    const edge = spot(
      view,
      {
        name: String(number),
        className: `edge ${state}`,
        state,
        edited: () => edited(numbers[stalk], number),
      },
      shape("svg", { viewBox: "0 0 40 40" }, shape("path", { d: path }), node),
      element("small", "", String(number)),
    );
    drawn[stalk][height] = edge;
    preview(edge, () => drawn[stalk].slice(height));
    return edge;
  });
}
