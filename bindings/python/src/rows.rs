//! The rows of an export, handed to Python as columns, some thousands at a time.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use tablebase::{Column, Sampling, Selection};

use crate::errors::BadInput;
use crate::long_call::long_call_cancelled_by;
use crate::words::{Object, outcome_name, outcome_named};

/// Rows are handed over once there are so many, or the first have waited so long.
const MOST_ROWS: usize = 1 << 14;
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Reads the keywords of `Tablebase.rows`, in which each range has become a pair.
pub(crate) fn selection(keywords: &Bound<'_, PyDict>) -> PyResult<Selection> {
    let range = |pair: &Object| -> PyResult<Option<RangeInclusive<u64>>> {
        pair.extract().map(|(least, most)| Some(least..=most))
    };
    let mut selection = Selection::default();
    selection.seed = Sampling::default().seed;
    for (keyword, given) in keywords.iter().filter(|(_, given)| !given.is_none()) {
        match keyword.extract()? {
            "all" => selection.all = given.is_truthy()?,
            "only" => selection.only = Some(outcome_named(&given, "`only`")?),
            "stage" => selection.stage = range(&given)?,
            "distance" => selection.distance = range(&given)?,
            "nimber" => selection.nimber = range(&given)?,
            "score" => selection.score = Some(given.extract().map(|(least, most)| least..=most)?),
            "winning_moves" => selection.winning_moves = range(&given)?,
            "reachable" => selection.reachable = given.is_truthy()?,
            "hottest" => selection.hottest = given.is_truthy()?,
            "sample" => selection.sample = given.extract()?,
            "seed" => selection.seed = given.extract()?,
            "limit" => selection.limit = given.extract()?,
            "columns" => {
                let names = given.try_iter()?;
                selection.columns =
                    names.map(|it| column(it?.extract()?)).collect::<PyResult<_>>()?
            }
            other => {
                let message = format!("there is no filter `{other}`; see help(tablebase.Filters)");
                return Err(pyo3::exceptions::PyTypeError::new_err(message));
            }
        }
    }
    Ok(selection)
}

fn column(name: &str) -> PyResult<Column> {
    Column::named(name).ok_or_else(|| {
        let names: Vec<_> = Column::ALL.iter().map(|column| column.name()).collect();
        BadInput::new_err(format!("there is no column '{name}'; there are {}", names.join(", ")))
    })
}

#[pyclass(frozen, module = "tablebase._native")]
pub(crate) struct Rows {
    headings: Vec<&'static str>,
    rows: Arc<Mutex<tablebase::Rows>>,
    /// The flag that `rows` heeds.
    cancel: Arc<AtomicBool>,
}

impl Rows {
    pub(crate) fn new(rows: tablebase::Rows, cancel: Arc<AtomicBool>) -> Self {
        Self { headings: rows.headings(), rows: Arc::new(Mutex::new(rows)), cancel }
    }
}

#[pymethods]
impl Rows {
    /// The next rows, as a list for each heading. At the end those are empty.
    fn take<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (rows, started) = (self.rows.clone(), Instant::now());
        let taken = long_call_cancelled_by(py, self.cancel.clone(), 1, None, move |_| {
            let mut taken = Vec::new();
            for row in rows.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(MOST_ROWS)
            {
                taken.push(row?);
                if started.elapsed() > LONGEST_WAIT {
                    break;
                }
            }
            Ok(taken)
        })?;
        let (columns, rows) = (PyDict::new(py), taken.iter());
        for &heading in &self.headings {
            let rows = rows.clone();
            let column = match heading {
                "position" => PyList::new(py, rows.map(|row| &row.position)),
                "outcome" => PyList::new(py, rows.map(|row| outcome_name(py, row.outcome))),
                "distance" => PyList::new(py, rows.map(|row| row.distance)),
                "nimber" => PyList::new(py, rows.map(|row| row.nimber)),
                "score" => PyList::new(py, rows.map(|row| row.score)),
                "stage" => PyList::new(py, rows.map(|row| row.stage)),
                "winning-moves" => PyList::new(py, rows.map(|row| row.winning_moves)),
                "best-move" => PyList::new(py, rows.map(|row| &row.best_move)),
                "value" => PyList::new(py, rows.map(|row| &row.value)),
                "temperature" => PyList::new(py, rows.map(|row| &row.temperature)),
                _ => Err(BadInput::new_err(format!("only the command can export {heading}"))),
            };
            columns.set_item(heading, column?)?;
        }
        Ok(columns)
    }
}
