//! What a position is worth, by any metric.

use std::fmt;
use std::ops::Add;

use serde::{Deserialize, Serialize};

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

    /// From the two lowest bits of a code.
    #[inline(always)]
    pub(super) fn of_code(code: u64) -> Self {
        [Self::Win, Self::Loss, Self::Draw, Self::Draw][code as usize & 3]
    }

    /// For a player who ends so many points ahead.
    #[inline(always)]
    pub(crate) fn of_margin(margin: i64) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(margin.signum() + 1) as usize]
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

/// What a position is worth to the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Value {
    /// How the game ends with best play.
    pub outcome: Outcome,
    /// With [`Metric::Distance`](crate::Metric::Distance), unless the game is drawn.
    pub distance: Option<u64>,
    /// With [`Metric::Nimber`](crate::Metric::Nimber).
    pub nimber: Option<u64>,
    /// With [`Metric::Score`](crate::Metric::Score).
    pub score: Option<i64>,
    /// Ranks the moves of equal scores in a game with cycles. See `DelayedScores`.
    pub(crate) delay: u16,
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, distance: None, nimber: None, score: None, delay: 0 }
    }
}

impl Value {
    /// The order of results, best first: the highest score, or else the quickest win, a draw and
    /// the slowest loss. The value must be that of the player who makes the move.
    #[inline]
    pub(crate) fn rank(self) -> (i64, u64) {
        let distance = self.distance.unwrap_or(0);
        match (self.score, self.outcome) {
            (Some(score), _) => (!score, self.delay.into()),
            (_, Outcome::Win) => (0, distance),
            (_, Outcome::Draw) => (1, 0),
            (_, Outcome::Loss) => (2, !distance),
        }
    }

    /// The distance, the nimber or the score, whichever it has.
    pub fn number(self) -> Option<i128> {
        self.distance.or(self.nimber).map(i128::from).or(self.score.map(i128::from))
    }

    /// A child's value as the player who moved there sees it.
    #[inline]
    pub(crate) fn for_mover(self, keeps_turn: bool) -> Self {
        let (outcome, score) = (self.outcome.reversed(), self.score.map(i64::saturating_neg));
        if keeps_turn { self } else { Self { outcome, score, ..self } }
    }
}

/// Positions by outcome, symmetric copies included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Won by the player to move.
    pub wins: u64,
    /// Lost by the player to move.
    pub losses: u64,
    /// Drawn.
    pub draws: u64,
}

impl Counts {
    /// The counts of a game without draws.
    pub(crate) fn decided(positions: u64, losses: u64) -> Self {
        Self { wins: positions - losses, losses, draws: 0 }
    }

    /// All of them.
    pub fn positions(self) -> u64 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
        }
    }
}
