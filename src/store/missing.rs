//! The error for a table that is not there.

use super::file_names::file_name;
use super::interface::Store;
use crate::error::{Error, ErrorKind};
use crate::game::Metric;

/// Of the game `spec`, whose tables have this `name`. It names the metrics that are stored.
pub(crate) fn missing_table(store: &dyn Store, spec: &str, name: &str, metric: Metric) -> Error {
    let place = store.place();
    let files = store.file_names().unwrap_or_default();
    let stored = Metric::ALL.iter().filter(|&&metric| files.contains(&file_name(name, metric)));
    let stored = stored.map(|metric| metric.name()).collect::<Vec<_>>().join(" and by ");
    let cause = match metric {
        _ if !stored.is_empty() => format!("{place} has {spec} by {stored}, but not by {metric}"),
        Metric::Outcome => format!("there is no table for {spec} in {place}"),
        _ => format!("there is no table for {spec} by {metric} in {place}"),
    };
    Error::new(ErrorKind::NoTable, cause)
}
