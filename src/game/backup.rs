//! How a position's stored code follows from those of its children.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::value::{Outcome, Value};
use crate::metric::Metric;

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
