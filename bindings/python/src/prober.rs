//! The base of Python's `Prober`, with the probes that must be quick.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use tablebase::game::Value;
use tablebase::{Metric, Request};

use crate::arrays::Arrays;
use crate::errors::{BadInput, exception};
use crate::long_call::long_call;
use crate::positions::{Batch, Position};
use crate::store::{Game, Store};
use crate::words::{Object, outcome_name, picture, plain_data};

/// A smaller batch is not worth starting threads for.
const SMALLEST_SHARED: usize = 256;

#[pyclass(frozen, subclass, module = "tablebase._native")]
pub(crate) struct Prober {
    /// The game, in its standard spelling.
    #[pyo3(get)]
    spec: String,
    metric: Metric,
    threads: usize,
    open: Mutex<Option<tablebase::Prober>>,
}

impl Prober {
    fn of(spec: String, prober: tablebase::Prober, threads: usize) -> Self {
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
    fn value(
        &self,
        py: Python<'_>,
        metric: Metric,
        mut position: Position,
        side: Option<&Object>,
    ) -> PyResult<Value> {
        let prober = self.by(metric)?;
        position.fit(&prober, side)?;
        py.detach(|| prober.value(position.query())).map_err(exception)
    }

    /// A list of what `part` takes from the value of each position.
    fn batch<'py, T: IntoPyObject<'py>>(
        &self,
        positions: &Object<'py>,
        metric: Metric,
        part: impl Fn(Value) -> T,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, prober) = (positions.py(), self.by(metric)?);
        let batch = Batch::read(positions, &prober)?;
        let values = if batch.len() < SMALLEST_SHARED {
            let one = |index| {
                py.check_signals()?;
                let value = py.detach(|| prober.value(batch.query(index)));
                value.map_err(|error| exception(error.at(format_args!("at index {index}"))))
            };
            (0..batch.len()).map(one).collect::<PyResult<_>>()?
        } else {
            // The batch comes back, so that its strings are released by a thread with the GIL.
            let (values, _batch) = long_call(py, self.threads, None, move |call| {
                Ok((batch.values(&prober.cancel_on(call.cancel.clone())), batch))
            })?;
            values.map_err(exception)?
        };
        PyList::new(py, values.into_iter().map(part))
    }
}

#[pymethods]
impl Prober {
    #[new]
    fn new(py: Python<'_>, store: &Store, game: Game) -> PyResult<Self> {
        let threads = store.threads;
        store.with_table(py, game, None, move |table, _| {
            Ok(Self::of(table.spec(), table.prober()?, threads))
        })
    }

    /// What `probe` answers by.
    #[getter]
    fn metric(&self) -> &'static str {
        self.metric.name()
    }

    /// The answer as plain data, the names of its fields that are the game's own, and a prober that
    /// stays open when this one is closed.
    fn _ask<'py>(
        &self,
        py: Python<'py>,
        mut position: Position,
        side: Option<&Object>,
        after: &str,
        wanted: [bool; 6],
    ) -> PyResult<(Object<'py>, Vec<String>, Self)> {
        let [moves, line, why, count, closed, value] = wanted;
        let (prober, request) = (self.opened()?, Request::new().moves(moves).line(line).why(why));
        let request = request.count(count).closed(closed).value(value);
        position.fit(&prober, side)?;
        let answer = py.detach(|| prober.ask_after(position.query(), after, &request));
        let answer = answer.map_err(exception)?;
        let share = Self::of(self.spec.clone(), prober, self.threads);
        Ok((plain_data(py, &answer)?, answer.extra.keys().cloned().collect(), share))
    }

    fn _drawing(&self, py: Python<'_>, position: &str) -> PyResult<String> {
        let (prober, request) = (self.opened()?, Request::new().drawing(true));
        Ok(py.detach(|| prober.ask(position, &request)).map_err(exception)?.drawing)
    }

    fn _arrays(&self) -> PyResult<Arrays> {
        Ok(Arrays { prober: self.opened()?, threads: self.threads })
    }

    /// "win", "loss" or "draw", for the player to move. This is the quickest probe.
    #[pyo3(signature = (position=Position::Start, *, side=None))]
    fn outcome<'py>(
        &self,
        py: Python<'py>,
        position: Position,
        side: Option<&Object>,
    ) -> PyResult<Bound<'py, PyString>> {
        Ok(outcome_name(py, self.value(py, Metric::Outcome, position, side)?.outcome).clone())
    }

    /// The moves until the end, when the winner hurries and the loser delays. None in a draw.
    #[pyo3(signature = (position=Position::Start, *, side=None))]
    fn distance(
        &self,
        py: Python<'_>,
        position: Position,
        side: Option<&Object>,
    ) -> PyResult<Option<u64>> {
        Ok(self.value(py, Metric::Distance, position, side)?.distance)
    }

    /// The Sprague-Grundy value.
    #[pyo3(signature = (position=Position::Start, *, side=None))]
    fn nimber(
        &self,
        py: Python<'_>,
        position: Position,
        side: Option<&Object>,
    ) -> PyResult<Option<u64>> {
        Ok(self.value(py, Metric::Nimber, position, side)?.nimber)
    }

    /// The final margin of the player to move, in a game that is won on points.
    #[pyo3(signature = (position=Position::Start, *, side=None))]
    fn score(
        &self,
        py: Python<'_>,
        position: Position,
        side: Option<&Object>,
    ) -> PyResult<Option<i64>> {
        Ok(self.value(py, Metric::Score, position, side)?.score)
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
    #[pyo3(signature = (position=Position::Start, *, side=None))]
    fn is_stored(
        &self,
        py: Python<'_>,
        mut position: Position,
        side: Option<&Object>,
    ) -> PyResult<bool> {
        let prober = self.opened()?;
        position.fit(&prober, side)?;
        py.detach(|| prober.is_stored(position.query())).map_err(exception)
    }

    /// A picture of a position. Only `marks`, for the winning moves, may need a table.
    #[pyo3(signature = (position=Position::Start, *, marks=false, side=None))]
    fn draw<'py>(
        &self,
        py: Python<'py>,
        mut position: Position,
        marks: bool,
        side: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let (prober, request) = (self.opened()?, Request::new().drawing(true).moves(true));
        position.fit(&prober, side)?;
        let drawn = py.detach(|| match marks {
            true => {
                prober.ask(position.query(), &request.longest_position(0)).map(|it| it.picture())
            }
            false => prober.draw(position.query()),
        });
        picture(py, &drawn.map_err(exception)?)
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
