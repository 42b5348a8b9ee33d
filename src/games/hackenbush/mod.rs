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
use crate::game::{Answer, AnyGame, Metric, Request, Step, digest_name};
use crate::metric::Reason;
use crate::model::{
    AnyIndex, Found, Goal, IndexOf, Lookup, Parts, Tabulation, Theory, Tuned, any_index,
};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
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
        any_index(self.clone(), SetIndex { edges: self.edge_count() }.into())
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        let index: &SetIndex = index.get();
        if self.has_kernel(metric) {
            Box::new(WordKernel::new(self.drawing.edges()))
        } else {
            Box::new(General::new(self, index, metric, self.largest_code(metric)))
        }
    }
}

impl Theory for Hackenbush {
    fn value(&self, metric: Metric, position: &Position, lookup: &Lookup<Self>) -> Result<Found> {
        answer::value(self, metric, position, lookup)
    }

    fn line(
        &self,
        position: &Position,
        request: &Request,
        lookup: &Lookup<Self>,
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
        lookup: &Lookup<Self>,
    ) -> Result<Answer> {
        answer::answer(self, position, request, lookup)
    }

    /// The value is given anyway, so asking for it does no harm.
    fn extras(&self) -> &'static [&'static str] {
        &["value"]
    }
}
