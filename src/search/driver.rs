//! Choosing the questions that close in on a value.

use std::fmt;

use super::limits::{Allowance, Leaves};
use super::memory::Search;
use super::scale::{Known, Scale};
use super::walk::COSTLY_WORK;
use crate::error::Result;
use crate::game::{AnyPosition, Bounds, Game, Metric, Outcome, Value, WIN_AT_ONCE};
use crate::sys::catch_out_of_memory;

/// The longest distance that is looked for, where play may go on for ever.
const DEEPEST: i32 = 512;

/// What a search has proved of a position whose value it has not found.
#[derive(Clone, Copy)]
pub(crate) enum Proved {
    Distance(Bounds),
    /// With the lead.
    Score(Bounds, i64),
    NimberFrom(i32),
}

impl Search {
    /// The value by a `metric` of its scale. In a game that `may_repeat` a position, a search
    /// proves no draw that only endless play would give.
    pub(crate) fn value(
        &self,
        position: &AnyPosition,
        (metric, may_repeat): (Metric, bool),
        allowance: &Allowance,
        leaves: Option<Leaves>,
    ) -> Result<Result<Value, Proved>> {
        let (lead, position) =
            self.rules.split_lead(position).unwrap_or_else(|| (0, position.clone()));
        let before = allowance.searched.get();
        let ask = |question| {
            catch_out_of_memory(|| self.answer(&position, question, (allowance, leaves)))
        };
        let (known, value) = match self.scale {
            Scale::Nimber => nimber(metric, &ask)?,
            _ => {
                let mut bounds = self.tree.bounds(&position);
                let mut gives_up = false;
                while let Some(bar) =
                    self.next_bar(bounds, metric, may_repeat).filter(|_| !gives_up)
                {
                    match ask(bar)? {
                        Some(bound) if bound > bar => bounds.low = bound,
                        Some(bound) => bounds.high = bound,
                        None => gives_up = true,
                    }
                }
                (Known::of_bounds(bounds), self.value_within(bounds, metric, lead))
            }
        };
        if allowance.searched.get() - before >= COSTLY_WORK {
            self.costly.lock().push((position, known));
        }
        self.keep();
        Ok(value)
    }

    fn value_within(
        &self,
        bounds @ Bounds { low, high }: Bounds,
        metric: Metric,
        lead: i64,
    ) -> Result<Value, Proved> {
        let outcome = Outcome::of_margin(low.into());
        match self.scale {
            Scale::Score if low == high => Ok(Value::of_score(low.into()).gaining(lead)),
            Scale::Score => Err(Proved::Score(bounds, lead)),
            _ if low == high => Ok(outcome.after((WIN_AT_ONCE - low.abs()) as u64)),
            _ if metric == Metric::Outcome && low.signum() == high.signum() => Ok(outcome.into()),
            _ => Err(Proved::Distance(bounds)),
        }
    }

    /// `None` once the bounds will do, or no question is left.
    fn next_bar(
        &self,
        Bounds { low, high }: Bounds,
        metric: Metric,
        may_repeat: bool,
    ) -> Option<i32> {
        let (is_decided, is_scored) = (low.signum() == high.signum(), self.scale == Scale::Score);
        if low >= high || is_decided && metric == Metric::Outcome && !is_scored {
            return None;
        }
        if is_scored {
            // Most scores are near 0, and a question is easier the farther its bar is from the truth.
            return Some(match (low, high) {
                (..=0, 1..) => 0,
                (1.., _) => (low + low / 4).min(low.midpoint(high - 1)),
                _ => (high - 1 + high / 4).max(low.midpoint(high - 1)),
            });
        }
        if !is_decided && !may_repeat {
            return Some(if low < 0 { -1 } else { 0 });
        }
        // The quickest win or loss that is still possible, and the slowest that has been proved.
        let [win, loss] = [high, -low].map(|it| if it > 0 { WIN_AT_ONCE - it } else { i32::MAX });
        let (quickest, slowest) = (win.min(loss), WIN_AT_ONCE - low.max(-high).max(0));
        let moves = match slowest < DEEPEST {
            true => (quickest + 3 * slowest) / 4,
            false => quickest + quickest / 2 + 1,
        };
        let within = WIN_AT_ONCE - moves.min(slowest - 1) - 1;
        (quickest < DEEPEST).then_some(if win <= loss { within } else { -within - 1 })
    }
}

fn nimber(
    metric: Metric,
    ask: &dyn Fn(i32) -> Result<Option<i32>>,
) -> Result<(Known, Result<Value, Proved>)> {
    let (mut nimber, mut known) = (0, Known::default());
    loop {
        match ask(nimber)? {
            Some(1) => {
                return Ok((
                    Known::of_nimber(nimber, true),
                    Ok(Metric::Nimber.decode(nimber as u64)),
                ));
            }
            Some(_) => known.0 |= Known::of_nimber(nimber, false).0,
            None => return Ok((known, Err(Proved::NimberFrom(nimber)))),
        }
        if metric == Metric::Outcome {
            return Ok((known, Ok(Outcome::Win.into())));
        }
        nimber += 1;
    }
}

/// It follows "has proved".
impl fmt::Display for Proved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut facts = Vec::new();
        match *self {
            Self::NimberFrom(0) => {}
            Self::NimberFrom(least) => {
                facts.push(format!("a win, with a nimber of at least {least}"))
            }
            Self::Score(Bounds { low, high }, lead) => {
                let is_known = |bound: i32| bound.abs() < Bounds::UNKNOWN.high / 2;
                facts.extend(
                    is_known(low).then(|| format!("a score of at least {}", lead + i64::from(low))),
                );
                facts.extend(
                    is_known(high)
                        .then(|| format!("a score of at most {}", lead + i64::from(high))),
                );
            }
            Self::Distance(bounds) => {
                for (Bounds { low, high }, result) in [(bounds, "win"), (bounds.negated(), "loss")]
                {
                    let [quickest, slowest] = [high, low].map(|it| WIN_AT_ONCE - it);
                    facts.extend(match (low, high) {
                        (_, ..0) => None,
                        (_, 0) => Some(format!("that it is no {result}")),
                        (1.., _) if slowest < DEEPEST => {
                            Some(format!("a {result} in {quickest} to {slowest} moves"))
                        }
                        (1.., _) => Some(format!("a {result} in {quickest} moves or more")),
                        _ => (quickest > 1)
                            .then(|| format!("that any {result} takes {quickest} moves or more")),
                    });
                }
            }
        }
        out.write_str(&if facts.is_empty() {
            "nothing yet".to_owned()
        } else {
            facts.join(", and ")
        })
    }
}
