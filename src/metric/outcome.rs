//! Win, loss or draw, with the codes 0, 1 and 2.

use std::hint::select_unpredictable as select;
use std::ops::ControlFlow;

use super::measure::{Measure, Reason};
use super::value::{Outcome, Value};

/// The outcomes that the moves so far give their maker, with a bit for each code.
#[derive(Default)]
pub(crate) struct Outcomes(u8);

impl Measure for Outcomes {
    const NAME: &'static str = "outcome";
    const FOLLOWS_BEST_MOVE: bool = true;

    #[inline(always)]
    fn decode(code: u64) -> Value {
        Outcome::of_code(code).into()
    }

    #[inline(always)]
    fn encode(value: Value) -> u64 {
        value.outcome as u64
    }

    #[inline(always)]
    fn only(value: Value) -> Value {
        value.outcome.into()
    }

    fn largest_code(_moves: u64) -> u64 {
        Outcome::Draw as u64
    }

    #[inline(always)]
    fn add_move(&mut self, code: u64, keeps_turn: bool, _: i64) -> ControlFlow<()> {
        // The last bit swaps a win and a loss, and leaves a draw as 2 or 3.
        self.0 |= 1 << (code & 3 ^ u64::from(!keeps_turn));
        if self.0 & 1 == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    #[inline(always)]
    fn code(&self) -> Result<Option<u64>, Reason> {
        let not_won = select(self.0 >> Outcome::Draw as u8 != 0, Outcome::Draw, Outcome::Loss);
        Ok((self.0 != 0).then_some(select(self.0 & 1 != 0, Outcome::Win, not_won) as u64))
    }
}
