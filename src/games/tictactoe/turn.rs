//! Turning a class: renumbering the cells of a [folded](super::folded) array, as it is unpacked.
//!
//! As in `bits/permutation.rs`, *inner* cells select the bit within a vector and *outer* cells the
//! vector, and the array is taken in tiles within which inner cells are exchanged with outer ones.
//! Two things differ. The hidden cell is put in its place too, by an exchange of its own. And the
//! result has one cell more than the source: that of X's move, which no set holds. Making room for
//! it doubles a tile, so that is left until last.
//!
//! A vector is empty if its number alone holds more cells than a set has. So every loop takes a
//! tile's vectors by the size of their numbers, and stops early.

use std::ops::Range;
use std::sync::LazyLock;

use smallvec::SmallVec;

use super::folded::Packing;
use crate::bits::{Simd, VECTOR_CELLS, Vector, exchange, sets_of_size, subsets};
use crate::game::sets::members;

/// A tile spans at least this many cells, so that its loops are long enough to pay for themselves.
const LEAST_TILE_CELLS: u32 = 7;

/// One outer cell for each inner cell and for the hidden one.
const MOST_TILE_CELLS: usize = VECTOR_CELLS + 1;
/// Taking a place modulo this is cheaper than checking its bounds.
const MOST_TILE: usize = 1 << MOST_TILE_CELLS;

/// The subsets of the first few cells, smallest first.
struct BySize {
    sets: Vec<u16>,
    /// For each size, how many sets are smaller.
    starts: [usize; 32],
}

/// For each number of cells.
static BY_SIZE: LazyLock<[BySize; MOST_TILE_CELLS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|cells| {
        let mut sets = Vec::from_iter(0..1u16 << cells);
        sets.sort_by_key(|set| set.count_ones());
        let smaller = |size: usize| sets.partition_point(|set| set.count_ones() < size as u32);
        BySize { starts: std::array::from_fn(smaller), sets }
    })
});

impl BySize {
    #[inline(always)]
    fn sized(&self, sizes: Range<u32>) -> impl Iterator<Item = usize> {
        let places = self.starts[sizes.start as usize]..self.starts[sizes.end as usize];
        self.sets[places].iter().map(|&set| usize::from(set) % MOST_TILE)
    }
}

/// One step in turning a tile. An outer cell is given by its bit in a vector's number.
#[derive(Clone, Copy, Debug)]
enum Step {
    Exchange { inner: u8, outer: u8 },
    ExchangeHidden { outer: u8 },
    AddCell,
}

/// A renumbering of the cells, broken down into steps and a reordering of vectors.
#[derive(Debug)]
pub(super) struct Turn {
    steps: SmallVec<[Step; 16]>,
    /// The bits of a vector's number that vary within a tile.
    tile: usize,
    /// The place that each bit of a vector's number has once the steps are done.
    targets: [u8; 32],
}

/// One thread's memory for turning.
pub(super) struct Tile {
    vectors: Box<[Vector; MOST_TILE]>,
    /// For each vector of a tile, the bits that it adds to a number in the source and in the target.
    offsets: Box<[(u32, u32); MOST_TILE]>,
}

impl Default for Tile {
    fn default() -> Self {
        Self { vectors: Box::new([Vector::ZEROS; _]), offsets: Box::new([(0, 0); _]) }
    }
}

impl Turn {
    /// Sends cell `i` to cell `to[i]`. The target spans all of `to`, and the source `source_span`
    /// cells: as many, or all but the last.
    pub(super) fn new(to: &[u8], source_span: usize) -> Self {
        let (hidden, mut destination) = (to.len() - 1, [0; 32]);
        destination[..to.len()].copy_from_slice(to);
        // Any added cell waits as the last outer one, beyond those in use.
        destination.swap(source_span - 1, hidden);
        let (mut outer_end, mut steps, mut tile) = (source_span - 1, SmallVec::new(), 0usize);
        loop {
            let goes_inward = |at: usize| usize::from(destination[at]) < VECTOR_CELLS;
            let leaves = |at: usize| goes_inward(at) || usize::from(destination[at]) == hidden;
            // Other cells move by way of an outer one, and one that is in the tile costs least.
            let spare = VECTOR_CELLS + if tile == 0 { 0 } else { tile.ilog2() as usize };
            let is_misplaced = |&at: &usize| goes_inward(at) && usize::from(destination[at]) != at;
            let (place, outer) = if let Some(at) = (VECTOR_CELLS..outer_end).find(|&at| leaves(at))
            {
                (destination[at].into(), at)
            } else if let Some(at) = (0..VECTOR_CELLS).chain([hidden]).find(is_misplaced) {
                (at, spare)
            } else if outer_end < hidden && leaves(outer_end) {
                steps.push(Step::AddCell);
                outer_end += 1;
                continue;
            } else {
                break;
            };
            destination.swap(place, outer);
            let outer = (outer - VECTOR_CELLS) as u8;
            tile |= 1 << outer;
            steps.push(if place == hidden {
                Step::ExchangeHidden { outer }
            } else {
                Step::Exchange { inner: place as u8, outer }
            });
        }
        while tile.count_ones() < LEAST_TILE_CELLS.min((outer_end - VECTOR_CELLS) as u32) {
            // Sets the lowest bit that is clear.
            tile |= tile + 1;
        }
        let mut targets = [0; 32];
        for at in VECTOR_CELLS..outer_end {
            targets[at - VECTOR_CELLS] = destination[at] - VECTOR_CELLS as u8;
        }
        Self { steps, tile, targets }
    }

    /// The number that vector number `vector` has after the reordering.
    #[inline(always)]
    fn target(&self, mut vector: usize) -> usize {
        let mut target = 0;
        while vector != 0 {
            target |= 1 << self.targets[vector.trailing_zeros() as usize % 32];
            vector &= vector - 1;
        }
        target
    }

    /// ORs a packed array, turned, into the folded array `target`.
    #[inline(always)]
    pub(super) fn or_into(
        &self,
        simd: impl Simd,
        target: &mut [Vector],
        (packing, packed): (&Packing, &[Vector]),
        Tile { vectors, offsets }: &mut Tile,
    ) {
        let (size, source_bits) = (packing.folded.size, packing.folded.vectors() - 1);
        self.list_offsets(offsets);
        let (tile, offsets, by_size) = (&mut **vectors, &**offsets, &*BY_SIZE);
        let distance = |outer: u8| 1 << (self.tile & ((1 << outer) - 1)).count_ones();
        for first in subsets(source_bits & !self.tile) {
            // The size that the sets have within this tile.
            let Some(size) = size.checked_sub(first.count_ones()) else { continue };
            let mut cells = (self.tile & source_bits).count_ones() as usize;
            for held in 0..size.min(cells as u32) + 1 {
                let places = by_size[cells].sized(held..held + 1);
                let vectors = places.map(|place| (place, first | offsets[place].0 as usize));
                packing.unpack(simd, (packed, tile), size - held, vectors);
            }
            for &step in &self.steps {
                let lows = by_size[cells - 1].sized(0..size);
                match step {
                    Step::Exchange { inner, outer } => {
                        exchange_inner(simd, tile, (lows, distance(outer)), inner.into());
                    }
                    Step::ExchangeHidden { outer } => {
                        exchange_hidden(simd, tile, (lows, distance(outer)), size);
                    }
                    Step::AddCell => {
                        for place in by_size[cells].sized(0..size) {
                            tile[place | 1 << cells] = Vector::ZEROS;
                        }
                        cells += 1;
                    }
                }
            }
            let first = self.target(first);
            for place in by_size[cells].sized(0..size + 1) {
                let target = &mut target[first | offsets[place].1 as usize];
                *target = simd.or(*target, tile[place]);
            }
        }
    }

    #[inline(always)]
    fn list_offsets(&self, offsets: &mut [(u32, u32); MOST_TILE]) {
        for (cell, bit) in members(self.tile as u64).enumerate() {
            let (without, with) = offsets.split_at_mut(1 << cell);
            for (with, (from, to)) in with.iter_mut().zip(&*without) {
                *with = (from | 1 << bit, to | 1 << self.targets[bit]);
            }
        }
    }
}

/// Changes pairs of vectors that differ in just the bit `distance` of their numbers. `others` has
/// the rest of each pair's bits, moved together.
#[inline(always)]
fn change_pairs(
    tile: &mut [Vector; MOST_TILE],
    (others, distance): (impl Iterator<Item = usize>, usize),
    change: impl Fn(usize, &mut [Vector; 2]),
) {
    for other in others {
        let low = other + (other & !(distance - 1));
        let (low, high) = (low % MOST_TILE, (low + distance) % MOST_TILE);
        let mut pair = [tile[low], tile[high]];
        change(other, &mut pair);
        [tile[low], tile[high]] = pair;
    }
}

/// Exchanges an inner cell with the outer one in which the `pairs` differ.
#[inline(always)]
fn exchange_inner(
    simd: impl Simd,
    tile: &mut [Vector; MOST_TILE],
    pairs: (impl Iterator<Item = usize>, usize),
    inner: usize,
) {
    // Each cell that selects the word has a shuffle of its own, which is chosen outside the loop.
    match inner {
        0..6 => exchange_pairs(simd, tile, pairs, inner),
        6 => exchange_pairs(simd, tile, pairs, 6),
        7 => exchange_pairs(simd, tile, pairs, 7),
        _ => exchange_pairs(simd, tile, pairs, 8),
    }
}

#[inline(always)]
fn exchange_pairs(
    simd: impl Simd,
    tile: &mut [Vector; MOST_TILE],
    pairs: (impl Iterator<Item = usize>, usize),
    inner: usize,
) {
    change_pairs(
        tile,
        pairs,
        #[inline(always)]
        |_, pair| exchange(simd, pair, inner, 1),
    );
}

/// Hides the outer cell in which the `pairs` differ, and shows the hidden cell in its place. The sets
/// with both cells or neither stay where they are. The others are those with `size - 1` of the
/// remaining cells of the tile, and they change vectors.
#[inline(always)]
fn exchange_hidden(
    simd: impl Simd,
    tile: &mut [Vector; MOST_TILE],
    pairs: (impl Iterator<Item = usize>, usize),
    size: u32,
) {
    change_pairs(
        tile,
        pairs,
        #[inline(always)]
        |other, [without, with]| {
            let change = simd.and(simd.xor(*without, *with), *sets_of_size(size - 1, other));
            (*without, *with) = (simd.xor(*without, change), simd.xor(*with, change));
        },
    );
}

#[cfg(test)]
mod tests {
    use super::super::folded::{Folded, SPARE_VECTORS};
    use super::*;
    use crate::bits::{VectorWidth, set_bit, vectorised};

    #[test]
    fn a_turn_moves_every_set_to_its_image() {
        let mut random = fastrand::Rng::with_seed(4);
        for width in VectorWidth::available().into_iter().cycle().take(150) {
            let cells = random.usize(3..24);
            let source = Folded { cells, size: random.u32(..=cells as u32) };
            let target = Folded { cells: cells + 1, ..source };
            let mut to: Vec<u8> = (0..target.span() as u8).collect();
            random.shuffle(&mut to[..=cells]);

            let empty = |folded: Folded| vec![Vector::ZEROS; folded.vectors()];
            let (mut before, mut expected, mut found) =
                (empty(source), empty(target), empty(target));
            for _ in 0..200 {
                let set = random.choose_multiple(0..cells, source.size as usize);
                let mark = |bits: &mut [Vector], set: usize| {
                    let shown = set % (bits.len() << VECTOR_CELLS);
                    set_bit(bits, shown);
                };
                mark(&mut before, set.iter().map(|&cell| 1 << cell).sum());
                mark(&mut expected, set.iter().map(|&cell| 1 << to[cell]).sum());
            }
            let (packing, turn) = (Packing::new(source), Turn::new(&to, source.span()));
            let mut packed = vec![Vector::ZEROS; packing.vectors() + SPARE_VECTORS];
            vectorised!(width, |simd| {
                packing.pack(simd, &before, &mut packed);
                turn.or_into(simd, &mut found, (&packing, &packed), &mut Tile::default());
            });
            assert!(found == expected, "{source:?} to {to:?}");
        }
    }
}
