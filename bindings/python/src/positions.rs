//! Reads positions from Python: text, a number, a row of numbers, a board, or a batch of any of those.

use pyo3::buffer::{Element, PyUntypedBuffer};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFrozenSet, PyInt, PySet, PyString};
use tablebase::game::Value;
use tablebase::{Prober, Query};

use crate::arrays::{Board, is_row};
use crate::errors::BadInput;
use crate::words::Object;

pub(crate) enum Position {
    Start,
    Text(PyBackedStr),
    Number(u64),
    Numbers(Vec<u64>),
    Board(Box<Board>),
}

impl Position {
    #[inline]
    pub(crate) fn query(&self) -> Query<'_> {
        match self {
            Self::Start => Query::Start,
            Self::Text(text) => Query::Text(text),
            Self::Number(number) => number.into(),
            Self::Numbers(numbers) => Query::Numbers(numbers),
            Self::Board(board) => Query::Cells(&board.cells, board.side),
        }
    }

    /// Holds a board against the game's shape, and gives it the side to move.
    #[inline]
    pub(crate) fn fit(&mut self, prober: &Prober, side: Option<&Object>) -> PyResult<()> {
        match self {
            Self::Board(board) => board.fit(prober, side),
            _ if side.is_none() => Ok(()),
            _ => Err(BadInput::new_err("`side` is for a board; write it in any other position")),
        }
    }

    #[inline]
    fn read(object: &Object) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            return Ok(Self::Text(object.extract()?));
        }
        if object.is_instance_of::<PyInt>() {
            return number(object).map(Self::Number);
        }
        let is_unordered = object.is_instance_of::<PySet>()
            || object.is_instance_of::<PyFrozenSet>()
            || object.is_instance_of::<PyDict>();
        match object.try_iter() {
            Ok(_) if is_unordered || is_bytes(object) => Err(no_position(object)),
            Ok(items) => match items.collect::<PyResult<Vec<_>>>()? {
                rows if rows.first().is_some_and(is_row) => {
                    Ok(Self::Board(Board::read(rows)?.into()))
                }
                items => items.iter().map(number).collect::<PyResult<_>>().map(Self::Numbers),
            },
            Err(_) => number(object).map(Self::Number),
        }
    }
}

impl FromPyObject<'_, '_> for Position {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Self::read(&object)
    }
}

#[inline]
fn number(object: &Object) -> PyResult<u64> {
    // A list of truth values looks like a board, and would be misread as row lengths.
    if object.is_instance_of::<PyBool>() {
        return Err(no_position(object));
    }
    object.extract().map_err(|cause: PyErr| {
        if cause.is_instance_of::<PyOverflowError>(object.py()) {
            BadInput::new_err(format!("a position's numbers go from 0 to 2**64 - 1, not {object}"))
        } else {
            no_position(object)
        }
    })
}

fn is_bytes(object: &Object) -> bool {
    object.is_instance_of::<PyBytes>() || object.is_instance_of::<PyByteArray>()
}

#[cold]
fn no_position(object: &Object) -> PyErr {
    let kind = object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!(
        "a position is text, an int, or a row or a board of ints, not {kind}"
    ))
}

pub(crate) enum Batch {
    /// From an array, with `width` numbers to a position.
    Rows {
        numbers: Vec<u64>,
        width: usize,
    },
    Each(Vec<Position>),
}

impl Batch {
    pub(crate) fn read(positions: &Object, prober: &Prober) -> PyResult<Self> {
        let py = positions.py();
        if positions.is_instance_of::<PyString>() || is_bytes(positions) {
            return Err(PyTypeError::new_err("a batch is a list of positions; put this in a list"));
        }
        // Iterating over a data frame would give the names of its columns.
        let as_array = intern!(py, "to_numpy");
        let positions = if positions.hasattr(as_array)? {
            &positions.call_method0(as_array)?
        } else {
            positions
        };
        if let Some(rows) = Self::rows(positions) {
            return Ok(rows);
        }
        let read = |(index, item): (usize, PyResult<Object>)| {
            Position::read(&item?)
                .and_then(|mut position| position.fit(prober, None).map(|()| position))
                .inspect_err(|it| _ = it.add_note(py, format!("at index {index}")))
        };
        positions.try_iter()?.enumerate().map(read).collect::<PyResult<_>>().map(Self::Each)
    }

    /// The quick way, for an array of integers in the machine's own byte order, with none negative.
    fn rows(array: &Object) -> Option<Self> {
        fn copy<T: Element + TryInto<u64>>(py: Python, from: &PyUntypedBuffer) -> Option<Vec<u64>> {
            let numbers = from.as_typed::<T>().ok()?.to_vec(py).ok()?;
            numbers.into_iter().map(|number| number.try_into().ok()).collect()
        }
        let buffer = PyUntypedBuffer::get(array).ok()?;
        // A format of more than one letter gives a byte order, which PyO3 does not check rightly.
        let width = match (buffer.shape(), buffer.format().count_bytes()) {
            ([_], 1) => 1,
            (&[_, width], 1) if width > 0 => width,
            _ => return None,
        };
        let copiers = [copy::<u64>, copy::<i64>, copy::<u32>, copy::<i32>, copy::<u8>];
        let numbers = copiers.iter().find_map(|copy| copy(array.py(), &buffer))?;
        Some(Self::Rows { numbers, width })
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Rows { numbers, width } => numbers.len() / width,
            Self::Each(positions) => positions.len(),
        }
    }

    #[inline]
    pub(crate) fn query(&self, index: usize) -> Query<'_> {
        match self {
            Self::Rows { numbers, width } => Query::Numbers(&numbers[index * width..][..*width]),
            Self::Each(positions) => positions[index].query(),
        }
    }

    pub(crate) fn values(&self, prober: &Prober) -> tablebase::Result<Vec<Value>> {
        prober.all_values((0..self.len()).map(|index| self.query(index)))
    }
}
