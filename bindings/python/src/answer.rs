//! The classes `Answer`, `Move` and `Step`. A field becomes a Python object only when it is read.

use pyo3::prelude::*;
use tablebase::game::Value;

use crate::errors::exception;
use crate::picture::drawn;
use crate::words::{Object, plain_data};

/// What a probe says of a position. In Jupyter it draws its board.
#[pyclass(frozen, module = "tablebase")]
pub(crate) struct Answer {
    pub(crate) answer: tablebase::Answer,
    /// For drawing, which most answers never need.
    pub(crate) prober: tablebase::Prober,
}

#[pymethods]
impl Answer {
    /// The spec, in its standard spelling.
    #[getter]
    fn game(&self) -> &str {
        &self.answer.game
    }

    /// The position, in its standard spelling.
    #[getter]
    fn position(&self) -> &str {
        &self.answer.position
    }

    /// "win", "loss" or "draw", for the player to move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.answer.outcome.name()
    }

    /// Under the metric "distance", unless the game is drawn.
    #[getter]
    fn distance(&self) -> Option<u64> {
        self.answer.distance
    }

    /// Under the metric "nimber".
    #[getter]
    fn nimber(&self) -> Option<u64> {
        self.answer.nimber
    }

    /// Under the metric "score": the final margin of the player to move.
    #[getter]
    fn score(&self) -> Option<i64> {
        self.answer.score
    }

    /// Whether the game is over.
    #[getter]
    fn finished(&self) -> bool {
        self.answer.finished
    }

    /// The side to move, where the sides differ.
    #[getter]
    fn to_move(&self) -> Option<&'static str> {
        self.answer.to_move
    }

    /// The side that has won a finished game, where the sides differ.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.answer.winner
    }

    /// "table", "solved" or "theory".
    #[getter]
    fn source<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain_data(py, &self.answer.source)
    }

    /// Every move, best first.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        self.answer.moves.iter().cloned().map(Move).collect()
    }

    /// Best play to the end, if it was asked for.
    #[getter]
    fn line(&self) -> Vec<Step> {
        self.answer.line.iter().cloned().map(Step).collect()
    }

    /// If it was asked for: the best "turn", and the "defences" with the reply to each.
    #[getter]
    fn why<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain_data(py, &self.answer.why)
    }

    /// Fields of one game's own, such as "tours".
    #[getter]
    fn extra<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain_data(py, &self.answer.extra)
    }

    /// The object that `tablebase probe --json` prints.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain_data(py, &self.answer)
    }

    /// The board as text, and then the value.
    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.drawn(py, false)?.drawing + &self.summary())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.drawn(py, self.answer.request.moves)?.picture().svg())
    }

    fn __repr__(&self) -> String {
        format!("<Answer {}>", self.summary())
    }
}

impl Answer {
    fn drawn(&self, py: Python<'_>, marks: bool) -> PyResult<tablebase::Answer> {
        py.detach(|| drawn(&self.prober, (&self.answer.position).into(), marks)).map_err(exception)
    }

    fn summary(&self) -> String {
        let tablebase::Answer { game, position, .. } = &self.answer;
        format!("{game} {position}: {}", worth(self.answer.value()))
    }
}

fn worth(value: Value) -> String {
    match value {
        Value { distance: Some(moves), .. } => format!("{}, distance {moves}", value.outcome),
        Value { nimber: Some(nimber), .. } => format!("{}, nimber {nimber}", value.outcome),
        Value { score: Some(score), .. } => format!("{}, score {score}", value.outcome),
        _ => value.outcome.to_string(),
    }
}

/// A move, and what it is worth.
#[pyclass(frozen, module = "tablebase")]
pub(crate) struct Move(tablebase::Move);

#[pymethods]
impl Move {
    /// The move, in the game's notation.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// The position that it leads to.
    #[getter]
    fn position(&self) -> &str {
        &self.0.position
    }

    /// For the player who makes it.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.outcome.name()
    }

    /// Of the position reached.
    #[getter]
    fn distance(&self) -> Option<u64> {
        self.0.distance
    }

    /// Of the position reached.
    #[getter]
    fn nimber(&self) -> Option<u64> {
        self.0.nimber
    }

    /// The final margin of the player who makes it.
    #[getter]
    fn score(&self) -> Option<i64> {
        self.0.score
    }

    /// Whether the same player moves again.
    #[getter]
    fn keeps_turn(&self) -> bool {
        self.0.keeps_turn
    }

    /// As in `tablebase probe --json`.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain_data(py, &self.0)
    }

    fn __repr__(&self) -> String {
        format!("<Move {} to {}: {}>", self.0.name, self.0.position, worth(self.0.value()))
    }
}

/// One move of a line of play.
#[pyclass(frozen, module = "tablebase")]
pub(crate) struct Step(tablebase::Step);

#[pymethods]
impl Step {
    /// The move, in the game's notation.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// The position that it leads to.
    #[getter]
    fn position(&self) -> &str {
        &self.0.position
    }

    /// Whether the same player moves again.
    #[getter]
    fn keeps_turn(&self) -> bool {
        self.0.keeps_turn
    }

    fn __repr__(&self) -> String {
        format!("<Step {} to {}>", self.0.name, self.0.position)
    }
}
