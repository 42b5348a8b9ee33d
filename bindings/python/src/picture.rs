//! The class `Picture`.

use pyo3::prelude::*;
use tablebase::{Answer, Prober, Query, Request};

/// A drawing of a position. Jupyter shows it.
#[pyclass(frozen, module = "tablebase")]
pub(crate) struct Picture(pub(crate) tablebase::Picture);

/// A probe that has all that its picture needs, with the moves if the winning ones are to be marked.
pub(crate) fn drawn(prober: &Prober, position: Query, marks: bool) -> tablebase::Result<Answer> {
    let request = Request::new().drawing(true).moves(marks).longest_position(0);
    prober.ask(position, &request)
}

#[pymethods]
impl Picture {
    /// A whole SVG file.
    fn svg(&self) -> String {
        self.0.svg()
    }

    /// A `tikzpicture` for LaTeX.
    fn tikz(&self) -> String {
        self.0.tikz()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }
}
