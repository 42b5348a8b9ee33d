// Running the page: each control writes a new state to the address, and the page is drawn from that.

import { addressOf, afresh, readAddress, writeAddress } from "./address.js";
import { remembering } from "./backend.js";
import { Match } from "./match.js";
import { bestMove } from "./opponent.js";
import * as page from "./page.js";
import { openSetUp, withOtherSide } from "./setup.js";

/** @import { State } from "./address.js" */
/** @import { About, Backend, Table } from "./backend.js" */

/** An answer that comes sooner replaces the last with no sign of waiting between. */
const PATIENCE_MS = 120;

/** @type {Backend} */
let backend;
/** @type {{games: About[], home: Table} | undefined} */
let catalogue;
/** @type {Match | null} */
let shown = null;
/** Counts the visits to a state, so that one that has been overtaken can tell. */
let visits = 0;
/** Ends when the latest visit has drawn all that it will. */
let visiting = Promise.resolve();
let actions = Promise.resolve();
let unfinished = 0;

/**
 * Marks the page as busy until `work` is done.
 * @param {Promise<void>} work
 */
function busyWith(work) {
  page.setBusy((unfinished += 1) > 0);
  return work.finally(() => page.setBusy((unfinished -= 1) > 0));
}

async function loadCatalogue() {
  const [games, tables] = await Promise.all([backend.games(), backend.tables()]);
  return (catalogue ??= { games, home: page.offer(games, tables) });
}

/** Draws the state in the address, and plays on for the table while it is to move. */
async function show() {
  const visit = (visits += 1);
  let state = readAddress();
  if (!shown?.startsAs(state)) {
    shown = null;
    page.clear(state);
  }
  const slow = setTimeout(() => visit === visits && page.showWaiting(), PATIENCE_MS);
  try {
    const { games, home } = catalogue ?? (await loadCatalogue());
    if (!state.game) state = { ...state, game: home.game, metric: home.metric };
    const match = await Match.replay(backend, state, shown);
    const setUp = state.draft === null ? null : await openSetUp(backend, match.now, state.draft);
    if (visit !== visits) return;
    clearTimeout(slow);
    shown = match;
    writeAddress(match.state, "replace");
    page.draw(match, setUp, games, {
      play: ({ move }) => unfinished === 0 && go(match.after(move)),
      edit: (cell) => act(({ state }) => edit(state, cell)),
    });
    if (setUp || !match.isTablesTurn || match.isOver || !match.answer) return;
    const reply = await bestMove(backend, match);
    if (visit === visits) go(match.after(reply), "replace");
  } catch (error) {
    if (visit !== visits) return;
    shown = null;
    page.clear(state);
    page.showFailure(error);
  } finally {
    clearTimeout(slow);
  }
}

function visit() {
  visiting = busyWith(show());
}

/**
 * @param {State} state
 * @param {"push" | "replace"} how
 */
function go(state, how = "push") {
  writeAddress(state, how);
  visit();
}

/**
 * Runs an action on the match, once it has been drawn, and goes to any state that the action gives.
 * @param {(match: Match) => State | null | Promise<State | null>} action
 */
function act(action) {
  const run = async () => {
    for (let awaited; awaited !== visiting; ) await (awaited = visiting);
    const [match, visit] = [shown, visits];
    try {
      const next = match && (await action(match));
      // All of one set-up is a single step for Back.
      if (next && visit === visits) go(next, match.state.draft === null ? "push" : "replace");
    } catch (error) {
      if (visit === visits) page.showFailure(error);
    }
  };
  actions = busyWith(actions.then(run));
}

/** @type {(state: State, cell: number) => Promise<State | null>} */
async function edit(state, cell) {
  if (!shown || state.draft === null) return null;
  const setUp = await openSetUp(backend, shown.now, state.draft);
  return { ...state, draft: await setUp.afterClickOn(cell) };
}

/**
 * Ends a set-up. The match goes on if its position is unchanged.
 * @type {(match: Match, draft: string) => Promise<State>}
 */
async function accept({ state, now }, draft) {
  const { position } = await backend.situation({ game: state.game, position: draft });
  return position === now.position ? { ...state, draft: null } : afresh(state, { position });
}

/** @param {Match} match */
function changeSide({ state, now }) {
  const position = withOtherSide(state.draft ?? now.position, now.sides);
  return state.draft === null ? afresh(state, { position }) : { ...state, draft: position };
}

/** The link to what is shown. */
function link() {
  const state = readAddress();
  const shared = state.draft === null ? state : afresh(state, { position: state.draft });
  return addressOf({ ...shared, isEmbedded: false });
}

/** @param {Backend} source */
export function start(source) {
  backend = { ...source, situation: remembering(source.situation), probe: remembering(source.probe) };
  page.listen({
    ask: (asked, isNew) => go(isNew ? afresh(readAddress(), asked) : { ...readAddress(), ...asked }),
    change: (changes) => go({ ...readAddress(), ...changes }, "replace"),
    link,
    buttons: {
      undo: () => act(({ state, undone }) => (state.draft === null ? undone : { ...state, draft: null })),
      best: () => act(async (it) => (it.answer && !it.isOver ? it.after(await bestMove(backend, it)) : null)),
      restart: () => go(afresh(readAddress(), { position: "" })),
      side: () => act(changeSide),
      retry: visit,
      "set-up": () =>
        act((match) => {
          const { state, now } = match;
          return state.draft === null ? { ...state, draft: now.position } : accept(match, state.draft);
        }),
    },
  });
  addEventListener("popstate", visit);
  visit();
}
