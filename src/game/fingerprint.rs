//! Telling whether a game's rules have changed, by what they say of two samples of positions.
//!
//! Tables store the result, so any change here refuses them. It depends on no text and on no order
//! of moves, which an author may change freely.

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::bounds::Bounds;
use super::definition::Game;
use crate::error::Result;

/// The moves in each sample of a fingerprint, which then takes a few milliseconds.
pub(crate) const FINGERPRINT_MOVES: u64 = 1 << 15;
/// A sample of a table is taken from so many runs of slots. Each is a page of keys.
const MOST_RUNS: u64 = 64;
const RUN_SLOTS: u64 = 1 << 10;
/// A game that can go on for ever starts again after so many moves.
const LONGEST_PLAY: usize = 256;

/// What a table knows a position's class by, as a number: its slot, or a hash of its key or text.
pub(crate) type Label<'a, G> = &'a dyn Fn(&<G as Game>::Position) -> u64;

fn mixed(number: u64, seed: u64) -> u64 {
    xxh3_64_with_seed(&number.to_le_bytes(), seed)
}

/// The positions of random plays with about so many `moves` open in all. A play ends only when it
/// must, since most would otherwise end before they had met the rarer rules.
pub(crate) fn sample_of_play<G: Game>(game: &G, label: Label<G>, moves: u64) -> Vec<G::Position> {
    let (mut sample, mut seen) = (Vec::new(), 0);
    while seen < moves {
        let (mut next, end) = (Some(game.start()), sample.len() + LONGEST_PLAY);
        while let Some(position) = next.take().filter(|_| seen < moves && sample.len() < end) {
            let (options, seed) = (game.options(&position), sample.len() as u64);
            seen += 1 + options.len() as u64;
            let ranked = |(_, child)| (game.is_finished(&child), mixed(label(&child), seed), child);
            next = options.into_iter().map(ranked).min().map(|(.., child)| child);
            sample.push(position);
        }
    }
    sample
}

/// Positions from all over a table with about so many `moves` in all. They include those at both
/// ends, where most games have their start and their last ending.
pub(crate) fn sample_of_table<G: Game>(
    game: &G,
    slots: u64,
    position_in: impl Fn(u64) -> Result<Option<G::Position>>,
    moves: u64,
) -> Result<Vec<G::Position>> {
    let all = slots.div_ceil(RUN_SLOTS);
    let (runs, mut sample) = (all.min(MOST_RUNS), Vec::new());
    let mut take_run = |nth: u64| -> Result<()> {
        let (least, most) = (nth * all / runs, (nth + 1) * all / runs - 1);
        let run = match nth {
            0 => least,
            _ if nth + 1 == runs => most,
            _ => least + mixed(nth, 0) % (most - least + 1),
        };
        let (first, mut seen) = (run * RUN_SLOTS, 0);
        let last = slots.min(first + RUN_SLOTS) - 1;
        // An odd step comes to every slot of the run, in a scattered order.
        let between = (1..RUN_SLOTS).map(|step| first + step * 633 % RUN_SLOTS);
        for slot in [first, last].into_iter().chain(between.filter(|&slot| slot < last)) {
            if let Some(position) = position_in(slot)? {
                seen += 1 + game.options(&position).len() as u64;
                sample.push(position);
            }
            if seen * runs >= moves && slot != first {
                break;
            }
        }
        Ok(())
    };
    // Every run is tried before any failure is told, so that a site hears of them all at once.
    Vec::from_iter((0..runs).map(&mut take_run)).into_iter().collect::<Result<()>>()?;
    Ok(sample)
}

/// A fingerprint of the rules, the notation and the `bounds`, for results that are kept by text.
pub(crate) fn fingerprint_of_text<G: Game>(
    game: &G,
    bounds: &dyn Fn(&G::Position) -> Bounds,
) -> String {
    let label = &|position: &G::Position| {
        let Bounds { low, high } = bounds(position);
        xxh3_64_with_seed(game.write(position).as_bytes(), (low as u64) << 32 ^ high as u64)
    };
    fingerprint(game, label, &sample_of_play(game, label, FINGERPRINT_MOVES / 4))
}

/// A hash of all that the solver learns of these positions, in hex.
pub(crate) fn fingerprint<G: Game>(game: &G, label: Label<G>, sample: &[G::Position]) -> String {
    let mut hasher = Xxh3::new();
    hasher.update(&[game.is_misere().into(), game.longest_play().is_some().into()]);
    if game.is_scored() {
        hasher.update(b"scored");
    }
    // A game without points adds nothing for them.
    let in_seed = |points: i64| (points as u64) << 3;
    let state = |it: &_| match game.is_finished(it) {
        true => game.ending(it) as u64 ^ in_seed(game.ending_points(it)),
        false => 3,
    };
    for position in sample {
        let hash = |(step, child)| {
            let keeps_turn = u64::from(game.keeps_turn(position, &step));
            let points = in_seed(game.points(position, &step)).rotate_left(32);
            mixed(label(&child), state(&child) << 1 ^ keeps_turn ^ points)
        };
        let mut children: Vec<u64> = game.options(position).into_iter().map(hash).collect();
        children.sort_unstable();
        children.dedup();
        for word in [label(position), state(position)].into_iter().chain(children) {
            hasher.update(&word.to_le_bytes());
        }
    }
    format!("{:016x}", hasher.digest())
}
