//! The least number that no move leads to, which is its own code. 0 is a loss.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::measure::{Ending, Measure, Reason};
use super::value::{Outcome, Value};

/// No position has this many moves, so a larger nimber cannot matter to its parent's.
const NIMBERS_THAT_MATTER: u64 = 1 << 26;

/// The nimbers that the moves so far lead to, with a bit for each.
#[derive(Default)]
pub(crate) struct Nimbers {
    below_64: u64,
    above: SmallVec<[u64; 3]>,
    keeps_turn: bool,
}

/// Why a game has no nimbers, if not all its endings are those of normal or of misère play.
pub(crate) fn other_endings(is_misere: bool) -> Reason {
    if is_misere {
        "a player with no move does not always win"
    } else {
        "a player with no move does not always lose"
    }
}

impl Nimbers {
    fn add_large(&mut self, nimber: u64) {
        let word = (nimber.min(NIMBERS_THAT_MATTER) / 64) as usize - 1;
        if word >= self.above.len() {
            self.above.resize(word + 1, 0);
        }
        self.above[word] |= 1 << (nimber % 64);
    }
}

impl Measure for Nimbers {
    const NAME: &'static str = "nimber";
    const FOLLOWS_BEST_MOVE: bool = false;

    #[inline(always)]
    fn decode(code: u64) -> Value {
        let outcome = if code == 0 { Outcome::Loss } else { Outcome::Win };
        Value { nimber: Some(code), ..outcome.into() }
    }

    #[inline(always)]
    fn encode(value: Value) -> u64 {
        value.nimber.unwrap_or(0)
    }

    #[inline(always)]
    fn only(value: Value) -> Value {
        Value { nimber: value.nimber, ..value.outcome.into() }
    }

    fn largest_code(moves: u64) -> u64 {
        moves.max(1)
    }

    #[inline(always)]
    fn add_move(&mut self, code: u64, keeps_turn: bool, _: i64) -> ControlFlow<()> {
        self.keeps_turn |= keeps_turn;
        match code {
            ..64 => self.below_64 |= 1 << code,
            _ => self.add_large(code),
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn code(&self) -> Result<Option<u64>, Reason> {
        if self.keeps_turn {
            return Err("a move can keep the turn");
        }
        if self.below_64 != !0 {
            let has_moves = self.below_64 != 0 || !self.above.is_empty();
            return Ok(has_moves.then_some(self.below_64.trailing_ones().into()));
        }
        let full = self.above.iter().take_while(|&&word| word == !0).count();
        let rest = self.above.get(full).map_or(0, |word| word.trailing_ones());
        Ok(Some(64 * (full as u64 + 1) + u64::from(rest)))
    }

    /// A win with no move has the misère nimber 1.
    #[inline(always)]
    fn code_of_ending(Ending { outcome, is_misere, .. }: Ending) -> Result<u64, Reason> {
        let is_orthodox = outcome == Outcome::without_move(is_misere);
        if is_orthodox { Ok(is_misere.into()) } else { Err(other_endings(is_misere)) }
    }
}
