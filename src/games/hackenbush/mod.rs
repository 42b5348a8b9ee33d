//! Hackenbush: Blue cuts a blue or green edge, Red a red or green one, and whatever loses its path
//! to the ground goes too. A player with no cut loses.
//!
//! Parts that meet only at the ground are separate games, whose values add. `analysis` picks a
//! method for each part: `fusion`, `tree`, `red_blue` or `search`. A small drawing can also have a
//! table, which `kernel` fills. All are tested against `rules`.

mod analysis;
mod answer;
mod definition;
mod drawing;
mod file;
mod fusion;
mod kernel;
mod mirror;
mod notation;
mod parts;
mod reach;
mod red_blue;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use self::kernel::WordKernel;
pub(crate) use self::mirror::prove_mirror;
pub(crate) use self::rules::Hackenbush;
use self::rules::{EdgeSet, Position};
use crate::error::{Error, Result};
use crate::game::{AnyGame, Metric, digest_name};
use crate::metric::Reason;
use crate::model::{AnyIndex, Goal, IndexOf, Parts, TableIndex, Tabulation, Tuned, any_index};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::Layout;
use crate::values::{Colour, Side};

impl Hackenbush {
    fn has_kernel(&self, metric: Metric) -> bool {
        metric == Metric::Outcome && self.edge_count() >= kernel::FEWEST_EDGES
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.edge_count() as u64)
    }
}

impl Layout for Hackenbush {
    fn slots(&self) -> u64 {
        2 << self.edge_count()
    }
}

/// A position's slot is its set of edges, followed by one bit for the side to move.
impl TableIndex for Hackenbush {
    type Position = Position;

    fn slot(&self, position: &Position) -> Result<Option<u64>> {
        Ok(match position.edges {
            EdgeSet::Bits(set) => Some(u64::from(set) << 1 | position.side as u64),
            EdgeSet::Numbers(_) => None,
        })
    }

    fn position(&self, slot: u64) -> Result<Option<Position>> {
        let (edges, side) = (EdgeSet::Bits((slot >> 1) as u32), Side::BOTH[slot as usize & 1]);
        Ok(Some(Position { edges, side }))
    }
}

impl Tuned for Hackenbush {
    fn spec(&self) -> String {
        format!("hackenbush:{}", self.drawing.title)
    }

    fn table_name(&self) -> Option<String> {
        if self.drawing.is_stalks() && self.fits_a_table() {
            return Some(self.spec().to_lowercase());
        }
        Some(digest_name("hackenbush", self.drawing.digest()))
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory()
    }
}

impl Tabulation for Hackenbush {
    fn refusal(&self, metric: Metric, _: &AnyGame) -> Option<Reason> {
        if self.drawing.edges().iter().all(|edge| edge.colour == Colour::Green) {
            return None;
        }
        metric.ruled_out_unless_impartial("some edges are for one side only")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let edges = self.edge_count();
        if !self.fits_a_table() {
            return Err(Error::bad_input(format!(
                "the drawing has {edges} edges, past the limit of {} for a table or for distances; \
                 a probe finds its outcome and value without one",
                rules::MOST_EDGES
            )));
        }
        if self.has_kernel(metric) {
            return Ok(kernel::estimate(edges));
        }
        // Each cut tried looks for the standing edges, which costs a few plain moves.
        Ok(Estimate::general(2 << edges, 2 << edges, 2.0 * edges as f64, self.largest_code(metric)))
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        self.estimate(Metric::Outcome)?;
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        if self.has_kernel(metric) {
            Box::new(WordKernel::new(self.drawing.edges()))
        } else {
            Box::new(General::new(self, self, metric, self.largest_code(metric)))
        }
    }
}
