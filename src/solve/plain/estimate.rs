//! What it takes to solve a game from its rules, judged by a sample or a short search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::numbered::Numbered;
use super::slots::canonical_children;
use crate::error::{Error, Result};
use crate::game::{Extent, Game, Metric};
use crate::slabs::Estimate;
use crate::solve::discover::discover;
use crate::solve::network::MOST_POSITIONS;
use crate::table::Layout;

/// A search for an estimate looks at no more moves than this.
const MOVES_SURVEYED: u64 = 1_000_000;
/// Enough to learn the size of a class, where the game gives its own extent.
const MOVES_GLANCED_AT: u64 = 10_000;
const SECONDS_A_MOVE: f64 = 100e-9;
/// Room for a position's text and value.
pub(super) const TEXT_AND_VALUE_BYTES: u64 = 10;

pub(super) fn estimate<G: Game>(game: &Arc<G>, metric: Metric) -> Result<Estimate> {
    let index = Numbered::of(game);
    let slots = index.as_ref().map(Layout::slots);
    slots.map_or(Ok(()), check_count)?;
    if let Some((index, longest)) = index.zip(game.longest_play()) {
        let (sample, tried) = index.sample();
        let sum = |count: &dyn Fn(&G::Position) -> u64| sample.iter().map(|it| count(&it.1)).sum();
        let (positions, moves): (u64, u64) =
            (sum(&|it| game.class_size(it)), sum(&|it| game.options(it).len() as u64));
        let (slots, tried) = (index.slots(), tried.max(1));
        // A winning move, which ends the search of a position, comes early on the whole.
        let moves_tried = moves as f64 / tried as f64 / 4.0;
        let largest_code = metric.largest_code(longest);
        return Ok(Estimate::general(slots * positions / tried, slots, moves_tried, largest_code));
    }
    let Survey { extent: Extent { positions: classes, moves, .. }, positions, is_partial } =
        survey(&**game);
    let scale = slots.map_or(1.0, |slots| slots as f64 / classes as f64);
    // A position is held twice while runs are merged.
    let bytes_a_class = 2 * size_of::<G::Position>() as u64 + TEXT_AND_VALUE_BYTES;
    Ok(Estimate {
        positions: slots.filter(|_| is_partial).unwrap_or(positions),
        table_bytes: slots.unwrap_or(4 * classes),
        seconds: (moves + 2 * classes) as f64 * scale * SECONDS_A_MOVE,
        fixed_bytes: slots.map_or(classes * bytes_a_class, |slots| 5 * slots),
        is_lower_bound: is_partial && slots.is_none(),
        ..Estimate::default()
    })
}

struct Survey {
    extent: Extent,
    /// Symmetric copies included.
    positions: u64,
    /// Whether the game is larger than this, by an unknown amount.
    is_partial: bool,
}

fn survey<G: Game>(game: &G) -> Survey {
    let (given, moves) = (game.extent(), AtomicU64::new(0));
    let most_moves = if given.is_some() { MOVES_GLANCED_AT } else { MOVES_SURVEYED };
    let children = |position: &G::Position, found: &mut Vec<G::Position>| {
        if moves.load(Relaxed) < most_moves {
            let before = found.len();
            canonical_children(game, position, found);
            moves.fetch_add((found.len() - before) as u64, Relaxed);
        }
    };
    let found = discover(game.canonical(&game.start()), children, |_| Ok(())).unwrap_or_default();
    let (classes, moves) = (found.len() as u64, moves.into_inner());
    let positions: u64 = found.iter().map(|position| game.class_size(position)).sum();
    match given.filter(|_| moves >= most_moves) {
        Some(extent) => {
            let positions = (extent.positions as f64 * positions as f64 / classes as f64) as u64;
            Survey { extent, positions, is_partial: false }
        }
        None => Survey {
            extent: Extent::new(classes, moves),
            positions,
            is_partial: moves >= most_moves,
        },
    }
}

pub(super) fn check_count(positions: u64) -> Result<()> {
    if positions <= MOST_POSITIONS {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "a game solved from its rules is limited to {MOST_POSITIONS} positions; choose a smaller one"
    )))
}
