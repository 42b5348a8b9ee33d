//! Which rows of a table are wanted, and with which columns.

use std::ops::RangeInclusive;

use crate::error::{Error, Remedy, Result};
use crate::game::{Metric, Outcome, Value};

/// Which rows to export, and with which columns. By default one position of each symmetry class,
/// with its value. A row must meet every filter that is set.
///
/// ```
/// use tablebase::{Column, Selection, Tablebase};
///
/// // Three positions in which only one move wins.
/// let mut puzzles = Selection::default();
/// (puzzles.winning_moves, puzzles.sample) = (Some(1..=1), Some(3));
/// puzzles.columns.push(Column::BestMove);
///
/// for row in Tablebase::new("tables").table("chomp:4x5")?.rows(&puzzles)? {
///     let row = row?;
///     println!("{}: {}", row.position, row.best_move.unwrap());
/// }
/// # Ok::<(), tablebase::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Every symmetric copy, not one of each class.
    pub all: bool,
    /// Only the positions with this outcome.
    pub only: Option<Outcome>,
    /// Only those at these [stages](crate::game::Game::stage).
    pub stage: Option<RangeInclusive<u64>>,
    /// Only those at these distances. It implies [`Metric::Distance`].
    pub distance: Option<RangeInclusive<u64>>,
    /// Only those with these nimbers. It implies [`Metric::Nimber`].
    pub nimber: Option<RangeInclusive<u64>>,
    /// Only those with these scores. It implies [`Metric::Score`].
    pub score: Option<RangeInclusive<i64>>,
    /// Only those in which so many moves win.
    pub winning_moves: Option<RangeInclusive<u64>>,
    /// Only those that play can reach from the start.
    pub reachable: bool,
    /// In a game that has exact values: of the rows that meet the filters above, only those with
    /// the highest temperature. It implies [`Column::Temperature`], and cannot be sampled.
    pub hottest: bool,
    /// So many of the rows that meet the filters, each as likely as any other and none twice.
    pub sample: Option<u64>,
    /// The same seed gives the same sample.
    pub seed: u64,
    /// No more rows than this.
    pub limit: Option<u64>,
    /// More columns, in order.
    pub columns: Vec<Column>,
}

/// A column that is given on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The [stage](crate::game::Game::stage) of the game.
    Stage,
    /// How many moves win.
    WinningMoves,
    /// The move that a probe lists first.
    BestMove,
    /// In a game that has exact values: the value, in canonical form.
    Value,
    /// The temperature of that value.
    Temperature,
}

impl Column {
    /// Every column.
    pub const ALL: &[Self] =
        &[Self::Stage, Self::WinningMoves, Self::BestMove, Self::Value, Self::Temperature];

    /// Its heading, such as `best-move`.
    pub fn name(self) -> &'static str {
        ["stage", "winning-moves", "best-move", "value", "temperature"][self as usize]
    }

    /// The column with this [name](Column::name), in which `_` may stand for `-`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().replace('_', "-");
        Self::ALL.iter().copied().find(|column| column.name().eq_ignore_ascii_case(&name))
    }
}

impl Selection {
    /// The metric of the rows: the one `asked` for, or the one that a filter needs.
    pub(crate) fn metric(&self, asked: Metric) -> Result<Metric> {
        let filters = [
            self.distance.as_ref().map(|_| Metric::Distance),
            self.nimber.as_ref().map(|_| Metric::Nimber),
            self.score.as_ref().map(|_| Metric::Score),
        ];
        filters.into_iter().flatten().try_fold(asked, |metric, needed| {
            if needed.serves(metric) {
                return Ok(needed);
            }
            let message = format!("a table holds {metric}s or {needed}s, but not both");
            Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut(needed.name())))
        })
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.columns.contains(&column)
    }

    pub(super) fn needs_exact_values(&self) -> bool {
        self.has(Column::Value) || self.has(Column::Temperature)
    }

    pub(super) fn admits_value(&self, value: Value) -> bool {
        // Moves win only where the position is won, which spares most of the counting.
        let may_have_winning_moves = self
            .winning_moves
            .as_ref()
            .is_none_or(|moves| moves.contains(&0) || value.outcome == Outcome::Win);
        self.only.is_none_or(|only| only == value.outcome)
            && admits(&self.distance, value.distance)
            && admits(&self.nimber, value.nimber)
            && admits(&self.score, value.score)
            && may_have_winning_moves
    }
}

/// Whether there is no filter, or the number is there and within it.
pub(super) fn admits<N: Ord>(filter: &Option<RangeInclusive<N>>, number: Option<N>) -> bool {
    filter.as_ref().is_none_or(|range| number.is_some_and(|number| range.contains(&number)))
}
