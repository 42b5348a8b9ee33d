// Choosing the best move. Where all moves lose, the best is the one that is hardest to beat.

import { valuedMoves } from "./match.js";

/** @import { Backend } from "./backend.js" */
/** @import { Match, Move } from "./match.js" */

/** Each defence that is looked into costs a probe. */
const MOST_DEFENCES_TRIED = 12;

/**
 * How easily the other side keeps its result after `move`: the share of its replies that do, and
 * one more if a reply does so by ending the game.
 * @type {(backend: Backend, match: Match, move: Move) => Promise<number>}
 */
async function ease(backend, { state: { game, metric } }, { position, ends_game, keeps_turn }) {
  if (ends_game) return 3;
  if (keeps_turn) return 1;
  const [situation, answer] = await Promise.all([
    backend.situation({ game, position }),
    backend.probe({ game, position, metric }),
  ]);
  const good = valuedMoves(situation, answer).filter(({ outcome }) => outcome === answer.outcome);
  return good.length / situation.moves.length + Number(good.some((reply) => reply.ends_game));
}

/**
 * The name of the move to play, in a match that has an answer and is not over.
 * @type {(backend: Backend, match: Match) => Promise<string>}
 */
export async function bestMove(backend, match) {
  const { moves, now, state } = match;
  const [best] = moves;
  if (best.score != null) return best.move;
  if (best.outcome === "win") {
    // Winning moves can go round a cycle for ever, which a line of best play never does.
    const isInDoubt = now.may_repeat && match.answer?.source === "table" && best.distance == null;
    if (match.repeats === 0 && !isInDoubt) return best.move;
    const question = { game: now.game, position: now.position, metric: state.metric, line: true };
    return ((await backend.probe(question)).line?.[0] ?? best).move;
  }
  const equals = moves.filter((it) => it.outcome === best.outcome && it.distance === best.distance);
  if (equals.length === 1 || now.solitaire) return best.move;

  // A move that touches little leaves much to play for.
  const tried = equals.sort((a, b) => a.cells.length - b.cells.length).slice(0, MOST_DEFENCES_TRIED);
  // All are equally sound, so one that cannot be looked into is merely passed over.
  const eases = await Promise.all(tried.map((move) => ease(backend, match, move).catch(() => 2)));
  return tried[eases.indexOf(Math.min(...eases))].move;
}
