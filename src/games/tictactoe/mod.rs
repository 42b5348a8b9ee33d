//! Tic-tac-toe, normal and misère, on two squares and the cube.

mod index;
mod kernel;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::index::TicTacToeIndex;
use self::kernel::CubeKernel;
pub(crate) use self::rules::TicTacToe;
use crate::error::{Error, Result};
use crate::game::{About, Game, Listed, Metric, Spec, refuse_metric};
use crate::slabs::{Estimate, Solver};
use crate::table::{Layout, TableFile};
use crate::text::dimensions;

/// An estimate counts the positions of so many classes of each size.
const ESTIMATE_SAMPLES: u64 = 100;

impl Listed for TicTacToe {
    const ABOUT: &'static [About] = &[About {
        name: "tictactoe",
        aliases: &["ttt", "noughts-and-crosses"],
        spec: "tictactoe:SIZE[,misere]",
        rules: "X starts. A line spans the board. Making one wins, or with misere loses at once. A \
                full board with no line is a draw.",
        notation: "Rows of ., X and O joined by /, and layers by //. The counts tell whose turn it \
                   is. A move is its cell, such as r2c2 or l2r2c2.",
        limits: "The sizes are 3x3, 4x4 and 3x3x3.",
        example_spec: "tictactoe:3x3,misere",
        example_position: "O../.X./...",
    }];

    fn from_spec(spec: &Spec) -> Result<Self> {
        let [misere] = spec.flags(["misere"])?;
        match dimensions(spec.size()?)?[..] {
            ref sides @ ([3, 3] | [4, 4] | [3, 3, 3]) => {
                Ok(Self::new(sides[0] as usize, sides.len() as u32, misere))
            }
            _ => Err(Error::bad_input("the size must be 3x3, 4x4 or 3x3x3")),
        }
    }
}

impl TicTacToe {
    fn is_cube(&self) -> bool {
        self.dimensions == 3
    }
}

impl Game for TicTacToe {
    type Index = TicTacToeIndex;

    fn spec(&self) -> String {
        let size = vec![self.side.to_string(); self.dimensions as usize].join("x");
        format!("tictactoe:{size}{}", if self.misere { ",misere" } else { "" })
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        refuse_metric(metric, Metric::Nimber, &self.spec(), "its sides make different marks")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let index = self.index(None)?;
        let (positions, slots) = (index.positions(ESTIMATE_SAMPLES)?, index.slots());
        if self.is_cube() {
            return Ok(CubeKernel::new(&index, metric).estimate(positions));
        }
        let general = Estimate::general(positions, slots, 10.0, self.largest_code(metric));
        Ok(Estimate { table_bytes: slots / 40, ..general })
    }

    fn positions(&self, _metric: Metric) -> Result<u64> {
        self.index(None)?.positions(u64::MAX)
    }

    fn index(&self, stored: Option<&Arc<TableFile>>) -> Result<TicTacToeIndex> {
        stored.map_or_else(|| TicTacToeIndex::new(self), |file| TicTacToeIndex::open(self, file))
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.cells() as u64)
    }

    fn solver<'a>(&'a self, index: &'a TicTacToeIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        if self.is_cube() {
            Box::new(CubeKernel::new(index, metric))
        } else {
            self.general_solver(index, metric)
        }
    }
}
