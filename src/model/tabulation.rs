//! How a game gets its tables.

use std::sync::Arc;

use super::any_index::{AnyIndex, Holder};
use crate::error::Result;
use crate::game::{AnyGame, AnyPosition, Game};
use crate::metric::{Metric, Reason};
use crate::slabs::{Estimate, Solver, Task};
use crate::table::TableFile;

/// The table that an index is wanted for.
#[derive(Clone, Copy)]
pub(crate) enum IndexOf<'a> {
    /// Any search for its positions keeps to the task's limits, and to its folder.
    New(&'a Task, Metric),
    /// The index may read its sections.
    Stored(&'a Arc<TableFile>),
}

/// Gives the smallest other table at hand that holds a position, in codes that will do, and the
/// position as that has it. A solver may take its values in place of working them out.
pub(crate) type Smaller<'a> =
    &'a (dyn Fn(&AnyPosition) -> Option<(Holder<'a>, AnyPosition)> + Sync);

/// The table that a solver is wanted for.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'a> {
    pub(crate) index: &'a dyn AnyIndex,
    /// The [stored metric](Tabulation::stored_metric).
    pub(crate) metric: Metric,
    /// What the table is named for.
    pub(crate) asked: Metric,
    pub(crate) smaller: Smaller<'a>,
}

/// An index and a solver.
pub(crate) trait Tabulation: Send + Sync {
    /// Why the game has no table by this metric, if that is known before it is solved.
    fn refusal(&self, metric: Metric, rules: &AnyGame) -> Option<Reason> {
        if rules.is_scored() {
            return (!Metric::Score.serves(metric)).then_some("it is won on points");
        }
        metric
            .ruled_out_unless_impartial("its sides have different moves")
            .filter(|_| rules.sides(&rules.start()).is_some())
    }

    /// The metric that solving for `metric` finds, for a game that needs more than is asked. The
    /// table holds those codes, unless the solver of tiers reduces them to outcomes.
    fn stored_metric(&self, metric: Metric) -> Metric {
        metric
    }

    /// What generating takes, or why this size can have no table. Called before any index is made.
    fn estimate(&self, metric: Metric) -> Result<Estimate>;

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>>;

    fn solver<'a>(&'a self, goal: Goal<'a>) -> Box<dyn Solver + 'a>;
}
