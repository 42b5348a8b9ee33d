//! The error for a metric that does not apply to a game.

use crate::error::{Error, Remedy, Result};
use crate::metric::Metric;

/// Why a game has no nimbers, if not all its endings are those of normal or of misère play.
pub(crate) fn other_endings(is_misere: bool) -> &'static str {
    if is_misere {
        "a player with no move does not always win"
    } else {
        "a player with no move does not always lose"
    }
}

/// Fails if `metric` is the `refused` one. `reason` follows "because".
pub(crate) fn refuse_metric(
    metric: Metric,
    refused: Metric,
    spec: &str,
    reason: &str,
) -> Result<()> {
    if metric != refused {
        return Ok(());
    }
    Err(Error::bad_input(format!("{spec} has no {metric}s, because {reason}"))
        .with_remedy(Remedy::UseMetric(Metric::Outcome)))
}
