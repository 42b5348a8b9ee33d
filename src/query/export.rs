//! A table as CSV, in slot order and in constant memory.

use std::io::{self, Write};

use crate::error::Result;
use crate::game::{Metric, Outcome, TableIndex, Tuned};
use crate::store::GameTable;
use crate::table::Layout;
use crate::text::as_text;

/// Which rows to export.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    pub(crate) metric: Metric,
    /// Every symmetric copy, not one of each class.
    pub all: bool,
    /// Only the positions with this outcome.
    pub only: Option<Outcome>,
}

pub(crate) fn export<G: Tuned>(
    table: &GameTable<G>,
    selection: &Selection,
    out: &mut dyn Write,
) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let columns = if table.metric == Metric::Outcome { 2 } else { 3 };
    let mut write = |row: [&str; 3]| csv.write_record(&row[..columns]).map_err(io_error);
    write(["position", "outcome", table.metric.name()])?;
    for slot in 0..table.index.slots() {
        let Some(position) = table.index.position(slot)? else { continue };
        let value = table.value(&position)?;
        if selection.only.is_some_and(|only| only != value.outcome)
            || table.index.slot(&position)? != Some(slot)
        {
            continue;
        }
        let number = value.distance.or(value.nimber).map(|it| it.to_string()).unwrap_or_default();
        for copy in if selection.all { table.index.copies(&position) } else { vec![position] } {
            write([&as_text(&table.game.write(&copy)), value.outcome.name(), &number])?;
        }
    }
    Ok(csv.flush()?)
}

fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}
