//! Reading a table of outcomes that leaves out what one move shows.
//!
//! Such a table may hold anything for a finished position, and for one with a move that wins at once.
//! In its first tier it may also understate a position whose best move is an *exit*: one to a later
//! tier, such as a capture in a chess ending. `solve/tiers/free_slots.rs` fills those slots.

use std::ops::ControlFlow;

use super::any_index::Holder;
use super::table_index::Read;
use crate::error::{ErrorKind, Result};
use crate::game::{AnyPosition, Game};
use crate::metric::{Metric, Outcome, Value};

impl Holder<'_> {
    /// The code of any position of the table.
    #[inline]
    pub(crate) fn code(&self, position: &AnyPosition, read: Read) -> Result<u64> {
        let stored = self.index.look_up(self.stored_metric, position, read);
        match self.codes.file().header().lookahead {
            None => stored,
            Some(first_tier_end) => self.look_ahead(position, stored, first_tier_end, read),
        }
    }

    fn look_ahead(
        &self,
        position: &AnyPosition,
        stored: Result<u64>,
        first_tier_end: u64,
        read: Read,
    ) -> Result<u64> {
        let rules = self.rules;
        let mut best = stored.map(|code| Metric::Outcome.decode(code).outcome);
        // A site must hear of the exits' bytes along with those that the position lacks.
        let goes_on = |best: &Result<Outcome>| match best {
            Ok(outcome) => *outcome != Outcome::Win,
            Err(error) => error.kind() == ErrorKind::Lacking,
        };
        if rules.is_finished(position) {
            best = best.map(|_| rules.ending(position));
        } else if goes_on(&best) {
            let has_exits = first_tier_end > 0 && self.is_below(position, first_tier_end)?;
            let _ = rules.moves(position, |step, child: &AnyPosition| {
                let reached = || match rules.is_finished(child) {
                    true => Ok(Some(rules.ending(child))),
                    false if !has_exits || self.is_below(child, first_tier_end)? => Ok(None),
                    false => Ok(Some(Metric::Outcome.decode(self.code(child, read)?).outcome)),
                };
                match (reached(), &mut best) {
                    (Ok(Some(reached)), Ok(best)) => {
                        let keeps_turn = rules.keeps_turn(position, &step);
                        let gained = if keeps_turn { reached } else { reached.reversed() };
                        *best = std::cmp::min_by_key(*best, gained, |&it| Value::from(it).rank());
                    }
                    (Err(error), Ok(_)) => best = Err(error),
                    _ => {}
                }
                if goes_on(&best) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        Ok(best? as u64)
    }

    fn is_below(&self, position: &AnyPosition, end: u64) -> Result<bool> {
        Ok(self.index.slot(position)?.is_some_and(|slot| slot < end))
    }
}
