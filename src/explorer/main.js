// Running the page: each control writes a new state to the address, and the page is drawn from that.

import { addressOf, afresh, frameOf, readAddress, writeAddress } from "./address.js";
import { Failure, nameOf, remembering } from "./backend.js";
import { Match } from "./match.js";
import { bestMove } from "./opponent.js";
import * as page from "./page.js";
import { openSetUp, withOtherSide } from "./setup.js";

/** @import { State } from "./address.js" */
/** @import { About, Backend, Table } from "./backend.js" */
/** @import { SetUp } from "./setup.js" */

/** An answer that comes sooner replaces the last with no sign of waiting between. */
const PATIENCE_MS = 120;

/** @type {Backend} */
let backend;
/** @type {{games: About[], tables: Table[], home: Table} | undefined} */
let catalogue;
/** @type {Match | null} */
let shown = null;
/** The state last visited, which the address no longer has once Back is pressed. */
let latest = readAddress();
/** Counts the visits to a state, so that one that has been overtaken can tell. */
let visits = 0;
/** Ends when the latest visit has drawn a match to act on, or is overtaken. */
let visiting = Promise.resolve();
let endLatest = () => {};
let actions = Promise.resolve();
/** The actions that are not done, and the last visit that is. One that has been overtaken does not count. */
let [pending, lastDone] = [0, 0];

const showBusy = () => page.setBusy(pending > 0 || lastDone < visits);

async function loadCatalogue() {
  const [games, tables] = await Promise.all([backend.games(), backend.tables()]);
  return (catalogue ??= { games, tables, home: page.offer(games, tables) });
}

/** @type {(match: Match) => Table[]} */
const tablesInstead = ({ failure, state }) =>
  failure instanceof Failure && failure.kind === "no_table"
    ? (catalogue?.tables ?? []).filter(({ game }) => nameOf(game) === nameOf(state.game))
    : [];

/**
 * Draws the state in the address, and plays on for the table while it is to move.
 * @param {number} visit
 * @param {() => void} endVisit Lets actions go ahead before this is done.
 */
async function show(visit, endVisit) {
  let state = (latest = readAddress());
  if (!shown?.startsAs(state)) {
    shown = null;
    page.clear(state);
  }
  /** @type {(match: Match, setUp: SetUp | null) => void} */
  const draw = (match, setUp) => {
    shown = match;
    page.draw(match, setUp, catalogue?.games ?? [], {
      play: ({ move }) => visit === visits && go(match.after(move)),
      edit: (cell) => act(({ state }) => edit(state, cell)),
    });
  };
  /** @type {Match | null} */
  let unvalued = null;
  let isSlow = false;
  // During a search the board is shown without values, and can be played on.
  const wait = () => {
    if (visit !== visits || !isSlow) return;
    if (unvalued && state.draft === null) {
      draw(unvalued, null);
      endVisit();
    }
    page.showWaiting(shown === unvalued);
  };
  const slow = setTimeout(() => {
    isSlow = true;
    wait();
  }, PATIENCE_MS);
  try {
    const { home } = catalogue ?? (await loadCatalogue());
    if (!state.game) state = { ...state, game: home.game, metric: home.metric };
    const match = await Match.replay(backend, state, shown, (it) => {
      unvalued = it;
      wait();
    });
    const setUp = state.draft === null ? null : await openSetUp(backend, match.now, state.draft);
    if (visit !== visits) return;
    clearTimeout(slow);
    writeAddress((latest = match.state), "replace");
    draw(match, setUp);
    if (match.failure && !setUp) page.showFailure(match.failure, tablesInstead(match));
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
  backend.giveWay();
  const visit = (visits += 1);
  showBusy();
  const overtaken = endLatest;
  visiting = new Promise((end) => (endLatest = end));
  overtaken();
  const end = endLatest;
  show(visit, end).finally(() => {
    lastDone = Math.max(lastDone, visit);
    showBusy();
    end();
  });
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
  pending += 1;
  showBusy();
  actions = actions.then(run).finally(() => {
    pending -= 1;
    showBusy();
  });
}

/** @type {(state: State, cell: number) => Promise<State | null>} */
async function edit(state, cell) {
  if (!shown || state.draft === null) return null;
  const setUp = await openSetUp(backend, shown.now, state.draft);
  return { ...state, draft: await setUp.afterClickOn(cell) };
}

/**
 * Goes to a position of the same game. The match goes on if its position is unchanged.
 * @type {(match: Match, position: string) => Promise<State>}
 */
async function accept(match, position) {
  const start = await backend.situation({ game: match.state.game, position });
  return start.position === match.now.position ? { ...match.state, draft: null } : match.from(start);
}

/**
 * Against the table, the person takes over the other side, and so is still to move.
 * @param {Match} match
 */
function changeSide({ state, now, hasOpponent }) {
  const position = withOtherSide(state.draft ?? now.position, now.sides);
  const table = hasOpponent ? "second" : state.table;
  return state.draft === null ? afresh(state, { position, table }) : { ...state, draft: position };
}

/** What is shown, to be shared. */
function shared() {
  const state = readAddress();
  return state.draft === null ? state : afresh(state, { position: state.draft });
}

/** @type {(asked: Partial<State>, isNew: boolean) => void} */
function ask(asked, isNew) {
  const state = { ...readAddress(), ...asked };
  if (!isNew || !asked.position || !shown?.hasOpponent || state.game !== shown.state.game) {
    return go(isNew ? afresh(state, {}) : state);
  }
  act(async (match) => ({ ...(await accept(match, state.position)), metric: state.metric }));
}

/** Back takes moves back, and leaves the settings as they are. */
function goBack() {
  const state = readAddress();
  const isSameMatch = state.game === latest.game && state.position === latest.position;
  go({ ...state, showsValues: latest.showsValues, table: isSameMatch ? latest.table : state.table }, "replace");
}

/** @param {Backend} source */
export function start(source) {
  backend = { ...source, situation: remembering(source.situation), probe: remembering(source.probe) };
  page.listen({
    ask,
    change: (changes) => go({ ...readAddress(), ...changes }, "replace"),
    copies: {
      share: () => addressOf({ ...shared(), isEmbedded: false }),
      embed: () => frameOf(shared()),
    },
    buttons: {
      undo: () => act(({ state, undone }) => (state.draft === null ? undone : { ...state, draft: null })),
      best: () => act(async (it) => (it.answer && !it.isOver ? it.after(await bestMove(backend, it)) : null)),
      restart: () => go(afresh(readAddress(), {})),
      side: () => act(changeSide),
      retry: visit,
      "set-up": () =>
        act((match) => {
          const { state, now } = match;
          return state.draft === null ? { ...state, draft: now.position } : accept(match, page.typedPosition());
        }),
    },
  });
  addEventListener("popstate", goBack);
  visit();
}
