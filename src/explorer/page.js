// The page's elements: filling them from a match, and telling of what is done to the controls.

import { addressOf } from "./address.js";
import { Failure, nameOf } from "./backend.js";
import { drawDraft, drawMatch } from "./board.js";
import { byId, element, onSingleClick } from "./dom.js";
import { refill, steerByArrows } from "./keyboard.js";
import { hasInfinitesimals, moveList, status, withoutFlags } from "./report.js";
import { namesSide } from "./setup.js";

/** @import { State } from "./address.js" */
/** @import { About, Situation, Table } from "./backend.js" */
/** @import { Match, Move } from "./match.js" */
/** @import { SetUp } from "./setup.js" */

/** @type {(id: string) => HTMLElement} */
const part = (id) => byId(id, HTMLElement);
const game = byId("game", HTMLInputElement);
const metric = byId("metric", HTMLSelectElement);
const position = byId("position", HTMLInputElement);
const picker = byId("tables", HTMLSelectElement);
const opponent = byId("opponent", HTMLSelectElement);
const values = byId("values", HTMLInputElement);

/** @type {(table: Table) => string} */
const optionOf = ({ game, metric }) => `${metric} ${game}`;

/**
 * For the options that have been opened: the same with the spec in its standard spelling.
 * @type {Map<string, string>}
 */
const standardOptions = new Map();
/** @type {Situation | null} One that is drawn, and waits for its values. */
let drawn = null;

/** @type {(state: State, shown: string, isLate?: boolean) => void} */
function fillControls(state, shown, isLate) {
  // A field's default is what the page put there, by which a change to it is known. An answer that
  // comes late leaves what is being typed.
  if (!isLate || game.value === game.defaultValue) game.value = state.game;
  if (!isLate || (position.value === position.defaultValue && game.value === state.game)) position.value = shown;
  [game.defaultValue, position.defaultValue] = [state.game, shown];
  metric.value = state.metric;
  opponent.value = state.table;
  values.checked = state.showsValues;
  // An entry that was picked stays picked, or the arrow keys could not get past it.
  if (standardOptions.get(picker.value) !== optionOf(state)) picker.value = optionOf(state);
  picker.selectedIndex = Math.max(picker.selectedIndex, 0);
  part("share").textContent = "Copy link";
  part("embed").textContent = "Copy HTML";
  part("failure").hidden = true;
  part("error").textContent = "";
  byId("whole", HTMLAnchorElement).href = addressOf({ ...state, isEmbedded: false });
  document.body.classList.toggle("embedded", state.isEmbedded);
  document.title = state.game ? `${state.game} · tablebase` : "tablebase";
}

/** @type {(headline: string, detail: string, isWaiting: boolean) => void} */
function say(headline, detail, isWaiting) {
  const lines = [element("strong", "", headline), element("span", "quiet", detail)];
  part("status").replaceChildren(...lines);
  part("main").classList.toggle("waiting", isWaiting);
}

/**
 * A button that is truly disabled would drop the keyboard's focus.
 * @type {(id: string, isEnabled: boolean) => void}
 */
function enable(id, isEnabled) {
  part(id).ariaDisabled = String(!isEnabled);
}

/** @param {string} id */
function reveal(id) {
  // In a frame, this would scroll the page around it too.
  if (window === parent) part(id).scrollIntoView({ block: "nearest" });
}

/** @param {boolean} isBusy */
export function setBusy(isBusy) {
  part("main").ariaBusy = String(isBusy);
}

/**
 * Takes away all that answered another question.
 * @param {State} state
 */
export function clear(state) {
  fillControls(state, state.position);
  say("", "", false);
  for (const id of ["board", "moves"]) refill(part(id), []);
  part("main").classList.add("blank");
}

/** @param {boolean} isCurrent Whether the board that is drawn is the one being worked on. */
export function showWaiting(isCurrent) {
  say("Working…", isCurrent ? "A position that no table holds is searched, for up to some seconds." : "", !isCurrent);
  if (!isCurrent) refill(part("moves"), []);
}

/** What the field has, which may have been typed over a draft. */
export const typedPosition = () => position.value.trim();

/** @type {(table: Table) => string} */
const titleOf = ({ game, metric }) => (metric === "outcome" ? game : `${game} by ${metric}`);

/** @type {(error: unknown, tablesInstead?: Table[]) => void} */
export function showFailure(error, tablesInstead = []) {
  part("error").textContent = error instanceof Error ? error.message : String(error);
  part("instead").textContent = tablesInstead.length > 0 ? `This game's tables: ${tablesInstead.map(titleOf).join("; ")}.` : "";
  part("retry").hidden = error instanceof Failure && !error.mayPass;
  part("failure").hidden = false;
  reveal("failure");
}

/**
 * @param {Match} match
 * @param {SetUp | null} setUp
 * @param {About[]} games
 * @param {{play: (move: Move) => void, edit: (cell: number) => void}} handlers
 */
export function draw(match, setUp, games, { play, edit }) {
  const { now, state } = match;
  const shown = state.draft ?? now.position;
  const moves = setUp || match.isTablesTurn ? [] : match.moves;
  const isNew = shown !== position.defaultValue;
  // A game that is won on points is opened by score, though its entry is by outcome.
  for (const metric of now.scored ? [state.metric, "outcome"] : [state.metric]) {
    standardOptions.set(optionOf({ game: match.asked, metric }), optionOf(state));
  }
  fillControls(state, shown, match.now === drawn);
  drawn = match.answer || match.failure ? null : now;
  part("main").classList.remove("blank");

  if (!setUp) {
    say(...status(match), match.isTablesTurn && !match.isOver && !match.failure);
  } else {
    const how = setUp.takesClicks ? "Click on the board, then on Done." : "Type the position in its field, then press Done.";
    say("Setting up", how, false);
  }
  const board = setUp ? drawDraft(setUp, edit) : drawMatch(match, moves, play);
  refill(part("board"), board ?? [element("p", "text", shown)]);
  if (isNew) part("moves").scrollTop = 0;
  /** @param {Move} move */
  const playListed = (move) => {
    play(move);
    for (const id of ["board", "status"]) reveal(id);
  };
  const showsPositions = !board || now.diagram?.form === "heaps";
  refill(part("moves"), moveList(moves, state.showsValues, showsPositions, playListed));
  part("played").textContent = state.moves.join(", ") || "Nothing yet.";
  part("legend").hidden = !state.showsValues || moves.length === 0;
  part("unknown").hidden = !moves.some(({ outcome }) => outcome === "unknown");
  part("signs").hidden = !hasInfinitesimals(match);

  const [about] = [state.game, now.game].flatMap((spec) => games.filter(({ name }) => name === nameOf(spec)));
  part("rules").textContent = withoutFlags(about?.rules ?? "");
  part("notation").textContent = withoutFlags(about?.notation ?? "");

  enable("undo", Boolean(setUp || match.undone));
  enable("best", moves.length > 0 && match.answer !== null);
  part("undo").textContent = setUp ? "Cancel" : "Undo";
  part("set-up").textContent = setUp ? "Done" : "Set up";
  part("set-up").hidden = !board && !setUp;
  part("side").hidden = !namesSide(now);
  opponent.disabled = now.solitaire;
}

/**
 * Fills the picker, and returns its first entry.
 * @type {(games: About[], tables: Table[]) => Table}
 */
export function offer(games, tables) {
  const stored = games.flatMap(({ name }) => tables.filter(({ game }) => nameOf(game) === name));
  const examples = games
    .map((about) => ({ game: about.example_spec, metric: "outcome" }))
    .filter((example) => !stored.some((table) => optionOf(table) === optionOf(example)));
  for (const [label, entries] of Object.entries({ "Stored tables": stored, "Small games": examples })) {
    const options = entries.map((it) => new Option(titleOf(it), optionOf(it)));
    if (options.length > 0) picker.append(Object.assign(element("optgroup", "", ...options), { label }));
  }
  return stored[0] ?? examples[0];
}

/** @type {(button: HTMLElement, text: string) => Promise<void>} */
async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    // A page that is neither local nor HTTPS has no clipboard.
    prompt("Copy this:", text);
  }
}

/** @param {KeyboardEvent} event */
function pressShortcut({ key, target, ctrlKey, metaKey, altKey }) {
  if (key === "Escape") part("board").querySelector(".choices")?.dispatchEvent(new Event("cancel"));
  const isTyping = target instanceof Element && target.matches("input:not([type]), select");
  if (isTyping || ctrlKey || metaKey || altKey) return;
  const shortcut = `[aria-keyshortcuts="${CSS.escape(key.toLowerCase())}"]`;
  /** @type {HTMLElement | null} */ (document.querySelector(shortcut))?.click();
}

/**
 * @param {object} handlers
 * @param {(asked: Partial<State>, isNewMatch: boolean) => void} handlers.ask
 * @param {(changes: Partial<State>) => void} handlers.change For a setting, within the match.
 * @param {Record<string, () => string>} handlers.copies What the buttons of these ids copy.
 * @param {Record<string, () => void>} handlers.buttons By their ids.
 */
export function listen({ ask, change, copies, buttons }) {
  for (const [id, action] of Object.entries(buttons)) {
    onSingleClick(part(id), () => part(id).ariaDisabled !== "true" && action());
  }
  for (const [id, text] of Object.entries(copies)) part(id).onclick = () => copy(part(id), text());
  part("unloaded").remove();
  part("form").onsubmit = (event) => {
    event.preventDefault();
    const isNew = [game, position].some((field) => field.value.trim() !== field.defaultValue);
    const place = isNew && { game: game.value.trim(), position: position.value.trim() };
    ask({ ...place, metric: metric.value || "outcome" }, isNew);
  };
  game.oninput = () => {
    if (position.value === position.defaultValue) position.value = "";
  };
  metric.onchange = () => byId("form", HTMLFormElement).requestSubmit();
  picker.onchange = () => {
    const [metric, ...words] = picker.value.split(" ");
    if (metric) ask({ game: words.join(" "), metric, position: "" }, true);
  };
  opponent.onchange = () => change({ table: opponent.value });
  values.onchange = () => change({ showsValues: values.checked });
  document.addEventListener("keydown", pressShortcut);
  steerByArrows(part("board"));
  steerByArrows(part("moves"));
}
