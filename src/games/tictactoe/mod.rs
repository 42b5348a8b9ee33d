//! Tic-tac-toe, normal and misère, on two squares and the cube.

mod check;
mod index;
mod kernel;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::check::TicTacToeCheck;
use self::index::TicTacToeIndex;
use self::kernel::CubeKernel;
use self::rules::Marks;
pub(crate) use self::rules::TicTacToe;
use crate::error::Result;
use crate::game::{FullCheck, Holder, Metric, Tuned, refuse_metric};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::{Layout, TableFile};

/// An estimate counts the positions of so many classes of each size.
const ESTIMATE_SAMPLES: u64 = 100;

impl TicTacToe {
    fn is_cube(&self) -> bool {
        self.dimensions == 3
    }
}

impl TicTacToe {
    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.cells() as u64)
    }
}

impl Tuned for TicTacToe {
    type Index = TicTacToeIndex;

    fn spec(&self) -> String {
        let size = vec![self.side.to_string(); self.dimensions as usize].join("x");
        format!("tictactoe:{size}{}", if self.misere { ",misere" } else { "" })
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        refuse_metric(metric, Metric::Nimber, &self.spec(), "its sides make different marks")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let index = self.table_index(None)?;
        let (positions, slots) = (index.positions(ESTIMATE_SAMPLES)?, index.slots());
        if self.is_cube() {
            return Ok(CubeKernel::new(&index, metric).estimate(positions));
        }
        let general = Estimate::general(positions, slots, 10.0, self.largest_code(metric));
        Ok(Estimate { table_bytes: slots / 40, ..general })
    }

    fn positions(&self, _metric: Metric) -> Result<u64> {
        self.table_index(None)?.positions(u64::MAX)
    }

    fn table_index(&self, stored: Option<&Arc<TableFile>>) -> Result<TicTacToeIndex> {
        stored.map_or_else(|| TicTacToeIndex::new(self), |file| TicTacToeIndex::open(self, file))
    }

    fn solver<'a>(&'a self, index: &'a TicTacToeIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        if self.is_cube() {
            Box::new(CubeKernel::new(index, metric))
        } else {
            Box::new(General::new(self, index, metric, self.largest_code(metric)))
        }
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
