//! The class `Value`: the exact value of a short game, as the command `value` works with it.

use std::cmp::Ordering;

use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use tablebase::values;

use crate::errors::{BadInput, exception};
use crate::words::{Object, picture};

/// The value of a short game, in canonical form, from text such as "{2|-1/2} + *".
///
/// Values add, subtract and compare. Where two are confused, none of <, == and > holds.
#[pyclass(frozen, module = "tablebase")]
pub(crate) struct Value(values::Value);

#[pymethods]
impl Value {
    #[new]
    fn new(py: Python<'_>, expression: &str) -> PyResult<Self> {
        py.detach(|| expression.parse()).map(Self).map_err(exception)
    }

    /// Whether it is a dyadic fraction.
    #[getter]
    fn is_number(&self) -> bool {
        self.0.is_number()
    }

    /// How urgent it is to move. An integer's is -1.
    #[getter]
    fn temperature(&self) -> Self {
        Self(self.0.temperature())
    }

    /// What each of many copies is worth.
    #[getter]
    fn mean(&self) -> Self {
        Self(self.0.mean())
    }

    /// The number that best play reaches if Left starts.
    #[getter]
    fn left_stop(&self) -> Self {
        Self(self.0.left_stop())
    }

    /// The same if Right starts.
    #[getter]
    fn right_stop(&self) -> Self {
        Self(self.0.right_stop())
    }

    /// A picture of its thermograph.
    fn thermograph<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        picture(py, &tablebase::Picture::thermograph(&self.0).map_err(exception)?)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }

    fn __add__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        py.detach(|| self.0.plus(&other.0)).map(Self).map_err(exception)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.__add__(py, &other.__neg__())
    }

    fn __neg__(&self) -> Self {
        Self(-self.0.clone())
    }

    fn __richcmp__(&self, py: Python<'_>, other: &Self, test: CompareOp) -> PyResult<bool> {
        let order: Option<Ordering> = py.detach(|| self.0.compare(&other.0)).map_err(exception)?;
        Ok(order.map_or(matches!(test, CompareOp::Ne), |order| test.matches(order)))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.__str__().into_pyobject(py)?.hash()
    }

    fn __float__(&self) -> PyResult<f64> {
        let no_number = || BadInput::new_err(format!("{} is no number; take its mean", self.0));
        self.0.to_f64().ok_or_else(no_number)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Value('{}')", self.0)
    }
}
