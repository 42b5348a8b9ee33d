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
pub(crate) use self::rules::TicTacToe;
use crate::error::Result;
use crate::game::{AnyPosition, Metric, misere_option};
use crate::model::{
    AnyIndex, BulkCheck, Census, FullCheck, Goal, Holder, IndexOf, Parts, Tabulation, Tuned,
    any_index,
};
use crate::slabs::{Estimate, Solver};

/// The positions of a larger table take too long to count, so they are only estimated.
const MOST_SLOTS_COUNTED: u64 = 1 << 37;

impl Tuned for TicTacToe {
    fn spec(&self) -> String {
        let spans = self.shape.equal_side() == Some(self.line);
        let line = if spans { String::new() } else { format!(",line={}", self.line) };
        format!("tictactoe:{}{line}{}", self.shape, misere_option(self.misere))
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.census().bulk_check()
    }
}

impl Tabulation for TicTacToe {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        Ok(plan::estimate(self, metric))
    }

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        let index = match table {
            IndexOf::New(..) => TicTacToeIndex::new(&self),
            IndexOf::Stored(file) => TicTacToeIndex::open(&self, file),
        };
        any_index(self, index?.into())
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(ClassKernel::new(index.get(), metric))
    }
}

impl Census for TicTacToe {
    fn positions(&self) -> Result<Option<u64>> {
        match plan::Sizes::sampled(self) {
            census if census.slots > MOST_SLOTS_COUNTED => Ok(Some(census.positions)),
            _ => TicTacToeIndex::new(self)?.positions().map(Some),
        }
    }

    /// No part of a board without a line has one, so its marks can be made in any order.
    fn is_reachable(&self, _: &AnyPosition) -> Option<bool> {
        Some(true)
    }
}

impl BulkCheck for TicTacToe {
    fn check<'a>(&'a self, table: Holder<'a>) -> Result<Box<dyn FullCheck + 'a>> {
        Ok(Box::new(TicTacToeCheck::new(self, table)?))
    }
}
