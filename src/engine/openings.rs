//! The winning first bites of every rectangle within a Chomp bar.

use std::sync::Arc;

use serde::Serialize;

use super::any_game::AnyGame;
use super::shelf::Shelf;
use crate::error::{Error, Result};
use crate::games::{Listed, Request, Spec, chomp::Chomp};
use crate::solve::Outcome;

#[derive(Debug, Serialize)]
pub(crate) struct Opening {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) several: bool,
    /// Such as `r4c9`, by row.
    pub(crate) bites: Vec<String>,
}

impl Opening {
    /// By rows and then by columns.
    pub(crate) fn list(game: &dyn AnyGame, shelf: Arc<dyn Shelf>) -> Result<Vec<Self>> {
        if game.about().name != Chomp::ABOUT[0].name {
            return Err(Error::bad_input("only Chomp has openings; try chomp:10x14"));
        }
        let (bar, oracle) = (Chomp::from_spec(&Spec::parse(&game.spec())?)?, game.oracle(shelf));
        // If the whole bar has to be solved on the spot, that table serves for the rest.
        oracle.probe(None, &Request::default())?;
        let opening = |(rows, columns): (usize, usize)| {
            let position = vec![columns.to_string(); rows].join(",");
            let moves = oracle
                .probe(Some(&position), &Request { moves: true, ..Request::default() })?
                .moves;
            let winning = moves.into_iter().filter(|bite| bite.outcome == Outcome::Win);
            let bites: Vec<String> = winning.map(|bite| bite.name).collect();
            Ok(Self { rows, columns, several: bites.len() > 1, bites })
        };
        (1..=bar.rows)
            .flat_map(|rows| (1..=bar.columns).map(move |it| (rows, it)))
            .map(opening)
            .collect()
    }
}
