//! The module `tablebase._native`, on which the Python package beside it is built.
//!
//! What is called once a position is here, for speed. The rest hands JSON to the Python side, which
//! has the keywords, the defaults and the docstrings.

mod arrays;
mod errors;
mod long_call;
mod positions;
mod prober;
mod rows;
mod solve;
mod store;
mod value;
mod words;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrays::Arrays,
        prober::Prober,
        rows::Rows,
        solve::{SolvedGraph, solve},
        store::Store,
        value::Value,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| tablebase::run_with_arguments(arguments))
    }
}
