//! The winning first moves of every rectangle within a game's board.

use serde::Serialize;

use crate::error::Result;
use crate::game::{Board, Outcome, Request};
use crate::probe::{GameProber, Query};

/// The winning first moves on one rectangle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// Whether more than one move wins.
    pub several: bool,
    /// The moves, such as `r4c9`.
    pub bites: Vec<String>,
}

/// By rows and then by columns. The prober's game must have a position for each rectangle of its
/// `board`, written as the start of that size is, which `start_of` gives.
pub(crate) fn openings(
    prober: &GameProber,
    board: Board,
    start_of: &dyn Fn(Board) -> Result<String>,
) -> Result<Vec<Opening>> {
    // If the whole board has to be solved on the spot, that table serves for the rest.
    prober.probe(Query::Start, &Request::default())?;
    let request = Request::new().moves(true).longest_position(0);
    let opening = |(rows, columns): (usize, usize)| {
        let start = start_of(Board { rows, columns })?;
        let moves = prober.probe(Query::Text(&start), &request)?.moves.into_iter();
        let bites: Vec<String> =
            moves.filter(|it| it.outcome == Outcome::Win).map(|it| it.name).collect();
        Ok(Opening { rows, columns, several: bites.len() > 1, bites })
    };
    let sizes = (1..=board.rows).flat_map(|rows| (1..=board.columns).map(move |it| (rows, it)));
    sizes.map(opening).collect()
}
