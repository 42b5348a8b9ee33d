//! Tic-tac-toe and K in a row, normal and misère, on boards of up to 27 cells.

mod check;
mod folded;
mod index;
mod kernel;
mod plan;
mod ply;
mod rules;
mod shape;
#[cfg(test)]
mod tests;
mod turn;

use std::sync::Arc;

use self::check::TicTacToeCheck;
use self::index::TicTacToeIndex;
use self::kernel::ClassKernel;
use self::plan::Census;
use self::rules::Marks;
pub(crate) use self::rules::TicTacToe;
use crate::error::Result;
use crate::game::{FullCheck, Holder, Metric, Tuned, misere_option, refuse_metric};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;

/// The positions of a larger table take too long to count, so they are only estimated.
const MOST_SLOTS_COUNTED: u64 = 1 << 37;

impl Tuned for TicTacToe {
    type Index = TicTacToeIndex;

    fn spec(&self) -> String {
        let spans = self.shape.equal_side() == Some(self.line);
        let line = if spans { String::new() } else { format!(",line={}", self.line) };
        format!("tictactoe:{}{line}{}", self.shape, misere_option(self.misere))
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        refuse_metric(metric, Metric::Nimber, &self.spec(), "its sides make different marks")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        Ok(plan::estimate(self, metric))
    }

    fn positions(&self, _estimated: u64) -> Result<u64> {
        match Census::sampled(self) {
            census if census.slots > MOST_SLOTS_COUNTED => Ok(census.positions),
            _ => self.table_index(None)?.positions(),
        }
    }

    fn table_index(&self, stored: Option<&Arc<TableFile>>) -> Result<TicTacToeIndex> {
        stored.map_or_else(|| TicTacToeIndex::new(self), |file| TicTacToeIndex::open(self, file))
    }

    fn solver<'a>(&'a self, index: &'a TicTacToeIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        Box::new(ClassKernel::new(index, metric))
    }

    /// A board with unequal sides is the same game when it is turned on its side.
    fn nesting_size(&self) -> Option<u64> {
        self.shape.equal_side().is_none().then_some(self.cells() as u64)
    }

    fn fit(&self, marks: &Marks, host: &Self) -> Option<Marks> {
        let has_same_rules = (self.line, self.misere) == (host.line, host.misere);
        let placement = self.shape.placements(host.shape).next().filter(|_| has_same_rules)?;
        Some(Marks { x: placement.image(marks.x), o: placement.image(marks.o) })
    }

    /// No part of a board without a line has one, so its marks can be made in any order.
    fn is_reachable(&self, _marks: &Marks) -> Option<bool> {
        Some(true)
    }

    fn bulk_check<'a>(&self, table: Holder<'a, Self>) -> Result<Option<Box<dyn FullCheck + 'a>>> {
        Ok(TicTacToeCheck::new(table)?.map(|check| Box::new(check) as _))
    }

    fn derive(
        &self,
        index: &TicTacToeIndex,
        metric: Metric,
        marks: &Marks,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        index.derive(self, metric, marks, read)
    }
}
