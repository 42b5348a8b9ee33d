//! What it takes to solve a game from its rules, judged by a sample or a short search.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::by_index::ByIndex;
use super::by_order::{TEXT_AND_VALUE_BYTES, canonical_children, check_count};
use crate::error::{Error, Result};
use crate::game::{Extent, Game, Index, Metric, TableIndex};
use crate::slabs::Estimate;
use crate::solve::discover::discover;
use crate::solve::tiers::{OPEN_BYTES_A_SLOT, thread_bytes};
use crate::table::{Layout, MOST_SLOTS};

/// A search for an estimate looks at no more moves than these. A game with a key solves so quickly
/// that a long search would show in its time.
const MOVES_SURVEYED: u64 = 1_000_000;
const MOVES_SURVEYED_WITH_KEY: u64 = 250_000;
/// Enough to learn the size of a class, where the game gives its own extent.
const MOVES_GLANCED_AT: u64 = 10_000;
/// For a game that is a single tier, and for one with a key or with the tiers of an index.
const SECONDS_A_MOVE: f64 = 100e-9;
const SECONDS_A_MOVE_IN_TIERS: f64 = 30e-9;
/// Where moves lead to more tiers than this, the search has children waiting in most of the game.
const FEW_TIERS: usize = 4;

pub(super) fn estimate<G: Game>(game: &Arc<G>, metric: Metric) -> Result<Estimate> {
    match ByIndex::of(game) {
        Some(index) => indexed(&**game, &index, metric),
        None if game.key().is_some() => Ok(keyed(&**game)),
        None => Ok(in_one_tier(&**game, None)),
    }
}

fn indexed<G: Game>(
    game: &G,
    index: &ByIndex<G, impl Index<G::Position> + 'static>,
    metric: Metric,
) -> Result<Estimate> {
    let (slots, starts) = (index.slots(), index.tiers()?);
    if slots > MOST_SLOTS {
        return Err(Error::bad_input(format!("an index is limited to {MOST_SLOTS} slots")));
    }
    if starts.len() == 1 {
        check_count(slots)?;
        if !index.may_leave_out_endings() {
            return Ok(in_one_tier(game, Some(slots)));
        }
    }
    let (sample, tried) = index.sample();
    let (mut positions, mut moves, mut largest_open) = (0, 0, 0);
    for (slot, position) in sample {
        let tier = starts.partition_point(|&start| start <= slot);
        let tier = starts[tier - 1]..starts.get(tier).copied().unwrap_or(slots);
        positions += game.class_size(&position);
        for (_, child) in game.options(&position) {
            moves += 1;
            if TableIndex::slot(index, &child)?.is_some_and(|slot| tier.contains(&slot)) {
                largest_open = largest_open.max(tier.end - tier.start);
            }
        }
    }
    let positions = (u128::from(slots) * u128::from(positions) / u128::from(tried.max(1))) as u64;
    let moves = moves as f64 / tried.max(1) as f64;
    if let Some(longest) = game.longest_play().filter(|_| index.may_leave_out_endings()) {
        // A winning move, which ends the search of a position, comes early on the whole.
        return Ok(Estimate::general(positions, slots, moves / 4.0, metric.largest_code(longest)));
    }
    Ok(Estimate {
        positions,
        table_bytes: slots / 2,
        seconds: slots as f64 * (moves + 2.0) * SECONDS_A_MOVE_IN_TIERS,
        // One open tier may be handed over while the next is solved.
        fixed_bytes: largest_open * (OPEN_BYTES_A_SLOT + 4),
        thread_bytes: thread_bytes(slots),
        cache_bytes: slots,
        spreadable: true,
        ..Estimate::default()
    })
}

fn keyed(game: &impl Game) -> Estimate {
    let Survey { extent: Extent { positions: classes, moves, .. }, positions, is_partial } =
        survey(game, MOVES_SURVEYED_WITH_KEY);
    // Moves are sorted by where they lead, which takes a pass more for twice the tiers.
    let tiers = tiers_after_one_move(game);
    let passes = 1.0 + (tiers.max(1) as f64).log2();
    Estimate {
        positions,
        table_bytes: classes,
        stores_keys: true,
        seconds: (moves + 2 * classes) as f64 * passes * SECONDS_A_MOVE_IN_TIERS,
        fixed_bytes: 0,
        thread_bytes: thread_bytes(if is_partial { u64::MAX } else { classes }),
        // Two tiers at about five bytes a key, and the largest is seldom a fifth of the game.
        // Children that wait in many tiers are listed many times, at about two bytes a move.
        cache_bytes: 2 * if tiers > FEW_TIERS { moves } else { classes },
        spreadable: true,
        is_lower_bound: is_partial,
    }
}

fn tiers_after_one_move(game: &impl Game) -> usize {
    let options = game.options(&game.start());
    BTreeSet::from_iter(options.iter().map(|(_, reached)| game.tier(reached))).len()
}

/// `slots` are those of the game's index, if it has one.
fn in_one_tier<G: Game>(game: &G, slots: Option<u64>) -> Estimate {
    let Survey { extent: Extent { positions: classes, moves, .. }, positions, is_partial } =
        survey(game, MOVES_SURVEYED);
    let scale = slots.map_or(1.0, |slots| slots as f64 / classes as f64);
    // A position is held twice while runs are merged.
    let bytes_a_class = 2 * size_of::<G::Position>() as u64 + TEXT_AND_VALUE_BYTES;
    Estimate {
        positions: slots.filter(|_| is_partial).unwrap_or(positions),
        table_bytes: slots.unwrap_or(4 * classes),
        seconds: (moves + 2 * classes) as f64 * scale * SECONDS_A_MOVE,
        fixed_bytes: slots.map_or(classes * bytes_a_class, |slots| 5 * slots),
        is_lower_bound: is_partial && slots.is_none(),
        ..Estimate::default()
    }
}

struct Survey {
    extent: Extent,
    /// Symmetric copies included.
    positions: u64,
    /// Whether the game is larger than this, by an unknown amount.
    is_partial: bool,
}

fn survey<G: Game>(game: &G, most_moves: u64) -> Survey {
    let (given, moves) = (game.extent(), AtomicU64::new(0));
    let most_moves = if given.is_some() { MOVES_GLANCED_AT } else { most_moves };
    let children = |parents: &[G::Position], found: &mut Vec<G::Position>| {
        for parent in parents.iter().take_while(|_| moves.load(Relaxed) < most_moves) {
            let before = found.len();
            canonical_children(game, parent, found);
            moves.fetch_add((found.len() - before) as u64, Relaxed);
        }
        Ok(())
    };
    let start = vec![game.canonical(&game.start())];
    let found = discover(start, &children, &mut |_| Ok(())).unwrap_or_default();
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
