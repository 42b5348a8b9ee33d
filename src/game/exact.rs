//! Exact values in the answers of the games that have them.

use serde_json::{Map, Value as Json};

use super::answer::Move;
use super::ranking;
use crate::metric::{Outcome, Value};
use crate::values::{Arena, Bounded, Class, Id, Side};

/// The outcome for `side` when it moves first.
pub(crate) fn outcome_for(class: Class, side: Side) -> Outcome {
    if class.is_won_by_starting(side) { Outcome::Win } else { Outcome::Loss }
}

/// The class of a game with these outcomes for `side` moving first, and for the other side.
pub(crate) fn class_with(side: Side, own: Outcome, other: Outcome) -> Class {
    match (own == Outcome::Win, other == Outcome::Win) {
        (true, true) => Class::First,
        (true, false) => Class::Always(side),
        (false, true) => Class::Always(side.other()),
        (false, false) => Class::Second,
    }
}

/// What a game is worth to `side`, moving first. The nimber is right only if it is impartial.
pub(crate) fn worth(arena: &mut Arena, game: Id, side: Side) -> Bounded<Value> {
    let outcome = outcome_for(arena.class(game)?, side);
    Ok(Value { nimber: arena.nimber_part(game).map(u64::from), ..outcome.into() })
}

/// A move by `side` that leaves the value `left`, which `make` builds from its worth to that side.
pub(crate) fn move_leaving(
    arena: &mut Arena,
    left: Id,
    side: Side,
    make: impl FnOnce(Value) -> Move,
) -> Bounded<Move> {
    let mut made = make(worth(arena, left, side.other())?.for_mover(false));
    add_value(&mut made.extra, arena, left);
    Ok(made)
}

/// Adds to moves found in a table the values they leave, which are given by the moves' names, best
/// first. Moves that the table ranks alike take that order.
pub(crate) fn add_values_left(moves: &mut [Move], arena: &mut Arena, left: &[(String, Id)]) {
    let place = |made: &Move| left.iter().position(|(name, _)| *name == made.name);
    for made in moves.iter_mut() {
        if let Some(place) = place(made) {
            add_value(&mut made.extra, arena, left[place].1);
        }
    }
    moves.sort_by_cached_key(place);
    ranking::sort(moves);
}

/// Adds the field `value`, unless the value is too long to write out.
fn add_value(fields: &mut Map<String, Json>, arena: &mut Arena, game: Id) {
    if let Ok(value) = arena.value(game) {
        fields.insert("value".into(), value.to_string().into());
    }
}
