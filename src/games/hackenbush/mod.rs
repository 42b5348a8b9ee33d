//! Hackenbush: Blue cuts a blue or green edge, Red a red or green one, and whatever loses its path
//! to the ground goes too. A player with no cut loses.
//!
//! Parts that meet only at the ground are separate games, whose values add. `analysis` picks a
//! method for each part: `fusion`, `tree`, `red_blue` or `search`. A small drawing can also have a
//! table, which `kernel` fills. All are tested against `rules`.

mod analysis;
mod answer;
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

use self::drawing::Drawing;
use self::index::SetIndex;
use self::kernel::WordKernel;
pub(crate) use self::mirror::prove_mirror;
use self::rules::Position;
use crate::error::{Error, Result};
use crate::game::{
    About, Answer, Found, Game, Listed, Lookup, Metric, Request, Spec, Step, refuse_metric,
};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;
use crate::values::Colour;

#[derive(Clone)]
pub(crate) struct Hackenbush {
    drawing: Arc<Drawing>,
}

impl Listed for Hackenbush {
    const ABOUT: &'static [About] = &[About {
        name: "hackenbush",
        aliases: &[],
        spec: "hackenbush:STALK+STALK or hackenbush:FILE",
        rules: "Blue cuts a blue or green edge, and Red a red or green one. Whatever loses its \
                path to the ground goes too. Whoever cannot cut loses.",
        notation: "A stalk is the letters B, R and G from the ground up. A file has one edge a \
                   line, `end end colour`, and calls the ground G. A position is start, empty or \
                   the numbers of the edges left, then :blue or :red. A move is an edge's number.",
        limits: "Ten million edges in green parts and red-blue trees. Any red-blue part of 26 \
                 edges; others of up to 128 if a short search values them. A table takes 28 edges.",
        example_spec: "hackenbush:BRR+GB",
        example_position: "1,2,4:red",
    }];

    fn from_spec(spec: &Spec) -> Result<Self> {
        Ok(Self { drawing: Arc::new(Drawing::open(&spec.raw)?) })
    }
}

impl Hackenbush {
    fn edge_count(&self) -> usize {
        self.drawing.edges().len()
    }

    fn fits_a_table(&self) -> bool {
        self.edge_count() <= rules::MOST_EDGES
    }

    fn has_kernel(&self, metric: Metric) -> bool {
        metric == Metric::Outcome && self.edge_count() >= kernel::FEWEST_EDGES
    }
}

impl Game for Hackenbush {
    type Index = SetIndex;

    fn spec(&self) -> String {
        format!("hackenbush:{}", self.drawing.title())
    }

    fn table_name(&self) -> String {
        if self.drawing.is_stalks() && self.fits_a_table() {
            return self.spec().to_lowercase();
        }
        format!("hackenbush:{}", &self.drawing.digest()[..32])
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
                 `tablebase probe` finds its outcome and value without one",
                rules::MOST_EDGES
            )));
        }
        if self.has_kernel(metric) {
            return Ok(kernel::estimate(edges));
        }
        // Each cut tried looks for the standing edges, which costs a few plain moves.
        Ok(Estimate::general(2 << edges, 2 << edges, 2.0 * edges as f64, self.largest_code(metric)))
    }

    fn index(&self, _stored: Option<&Arc<TableFile>>) -> Result<SetIndex> {
        self.estimate(Metric::Outcome).map(|_| SetIndex { edges: self.edge_count() })
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.edge_count() as u64)
    }

    fn solver<'a>(&'a self, index: &'a SetIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        if self.has_kernel(metric) {
            Box::new(WordKernel::new(self.drawing.edges()))
        } else {
            self.general_solver(index, metric)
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
        metric: Metric,
        position: &Position,
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Step>> {
        answer::line(self, metric, position, lookup)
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
    fn probe_flags(&self) -> &'static [&'static str] {
        &["--value"]
    }
}
