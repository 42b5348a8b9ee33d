// The server's JSON API.

/** @typedef {"win" | "draw" | "loss"} Outcome */

/**
 * What only some games and metrics say of a position.
 * @typedef {object} Details
 * @property {number | null} [distance]
 * @property {number} [nimber]
 * @property {number} [margin]
 * @property {string} [value]
 */

/** @typedef {Details & {move: string, position: string, outcome: Outcome, keeps_turn?: true}} Move */

/**
 * @typedef {object} Result
 * @property {string} game
 * @property {string} position
 * @property {Outcome} outcome
 * @property {boolean} finished
 * @property {string} [to_move]
 * @property {"table" | "solved" | "theory"} source
 * @property {Move[]} moves
 * @property {string[]} [undecided_moves]
 */

/** @typedef {Details & Result} Answer */
/** @typedef {{game: string, metric: string, position: string}} Query */
/** @typedef {{game: string, metric: string, served: boolean}} Table */
/** @typedef {{name: string, rules: string, notation: string, example_spec: string}} About */

/** @param {string} path */
async function get(path) {
  const response = await fetch(path).catch(() => {
    throw new Error("The server does not answer. Is `tablebase serve` still running?");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** @returns {Promise<Table[]>} */
export const listTables = () => get("api/tables");

/** @returns {Promise<About[]>} */
export const listGames = () => get("api/games");

/** @type {(query: Query) => Promise<Answer>} */
export const probe = (query) => get(`api/probe?${new URLSearchParams(query)}`);

/**
 * The part of a spec before the colon.
 * @param {string} spec
 */
export const nameOf = (spec) => spec.split(":")[0];
