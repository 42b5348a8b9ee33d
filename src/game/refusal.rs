//! The error for a metric that does not apply to a game.

use crate::error::{Error, Remedy};
use crate::metric::{Metric, Reason};

#[cold]
pub(crate) fn has_no(game: &str, metric: Metric, reason: Reason) -> Error {
    Error::bad_input(format!("{game} has no {metric}s, because {reason}"))
        .with_remedy(Remedy::UseMetric(Metric::Outcome))
}
