//! The class `Prober`: the probes of one game, singly and in batches.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use tablebase::game::Value;
use tablebase::{Metric, Request};

use crate::answer::Answer;
use crate::errors::{BadInput, exception};
use crate::long_call::long_call;
use crate::picture::{Picture, drawn};
use crate::positions::{Batch, Position};
use crate::words::{Object, outcome_name};

/// A smaller batch is not worth starting threads for.
const SMALLEST_SHARED: usize = 256;

/// Answers probes of one game. Any number of threads may share it.
///
/// A position is text, as on the command line, or numbers where the game takes those: a bitboard of
/// the free cells in Cram, or the row lengths in Chomp. It comes from `Tablebase.open`, and closes
/// its tables at the end of a `with` block.
#[pyclass(frozen, module = "tablebase")]
pub(crate) struct Prober {
    /// The game, in its standard spelling.
    #[pyo3(get)]
    spec: String,
    metric: Metric,
    threads: usize,
    open: Mutex<Option<tablebase::Prober>>,
}

impl Prober {
    pub(crate) fn new(spec: String, prober: tablebase::Prober, threads: usize) -> Self {
        Self { spec, metric: prober.metric(), threads, open: Mutex::new(Some(prober)) }
    }

    /// A share in the open tables, which lasts even if another thread closes them.
    #[inline]
    fn opened(&self) -> PyResult<tablebase::Prober> {
        let open = self.open.lock().unwrap_or_else(PoisonError::into_inner).clone();
        open.ok_or_else(|| BadInput::new_err(format!("{} is closed; open it again", self.spec)))
    }

    #[inline]
    fn by(&self, metric: Metric) -> PyResult<tablebase::Prober> {
        let prober = self.opened()?;
        if metric == self.metric || metric == Metric::Outcome {
            return Ok(prober);
        }
        prober.with_metric(metric).map_err(exception)
    }

    /// Without the GIL, since a probe may have to solve a game or wait for a site.
    #[inline]
    fn value(&self, py: Python<'_>, metric: Metric, position: &Position) -> PyResult<Value> {
        let prober = self.by(metric)?;
        py.detach(|| prober.value(position.query())).map_err(exception)
    }

    /// A list of what `part` takes from the value of each position.
    fn batch<'py, T: IntoPyObject<'py>>(
        &self,
        positions: &Object<'py>,
        metric: Metric,
        part: impl Fn(Value) -> T,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, prober, batch) = (positions.py(), self.by(metric)?, Batch::read(positions)?);
        let values = if batch.len() < SMALLEST_SHARED {
            let one =
                |index| py.check_signals().map(|()| py.detach(|| prober.value(batch.query(index))));
            (0..batch.len()).map(one).collect::<PyResult<_>>()?
        } else {
            // The batch comes back, so that its strings are released by a thread with the GIL.
            let (values, _batch) = long_call(py, self.threads, None, move |call| {
                Ok((batch.values(&prober.cancel_on(call.cancel.clone())), batch))
            })?;
            values
        };
        let checked = |(index, value): (usize, tablebase::Result<Value>)| {
            value.map(&part).map_err(|error| exception(error.at(format_args!("at index {index}"))))
        };
        PyList::new(py, values.into_iter().enumerate().map(checked).collect::<PyResult<Vec<_>>>()?)
    }
}

#[pymethods]
impl Prober {
    /// What `probe` answers by.
    #[getter]
    fn metric(&self) -> &'static str {
        self.metric.name()
    }

    /// The value of a position, by default the start, and of each move.
    ///
    /// `after` plays moves first, separated by spaces. `line` adds best play to the end, and `why` the
    /// reply to each defence. `count`, `closed` and `value` are as the command's flags.
    #[pyo3(signature = (
        position=Position::Start, *, after="", moves=true, line=false, why=false, count=false,
        closed=false, value=false
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn probe(
        &self,
        py: Python<'_>,
        position: Position,
        after: &str,
        moves: bool,
        line: bool,
        why: bool,
        count: bool,
        closed: bool,
        value: bool,
    ) -> PyResult<Answer> {
        let (prober, request) = (self.opened()?, Request::new().moves(moves).line(line).why(why));
        let request = request.count(count).closed(closed).value(value);
        let answer = py.detach(|| match after {
            "" => prober.ask(position.query(), &request),
            _ => prober.ask_after(position.query(), after, &request),
        });
        Ok(Answer { answer: answer.map_err(exception)?, prober })
    }

    /// "win", "loss" or "draw", for the player to move. This is the quickest probe.
    #[pyo3(signature = (position=Position::Start))]
    fn outcome<'py>(&self, py: Python<'py>, position: Position) -> PyResult<Bound<'py, PyString>> {
        Ok(outcome_name(py, self.value(py, Metric::Outcome, &position)?.outcome).clone())
    }

    /// The moves until the end, when the winner hurries and the loser delays. None in a draw.
    #[pyo3(signature = (position=Position::Start))]
    fn distance(&self, py: Python<'_>, position: Position) -> PyResult<Option<u64>> {
        Ok(self.value(py, Metric::Distance, &position)?.distance)
    }

    /// The Sprague-Grundy value.
    #[pyo3(signature = (position=Position::Start))]
    fn nimber(&self, py: Python<'_>, position: Position) -> PyResult<Option<u64>> {
        Ok(self.value(py, Metric::Nimber, &position)?.nimber)
    }

    /// The final margin of the player to move, in a game that is won on points.
    #[pyo3(signature = (position=Position::Start))]
    fn score(&self, py: Python<'_>, position: Position) -> PyResult<Option<i64>> {
        Ok(self.value(py, Metric::Score, &position)?.score)
    }

    /// The outcome of each position in a list or an array. A large batch is read in the table's own
    /// order and on all cores.
    fn outcomes<'py>(&self, positions: &Object<'py>) -> PyResult<Bound<'py, PyList>> {
        self.batch(positions, Metric::Outcome, |it| outcome_name(positions.py(), it.outcome))
    }

    /// The same for distances.
    fn distances<'py>(&self, positions: &Object<'py>) -> PyResult<Bound<'py, PyList>> {
        self.batch(positions, Metric::Distance, |value| value.distance)
    }

    /// The same for nimbers.
    fn nimbers<'py>(&self, positions: &Object<'py>) -> PyResult<Bound<'py, PyList>> {
        self.batch(positions, Metric::Nimber, |value| value.nimber)
    }

    /// The same for scores.
    fn scores<'py>(&self, positions: &Object<'py>) -> PyResult<Bound<'py, PyList>> {
        self.batch(positions, Metric::Score, |value| value.score)
    }

    /// Whether a table at hand holds the position, so that a probe will solve nothing.
    #[pyo3(signature = (position=Position::Start))]
    fn is_stored(&self, py: Python<'_>, position: Position) -> PyResult<bool> {
        let prober = self.opened()?;
        py.detach(|| prober.is_stored(position.query())).map_err(exception)
    }

    /// A picture of a position. Only `marks`, for the winning moves, may need a table.
    #[pyo3(signature = (position=Position::Start, *, marks=false))]
    fn draw(&self, py: Python<'_>, position: Position, marks: bool) -> PyResult<Picture> {
        let (prober, position) = (self.opened()?, position.query());
        let marked = || drawn(&prober, position, true).map(|answer| answer.picture());
        let picture = py.detach(|| if marks { marked() } else { prober.draw(position) });
        picture.map(Picture).map_err(exception)
    }

    /// Ends its use. The tables' files are closed once its answers are gone too.
    fn close(&self) {
        self.open.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.close();
    }

    fn __repr__(&self) -> String {
        format!("<Prober of {} by {}>", self.spec, self.metric)
    }
}
