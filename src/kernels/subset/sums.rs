//! What a table of Cram's nimbers leaves out, beyond idle cells and twins. A set is the sum of its
//! connected *regions*, so a probe XORs their nimbers, and reads only connected sets. A set is stored if:
//!
//! 1. Its local cells lie in one region. Other regions of slab cells may remain, so that each slab
//!    can be rebuilt by itself.
//! 2. No local cell can *slide* to a lower bit that touches just the same free cells. That bends
//!    the shape, and leaves the game as it is.
//! 3. No symmetry makes it smaller.

use std::array::from_fn;

use super::numbering::Numbering;
use crate::bits::{
    Buffer, Cell, Pattern, Permutation, Planes, Simd, VECTOR_BITS, VECTOR_CELLS, Vector,
    count_ones, sets_of_size, words,
};
use crate::game::sets::members;

/// Sets here are in the numbering by bits. The *inner* ones select the bit within a vector, and no
/// two of them touch.
pub(super) struct Sums {
    local_bits: usize,
    /// The sets that have a slide, and the two bits that it flips. Those of lower bits come first.
    slides: Vec<(Pattern, u64)>,
    /// For each symmetry but the identity: its number, and where it takes each local bit.
    turns: Vec<(usize, Vec<u8>)>,
    /// For each set of inner bits, the sets within a vector that have any of them.
    meeting: Vec<Vector>,
}

impl Sums {
    pub(super) fn new(numbering: &Numbering, local_bits: usize, symmetries: usize) -> Self {
        let mut slides = Vec::new();
        for (from, to) in (0..local_bits).flat_map(|from| (0..from).map(move |to| (from, to))) {
            let [left, reached] = [from, to].map(|bit| numbering.neighbours[bit]);
            let shared = left & reached;
            // Two cells share at most two neighbours.
            let both = (shared.count_ones() > 1).then_some(shared);
            for kept in members(shared).map(|it| 1 << it).chain(both) {
                let without = (left | reached | 1 << to) ^ kept;
                slides.push((Pattern { with: kept | 1 << from, without }, 1 << from | 1 << to));
            }
        }
        let turns = (1..symmetries).map(|it| (it, numbering.turn(it, local_bits))).collect();
        let mut meeting = vec![Vector::ZEROS];
        for holding in (0..VECTOR_CELLS).map(|bit| Cell::new(bit).holding()) {
            for set in 0..meeting.len() {
                meeting.push(Vector(from_fn(|word| meeting[set].0[word] | holding.0[word])));
            }
        }
        Self { local_bits, slides, turns, meeting }
    }

    /// The stored form of a region that has no twins.
    pub(super) fn simplest(&self, numbering: &Numbering, region: u64) -> u64 {
        let (set, _) = numbering.least_image(region);
        let slide = |set, &(sets, flipped): &(Pattern, u64)| {
            if sets.matches(set) { set ^ flipped } else { set }
        };
        let slid = self.slides.iter().fold(set, slide);
        if slid == set { set } else { self.simplest(numbering, slid) }
    }

    /// The turns that keep the slab pattern of a set.
    fn turns_within(&self, numbering: &Numbering, set: u64) -> impl Iterator<Item = &[u8]> {
        let pattern = set >> self.local_bits << self.local_bits;
        let images = numbering.images(pattern);
        self.turns.iter().filter(move |it| images[it.0] == pattern).map(|it| &it.1[..])
    }

    /// Clears the sets, from `first` on, that break one of the three rules.
    #[inline(always)]
    pub(super) fn clear_unstored(
        &self,
        simd: impl Simd,
        numbering: &Numbering,
        mask: &mut [Vector],
        first: u64,
    ) {
        for (sets, _) in &self.slides {
            sets.clear(simd, mask, first);
        }
        for turn in self.turns_within(numbering, first) {
            for (sets, outer) in mask.iter_mut().zip((first..).step_by(VECTOR_BITS)) {
                if simd.differing_words(*sets, Vector::ZEROS) != 0 {
                    *sets = simd.and_not(*sets, self.above_image(simd, turn, outer));
                }
            }
        }
        self.clear_split(simd, numbering, mask, first);
    }

    /// Those of the sets with these `outer` bits that undoing a turn makes smaller.
    #[inline(always)]
    fn above_image(&self, simd: impl Simd, turn: &[u8], outer: u64) -> Vector {
        let mut above = Vector::ZEROS;
        for (bit, &image) in turn.iter().enumerate() {
            let own = self.holding(simd, bit, outer);
            let lacking = simd.not(self.holding(simd, image.into(), outer));
            above = simd.or(simd.and(own, lacking), simd.and(above, simd.or(own, lacking)));
        }
        above
    }

    #[inline(always)]
    fn holding(&self, simd: impl Simd, bit: usize, outer: u64) -> Vector {
        simd.or(self.meeting(1 << bit), Vector([(outer >> bit & 1).wrapping_neg(); 8]))
    }

    #[inline(always)]
    fn meeting(&self, bits: u64) -> Vector {
        self.meeting[bits as usize % VECTOR_BITS]
    }

    /// Clears the sets, from `first` on, whose local cells lie in several regions. The outer cells
    /// are the same throughout a vector, so its inner ones must reach their regions and each other.
    #[inline(always)]
    fn clear_split(&self, simd: impl Simd, numbering: &Numbering, mask: &mut [Vector], first: u64) {
        for (sets, outer) in mask.iter_mut().zip((first..).step_by(VECTOR_BITS)) {
            if simd.differing_words(*sets, Vector::ZEROS) == 0 {
                continue;
            }
            // For each inner bit, those that touch a region with it.
            let (mut linked, mut reaching, mut regions) = ([0; VECTOR_CELLS], *sets, 0);
            for (region, touched) in numbering.regions(outer) {
                for (bit, linked) in linked.iter_mut().enumerate() {
                    *linked |= touched & (touched >> bit & 1).wrapping_neg();
                }
                if region % (1 << self.local_bits) != 0 {
                    (reaching, regions) = (simd.and(reaching, self.meeting(touched)), regions + 1);
                }
            }
            // The set with no inner cell comes first.
            let bare = Vector([u64::from(regions < 2), 0, 0, 0, 0, 0, 0, 0]);
            if simd.differing_words(reaching, Vector::ZEROS) != 0 {
                reaching = simd.and(reaching, self.connected(simd, linked));
            }
            *sets = simd.or(reaching, simd.and(*sets, bare));
        }
    }

    /// The sets of inner bits that are connected, where each is `linked` to some others.
    #[inline(always)]
    fn connected(&self, simd: impl Simd, linked: [u64; VECTOR_CELLS]) -> Vector {
        let mut found = *sets_of_size(1, 0);
        loop {
            let before = found;
            for (bit, linked) in linked.into_iter().enumerate() {
                let grown = Cell::new(bit).add(simd, simd.and(found, self.meeting(linked)));
                found = simd.or(found, grown);
            }
            if simd.differing_words(found, before) == 0 {
                return found;
            }
        }
    }

    /// In one plane of a slab's values, undoes rules 2 and 3.
    #[inline(always)]
    pub(super) fn fill_alike(
        &self,
        simd: impl Simd,
        numbering: &Numbering,
        bits: &mut [Vector],
        pattern: u64,
    ) {
        let turns = Vec::from_iter(self.turns_within(numbering, pattern).map(Permutation::new));
        let (mut unturned, mut tile, mut ones) = (Buffer::default(), Vec::new(), 0);
        while std::mem::replace(&mut ones, count_ones(words(bits))) != ones {
            for turn in &turns {
                let unturned = unturned.room(bits.len());
                unturned.copy_from_slice(bits);
                turn.or_into(simd, bits, unturned, &mut tile);
            }
            for &(Pattern { with, without }, flipped) in &self.slides {
                let slid = Pattern { with: with ^ flipped, without: without ^ flipped };
                slid.copy_flipping(simd, bits, pattern, flipped);
            }
        }
    }

    /// Undoes rule 1, given the values of all the sets of a slab that keep it.
    #[inline(always)]
    pub(super) fn fill_split(
        &self,
        simd: impl Simd,
        numbering: &Numbering,
        values: &mut Planes,
        pattern: u64,
    ) {
        let mut known = Buffer::default();
        let known = known.room((1 << self.local_bits) / VECTOR_BITS);
        known.fill(Vector::ONES);
        self.clear_split(simd, numbering, known, pattern);
        for plane in 0..values.width() {
            add_up(simd, values.plane_mut(plane), known);
        }
    }
}

/// Write each set's bit as the XOR of a *term* for each of its subsets. Where the bits of regions
/// add, the term of a set of several regions is 0, and so the `known` sets fix all the others.
#[inline(never)]
fn add_up(simd: impl Simd, bits: &mut [Vector], known: &[Vector]) {
    simd.run(
        #[inline(always)]
        || {
            if let [bits] = bits {
                let given = std::mem::take(bits);
                // Each round mends at least the smallest sets that are wrong.
                loop {
                    let mut terms = simd.and(simd.xor(*bits, given), known[0]);
                    if simd.differing_words(terms, Vector::ZEROS) == 0 {
                        return;
                    }
                    for bit in 0..VECTOR_CELLS {
                        terms = simd.xor(terms, Cell::new(bit).add(simd, terms));
                    }
                    *bits = simd.xor(*bits, terms);
                }
            }
            // The sets with the highest cell have the terms of those without it, and their own.
            let (without, with) = bits.split_at_mut(bits.len() / 2);
            add_up(simd, without, &known[..with.len()]);
            xor_into(simd, with, without);
            add_up(simd, with, &known[with.len()..]);
            xor_into(simd, with, without);
        },
    );
}

#[inline(always)]
fn xor_into(simd: impl Simd, target: &mut [Vector], source: &[Vector]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target = simd.xor(*target, source);
    }
}
