// All that follows from a state: the positions passed through, whose turn it is, and what each move
// is worth. A match never changes; a move makes a new state, and that a new match.

import { afresh } from "./address.js";
import { Failure, nameOf } from "./backend.js";

/** @import { State } from "./address.js" */
/** @import { Answer, Backend, Details, LegalMove, Outcome, Situation } from "./backend.js" */

/** @typedef {LegalMove & Details & {outcome: Outcome | "unknown"}} Move */

/**
 * @typedef {object} Step
 * @property {Situation} before
 * @property {LegalMove} move
 * @property {number} side Who made it: 0 for the side that moved first, and 1 for the other.
 */

/** @param {Step[]} steps */
function sideAfter(steps) {
  const last = steps.at(-1);
  return last ? (last.side + Number(!last.move.keeps_turn)) % 2 : 0;
}

/**
 * Adds the points of the moves so far to an answer, where positions keep no count of them.
 * @type {(answer: Answer, steps: Step[]) => Answer}
 */
function withLead(answer, steps) {
  const mover = sideAfter(steps);
  const lead = steps.reduce((sum, { move, side }) => sum + (move.points ?? 0) * (side === mover ? 1 : -1), 0);
  /** @type {(details: Details) => {score: number, outcome: Outcome}} */
  const led = ({ score = 0 }) => {
    const margin = score + lead;
    return { score: margin, outcome: margin > 0 ? "win" : margin < 0 ? "loss" : "draw" };
  };
  return lead === 0 ? answer : { ...answer, ...led(answer), moves: answer.moves.map((it) => ({ ...it, ...led(it) })) };
}

/**
 * Every legal move, best first. One of unknown value comes before those that are known to lose.
 * @type {(situation: Situation, answer: Answer | null) => Move[]}
 */
export function valuedMoves(situation, answer) {
  const unvalued = new Map(situation.moves.map((move) => [move.move, move]));
  const valued = (answer?.moves ?? []).flatMap((value) => {
    const move = unvalued.get(value.move);
    return move && unvalued.delete(value.move) ? [{ ...value, ...move }] : [];
  });
  return [
    ...valued.filter(({ outcome }) => outcome !== "loss"),
    ...[...unvalued.values()].map((move) => /** @type {Move} */ ({ ...move, outcome: "unknown" })),
    ...valued.filter(({ outcome }) => outcome === "loss"),
  ];
}

export class Match {
  /**
   * @param {State} state
   * @param {Step[]} steps
   * @param {Situation} now
   * @param {Answer | Error | null} reply
   */
  constructor(state, steps, now, reply) {
    // A game that is stored under another's name, as some heap games are, keeps its own.
    const keepsName = /^[a-z]+:/.test(state.game) && nameOf(state.game) !== nameOf(now.game);
    this.state = keepsName ? state : { ...state, game: now.game };
    /** The spec as it was given, which need not be its standard spelling. */
    this.asked = state.game;
    this.steps = steps;
    this.now = now;
    this.answer = reply instanceof Error ? null : reply && withLead(reply, steps);
    /** Why there is no answer. The rules still give a board and moves. */
    this.failure = reply instanceof Error ? reply : null;
    this.moves = valuedMoves(now, this.answer);
    this.side = sideAfter(steps);
    /** Counted as a step's side is, and -1 for no side. */
    this.tableSide = now.solitaire ? -1 : ["first", "second"].indexOf(state.table);
  }

  /**
   * @param {Backend} backend
   * @param {State} state
   * @param {Match | null} earlier The steps that it shares with this one are not asked for again.
   * @param {(match: Match) => void} meanwhile Gets the match without its values, which may be slow to come.
   * @returns {Promise<Match>}
   */
  static async replay(backend, state, earlier, meanwhile) {
    const { game, metric } = state;
    const known = earlier?.startsAs(state) ? earlier.steps : [];
    /** @type {Step[]} */
    const steps = [];
    let { position } = state;
    for (const [count, name] of state.moves.entries()) {
      const isKnown = count === 0 || steps[count - 1].move === known[count - 1]?.move;
      const before = (isKnown && known[count]?.before) || (await backend.situation({ game, position }));
      const move = before.moves.find((it) => it.move === name);
      if (!move) {
        const reason = `move ${count + 1} of this link, ${name}, is not legal; check the link`;
        throw new Failure({ kind: "bad_input", reason });
      }
      steps.push({ before, move, side: sideAfter(steps) });
      position = move.position;
    }
    const now = await backend.situation({ game, position });
    // A game that is won on points is played for them.
    if (now.scored && metric === "outcome") {
      return Match.replay(backend, { ...state, metric: "score" }, earlier, meanwhile);
    }
    meanwhile(new Match(state, steps, now, null));
    const probed = backend.probe({ game, position, metric, patient: true });
    return new Match(state, steps, now, await probed.catch((/** @type {Error} */ error) => error));
  }

  /** @param {State} state */
  startsAs({ game, position }) {
    return game === this.state.game && position === this.state.position;
  }

  get first() {
    return this.steps[0]?.before ?? this.now;
  }

  get isOver() {
    return this.now.moves.length === 0;
  }

  get hasOpponent() {
    return this.tableSide >= 0;
  }

  get isTablesTurn() {
    return this.side === this.tableSide;
  }

  /** How often the position has stood before. */
  get repeats() {
    return this.steps.filter(({ before, side }) => before.position === this.now.position && side === this.side).length;
  }

  /**
   * A new match from another position of the game, in which the person keeps the same side.
   * @type {(start: Situation) => State}
   */
  from({ position, sides }) {
    const tableName = this.now.sides?.[Number(!this.isTablesTurn)];
    const table = !this.hasOpponent ? this.state.table : sides && sides[0] === tableName ? "first" : "second";
    return afresh(this.state, { position, table });
  }

  /** @type {(move: string) => State} */
  after(move) {
    return { ...this.state, moves: [...this.state.moves, move] };
  }

  /** The state before the person's last move, or before that the set-up that the table has answered. */
  get undone() {
    const { state, steps } = this;
    const last = steps.findLastIndex(({ side }) => side !== this.tableSide);
    if (last >= 0) return { ...state, moves: state.moves.slice(0, last) };
    return state.position && steps.length > 0 ? afresh(state, { draft: state.position }) : null;
  }
}
