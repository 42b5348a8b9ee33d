//! The outcome, and the moves until the end when the winner hurries and the loser delays.
//!
//! A code is the outcome's, plus four times the distance, counted one more for a win. Wins and
//! losses alternate along a line of play, so that gives all distances of a game the same parity,
//! and that bit plane costs nothing to store. No game lasts so long that a code needs over 32 bits.

use std::hint::select_unpredictable as select;
use std::ops::ControlFlow;

use super::measure::{Measure, Reason};
use super::value::{Outcome, Value};

const WIN: u32 = Outcome::Win as u32;
const LOSS: u32 = Outcome::Loss as u32;
pub(crate) const DRAW: u32 = Outcome::Draw as u32;
/// Within the solver of tiers: a draw that a move out of its tier secures.
pub(crate) const DRAWN_EXIT: u32 = DRAW | 1;

/// The code of a win or a loss in so many moves.
#[inline(always)]
pub(crate) fn decided(is_win: bool, distance: u32) -> u32 {
    (distance + u32::from(is_win)) << 2 | select(is_win, WIN, LOSS)
}

/// The inverse of [`decided`].
#[inline(always)]
pub(crate) fn win_and_distance(code: u32) -> (bool, u32) {
    let is_win = code & 3 == WIN;
    (is_win, (code >> 2).saturating_sub(is_win.into()))
}

/// The code with a distance of no more than `most`. A draw's stays, and so does 0, which is no code.
#[inline(always)]
pub(crate) fn at_most(code: u32, most: u32) -> u32 {
    code.min(decided(code & 3 == WIN, most) & !3 | code & 3)
}

/// How good a move is for its maker, as a number that is larger for the better move. Outcomes are
/// too mixed to branch on. The default is below that of any move.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Merit(u32);

impl Merit {
    const DRAW: u32 = 1 << 31;

    /// Of a move to a position with this code.
    #[inline(always)]
    pub(crate) fn of(code: u32, keeps_turn: bool) -> Self {
        let (is_win, distance) = win_and_distance(code);
        let decided = select(is_win == keeps_turn, !(distance + 1), distance + 1);
        Self(select(code & DRAW != 0, Self::DRAW, decided))
    }

    /// The code of a position whose best move this is, unless it has none.
    #[inline(always)]
    pub(crate) fn code(self) -> Option<u32> {
        let is_win = self.0 > Self::DRAW;
        let code = decided(is_win, select(is_win, !self.0, self.0));
        (self.0 != 0).then_some(select(self.0 == Self::DRAW, DRAW, code))
    }
}

/// The best of the moves so far.
#[derive(Default)]
pub(crate) struct Distances(Merit);

impl Measure for Distances {
    const NAME: &'static str = "distance";
    const FOLLOWS_BEST_MOVE: bool = true;

    #[inline(always)]
    fn decode(code: u64) -> Value {
        Outcome::of_code(code).after(win_and_distance(code as u32).1.into())
    }

    #[inline(always)]
    fn encode(Value { outcome, distance, .. }: Value) -> u64 {
        distance.map_or(outcome as u32, |it| decided(outcome == Outcome::Win, it as u32)).into()
    }

    #[inline(always)]
    fn only(value: Value) -> Value {
        Value {
            distance: value.distance.filter(|_| value.outcome != Outcome::Draw),
            ..value.outcome.into()
        }
    }

    fn largest_code(moves: u64) -> u64 {
        (moves.saturating_add(1)).saturating_mul(4) | 1
    }

    #[inline(always)]
    fn add_move(&mut self, code: u64, keeps_turn: bool, _: i64) -> ControlFlow<()> {
        self.0 = self.0.max(Merit::of(code as u32, keeps_turn));
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn code(&self) -> Result<Option<u64>, Reason> {
        Ok(self.0.code().map(u64::from))
    }
}
