//! Retrograde analysis, for games with cycles.
//!
//! Values spread backward from the ends of the game, one move a round. A position is won as soon
//! as one child is lost, and lost once its last child is won; so wins get the shortest distance
//! and losses the longest. What is never reached is a draw: neither side can force an end.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::network::{Network, Score};
use super::parents::Parents;
use crate::error::Result;
use crate::game::Outcome;

/// A round smaller than this is not worth sharing between threads.
const SMALLEST_TASK: usize = 1 << 10;

/// The packed [`Score`] of every slot.
pub(super) fn analyse(
    network: &impl Network,
    make_room: impl FnOnce(u64) -> Result<()>,
    advance: &impl Fn(u64),
) -> Result<Vec<u32>> {
    let (parents, mut words) = Parents::of(network, make_room)?;
    // Until a position is decided it is a draw, whose distance field counts its open moves.
    let mut decided: Vec<u32> = (words.par_iter_mut().enumerate())
        .filter_map(|(slot, word)| {
            let outcome = if *word == 0 { network.ending(slot as u32) } else { Outcome::Draw };
            *word = Score { outcome, distance: *word }.pack();
            (outcome != Outcome::Draw).then_some(slot as u32)
        })
        .collect();
    let words: Vec<AtomicU32> = words.into_iter().map(AtomicU32::new).collect();
    while !decided.is_empty() {
        advance(decided.len() as u64);
        decided = (decided.par_iter().with_min_len(SMALLEST_TASK))
            .flat_map_iter(|&child| {
                let (words, score) = (&words, Score::unpack(words[child as usize].load(Relaxed)));
                parents.get(child).filter(move |&parent| decides(&words[parent as usize], score))
            })
            .collect();
    }
    let settled = words.into_iter().map(|word| match Score::unpack(word.into_inner()) {
        Score { outcome: Outcome::Draw, .. } => Score::DRAW.pack(),
        score => score.pack(),
    });
    Ok(settled.collect())
}

/// Tells a parent of one child's score. True for the one call that decides the parent.
fn decides(parent: &AtomicU32, child: Score) -> bool {
    let settles = |open_moves: u32| child.outcome == Outcome::Loss || open_moves == 1;
    let before = parent.fetch_update(Relaxed, Relaxed, |word| match Score::unpack(word) {
        Score { outcome: Outcome::Draw, distance } if settles(distance) => {
            Some(child.one_move_earlier().pack())
        }
        Score { outcome: Outcome::Draw, distance } => {
            Some(Score { outcome: Outcome::Draw, distance: distance - 1 }.pack())
        }
        _ => None,
    });
    before.is_ok_and(|word| settles(Score::unpack(word).distance))
}
