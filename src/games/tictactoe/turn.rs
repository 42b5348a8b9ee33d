//! Turning a class: renumbering the cells of a [folded](super::folded) array, as it is unpacked.
//!
//! As in `bits/permutation.rs`, *inner* cells select the bit within a vector and *outer* cells the
//! vector, and the array is taken in tiles within which inner cells are exchanged with outer ones.
//! Two things differ. The hidden cell is put in its place too, by an exchange of its own. And the
//! result has one cell more than the source: that of X's move, which no set holds. Making room for
//! it doubles a tile, so that is left until last.

use smallvec::SmallVec;

use super::folded::Packing;
use crate::bits::{Simd, VECTOR_CELLS, Vector, exchange, sets_of_size, subsets};
use crate::game::grid::members;

/// A tile spans at least this many cells, so that its loops are long enough to pay for themselves.
const LEAST_TILE_CELLS: u32 = 5;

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
#[derive(Default)]
pub(super) struct Tile {
    vectors: Vec<Vector>,
    /// For each vector of a tile, the bits that it adds to a number in the source and in the target.
    offsets: Vec<(u32, u32)>,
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
        if vectors.len() < offsets.len() {
            vectors.resize(offsets.len(), Vector::ZEROS);
        }
        let distance = |outer: u8| 1 << (self.tile & ((1 << outer) - 1)).count_ones();
        for first in subsets(source_bits & !self.tile) {
            if first.count_ones() > size {
                continue;
            }
            let mut length = 1 << (self.tile & source_bits).count_ones();
            for (bits, &(from, _)) in vectors[..length].iter_mut().zip(&*offsets) {
                packing.unpack(simd, packed, first | from as usize, bits);
            }
            for &step in &self.steps {
                let tile = &mut vectors[..length];
                match step {
                    Step::Exchange { inner, outer } => {
                        exchange(simd, tile, inner.into(), distance(outer));
                    }
                    Step::ExchangeHidden { outer } => {
                        exchange_hidden(simd, tile, size - first.count_ones(), distance(outer));
                    }
                    Step::AddCell => {
                        vectors[length..2 * length].fill(Vector::ZEROS);
                        length *= 2;
                    }
                }
            }
            let first = self.target(first);
            for (&bits, &(_, to)) in vectors.iter().zip(&*offsets) {
                let target = &mut target[first | to as usize];
                *target = simd.or(*target, bits);
            }
        }
    }

    #[inline(always)]
    fn list_offsets(&self, offsets: &mut Vec<(u32, u32)>) {
        offsets.clear();
        offsets.push((0, 0));
        for bit in members(self.tile as u64) {
            let half = offsets.len();
            offsets.extend_from_within(..);
            for (from, to) in &mut offsets[half..] {
                (*from, *to) = (*from | 1 << bit, *to | 1 << self.targets[bit]);
            }
        }
    }
}

/// Hides the outer cell that lies `distance` vectors apart, and shows the hidden cell in its place.
/// The sets with both cells or neither stay where they are. The others are those with `size - 1`
/// of the remaining cells of the tile, and they change vectors.
#[inline(always)]
fn exchange_hidden(simd: impl Simd, tile: &mut [Vector], size: u32, distance: usize) {
    for low in subsets(tile.len() - 1 - distance) {
        let (without, with) = (tile[low], tile[low + distance]);
        let change = simd.and(simd.xor(without, with), *sets_of_size(size.wrapping_sub(1), low));
        (tile[low], tile[low + distance]) = (simd.xor(without, change), simd.xor(with, change));
    }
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
            let cells = random.usize(3..22);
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
                    set_bit(bytemuck::cast_slice_mut(bits), shown);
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
