//! What a position is worth, and how that is stored.
//!
//! | Metric | Stored code |
//! |---|---|
//! | outcome | 0 win, 1 loss, 2 draw |
//! | distance | the outcome's code, plus four times the distance (counted one more for a win) |
//! | nimber | the nimber |
//!
//! Wins and losses alternate along a line of play, so counting a win one more gives all distances
//! of a game the same parity, and that bit plane costs nothing to store.

use std::fmt;

use serde::Serialize;

use crate::metric::Metric;
use crate::table::Counts;

/// How the game ends, with best play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player to move can force a win.
    Win = 0,
    /// The other player can force a win.
    Loss = 1,
    /// Neither can.
    Draw = 2,
}

impl Outcome {
    /// The same result, as the other player sees it.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
        }
    }

    /// `win`, `loss` or `draw`.
    pub fn name(self) -> &'static str {
        ["win", "loss", "draw"][self as usize]
    }

    /// How a player who cannot move fares, unless the game says otherwise.
    pub(crate) fn without_move(is_misere: bool) -> Self {
        if is_misere { Self::Win } else { Self::Loss }
    }

    /// This outcome, in a game that ends after so many moves. A draw has no distance.
    #[inline(always)]
    pub(crate) fn after(self, moves: u64) -> Value {
        Value { distance: (self != Self::Draw).then_some(moves), ..self.into() }
    }

    /// `positions` positions, all with this outcome.
    pub(crate) fn counted(self, positions: u64) -> Counts {
        let those = |outcome| if self == outcome { positions } else { 0 };
        Counts { wins: those(Self::Win), losses: those(Self::Loss), draws: those(Self::Draw) }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl Metric {
    #[inline(always)]
    pub(crate) fn decode(self, code: u64) -> Value {
        let outcome = match (self, code) {
            (Self::Nimber, 0) => Outcome::Loss,
            (Self::Nimber, _) => Outcome::Win,
            _ => [Outcome::Win, Outcome::Loss, Outcome::Draw, Outcome::Draw][code as usize & 3],
        };
        let distance = (code >> 2).saturating_sub((outcome == Outcome::Win).into());
        Value {
            outcome,
            distance: (self == Self::Distance && outcome != Outcome::Draw).then_some(distance),
            nimber: (self == Self::Nimber).then_some(code),
        }
    }

    #[inline]
    pub(crate) fn encode(self, value: Value) -> u64 {
        let Value { outcome, distance, nimber } = value;
        match (self, distance) {
            (Self::Nimber, _) => nimber.unwrap_or(0),
            (Self::Distance, Some(distance)) => {
                (distance + u64::from(outcome == Outcome::Win)) << 2 | outcome as u64
            }
            _ => outcome as u64,
        }
    }

    /// The largest code in a game that lasts at most `moves` moves.
    pub(crate) fn largest_code(self, moves: u64) -> u64 {
        match self {
            Self::Outcome => Outcome::Draw as u64,
            Self::Distance => (moves + 1) << 2 | 1,
            Self::Nimber => moves.max(1),
        }
    }
}

/// What a position is worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Value {
    /// How the game ends with best play.
    pub outcome: Outcome,
    /// With [`Metric::Distance`], unless the game is drawn.
    pub distance: Option<u64>,
    /// With [`Metric::Nimber`].
    pub nimber: Option<u64>,
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, distance: None, nimber: None }
    }
}

impl Value {
    /// The order of results, best first: the quickest win, a draw, the slowest loss.
    /// The outcome must be that of the player who makes the move.
    #[inline]
    pub(crate) fn rank(self) -> (u8, u64) {
        let distance = self.distance.unwrap_or(0);
        match self.outcome {
            Outcome::Win => (0, distance),
            Outcome::Draw => (1, 0),
            Outcome::Loss => (2, !distance),
        }
    }

    /// Without what `metric` does not ask for, so that an answer is the same from any table.
    pub(crate) fn only(self, metric: Metric) -> Self {
        Self {
            outcome: self.outcome,
            distance: self.distance.filter(|_| metric == Metric::Distance),
            nimber: self.nimber.filter(|_| metric == Metric::Nimber),
        }
    }

    /// A child's value as the player who moved there sees it.
    #[inline]
    pub(crate) fn for_mover(self, keeps_turn: bool) -> Self {
        if keeps_turn { self } else { Self { outcome: self.outcome.reversed(), ..self } }
    }
}
