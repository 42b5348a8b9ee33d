//! What every metric must say.

use std::ops::ControlFlow;

use super::value::{Outcome, Value};

/// Why a game has no values by some metric. It follows "because".
pub(crate) type Reason = &'static str;

/// How a finished game stands for the player to move.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub(crate) outcome: Outcome,
    pub(crate) points: i64,
    pub(crate) is_misere: bool,
}

/// A metric: how its values are coded, and how one follows from those of a position's moves. A
/// value of the type holds what the moves so far have shown.
pub(crate) trait Measure: Default {
    const NAME: &'static str;

    /// Whether a position is worth as much as its best move. If not, every move counts, and both
    /// players must have the same ones.
    const FOLLOWS_BEST_MOVE: bool;

    fn decode(code: u64) -> Value;

    fn encode(value: Value) -> u64;

    /// Without what this metric does not tell.
    fn only(value: Value) -> Value;

    /// The largest code in a game that lasts at most so many `moves`.
    fn largest_code(moves: u64) -> u64;

    /// Takes in a move to a position with this code, which gains its maker so many `points`.
    /// Breaks once the rest cannot matter.
    fn add_move(&mut self, code: u64, keeps_turn: bool, points: i64) -> ControlFlow<()>;

    /// The position's code, or `None` if it has had no move.
    fn code(&self) -> Result<Option<u64>, Reason>;

    /// The code of a finished game.
    #[inline(always)]
    fn code_of_ending(ending: Ending) -> Result<u64, Reason> {
        Ok(Self::encode(ending.outcome.after(0)))
    }
}
