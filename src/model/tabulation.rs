//! How a game gets its tables.

use std::sync::Arc;

use super::any_index::AnyIndex;
use crate::error::Result;
use crate::game::{AnyGame, Game};
use crate::metric::{Metric, Reason};
use crate::slabs::{Estimate, Solver, Task};
use crate::table::TableFile;

/// The table that an index is wanted for.
#[derive(Clone, Copy)]
pub(crate) enum IndexOf<'a> {
    /// Any search for its positions keeps to the task's limits, and to its folder.
    New(&'a Task),
    /// The index may read its sections.
    Stored(&'a Arc<TableFile>),
}

/// An index and a solver.
pub(crate) trait Tabulation: Send + Sync {
    /// Why the game has no table by this metric, if that is known before it is solved.
    fn refusal(&self, metric: Metric, rules: &AnyGame) -> Option<Reason> {
        metric
            .ruled_out_unless_impartial("its sides differ")
            .filter(|_| rules.sides(&rules.start()).is_some())
    }

    /// The metric whose codes a table of `metric` holds, for a game that needs more than is asked.
    fn stored_metric(&self, metric: Metric) -> Metric {
        metric
    }

    /// What generating takes, or why this size can have no table. Called before any index is made.
    fn estimate(&self, metric: Metric) -> Result<Estimate>;

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>>;

    /// Takes the index of a new table, and its [stored metric](Tabulation::stored_metric).
    fn solver<'a>(&'a self, index: &'a dyn AnyIndex, metric: Metric) -> Box<dyn Solver + 'a>;
}
