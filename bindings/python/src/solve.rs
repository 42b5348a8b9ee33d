//! Numbers the positions of a game written in Python, and has the library solve its list of moves.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyIterator, PyString};
use tablebase::{ErrorKind, Metric, MoveGraph, Outcome};

use crate::errors::{BadInput, exception};
use crate::long_call::long_call;
use crate::words::{Object, outcome_name, outcome_named};

/// Progress is reported, and Ctrl-C looked for, once in so many moves.
const MOVES_BETWEEN_LOOKS: u64 = 1 << 14;

/// The positions found so far, numbered in the order of finding.
struct Found<'py> {
    numbers: Bound<'py, PyDict>,
    positions: Vec<Object<'py>>,
    limit: usize,
    player: Option<Object<'py>>,
    /// The values that `player` has given, and for each position which of them it gave.
    players: Vec<Object<'py>>,
    movers: Vec<u8>,
}

impl<'py> Found<'py> {
    #[inline]
    fn number(&mut self, position: Object<'py>) -> PyResult<u32> {
        self.known_number(&position)?.map_or_else(|| self.add(position), Ok)
    }

    #[inline]
    fn known_number(&self, position: &Object<'py>) -> PyResult<Option<u32>> {
        let py = position.py();
        let number = self.numbers.get_item(position).inspect_err(|error| {
            if error.is_instance_of::<PyTypeError>(py) {
                _ = error
                    .add_note(py, "A position must be hashable: use tuples in place of lists.");
            }
        });
        number.map_err(naming("Looking up", position))?.map(|it| it.extract()).transpose()
    }

    /// A position that is changed in place, as by making and taking back moves, no longer leads to
    /// its own number.
    #[inline]
    fn check_unchanged(&self, number: usize) -> PyResult<()> {
        let position = &self.positions[number];
        if self.known_number(position)? == Some(number as u32) {
            return Ok(());
        }
        Err(BadInput::new_err(format!(
            "{position:?} was changed after it was found; `moves` must return a new object for \
             each position, and leave it as it is"
        )))
    }

    fn add(&mut self, position: Object<'py>) -> PyResult<u32> {
        let number = self.positions.len();
        if number >= self.limit {
            return Err(BadInput::new_err(format!(
                "the game has more than {number} positions; check that they run out, or raise `limit`"
            )));
        }
        if let Some(player) = &self.player {
            let mover = player.call1((&position,)).and_then(|player| self.mover(player));
            let mover = mover.map_err(naming("In `player` of", &position))?;
            self.movers.push(mover);
        }
        self.numbers.set_item(&position, number)?;
        self.positions.push(position);
        Ok(number as u32)
    }

    fn mover(&mut self, player: Object<'py>) -> PyResult<u8> {
        for (mover, known) in (0..).zip(&self.players) {
            if known.eq(&player)? {
                return Ok(mover);
            }
        }
        if let [first, second] = &self.players[..] {
            return Err(BadInput::new_err(format!(
                "`player` gave {first:?}, {second:?} and {player:?}; it must name one of two \
                 players, in a finished position too"
            )));
        }
        self.players.push(player);
        Ok(self.players.len() as u8 - 1)
    }

    #[inline]
    fn keeps_turn(&self, from: usize, to: u32) -> bool {
        self.player.is_some() && self.movers[from] == self.movers[to as usize]
    }
}

/// Adds the position to an exception as a note, which tracebacks show.
fn naming(action: &str, position: &Object) -> impl Fn(PyErr) -> PyErr {
    move |error| {
        // The exception matters more than a failure to note on it.
        _ = error.add_note(position.py(), format!("{action} the position {position:?}"));
        error
    }
}

/// Iterating over these would give letters or keys, and so solve some other game.
fn iterate<'py>(moves: Object<'py>) -> PyResult<Bound<'py, PyIterator>> {
    if moves.is_instance_of::<PyString>() || moves.is_instance_of::<PyDict>() || moves.is_none() {
        return Err(PyTypeError::new_err(format!(
            "`moves` must return a list of the positions reached, which may be empty, not {}",
            moves.get_type().name()?
        )));
    }
    moves.try_iter()
}

/// Returns the number of each position that play can reach, and the graph of those, solved. With
/// `points`, `ending` gives points too.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are those of Python's `solve`")]
pub(crate) fn solve<'py>(
    start: Object<'py>,
    moves: &Object<'py>,
    ending: &Object<'py>,
    misere: bool,
    points: Option<Object<'py>>,
    player: Option<Object<'py>>,
    limit: usize,
    progress: &Object<'py>,
) -> PyResult<(Bound<'py, PyDict>, SolvedGraph)> {
    let py = start.py();
    let same_ending =
        (!ending.is_callable()).then(|| outcome_named(ending, "`ending`")).transpose()?;
    let (numbers, positions) = (PyDict::new(py), Vec::new());
    let mut found = Found { numbers, positions, limit, player, players: vec![], movers: vec![] };
    let (mut graph, metric) = match (&points, misere) {
        (Some(_), _) => (MoveGraph::scored(), Metric::Score),
        (None, true) => (MoveGraph::misere(), Metric::Distance),
        (None, false) => (MoveGraph::default(), Metric::Distance),
    };
    if found.player.is_some() {
        graph = graph.partizan();
    }
    let (mut move_count, mut from) = (0, 0);
    found.number(start)?;
    while let Some(position) = found.positions.get(from).cloned() {
        let (in_moves, before) = (naming("In `moves` of", &position), move_count);
        for child in moves.call1((&position,)).and_then(iterate).map_err(&in_moves)? {
            let to = found.number(child.map_err(&in_moves)?)?;
            let keeps_turn = found.keeps_turn(from, to);
            match &points {
                None => graph.add_move(to, keeps_turn).map_err(exception)?,
                Some(points) => (points.call1((&position, &found.positions[to as usize])))
                    .and_then(|points| points.extract())
                    .and_then(|it| graph.add_scored_move(to, keeps_turn, it).map_err(exception))
                    .map_err(naming("In `points` of", &position))?,
            }
            move_count += 1;
            if move_count % MOVES_BETWEEN_LOOKS == 0 {
                py.check_signals()?;
                progress.call1(("finding positions", found.positions.len(), 0))?;
            }
        }
        let ended =
            (same_ending.is_none() && move_count == before).then(|| ending.call1((&position,)));
        let added = ended.transpose().and_then(|ended| {
            let added = match (&points, ended) {
                (Some(_), ended) => {
                    graph.end_scored_position(ended.map_or(Ok(0), |it| it.extract())?)
                }
                (None, Some(word)) => {
                    graph.end_position(outcome_named(&word, "what `ending` returns")?)
                }
                (None, None) => graph.end_position(same_ending.unwrap_or(Outcome::Loss)),
            };
            added.map_err(exception)
        });
        let name = if points.is_some() { "In `ending_points` of" } else { "In `ending` of" };
        added.map_err(naming(name, &position))?;
        found.check_unchanged(from)?;
        from += 1;
    }
    let solved =
        long_call(py, 0, None, move |call| graph.solve(metric, Some(call.cancel.clone())))?;
    Ok((found.numbers, SolvedGraph(solved.into())))
}

/// The values of numbered positions, behind Python's `SolvedGame`.
#[pyclass(frozen, module = "tablebase._native")]
pub(crate) struct SolvedGraph(Arc<tablebase::SolvedGraph>);

#[pymethods]
impl SolvedGraph {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, saved: Vec<u8>) -> PyResult<Self> {
        long_call(py, 0, None, move |_| {
            Ok(Self(tablebase::SolvedGraph::from_bytes(&saved)?.into()))
        })
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        py.detach(|| self.0.write_to(&mut bytes)).map_err(exception)?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Object<'py>, (Bound<'py, PyBytes>,))> {
        Ok((this.get_type().getattr("from_bytes")?, (this.get().to_bytes(this.py())?,)))
    }

    fn by_nimber(&self, py: Python<'_>) -> PyResult<Self> {
        let solved = self.0.clone();
        long_call(py, 0, None, move |call| {
            // The library's remedy is another metric, which the caller cannot choose.
            let reworded = |error: tablebase::Error| match error.kind() {
                ErrorKind::BadInput => tablebase::Error::bad_input(format!(
                    "{}; they need a game without `player`, points, cycles or an `ending` of its own",
                    error.reason()
                )),
                _ => error,
            };
            let by_nimber = solved.solve_by(Metric::Nimber, Some(call.cancel.clone()));
            Ok(Self(by_nimber.map_err(reworded)?.into()))
        })
    }

    /// Wins, losses and draws.
    fn counts(&self) -> (u64, u64, u64) {
        let counts = self.0.counts();
        (counts.wins, counts.losses, counts.draws)
    }

    fn outcome<'py>(&self, py: Python<'py>, position: u32) -> PyResult<Bound<'py, PyString>> {
        Ok(outcome_name(py, self.0.value(position).map_err(exception)?.outcome).clone())
    }

    fn distance(&self, position: u32) -> PyResult<Option<u64>> {
        Ok(self.0.value(position).map_err(exception)?.distance)
    }

    fn nimber(&self, position: u32) -> PyResult<Option<u64>> {
        Ok(self.0.value(position).map_err(exception)?.nimber)
    }

    fn score(&self, position: u32) -> PyResult<Option<i64>> {
        Ok(self.0.value(position).map_err(exception)?.score)
    }

    /// Best first.
    fn moves(&self, position: u32) -> PyResult<Vec<Choice>> {
        let moves = self.0.moves(position).map_err(exception)?.into_iter();
        Ok(moves.map(|(to, it)| (to, it.outcome.name(), it.distance, it.score)).collect())
    }
}

/// The position reached, the mover's outcome, that position's distance, and the mover's score.
type Choice = (u32, &'static str, Option<u64>, Option<i64>);
