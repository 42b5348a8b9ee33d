//! The library's errors as Python's exceptions, with each remedy worded as Python.

use std::ffi::CString;

use pyo3::exceptions::PyUserWarning;
use pyo3::import_exception;
use pyo3::prelude::*;
use tablebase::{ErrorKind, Metric, Remedy};

import_exception!(tablebase.errors, Error);
import_exception!(tablebase.errors, BadInput);
import_exception!(tablebase.errors, NoTable);
import_exception!(tablebase.errors, Damaged);
import_exception!(tablebase.errors, TooLarge);
import_exception!(tablebase.errors, Inaccessible);
import_exception!(tablebase.errors, NotShown);

#[cold]
pub(crate) fn exception(error: tablebase::Error) -> PyErr {
    let message = match error.remedy() {
        Some(remedy) => format!("{}; {}", error.reason(), word(remedy)),
        None => error.reason().to_owned(),
    };
    match error.kind() {
        ErrorKind::BadInput => BadInput::new_err(message),
        ErrorKind::NoTable => NoTable::new_err(message),
        ErrorKind::Damaged => Damaged::new_err(message),
        ErrorKind::TooLarge => TooLarge::new_err(message),
        ErrorKind::Io | ErrorKind::ClosedPipe => Inaccessible::new_err(message),
        ErrorKind::NotShown => NotShown::new_err(message),
        _ => Error::new_err(message),
    }
}

fn word(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Generate { spec, metric: Metric::Outcome } => {
            format!("make it with generate({spec:?})")
        }
        Remedy::Generate { spec, metric } => {
            format!("make it with generate({spec:?}, metric=\"{metric}\")")
        }
        Remedy::Replace => "copy it again, or generate it with force=True".to_owned(),
        Remedy::Upgrade => "upgrade tablebase, or generate it with force=True".to_owned(),
        Remedy::UseMetric(metric) => format!("use metric=\"{metric}\""),
        Remedy::LeaveOut("moves") => "pass moves=False".to_owned(),
        Remedy::AllowMemory(bytes) => format!("the least that would do is memory={bytes}"),
        Remedy::AllowTime => "give it more with Tablebase(time=SECONDS)".to_owned(),
        Remedy::Force => "pass force=True to replace it".to_owned(),
        Remedy::Fetch => "download it with fetch(url, spec)".to_owned(),
        Remedy::ListGames => "tablebase.games() lists them all".to_owned(),
        Remedy::ListClaims => "the command `tablebase prove --help` lists them all".to_owned(),
        Remedy::ListTables(url) => format!("list its tables with Tablebase({url:?}).tables()"),
        other => other.to_string(),
    }
}

/// Gives doubts about some input to `warnings`, in the name of the caller `level` frames up.
pub(crate) fn warn(py: Python<'_>, doubts: Vec<String>, level: i32) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    doubts
        .into_iter()
        .try_for_each(|doubt| PyErr::warn(py, &category, &CString::new(doubt)?, level))
}
