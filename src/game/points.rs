//! A game's endings, its points and its lead, as the engine counts them.

use std::ops::ControlFlow;

use super::definition::Game;
use crate::metric::{Ending, Outcome, Value};

/// The position that a table has for this one: the least of its class, with no lead.
#[inline(always)]
pub(crate) fn stored_form<G: Game>(game: &G, position: &G::Position) -> G::Position {
    match game.split_lead(position) {
        Some((_, level)) => game.canonical(&level),
        None => game.canonical(position),
    }
}

#[inline(always)]
pub(crate) fn lead<G: Game>(game: &G, position: &G::Position) -> i64 {
    game.split_lead(position).map_or(0, |(lead, _)| lead)
}

/// For a position with no moves.
#[inline(always)]
pub(crate) fn ending_of<G: Game>(game: &G, position: &G::Position) -> Ending {
    let (outcome, points) = (game.ending(position), game.ending_points(position));
    Ending { outcome, points, is_misere: game.is_misere() }
}

/// Whether a move ends the game with a win for its maker, in a game that is not won on points.
#[inline(always)]
pub(crate) fn wins_at_once<G: Game>(game: &G, position: &G::Position) -> bool {
    let search = game.moves(
        position,
        #[inline(always)]
        |step, child: &_| {
            let wanted =
                if game.keeps_turn(position, &step) { Outcome::Win } else { Outcome::Loss };
            if game.is_finished(child) && game.ending(child) == wanted {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        },
    );
    search.is_break()
}

/// The points of a move, unless the position reached keeps count of them.
pub(super) fn uncounted_points<G: Game>(game: &G, position: &G::Position, step: &G::Move) -> i64 {
    if game.split_lead(position).is_some() { 0 } else { game.points(position, step) }
}

/// A move's value for its maker, given that of the position `reached`.
#[inline]
pub(crate) fn value_of_move<G: Game>(
    game: &G,
    (position, step): (&G::Position, &G::Move),
    reached: Value,
) -> Value {
    let value = reached.for_mover(game.keeps_turn(position, step));
    if value.score.is_none() {
        return value;
    }
    let delay = if game.points(position, step) == 0 { value.delay + 1 } else { 0 };
    Value { delay, ..value.gaining(uncounted_points(game, position, step)) }
}
