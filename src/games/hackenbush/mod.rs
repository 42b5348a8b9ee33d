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
mod index;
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

use self::index::SetIndex;
use self::kernel::WordKernel;
pub(crate) use self::mirror::prove_mirror;
pub(crate) use self::rules::Hackenbush;
use self::rules::Position;
use crate::error::{Error, Result};
use crate::game::ranking::Choose;
use crate::game::{
    Answer, Found, Lookup, Metric, Request, Step, Tuned, digest_name, refuse_metric,
};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::TableFile;
use crate::values::Colour;

impl Hackenbush {
    fn has_kernel(&self, metric: Metric) -> bool {
        metric == Metric::Outcome && self.edge_count() >= kernel::FEWEST_EDGES
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.edge_count() as u64)
    }
}

impl Tuned for Hackenbush {
    type Index = SetIndex;

    fn spec(&self) -> String {
        format!("hackenbush:{}", self.drawing.title)
    }

    fn table_name(&self) -> String {
        if self.drawing.is_stalks() && self.fits_a_table() {
            return self.spec().to_lowercase();
        }
        digest_name("hackenbush", self.drawing.digest())
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        if self.drawing.edges().iter().all(|edge| edge.colour == Colour::Green) {
            return Ok(());
        }
        refuse_metric(metric, Metric::Nimber, "this drawing", "some edges are for one side only")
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

    fn table_index(&self, _stored: Option<&Arc<TableFile>>) -> Result<SetIndex> {
        self.estimate(Metric::Outcome).map(|_| SetIndex { edges: self.edge_count() })
    }

    fn solver<'a>(&'a self, index: &'a SetIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        if self.has_kernel(metric) {
            Box::new(WordKernel::new(self.drawing.edges()))
        } else {
            Box::new(General::new(self, index, metric, self.largest_code(metric)))
        }
    }

    fn value(
        &self,
        metric: Metric,
        position: &Position,
        lookup: &impl Lookup<Self>,
    ) -> Result<Found> {
        answer::value(self, metric, position, lookup)
    }

    fn line(
        &self,
        position: &Position,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Step>> {
        answer::line(self, position, request, lookup)
    }

    fn chosen_step(&self, position: &Position, choose: Choose) -> Result<Step> {
        let cuts = self.open_cuts(position);
        let cut = cuts[choose(&Vec::from_iter(cuts.iter().map(u32::to_string)))?];
        Ok(Step::new(self, position, (&cut, &self.after_cut(position, cut))))
    }

    fn answer(
        &self,
        position: &Position,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        answer::answer(self, position, request, lookup)
    }

    /// The value is given anyway, so asking for it does no harm.
    fn extras(&self) -> &'static [&'static str] {
        &["value"]
    }
}
