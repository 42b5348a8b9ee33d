// The explorer's one state, which lives in the page's address. All else is worked out from it.

/**
 * @typedef {object} State
 * @property {string} game
 * @property {string} position Where the match starts. Empty for the start of the game.
 * @property {string} metric
 * @property {string[]} moves The names of those played since.
 * @property {string} table The table's side: `first` or `second` to move at `position`, or `none`.
 * @property {boolean} showsValues
 * @property {string | null} draft The position being set up, which need not be legal yet.
 * @property {boolean} isEmbedded Whether the page is in a frame of another.
 */

/** @returns {State} */
export function readAddress() {
  // A `#` may be a covered cell, and the page has no use for a fragment.
  const query = new URLSearchParams(location.href.replace(/^[^?]*/, ""));
  const table = query.get("table") ?? "";
  return {
    game: query.get("game") ?? "",
    position: query.get("position") ?? "",
    metric: query.get("metric")?.trim().toLowerCase() || "outcome",
    moves: query.getAll("move"),
    table: ["first", "second"].includes(table) ? table : "none",
    showsValues: query.get("values") !== "hidden",
    draft: query.get("draft"),
    isEmbedded: query.has("embed"),
  };
}

/** @param {State} state */
export function addressOf(state) {
  const query = new URLSearchParams({ game: state.game });
  if (state.position) query.set("position", state.position);
  if (state.metric !== "outcome") query.set("metric", state.metric);
  if (state.table !== "none") query.set("table", state.table);
  if (!state.showsValues) query.set("values", "hidden");
  if (state.isEmbedded) query.set("embed", "1");
  if (state.draft !== null) query.set("draft", state.draft);
  for (const move of state.moves) query.append("move", move);
  // These need no escape, and the link reads better without.
  const readable = query.toString().replace(/%3A|%2C|%2F/g, decodeURIComponent);
  return `${location.origin}${location.pathname}?${readable}`;
}

/**
 * Puts a state in the address. Back returns to the one before, unless that is replaced.
 * @param {State} state
 * @param {"push" | "replace"} how
 */
export function writeAddress(state, how) {
  const address = addressOf(state);
  if (address === location.href) return;
  // A frame shares its history with the page around it.
  if (how === "push" && !state.isEmbedded) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}

/**
 * A match with no moves yet, and otherwise like `state`.
 * @type {(state: State, changes: Partial<State>) => State}
 */
export const afresh = (state, changes) => ({ ...state, moves: [], draft: null, ...changes });

/**
 * What puts a state in a frame of another page. An address has no character that would end the quotes.
 * @param {State} state
 */
export function frameOf(state) {
  const source = addressOf({ ...state, isEmbedded: true }).replaceAll("&", "&amp;");
  return `<iframe src="${source}" style="width: 100%; max-width: 480px; height: 560px; border: 0" title="A position"></iframe>`;
}
