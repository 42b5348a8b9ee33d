//! What is known of a position's value without a search.

use std::ops::RangeInclusive;

use crate::metric::{Outcome, Value};

/// What a win at once is worth. Each move that it takes costs 1, a draw is 0, and a loss is negative.
pub(crate) const WIN_AT_ONCE: i32 = 32_000;
/// A longer distance is taken for "at least this".
const LONGEST_DISTANCE: u64 = 16_000;
const BOUNDLESS: i32 = 1 << 29;

/// The least and the most that a position can be worth to the player to move, which
/// [`Game::bounds`](super::Game::bounds) gives. A quicker win is worth more, and so is a slower loss.
///
/// ```
/// use tablebase::game::{Bounds, Outcome};
///
/// let blocked = Bounds::at_most(Outcome::Draw).and(Bounds::no_loss_before(4));
/// assert_ne!(blocked, Bounds::UNKNOWN);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub(crate) low: i32,
    pub(crate) high: i32,
}

impl Bounds {
    /// Nothing is known.
    pub const UNKNOWN: Self = Self { low: -BOUNDLESS, high: BOUNDLESS };

    /// This outcome or a better one.
    #[inline(always)]
    pub fn at_least(outcome: Outcome) -> Self {
        Self { low: [1, -BOUNDLESS, 0][outcome as usize], ..Self::UNKNOWN }
    }

    /// This outcome or a worse one.
    #[inline(always)]
    pub fn at_most(outcome: Outcome) -> Self {
        Self::at_least(outcome.reversed()).negated()
    }

    /// A win that takes at most so many moves, of both players.
    #[inline(always)]
    pub fn win_within(moves: u64) -> Self {
        let low = if moves > LONGEST_DISTANCE { 1 } else { WIN_AT_ONCE - moves as i32 };
        Self { low, ..Self::UNKNOWN }
    }

    /// A loss that takes at most so many moves.
    #[inline(always)]
    pub fn loss_within(moves: u64) -> Self {
        Self::win_within(moves).negated()
    }

    /// Any win takes at least so many moves.
    #[inline(always)]
    pub fn no_win_before(moves: u64) -> Self {
        Self { high: WIN_AT_ONCE - moves.min(LONGEST_DISTANCE) as i32, ..Self::UNKNOWN }
    }

    /// Any loss takes at least so many moves.
    #[inline(always)]
    pub fn no_loss_before(moves: u64) -> Self {
        Self::no_win_before(moves).negated()
    }

    /// For a game that [is scored](super::Game::is_scored), which may give no other kind: what the
    /// player to move can still gain, with no lead.
    #[inline(always)]
    pub fn score(range: RangeInclusive<i64>) -> Self {
        Self { low: narrow(*range.start()), high: narrow(*range.end()) }
    }

    /// Both at once.
    #[inline(always)]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// All that a value tells.
    #[inline(always)]
    pub(crate) fn of(value: Value) -> Self {
        let win_in = |moves| Self::win_within(moves).and(Self::no_win_before(moves));
        match (value.score, value.outcome, value.distance) {
            (Some(score), ..) => Self::score(score..=score),
            (_, Outcome::Win, Some(moves)) => win_in(moves),
            (_, Outcome::Loss, Some(moves)) => win_in(moves).negated(),
            (_, outcome, _) => Self::at_least(outcome).and(Self::at_most(outcome)),
        }
    }

    /// As the other player sees them.
    #[inline(always)]
    pub(crate) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    /// Whether they tell if the value is above `bar`. If so, the bound that does.
    #[inline(always)]
    pub(crate) fn settling(self, bar: i32) -> Option<i32> {
        (self.low > bar).then_some(self.low).or((self.high <= bar).then_some(self.high))
    }
}

#[inline(always)]
fn narrow(points: i64) -> i32 {
    points.clamp((-BOUNDLESS).into(), BOUNDLESS.into()) as i32
}
