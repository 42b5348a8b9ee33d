// What the page asks of whatever knows the games: the server, or the WebAssembly module of a site.

/** @typedef {"win" | "draw" | "loss"} Outcome */

/**
 * What only some games and metrics say of a position.
 * @typedef {object} Details
 * @property {number | null} [distance]
 * @property {number} [nimber]
 * @property {number} [score]
 * @property {number} [margin]
 * @property {string} [value]
 */

/** @typedef {{number: number, ends: [number, number], colour: string}} Edge */

/**
 * @typedef {object} Diagram
 * @property {"grid" | "heaps" | "coins" | "pits" | "graph"} form
 * @property {{rows: number, columns: number}} board The size of each layer.
 * @property {string[]} cells A letter each: row by row, and then layer by layer.
 * @property {boolean} rows_rise
 * @property {{rows: number, columns: number}} [boxes] The size of those that a grid is ruled into.
 * @property {number[]} [sizes] Of heaps.
 * @property {number[]} [values] Of coins.
 * @property {number[]} [seeds] In pits: the mover's in the order of sowing, and then the other's.
 * @property {[number, number]} [stores] Beside those, the mover's first.
 * @property {Edge[]} [edges] Of a graph.
 * @property {string[]} [nodes] The names in a graph, or none if its edges form stalks.
 */

/**
 * @typedef {object} LegalMove
 * @property {string} move
 * @property {string} position
 * @property {number[]} cells Those of the diagram that it touches, the one to point at first.
 * @property {boolean} keeps_turn
 * @property {number} [points] What it gains, where positions keep no count of that.
 * @property {boolean} ends_game
 */

/**
 * What the rules alone say of a position.
 * @typedef {object} Situation
 * @property {string} game
 * @property {string} position
 * @property {boolean} solitaire
 * @property {boolean} [scored]
 * @property {boolean} [may_repeat]
 * @property {[string, string] | null} sides The one to move, and the other.
 * @property {Diagram | null} diagram
 * @property {LegalMove[]} moves
 */

/**
 * What a position is worth. A move that a search gave up on is left out.
 * @typedef {object} Values
 * @property {Outcome} outcome
 * @property {"table" | "solved" | "theory"} source
 * @property {(Details & {move: string, outcome: Outcome})[]} moves Best first.
 * @property {{move: string}[]} [line]
 */

/** @typedef {Details & Values} Answer */
/** @typedef {{game: string, position: string}} Place An empty position is the start. */
/** @typedef {Place & {metric: string, line?: boolean, patient?: boolean}} Question `patient` gives a search longer. */
/** @typedef {{game: string, metric: string}} Table */

/**
 * @typedef {object} About
 * @property {string} name
 * @property {string} rules
 * @property {string} notation
 * @property {string} example_spec
 */

/**
 * Each method rejects with a `Failure`.
 * @typedef {object} Backend
 * @property {() => Promise<About[]>} games
 * @property {() => Promise<Table[]>} tables Those that can be probed.
 * @property {(place: Place) => Promise<Situation>} situation
 * @property {(question: Question) => Promise<Answer>} probe
 * @property {() => void} giveWay Says that no probe so far is wanted any more.
 */

/** @typedef {{action: string, spec?: string, metric?: string, command?: string}} Remedy */
/** @typedef {{kind?: string, reason: string, remedy?: Remedy | null}} Fault */

const MOST_REMEMBERED = 64;
const RETRY_AFTER_MS = [200, 1000];

/** @param {Remedy} remedy */
function advice({ action, spec, metric, command }) {
  const table = metric === "outcome" ? spec : `${spec} by ${metric}`;
  /** @type {Record<string, string | undefined>} */
  const wordings = {
    generate: command
      ? `Make it with: ${command}`
      : `Try a smaller position, or ask whoever keeps these tables for one of ${table}.`,
    replace: "Whoever keeps these tables must replace this one.",
    regenerate: "Whoever keeps these tables must make this one again.",
    upgrade: "Whoever keeps these tables needs a later release of tablebase.",
    use_metric: `Choose the metric ${metric}.`,
    allow_time: "Try a later position.",
    leave_out: "Try a smaller position.",
    fetch: "Download the table, and probe it with the program.",
    list_games: "The menu at the top has an example of each game.",
  };
  return wordings[action] ?? "";
}

/** An error whose message is fit for the page. */
export class Failure extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    const { kind = "io", reason, remedy } = fault;
    const sentence = reason.charAt(0).toUpperCase() + reason.slice(1);
    super(remedy ? `${sentence}. ${advice(remedy)}` : sentence);
    this.fault = fault;
    this.kind = kind;
    this.mayPass = kind === "io" || kind === "damaged";
  }
}

/**
 * Runs `request` again while it fails for a reason that may be brief, up to three times in all.
 * @template Result
 * @param {() => Promise<Result>} request
 */
export async function withRetries(request) {
  for (const pause of RETRY_AFTER_MS) {
    try {
      return await request();
    } catch (error) {
      if (error instanceof Failure && error.kind !== "io") throw error;
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
  return request();
}

/**
 * Keeps the latest replies, but no failure.
 * @template Request, Reply
 * @param {(request: Request) => Promise<Reply>} ask
 * @returns {(request: Request) => Promise<Reply>}
 */
export function remembering(ask) {
  /** @type {Map<string, Reply>} */
  const replies = new Map();
  return async (request) => {
    const key = JSON.stringify(request);
    const reply = replies.get(key) ?? (await ask(request));
    replies.delete(key);
    replies.set(key, reply);
    if (replies.size > MOST_REMEMBERED) replies.delete([...replies.keys()][0]);
    return reply;
  };
}

/**
 * The game that a spec names: the part before the colon, without the prefix for misère play.
 * @param {string} spec
 */
export const nameOf = (spec) => spec.split(":")[0].replace(/^misere-/, "");
