//! What a position is worth, how that is stored, and how it follows from the position's children.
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
use std::ops::ControlFlow;

use serde::Serialize;
use smallvec::SmallVec;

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

/// Works out a position's code from those of its children.
pub(crate) struct Backup {
    metric: Metric,
    best: Option<Value>,
    has_children: bool,
    nimbers_seen: SmallVec<[u64; 4]>,
}

impl Backup {
    /// No position has this many moves, so a larger nimber cannot matter to its parent's.
    const NIMBERS_THAT_MATTER: u64 = 1 << 26;

    #[inline]
    pub(crate) fn new(metric: Metric) -> Self {
        Self { metric, best: None, has_children: false, nimbers_seen: SmallVec::from_buf([0; 4]) }
    }

    /// Takes in one child, where the other player is to move. Breaks once the rest cannot matter.
    #[inline(always)]
    pub(crate) fn add(&mut self, code: u64) -> ControlFlow<()> {
        self.add_move(code, false)
    }

    /// The same for a move that may keep the turn.
    #[inline(always)]
    pub(crate) fn add_move(&mut self, code: u64, keeps_turn: bool) -> ControlFlow<()> {
        match self.metric {
            Metric::Outcome => {
                let outcome = Metric::Outcome.decode(code).for_mover(keeps_turn).outcome;
                if outcome != Outcome::Loss || self.best.is_none() {
                    self.best = Some(outcome.into());
                }
                if outcome == Outcome::Win {
                    return ControlFlow::Break(());
                }
            }
            Metric::Distance => {
                let value = Metric::Distance.decode(code).for_mover(keeps_turn);
                if self.best.is_none_or(|best| value.rank() < best.rank()) {
                    self.best = Some(value);
                }
            }
            Metric::Nimber => {
                self.has_children = true;
                let word = (code.min(Self::NIMBERS_THAT_MATTER) / 64) as usize;
                if word >= self.nimbers_seen.len() {
                    self.nimbers_seen.resize(word + 1, 0);
                }
                self.nimbers_seen[word] |= 1 << (code % 64);
            }
        }
        ControlFlow::Continue(())
    }

    /// The code. `ending` gives the outcome if there were no children, and a win
    /// there has the misère nimber 1.
    #[inline]
    pub(crate) fn finish(&self, ending: impl FnOnce() -> Outcome) -> u64 {
        if self.metric == Metric::Nimber {
            let full = self.nimbers_seen.iter().take_while(|&&word| word == !0).count();
            let rest = self.nimbers_seen.get(full).map_or(0, |word| word.trailing_ones());
            let mex = full as u64 * 64 + u64::from(rest);
            return if self.has_children { mex } else { u64::from(ending() == Outcome::Win) };
        }
        self.metric.encode(match self.best {
            Some(best) => Value { distance: best.distance.map(|moves| moves + 1), ..best },
            None => ending().after(0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backed_up(metric: Metric, children: &[u64]) -> Value {
        let mut backup = Backup::new(metric);
        let _ = children.iter().try_for_each(|&code| backup.add(code));
        metric.decode(backup.finish(|| Outcome::Loss))
    }

    #[test]
    fn the_winner_hurries_and_the_loser_delays() {
        let code = |outcome: Outcome, moves| Metric::Distance.encode(outcome.after(moves));
        let (win, loss) = (Outcome::Win, Outcome::Loss);
        for (children, outcome, distance) in [
            (vec![], loss, Some(0)),
            (vec![code(win, 1), code(loss, 6), code(loss, 2)], win, Some(3)),
            (vec![code(win, 1), code(win, 5), code(win, 0)], loss, Some(6)),
            (vec![code(win, 1), Outcome::Draw as u64], Outcome::Draw, None),
        ] {
            assert_eq!(
                backed_up(Metric::Distance, &children),
                Value { distance, ..outcome.into() }
            );
        }
    }

    #[test]
    fn a_nimber_is_the_least_that_no_child_has() {
        assert_eq!(backed_up(Metric::Nimber, &[0, 3, 1, u64::MAX]).nimber, Some(2));
        assert_eq!(backed_up(Metric::Nimber, &Vec::from_iter(0..320)).nimber, Some(320));
    }
}
