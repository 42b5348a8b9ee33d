//! Boards as arrays. NumPy stays on the Python side, and what passes is bytes.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyString};
use tablebase::game::Value;
use tablebase::{Boards, Outcome, Prober, Query};

use crate::errors::{BadInput, exception};
use crate::long_call::long_call;
use crate::positions::Position;
use crate::words::{Object, metric_named};

/// What stands for a move that is not legal.
const NO_MOVE: i8 = i8::MIN;

/// One board, which needs no NumPy.
pub(crate) struct Board {
    pub(crate) cells: Vec<i8>,
    pub(crate) side: Option<u8>,
    shape: Vec<usize>,
}

pub(crate) fn is_row(item: &Object) -> bool {
    !item.is_instance_of::<PyString>() && item.len().is_ok()
}

impl Board {
    pub(crate) fn read(mut items: Vec<Object>) -> PyResult<Self> {
        let mut shape = vec![items.len()];
        while let Some(first) = items.first().filter(|first| is_row(first) && shape.len() < 4) {
            let (length, mut inner) = (first.len()?, Vec::new());
            for (nth, row) in items.iter().enumerate() {
                if row.len().ok() != Some(length) {
                    let fault =
                        format!("bad board: row {nth} is not {length} long, as the first is");
                    return Err(BadInput::new_err(fault));
                }
                inner.extend(row.try_iter()?.collect::<PyResult<Vec<_>>>()?);
            }
            items = inner;
            shape.push(length);
        }
        let code = |(nth, cell): (usize, &Object)| {
            let code = cell.extract::<f64>().ok().filter(|&it| f64::from(it as i8) == it);
            code.map(|it| it as i8).ok_or_else(|| {
                let row = nth / shape[shape.len() - 1];
                BadInput::new_err(format!("bad board: row {row} has {cell:?}; write a small int"))
            })
        };
        let cells = items.iter().enumerate().map(code).collect::<PyResult<_>>()?;
        Ok(Self { cells, side: None, shape })
    }

    pub(crate) fn fit(&mut self, prober: &Prober, side: Option<&Object>) -> PyResult<()> {
        let boards = prober.boards().map_err(exception)?;
        if self.shape != boards.shape() {
            let [given, wanted] = [&self.shape, boards.shape()]
                .map(|it| Vec::from_iter(it.iter().map(usize::to_string)).join(", "));
            let fault =
                format!("bad board: it has the shape ({given}), not ({wanted}); rows come first");
            return Err(BadInput::new_err(fault));
        }
        self.side = side.map(|side| side_number(boards, side)).transpose()?;
        Ok(())
    }
}

fn side_number(boards: Boards, side: &Object) -> PyResult<u8> {
    let names = boards.sides().unwrap_or(["first", "second"]);
    let named =
        |name: &str| (0..2).find(|&it| names[usize::from(it)].eq_ignore_ascii_case(name.trim()));
    let number = side.extract().map_or_else(|_| side.extract().ok().filter(|&it| it < 2), named);
    let [first, second] = names;
    let fault = || format!("`side` must be 0 or '{first}', or 1 or '{second}', not {side:?}");
    number.ok_or_else(|| BadInput::new_err(fault()))
}

/// A game's [`Boards`]. A batch is its cells, with a byte for each side to move if those are given.
#[pyclass(frozen, module = "tablebase._native")]
pub(crate) struct Arrays {
    pub(crate) prober: Prober,
    pub(crate) threads: usize,
}

impl Arrays {
    fn boards(&self) -> PyResult<Boards<'_>> {
        self.prober.boards().map_err(exception)
    }
}

#[pymethods]
impl Arrays {
    /// The shape of a board, the number of actions, and whether a board needs its side.
    fn layout(&self) -> PyResult<(Vec<usize>, usize, bool)> {
        self.boards().map(|it| (it.shape().to_vec(), it.action_count(), it.needs_side()))
    }

    fn side_number(&self, side: &Object) -> PyResult<u8> {
        side_number(self.boards()?, side)
    }

    /// For each board, or for each action `of_moves`: the outcome in a byte, and unless the metric
    /// is that alone, its number in eight more.
    fn values<'py>(
        &self,
        py: Python<'py>,
        batch: (PyBackedBytes, PyBackedBytes),
        metric: &str,
        of_moves: bool,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let prober = self.prober.with_metric(metric_named(metric)?).map_err(exception)?;
        let (outcomes, numbers, _batch) = long_call(py, self.threads, None, move |call| {
            let prober = prober.cancel_on(call.cancel.clone());
            let (boards, (cells, sides)) = (prober.boards()?, &batch);
            let each = bytemuck::cast_slice(cells).chunks(boards.shape().iter().product());
            let query = |(nth, cells)| Query::Cells(cells, sides.get(nth).copied());
            let queries = Vec::from_iter(each.enumerate().map(query));
            let width = if of_moves { boards.action_count() } else { 1 };
            let mut outcomes = vec![NO_MOVE; queries.len() * width];
            let has_numbers = prober.metric() != tablebase::Metric::Outcome;
            let mut numbers = vec![-1_i64; outcomes.len() * usize::from(has_numbers)];
            let mut put = |board: usize, action: usize, value: Value| {
                let (place, outcome) = (board * width + action, value.outcome);
                outcomes[place] =
                    i8::from(outcome == Outcome::Win) - i8::from(outcome == Outcome::Loss);
                value
                    .number()
                    .zip(numbers.get_mut(place))
                    .into_iter()
                    .for_each(|(it, place)| *place = it as i64);
            };
            match of_moves {
                true => boards.move_values(&queries, put)?,
                false => {
                    (0..).zip(prober.all_values(queries)?).for_each(|(nth, it)| put(nth, 0, it))
                }
            }
            // The batch goes back, to be released by a thread with the GIL.
            Ok((outcomes, numbers, batch))
        })?;
        Ok([bytemuck::cast_slice(&outcomes), bytemuck::cast_slice(&numbers)]
            .map(|it| PyByteArray::new(py, it)))
    }

    /// The cells of all the positions, and the side and the stage of each.
    fn cells(
        &self,
        py: Python<'_>,
        positions: Vec<Position>,
    ) -> PyResult<(Vec<u8>, Vec<u8>, Vec<u64>)> {
        let (boards, mut all) = (self.boards()?, (Vec::new(), Vec::new(), Vec::new()));
        for (index, mut position) in positions.into_iter().enumerate() {
            py.check_signals().and_then(|()| position.fit(&self.prober, None))?;
            let (cells, side, stage) = (boards.cells(position.query()))
                .map_err(|error| exception(error.at(format_args!("at index {index}"))))?;
            all.0.extend(cells.into_iter().map(i8::cast_unsigned));
            all.1.push(side);
            all.2.push(stage);
        }
        Ok(all)
    }

    fn actions(
        &self,
        mut position: Position,
        side: Option<&Object>,
    ) -> PyResult<Vec<(usize, String)>> {
        position.fit(&self.prober, side)?;
        self.boards()?.actions(position.query()).map_err(exception)
    }

    fn sample(
        &self,
        py: Python<'_>,
        size: usize,
        stages: (u64, u64),
        seed: u64,
    ) -> PyResult<Vec<String>> {
        let prober = self.prober.clone();
        long_call(py, 1, None, move |call| {
            prober.cancel_on(call.cancel.clone()).boards()?.sample(size, stages.0..=stages.1, seed)
        })
    }
}
