// The page: its controls, its address, and drawing the match.

import { listGames, listTables, nameOf } from "./api.js";
import { drawBoard, withOtherSide } from "./boards/index.js";
import { byId, element } from "./dom.js";
import { refill, steerByArrows } from "./keyboard.js";
import { Match } from "./match.js";
import { moveList, status } from "./report.js";

/** @import { About, Move, Query, Table } from "./api.js" */

/** @type {(id: string) => HTMLElement} */
const part = (id) => byId(id, HTMLElement);
/** @type {(id: string) => HTMLButtonElement} */
const button = (id) => byId(id, HTMLButtonElement);
const fields = {
  game: byId("game", HTMLInputElement),
  metric: byId("metric", HTMLSelectElement),
  position: byId("position", HTMLInputElement),
};
const picker = byId("tables", HTMLSelectElement);
const opponent = byId("opponent", HTMLSelectElement);
const values = byId("values", HTMLInputElement);

/** @type {About[]} */
let games = [];
/** @type {Match | undefined} */
let match;
/**
 * The position being set up, which need not be legal yet.
 * @type {string | null}
 */
let draft = null;
let actions = Promise.resolve();
let pending = 0;

/**
 * Runs an action once the earlier ones are done, and shows what came of it.
 * @param {() => unknown} action
 */
function act(action) {
  pending += 1;
  part("main").ariaBusy = "true";
  actions = actions.then(async () => {
    try {
      await action();
      part("error").textContent = "";
      if (match) fill({ ...match.query, position: draft ?? match.now.position });
    } catch (error) {
      part("error").textContent = error instanceof Error ? error.message : String(error);
    }
    if (match) draw(match);
    pending -= 1;
    part("main").ariaBusy = String(pending > 0);
  });
}

/** @param {Query} query */
function fill(query) {
  fields.game.value = query.game;
  fields.metric.value = query.metric;
  fields.position.value = query.position;
}

/** @param {Query} query */
async function open(query) {
  fill(query);
  match = await Match.open(query);
  draft = null;
  await match.setOpponent(opponent.value);
}

/** @param {Query} query */
function address({ game, metric, position }) {
  const query = new URLSearchParams({ game, position, ...(metric !== "outcome" && { metric }) });
  // These need no escape, and the link reads better without.
  return `?${query.toString().replace(/%3A|%2C|%2F/g, decodeURIComponent)}`;
}

/**
 * A second click on a board that is already out of date does nothing.
 * @param {Move} move
 */
const play = (move) => act(() => match?.now.moves.includes(move) && match.play(move));

/** @param {Match} match */
function draw(match) {
  const { now, query } = match;
  const isSettingUp = draft !== null;
  const position = draft ?? now.position;
  const moves = isSettingUp ? [] : now.moves;
  const played = isSettingUp ? [] : match.played.map(({ move }) => move.move);
  const board = drawBoard({
    game: now.game,
    position,
    moves: new Map(moves.map((move) => [move.move, move])),
    played,
    showsValues: values.checked,
    play,
    edit: isSettingUp ? (edited) => act(() => (draft = edited)) : null,
  });
  refill(part("board"), [board ?? element("p", "text", position)]);
  refill(part("moves"), moveList(moves, values.checked, !board, play));
  const advice = [element("strong", "", "Setting up"), "Click on the board, then on Done."];
  part("status").replaceChildren(...(isSettingUp ? advice : status(match, values.checked)));
  part("played").textContent = played.join(", ") || "Nothing yet.";
  part("legend").hidden = isSettingUp || !values.checked;

  const about = games.find(({ name }) => name === nameOf(now.game));
  part("rules").textContent = about?.rules ?? "";
  part("notation").textContent = about?.notation ?? "";

  button("undo").disabled = !isSettingUp && !match.canUndo;
  button("undo").textContent = isSettingUp ? "Cancel" : "Undo";
  button("best").disabled = moves.length === 0;
  button("set-up").textContent = isSettingUp ? "Done" : "Set up";
  button("set-up").hidden = !board;
  button("side").hidden = withOtherSide(position) === position;
  button("share").textContent = "Copy link";
  opponent.disabled = match.isSolitaire;

  picker.value = `${now.game} ${query.metric}`;
  picker.selectedIndex = Math.max(picker.selectedIndex, 0);
  document.title = `${now.game} · tablebase`;
  if (location.search !== address(query)) history.replaceState(null, "", address(query));
}

/** @type {(label: string, tables: Omit<Table, "served">[]) => void} */
function offer(label, tables) {
  const options = tables.map(({ game, metric }) => {
    return new Option(metric === "outcome" ? game : `${game} by ${metric}`, `${game} ${metric}`);
  });
  const group = element("optgroup", "", ...options);
  group.label = label;
  if (options.length > 0) picker.append(group);
}

async function start() {
  const [tables, abouts] = await Promise.all([listTables(), listGames()]);
  games = abouts;
  const stored = tables.filter(({ served }) => served);
  const examples = games.map((about) => ({ game: about.example_spec, metric: "outcome" }));
  offer("Stored tables", stored);
  offer("Small games", examples);
  const asked = new URLSearchParams(location.search);
  const game = asked.get("game");
  await open({
    ...(game ? { game, metric: asked.get("metric") ?? "outcome" } : examples[0]),
    position: asked.get("position") ?? "",
  });
}

/** @type {(id: string, action: (match: Match) => unknown) => void} */
function onClick(id, action) {
  button(id).onclick = () => act(() => match && action(match));
}

onClick("undo", (match) => (draft === null ? match.undo() : (draft = null)));
onClick("best", (match) => match.now.moves[0] && match.play(match.now.moves[0]));
onClick("restart", ({ query }) => open({ ...query, position: "" }));
onClick("set-up", ({ query }) =>
  draft === null ? (draft = query.position) : open({ ...query, position: draft }),
);
onClick("side", ({ query }) =>
  draft === null
    ? open({ ...query, position: withOtherSide(query.position) })
    : (draft = withOtherSide(draft)),
);
button("share").onclick = async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    button("share").textContent = "Copied";
  } catch {
    // A page that is neither local nor HTTPS has no clipboard.
    prompt("The link to this position:", location.href);
  }
};

part("form").onsubmit = (event) => {
  event.preventDefault();
  const { game, metric, position } = fields;
  const query = { game: game.value, metric: metric.value, position: position.value };
  act(() => open(query));
};
fields.game.oninput = () => {
  if (fields.position.value === match?.now.position) fields.position.value = "";
};
fields.metric.onchange = () => byId("form", HTMLFormElement).requestSubmit();
picker.onchange = () => {
  const [game, metric] = picker.value.split(" ");
  if (game) act(() => open({ game, metric, position: "" }));
};
opponent.onchange = () => act(() => match?.setOpponent(opponent.value));
values.onchange = () => act(() => {});

document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  const isTyping = target instanceof Element && target.matches("input:not([type]), select");
  if (isTyping || ctrlKey || metaKey || altKey) return;
  const shortcut = `[aria-keyshortcuts="${CSS.escape(key.toLowerCase())}"]`;
  /** @type {HTMLElement | null} */ (document.querySelector(shortcut))?.click();
});
steerByArrows(part("board"));
steerByArrows(part("moves"));
act(start);
