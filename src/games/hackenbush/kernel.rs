//! The outcome table, a word of 64 positions at a time.
//!
//! From the lowest bit up, a slot holds the side to move, five edges that pick the place in a word,
//! up to fourteen that pick the word in a slab, and the rest, which pick the slab. A cut clears one
//! bit, so it leads to the same place in an earlier word, or to a lower place in the same word.
//! A set with loose edges is worth the same as its standing ones, so a cut need drop nothing.

use std::ops::Range;

use super::drawing::{Edge, GROUND};
use super::parts::parts;
use super::rules::MOST_EDGES;
use crate::bits::{Planes, words, words_mut};
use crate::error::Result;
use crate::game::sets::members;
use crate::metric::Counts;
use crate::slabs::{Estimate, Kernel, StoredSlab, Worker};
use crate::values::Side;

/// Fewer would not fill a vector.
pub(super) const FEWEST_EDGES: usize = 8;
const WORD_EDGES: usize = 5;
const SLAB_EDGES: usize = 19;

/// The places in a word at which each side is to move.
const TO_MOVE: [u64; 2] = [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa];
/// The places in a word at which each of the first edges is present.
const PRESENT: [u64; WORD_EDGES] = [
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

pub(super) fn estimate(edges: usize) -> Estimate {
    const SECONDS_A_WORD: f64 = 250e-9;
    let slots: u64 = 2 << edges;
    Estimate {
        positions: slots,
        table_bytes: slots / 16,
        seconds: (slots / 64) as f64 * SECONDS_A_WORD,
        thread_bytes: (edges.saturating_sub(SLAB_EDGES) as u64 + 1) * (2 << SLAB_EDGES) / 8,
        cache_bytes: slots / 16,
        spreadable: true,
        ..Estimate::default()
    }
}

pub(super) struct WordKernel {
    /// In the order of a walk from the ground, so that few passes find all that stands.
    walk: Vec<Edge>,
    /// For each edge, the places at which the side that may cut it has just moved.
    just_cut: Vec<u64>,
    slab_edges: usize,
    slabs: Vec<Range<u64>>,
}

impl WordKernel {
    pub(super) fn new(edges: &[Edge]) -> Self {
        let walked = parts(edges).into_iter().flat_map(|part| part.edges);
        let just_cut = |edge: &Edge| {
            let cutters = Side::BOTH.into_iter().filter(|&side| edge.colour.is_cut_by(side));
            cutters.map(|side| TO_MOVE[side.other() as usize]).sum()
        };
        let slab_edges = edges.len().min(SLAB_EDGES);
        let slab = |slab: u64| slab * (2 << slab_edges)..(slab + 1) * (2 << slab_edges);
        Self {
            walk: walked.map(|edge| edges[edge.place()]).collect(),
            just_cut: edges.iter().map(just_cut).collect(),
            slab_edges,
            slabs: (0..1 << (edges.len() - slab_edges)).map(slab).collect(),
        }
    }

    /// For each edge, the places at which it stands, in the word where the later edges are `set`.
    fn standing(&self, set: usize) -> [u64; MOST_EDGES] {
        let mut standing = [0; MOST_EDGES];
        let mut held_up = [0; 2 * MOST_EDGES + 1];
        held_up[GROUND as usize] = u64::MAX;
        loop {
            let mut grown = 0;
            for edge in &self.walk {
                let (place, [first, second]) = (edge.place(), edge.end_indices());
                let in_whole_word = || ((set >> place) as u64 & 1).wrapping_neg();
                let present = PRESENT.get(place).copied().unwrap_or_else(in_whole_word);
                standing[place] = present & (held_up[first] | held_up[second]);
                grown |= present & (held_up[first] ^ held_up[second]);
                held_up[first] |= standing[place];
                held_up[second] |= standing[place];
            }
            if grown == 0 {
                return standing;
            }
        }
    }

    /// The losses of one word, given those of the word that lacks each of its later edges.
    fn losses(&self, set: usize, without: impl Fn(usize) -> u64) -> u64 {
        let standing = self.standing(set);
        let cut_to = |place: usize, losses: u64| standing[place] & self.just_cut[place] & losses;
        let by_later_edges =
            members(set as u64).fold(0, |all, place| all | cut_to(place, without(place)));
        // Each round settles the sets with one more of the word's own edges.
        (0..=WORD_EDGES).fold(0, |losses, _| {
            let cuts = (0..WORD_EDGES).map(|place| cut_to(place, losses << (2 << place)));
            let handed_over = cuts.fold(by_later_edges, |all, cut| all | cut);
            !((handed_over & TO_MOVE[0]) << 1 | (handed_over & TO_MOVE[1]) >> 1)
        })
    }
}

impl Kernel for WordKernel {
    type Slab = Planes;
    type Scratch = ();

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn last_reader(&self, slab: usize) -> usize {
        let absent = (self.slabs.len() - 1) ^ slab;
        absent.checked_ilog2().map_or(slab, |highest| slab | 1 << highest)
    }

    fn solve(
        &self,
        slab: usize,
        (): &mut (),
        worker: &mut Worker<Self>,
    ) -> Result<(Planes, Counts)> {
        let inputs = members(slab as u64).map(|edge| worker.input(slab ^ 1 << edge));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let mut slab_without = [&[][..]; MOST_EDGES];
        for (edge, input) in members(slab as u64).zip(&inputs) {
            slab_without[self.slab_edges + edge] = words(input.plane(0));
        }

        let mut solved = worker.spare();
        solved.reset(2 << self.slab_edges);
        let losses = words_mut(solved.plane_mut(0));
        for word in 0..losses.len() {
            let set = slab << self.slab_edges | word << WORD_EDGES;
            losses[word] = self.losses(set, |place| match place < self.slab_edges {
                true => losses[word ^ 1 << (place - WORD_EDGES)],
                false => slab_without[place][word],
            });
        }
        let losses: u64 = losses.iter().map(|word| u64::from(word.count_ones())).sum();
        worker.emit_planes(&solved)?;
        Ok((solved, Counts::decided(2 << self.slab_edges, losses)))
    }

    fn restore(&self, _slab: usize, stored: &mut StoredSlab, mut spare: Planes) -> Result<Planes> {
        stored.planes(&mut spare)?;
        // A slab is read from its first plane, even if that is all zeros.
        spare.plane_mut(0);
        Ok(spare)
    }
}
