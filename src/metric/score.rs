//! What the player to move can still gain over the other, in a game that is won on points.
//!
//! The scores 0, -1, 1, -2 and so on have the codes 0, 1, 2, 3. The lead so far is no part of a
//! code: [`Value::gaining`] adds it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::measure::{Ending, Measure, Reason};
use super::value::{Outcome, Value};

/// The most points, either way, of a move or a position in a game that is solved from its rules.
pub(crate) const MOST_POINTS: i64 = i16::MAX as i64;
pub(crate) const OUT_OF_RANGE: Reason =
    "some are beyond the limit of 32,767 either way; count its points in larger units";
/// So that a code with a delay fits in 31 bits.
const LONGEST_DELAY: u64 = (1 << 15) - 1;

#[inline(always)]
pub(crate) fn code_of_score(score: i64) -> u64 {
    ((score << 1) ^ (score >> 63)) as u64
}

#[inline(always)]
pub(crate) fn score_of_code(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}

/// What a move gains its maker in all, if the position reached has this score.
#[inline(always)]
fn gain(score: i64, keeps_turn: bool, points: i64) -> i64 {
    if keeps_turn { points.saturating_add(score) } else { points.saturating_sub(score) }
}

/// The best gain of the moves so far.
#[derive(Default)]
pub(crate) struct Scores(Option<i64>);

impl Measure for Scores {
    const NAME: &'static str = "score";
    const FOLLOWS_BEST_MOVE: bool = true;

    #[inline(always)]
    fn decode(code: u64) -> Value {
        Value::of_score(score_of_code(code))
    }

    #[inline(always)]
    fn encode(value: Value) -> u64 {
        code_of_score(value.score.unwrap_or(0))
    }

    #[inline(always)]
    fn only(value: Value) -> Value {
        Value { score: value.score, ..value.outcome.into() }
    }

    fn largest_code(_moves: u64) -> u64 {
        code_of_score(MOST_POINTS)
    }

    #[inline(always)]
    fn add_move(&mut self, code: u64, keeps_turn: bool, points: i64) -> ControlFlow<()> {
        self.0 = self.0.max(Some(gain(score_of_code(code), keeps_turn, points)));
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn code(&self) -> Result<Option<u64>, Reason> {
        Ok(self.0.map(code_of_score))
    }

    #[inline(always)]
    fn code_of_ending(ending: Ending) -> Result<u64, Reason> {
        Ok(code_of_score(ending.points))
    }
}

/// Scores in a game that may have cycles, where endless play gains nothing.
///
/// A ring of false scores would agree with itself, and a player who only kept a gain in hand might
/// circle for ever. So above its 16 bits a code has the *delay*: the moves that gain no points
/// before one that does, or the end. The side that stands to gain hurries, and the other delays.
/// This holds the best gain so far, and its delay as the mover ranks that.
#[derive(Default)]
pub(crate) struct DelayedScores(Option<(i64, Reverse<i64>)>);

impl Measure for DelayedScores {
    const NAME: &'static str = Scores::NAME;
    const FOLLOWS_BEST_MOVE: bool = true;

    #[inline(always)]
    fn decode(code: u64) -> Value {
        Value { delay: (code >> 16) as u16, ..Scores::decode(code & 0xffff) }
    }

    #[inline(always)]
    fn encode(value: Value) -> u64 {
        Scores::encode(value) | u64::from(value.delay) << 16
    }

    #[inline(always)]
    fn only(value: Value) -> Value {
        Value { delay: value.delay, ..Scores::only(value) }
    }

    fn largest_code(moves: u64) -> u64 {
        Scores::largest_code(moves) | LONGEST_DELAY << 16
    }

    #[inline(always)]
    fn add_move(&mut self, code: u64, keeps_turn: bool, points: i64) -> ControlFlow<()> {
        let gain = gain(score_of_code(code & 0xffff), keeps_turn, points);
        let delay = if points == 0 { (code >> 16) as i64 + 1 } else { 0 };
        self.0 = self.0.max(Some((gain, Reverse(delay * gain.signum()))));
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn code(&self) -> Result<Option<u64>, Reason> {
        self.0.map(|(gain, Reverse(delay))| delayed_code(gain, delay.unsigned_abs())).transpose()
    }

    #[inline(always)]
    fn code_of_ending(ending: Ending) -> Result<u64, Reason> {
        delayed_code(ending.points, 0)
    }
}

#[inline(always)]
pub(crate) fn delayed_code(score: i64, delay: u64) -> Result<u64, Reason> {
    match (score, delay) {
        _ if score.unsigned_abs() > MOST_POINTS as u64 => Err(OUT_OF_RANGE),
        (_, ..=LONGEST_DELAY) => Ok(code_of_score(score) | delay << 16),
        _ => Err("best play passes the limit of 32,767 moves without a point; if no position can \
                  repeat, give it a `longest_play`"),
    }
}

impl Value {
    #[inline(always)]
    pub(crate) fn of_score(score: i64) -> Self {
        Self { score: Some(score), ..Outcome::of_margin(score).into() }
    }

    /// With so many more points for the player whose value it is, if it has a score.
    #[inline(always)]
    pub(crate) fn gaining(self, points: i64) -> Self {
        let Some(score) = self.score.map(|it| it.saturating_add(points)) else { return self };
        Self { score: Some(score), outcome: Outcome::of_margin(score), ..self }
    }
}
