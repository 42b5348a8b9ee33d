//! Every rectangle within a Chomp bar: its winning first bites, and its counts.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::api::AnyGame;
use crate::error::{Error, Result};
use crate::game::{Listed, Metric, Outcome, Request, Spec};
use crate::games::chomp::{Census, Chomp, Rectangle};
use crate::store::{GameTable, Store};
use crate::table::{Layout, STRIPE_SLOTS};

fn bar_of(game: &dyn AnyGame) -> Result<Chomp> {
    if game.about().name != Chomp::ABOUT[0].name {
        return Err(Error::bad_input(
            "--openings and --counts are for Chomp only; try chomp:10x14",
        ));
    }
    Chomp::from_spec(&Spec::parse(&game.spec())?)
}

/// Reads the whole of the bar's own table of outcomes, on all cores.
pub(crate) fn count_rectangles(game: &dyn AnyGame, store: &dyn Store) -> Result<Vec<Rectangle>> {
    let table =
        GameTable::new(&bar_of(game)?, Metric::Outcome, game.table(store, Metric::Outcome)?)?;
    let census = Census::new(&table.index);
    let add = |(mut tally, mut losses): (Vec<u64>, Vec<u32>), stripe: u64| {
        table.codes.ones(stripe, &mut losses)?;
        census.add(stripe * STRIPE_SLOTS as u64, &losses, &mut tally);
        Ok((tally, losses))
    };
    let sum = |a: Vec<u64>, b: Vec<u64>| Ok(a.iter().zip(b).map(|(a, b)| a + b).collect());
    let tally: Result<_> = (0..table.index.slots().div_ceil(STRIPE_SLOTS as u64))
        .into_par_iter()
        .try_fold(|| (census.empty_tally(), Vec::new()), add)
        .map(|counted: Result<_>| Ok(counted?.0))
        .try_reduce(|| census.empty_tally(), sum);
    Ok(census.rectangles(tally?))
}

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
    pub(crate) fn list(game: &dyn AnyGame, store: Arc<dyn Store>) -> Result<Vec<Self>> {
        let (bar, prober) = (bar_of(game)?, game.prober(store));
        // If the whole bar has to be solved on the spot, that table serves for the rest.
        prober.probe(None, &Request::default())?;
        let opening = |(rows, columns): (usize, usize)| {
            let position = vec![columns.to_string(); rows].join(",");
            let moves = prober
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
