//! The error for a table that is not there.

use super::file_names::file_name;
use super::interface::Store;
use crate::error::{Error, ErrorKind, Remedy};
use crate::game::{Metric, Tuned};

/// It names the metrics that are stored, or says why this size can have no table.
pub(crate) fn missing_table(store: &dyn Store, game: &impl Tuned, metric: Metric) -> Error {
    if let Err(too_large) = game.estimate(metric) {
        return too_large;
    }
    let (spec, place, name) = (game.spec(), store.place(), game.table_name());
    let files = store.file_names().unwrap_or_default();
    let stored = Metric::ALL.iter().filter(|&&metric| files.contains(&file_name(&name, metric)));
    let stored = stored.map(|metric| metric.name()).collect::<Vec<_>>().join(" and by ");
    let cause = match metric {
        _ if !stored.is_empty() => format!("{place} has {spec} by {stored}, but not by {metric}"),
        Metric::Outcome => format!("there is no table for {spec} in {place}"),
        _ => format!("there is no table for {spec} by {metric} in {place}"),
    };
    Error::new(ErrorKind::NoTable, cause).with_remedy(Remedy::Generate { spec, metric })
}
