//! What it takes to solve a game from its rules, judged by a sample or a short search.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::shared::{TEXT_AND_VALUE_BYTES, canonical_children, check_count};
use crate::error::{Error, Result};
use crate::game::{Game, Key, at_position, stored_form};
use crate::slabs::Estimate;
use crate::solve::census::{Census, census};
use crate::solve::discover::discover;
use crate::solve::tiers::{OPEN_BYTES_A_SLOT, thread_bytes};
use crate::table::{MOST_SLOTS, PAGE_KEYS, PageHead};

/// A game with no more moves than these is counted. One with a key solves so quickly that a long
/// count would show in its time.
const MOVES_COUNTED: u64 = 1_000_000;
const MOVES_COUNTED_WITH_KEY: u64 = 250_000;
/// A larger index is sampled.
const MOST_SLOTS_COUNTED: u64 = 1 << 22;
/// Enough to learn the size of a class.
const MOVES_GLANCED_AT: u64 = 10_000;
/// For a game that is a single tier, and for one with a key or with the tiers of an index.
const SECONDS_A_MOVE: f64 = 100e-9;
const SECONDS_A_MOVE_IN_TIERS: f64 = 30e-9;
/// Where moves lead to more tiers than this, the search has children waiting in most of the game.
const FEW_TIERS: usize = 4;

/// The positions in some slots from all over a table, and how many slots were tried.
pub(super) type Sample<P> = (Vec<(u64, P)>, u64);

/// For an index whose tiers have these `starts`. With a `largest_code`, a memoised search solves it.
pub(super) fn indexed<G: Game>(
    game: &G,
    (slots, starts): (u64, &[u64]),
    sample: &dyn Fn() -> Sample<G::Position>,
    slot_of: &dyn Fn(&G::Position) -> Result<Option<u64>>,
    (largest_code, is_outcomes): (Option<u64>, bool),
) -> Result<Estimate> {
    if slots > MOST_SLOTS {
        return Err(Error::bad_input(format!("an index is limited to {MOST_SLOTS} slots")));
    }
    if starts.len() == 1 && largest_code.is_none() && slots <= MOST_SLOTS_COUNTED {
        return Ok(in_one_tier(game, Some(slots)));
    }
    let (sample, tried) = sample();
    let (mut positions, mut moves, mut largest_open, mut unmoves) = (0, 0, 0, 0);
    for (slot, position) in sample {
        let tier = starts.partition_point(|&start| start <= slot);
        let tier = starts[tier - 1]..starts.get(tier).copied().unwrap_or(slots);
        positions += game.class_size(&position);
        at_position(game, &position, || game.unmoves(&position, |_| unmoves += 1));
        for (_, child) in at_position(game, &position, || game.options(&position)) {
            moves += 1;
            if slot_of(&child)?.is_some_and(|slot| tier.contains(&slot)) {
                largest_open = largest_open.max(tier.end - tier.start);
            }
        }
    }
    let positions = (u128::from(slots) * u128::from(positions) / u128::from(tried.max(1))) as u64;
    let uses_unmoves = unmoves > 0 && game.longest_play().is_none() && !game.is_scored();
    if starts.len() == 1 && !uses_unmoves {
        check_count(slots)?;
    }
    // An open tier is gone through backward too, or else twice more.
    let back = if uses_unmoves {
        unmoves
    } else {
        2 * moves * u64::from(largest_open > 0 && largest_code.is_none())
    };
    let moves = (moves + back) as f64 / tried.max(1) as f64;
    if let Some(largest_code) = largest_code {
        // A winning move, which ends the search of a position, comes early on the whole.
        return Ok(Estimate::general(positions, slots, moves / 4.0, largest_code));
    }
    // One open tier may be handed over while the next is solved.
    let (bytes_a_slot, tiers_held) =
        if uses_unmoves { (1, starts.len().min(2) as u64) } else { (OPEN_BYTES_A_SLOT + 4, 1) };
    // No tier reads the first.
    let slots_read = slots - starts.get(1).unwrap_or(&slots);
    Ok(Estimate {
        positions,
        table_bytes: slots / if is_outcomes { 16 } else { 4 },
        notes_bytes: if is_outcomes { slots_read / 3 } else { 0 },
        seconds: slots as f64 * (moves + 2.0) * SECONDS_A_MOVE_IN_TIERS,
        fixed_bytes: largest_open * bytes_a_slot * tiers_held,
        thread_bytes: thread_bytes(slots),
        cache_bytes: slots_read,
        spreadable: true,
        ..Estimate::default()
    })
}

pub(super) fn keyed<G: Game, K: Key<G::Position>>(game: &G, _: &K) -> Estimate {
    let survey = survey(game, MOVES_COUNTED_WITH_KEY);
    let Census { classes, moves, largest_open_tier, .. } = survey.census;
    let (key_bytes, head_bytes) = (size_of::<K::Bits>() as f64, PageHead::<K::Bits>::BYTES as f64);
    // Moves are sorted by where they lead, which takes a pass more for twice the tiers.
    let tiers = tiers_after_one_move(game);
    let passes = 1.0 + (tiers.max(1) as f64).log2();
    // The search keeps five eighths of its room for other things than the heads of pages.
    let heads = 3.0 * head_bytes * classes / PAGE_KEYS as f64;
    let open_tier = largest_open_tier * (OPEN_BYTES_A_SLOT as f64 + 1.0 + 2.0 * key_bytes);
    // Children that wait in many tiers are listed many times.
    let waiting = (key_bytes + 8.0) * if tiers > FEW_TIERS { moves / 8.0 } else { classes / 6.0 };
    Estimate {
        table_bytes: (classes * 2.0 / 3.0) as u64,
        notes_bytes: (classes / 3.0 + 2.0 * largest_open_tier * key_bytes) as u64,
        stores_keys: true,
        waiting_bytes: waiting as u64,
        seconds: (moves + 2.0 * classes) * passes * SECONDS_A_MOVE_IN_TIERS,
        fixed_bytes: (heads + open_tier) as u64,
        thread_bytes: thread_bytes(classes.max(moves) as u64),
        // Two tiers at about five bytes a key, and the largest is seldom a fifth of the game.
        cache_bytes: waiting.max(2.0 * classes) as u64,
        spreadable: true,
        ..survey.size()
    }
}

fn tiers_after_one_move(game: &impl Game) -> usize {
    let options = game.options(&game.start());
    HashSet::<_>::from_iter(options.iter().map(|(_, reached)| game.tier(reached))).len()
}

/// `slots` are those of the game's index, if it has one.
pub(super) fn in_one_tier<G: Game>(game: &G, slots: Option<u64>) -> Estimate {
    let survey = match (slots, game.extent()) {
        (Some(_), None) => count(game, MOVES_COUNTED),
        _ => survey(game, MOVES_COUNTED),
    };
    let Census { classes, moves, is_lower_bound, .. } = survey.census;
    let seconds_a_class = (moves / classes + 2.0) * SECONDS_A_MOVE;
    if let Some(slots) = slots {
        return Estimate {
            positions: if is_lower_bound { slots } else { survey.size().positions },
            table_bytes: slots,
            seconds: slots as f64 * seconds_a_class,
            fixed_bytes: 5 * slots,
            ..Estimate::default()
        };
    }
    // A position is held twice while runs are merged.
    let bytes_a_class = 2 * size_of::<G::Position>() as u64 + TEXT_AND_VALUE_BYTES;
    Estimate {
        table_bytes: (4.0 * classes) as u64,
        seconds: classes * seconds_a_class,
        fixed_bytes: (classes * bytes_a_class as f64) as u64,
        ..survey.size()
    }
}

struct Survey {
    census: Census,
    /// The positions of a class, on average.
    class_size: f64,
    is_rough: bool,
    is_sampled: bool,
}

impl Survey {
    /// An estimate of nothing but the positions.
    fn size(&self) -> Estimate {
        let Self { census, class_size, is_rough, is_sampled } = *self;
        let (positions, is_lower_bound) =
            ((census.classes * class_size).round() as u64, census.is_lower_bound);
        Estimate { positions, is_rough, is_sampled, is_lower_bound, ..Estimate::default() }
    }
}

/// By the game's own word, by a count if it has at most `most_moves`, or else by a sample.
fn survey<G: Game>(game: &G, most_moves: u64) -> Survey {
    let glance = count(game, MOVES_GLANCED_AT);
    if !glance.census.is_lower_bound {
        return glance;
    }
    if let Some(extent) = game.extent() {
        let (classes, moves) = (extent.positions as f64, extent.moves as f64);
        let census = Census { classes, moves, ..Census::default() };
        return Survey { census, is_sampled: false, ..glance };
    }
    let sampled = Survey { census: sample(game), ..glance };
    if sampled.census.moves > 2.0 * most_moves as f64 {
        return sampled;
    }
    match count(game, most_moves) {
        counted if counted.is_rough && counted.census.classes < sampled.census.classes => sampled,
        counted => counted,
    }
}

fn sample<G: Game>(game: &G) -> Census {
    let has_tiers = game.key().is_some();
    let with_tier = |position: &G::Position| {
        (if has_tiers { game.tier(position) } else { 0 }, stored_form(game, position))
    };
    census(&with_tier(&game.start()), &|parent, reached| {
        let _ = at_position(game, parent, || {
            game.moves(parent, |_, child: &_| {
                reached.push(with_tier(child));
                ControlFlow::Continue(())
            })
        });
    })
}

/// A lower bound, if the game has more than `most_moves`.
fn count<G: Game>(game: &G, most_moves: u64) -> Survey {
    let moves = AtomicU64::new(0);
    let children = |parents: &[G::Position], found: &mut Vec<G::Position>| {
        for parent in parents.iter().take_while(|_| moves.load(Relaxed) < most_moves) {
            let before = found.len();
            canonical_children(game, parent, found);
            moves.fetch_add((found.len() - before) as u64, Relaxed);
        }
        Ok(())
    };
    let start = vec![stored_form(game, &game.start())];
    let found = discover(start, &children, &mut |_| Ok(())).unwrap_or_default();
    let (classes, moves) = (found.len() as f64, moves.into_inner());
    let positions: u64 = found.iter().map(|position| game.class_size(position)).sum();
    let is_partial = moves >= most_moves;
    Survey {
        census: Census {
            classes,
            moves: moves as f64,
            largest_open_tier: 0.0,
            is_lower_bound: is_partial,
        },
        class_size: positions as f64 / classes,
        is_rough: is_partial,
        is_sampled: is_partial,
    }
}
