//! Outcomes and metrics as the strings that Python knows them by, and records as dictionaries.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::Serialize;
use tablebase::{Metric, Outcome};

use crate::errors::{BadInput, Error};

pub(crate) type Object<'py> = Bound<'py, PyAny>;

/// The same three objects every time, so that a batch allocates no strings.
#[inline]
pub(crate) fn outcome_name(py: Python<'_>, outcome: Outcome) -> &Bound<'_, PyString> {
    match outcome {
        Outcome::Win => intern!(py, "win"),
        Outcome::Loss => intern!(py, "loss"),
        Outcome::Draw => intern!(py, "draw"),
    }
}

/// `what` names the argument in an error.
pub(crate) fn outcome_named(word: &Object, what: &str) -> PyResult<Outcome> {
    let name = word.extract::<&str>().unwrap_or_default().trim();
    let outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw];
    outcomes.into_iter().find(|it| it.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        BadInput::new_err(format!("{what} must be 'win', 'loss' or 'draw', not {word:?}"))
    })
}

pub(crate) fn metric_named(name: &str) -> PyResult<Metric> {
    Metric::named(&name.trim().to_lowercase()).ok_or_else(|| {
        let names: Vec<_> = Metric::ALL.iter().map(|metric| format!("'{metric}'")).collect();
        BadInput::new_err(format!("the metric must be one of {}, not '{name}'", names.join(", ")))
    })
}

/// What `json.loads` makes of the JSON that the program prints for `record`.
pub(crate) fn plain_data<'py>(py: Python<'py>, record: &impl Serialize) -> PyResult<Object<'py>> {
    let json = serde_json::to_string(record).map_err(|cause| Error::new_err(cause.to_string()))?;
    py.import(intern!(py, "json"))?.call_method1(intern!(py, "loads"), (json,))
}

pub(crate) fn picture<'py>(py: Python<'py>, drawn: &tablebase::Picture) -> PyResult<Object<'py>> {
    py.import("tablebase.answers")?.call_method1("Picture", (drawn.svg(), drawn.tikz()))
}
