//! Retrograde analysis, for games with cycles.
//!
//! Values spread backward from the ends of the game, one move a round. A position is won as soon
//! as one child is lost, and lost once its last child is won; so wins get the shortest distance
//! and losses the longest. What is never reached is a draw: neither side can force an end.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::network::Network;
use super::parents::Parents;
use crate::error::Result;
use crate::game::{Metric, Outcome, Value};
use crate::slabs::Task;

/// A round smaller than this is not worth sharing between threads.
const SMALLEST_TASK: usize = 1 << 10;

/// Until a position is decided it has a draw's code, plus `ONE_MOVE` for each move not yet refuted.
const DRAW: u32 = Outcome::Draw as u32;
const ONE_MOVE: u32 = 4;

fn is_open(word: u32) -> bool {
    word % ONE_MOVE == DRAW
}

fn code(outcome: Outcome, distance: u64) -> u32 {
    Metric::Distance.encode(Value { distance: Some(distance), ..outcome.into() }) as u32
}

/// The code of every slot under [`Metric::Distance`].
pub(super) fn analyse(network: &impl Network, task: &Task) -> Result<Vec<u32>> {
    let (parents, mut words) = Parents::of(network, task)?;
    let begin = |(slot, word): (usize, &mut u32)| {
        *word = match *word {
            0 => code(network.ending(slot as u32), 0),
            moves => DRAW + moves * ONE_MOVE,
        };
        (!is_open(*word)).then_some(slot as u32)
    };
    let mut decided: Vec<u32> = words.par_iter_mut().enumerate().filter_map(begin).collect();
    let words: Vec<AtomicU32> = words.into_iter().map(AtomicU32::new).collect();
    let mut distance = 0;
    while !decided.is_empty() {
        task.advance(decided.len() as u64)?;
        distance += 1;
        let decided_by = |&child: &u32| {
            let (words, word) = (&words, words[child as usize].load(Relaxed));
            let outcome = Metric::Distance.decode(word.into()).outcome.reversed();
            let decides = move |&parent: &u32| offer(&words[parent as usize], outcome, distance);
            parents.get(child).filter(decides)
        };
        decided =
            decided.par_iter().with_min_len(SMALLEST_TASK).flat_map_iter(decided_by).collect();
    }
    let settled = |word: u32| if is_open(word) { DRAW } else { word };
    Ok(words.into_iter().map(|word| settled(word.into_inner())).collect())
}

/// Tells a position what one of its moves is worth. True for the one call that decides it.
fn offer(position: &AtomicU32, outcome: Outcome, distance: u64) -> bool {
    let decides = |word: u32| outcome == Outcome::Win || word == DRAW + ONE_MOVE;
    let next = |word: u32| if decides(word) { code(outcome, distance) } else { word - ONE_MOVE };
    position
        .fetch_update(Relaxed, Relaxed, |word| is_open(word).then(|| next(word)))
        .is_ok_and(decides)
}
