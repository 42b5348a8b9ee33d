//! One row of an export.

use std::borrow::Cow;

use super::selection::Column;
use crate::game::{Outcome, Value};
use crate::text::as_text;

/// A position and what was asked about it. A [`Column`] that was not asked for is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// In the game's notation.
    pub position: String,
    /// For the player to move.
    pub outcome: Outcome,
    /// With [`Metric::Distance`](crate::Metric::Distance), unless the game is drawn.
    pub distance: Option<u64>,
    /// With [`Metric::Nimber`](crate::Metric::Nimber).
    pub nimber: Option<u64>,
    /// With [`Metric::Score`](crate::Metric::Score).
    pub score: Option<i64>,
    /// With [`Column::Stage`].
    pub stage: Option<u64>,
    /// With [`Column::WinningMoves`].
    pub winning_moves: Option<u64>,
    /// With [`Column::BestMove`], unless the game is over.
    pub best_move: Option<String>,
    /// With [`Column::Value`].
    pub value: Option<String>,
    /// With [`Column::Temperature`], as text such as `5/4`.
    pub temperature: Option<String>,
}

impl Row {
    pub(super) fn new(
        position: String,
        Value { outcome, distance, nimber, score, .. }: Value,
    ) -> Self {
        let (stage, winning_moves, best_move, value, temperature) = Default::default();
        Self {
            position,
            outcome,
            distance,
            nimber,
            score,
            stage,
            winning_moves,
            best_move,
            value,
            temperature,
        }
    }

    /// A column as CSV has it. Values and temperatures hold none of a user's text, and so keep
    /// their signs bare.
    pub(super) fn field(&self, column: Column) -> Cow<'_, str> {
        match column {
            Column::Stage => digits(self.stage).into(),
            Column::WinningMoves => digits(self.winning_moves).into(),
            Column::BestMove => as_text(self.best_move.as_deref().unwrap_or_default()),
            Column::Value => self.value.as_deref().unwrap_or_default().into(),
            Column::Temperature => self.temperature.as_deref().unwrap_or_default().into(),
        }
    }
}

pub(super) fn digits(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
