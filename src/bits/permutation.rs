//! Permuting the cells of an [array indexed by sets](super::subsets), which rotates or mirrors every
//! position of a board at once.
//!
//! The *inner* cells select the bit within a vector, and the *outer* cells select the vector.
//! Permuting outer cells only reorders vectors. An inner cell is put in its place by an *exchange*
//! with an outer one, which swaps half the bits of two vectors. The array is taken in *tiles*, small
//! enough for the first-level cache, that hold every pair of vectors which the exchanges mix.

use super::simd::{Simd, VECTOR_CELLS, Vector};
use super::subsets::{Cell, subsets};

/// A tile spans at least this many cells, so that its loops are long enough to pay for themselves.
const LEAST_TILE_CELLS: u32 = 5;

/// A permutation of the cells, broken down into exchanges and a reordering of vectors.
#[derive(Clone, Debug)]
pub(crate) struct Permutation {
    /// For each exchange, the inner cell and the distance in the tile between the two vectors.
    exchanges: Vec<(usize, usize)>,
    /// For each tile, the number of its first vector in the source and in the target.
    tiles: Vec<(u32, u32)>,
    /// For each place in a tile, what it adds to that number in the source.
    source_offsets: Vec<u32>,
    /// The same for the target, with the place. Taken in this order, they crowd the cache least.
    target_offsets: Vec<(u32, u32)>,
}

impl Permutation {
    /// The permutation that sends cell `i` to cell `to[i]`. There must be ten cells or more.
    pub(crate) fn new(to: &[u8]) -> Self {
        let mut destination = to.to_vec();
        let mut pairs = Vec::new();
        let outer = VECTOR_CELLS..to.len();
        // Exchange until every inner cell is in its place, bringing in outer cells first.
        loop {
            let inward = outer.clone().find(|&at| usize::from(destination[at]) < VECTOR_CELLS);
            let misplaced = (0..VECTOR_CELLS).find(|&at| usize::from(destination[at]) != at);
            let (inner, outer) = match (inward, misplaced) {
                (Some(outer), _) => (usize::from(destination[outer]), outer),
                // Inner cells that only change places with each other go by way of an outer one.
                (None, Some(inner)) => (inner, VECTOR_CELLS),
                (None, None) => break,
            };
            destination.swap(inner, outer);
            pairs.push((inner, outer - VECTOR_CELLS));
        }
        let mut tile: usize = pairs.iter().fold(0, |tile, &(_, outer)| tile | 1 << outer);
        while tile.count_ones() < LEAST_TILE_CELLS.min(outer.len() as u32) {
            // Sets the lowest bit that is clear.
            tile |= tile + 1;
        }
        let distance = |outer: usize| 1 << (tile & ((1 << outer) - 1)).count_ones();
        let target = |vector: usize| {
            let cells = outer.clone().filter(|at| vector >> (at - VECTOR_CELLS) & 1 == 1);
            cells.map(|at| 1u32 << (usize::from(destination[at]) - VECTOR_CELLS)).sum()
        };
        let mut target_offsets: Vec<_> = subsets(tile).map(target).zip(0..).collect();
        target_offsets.sort_unstable();
        let firsts = subsets(((1 << outer.len()) - 1) & !tile);
        Self {
            exchanges: pairs.iter().map(|&(inner, outer)| (inner, distance(outer))).collect(),
            tiles: firsts.map(|first| (first as u32, target(first))).collect(),
            source_offsets: subsets(tile).map(|offset| offset as u32).collect(),
            target_offsets,
        }
    }

    /// ORs the permuted `source` into `target`. `tile` is only a buffer.
    #[inline(always)]
    pub(crate) fn or_into(
        &self,
        simd: impl Simd,
        target: &mut [Vector],
        source: &[Vector],
        tile: &mut Vec<Vector>,
    ) {
        tile.resize(self.source_offsets.len(), Vector::ZEROS);
        let tile = tile.as_mut_slice();
        for &(from, to) in &self.tiles {
            let mut any = Vector::ZEROS;
            for (vector, offset) in tile.iter_mut().zip(&self.source_offsets) {
                *vector = source[(from | offset) as usize];
                any = simd.or(any, *vector);
            }
            if simd.differing_words(any, Vector::ZEROS) == 0 {
                continue;
            }
            for &(cell, distance) in &self.exchanges {
                exchange(simd, tile, cell, distance);
            }
            for &(offset, place) in &self.target_offsets {
                let target = &mut target[(to | offset) as usize];
                *target = simd.or(*target, tile[place as usize]);
            }
        }
    }
}

/// Transposes eight matrices of 64 by 64 bits, each of which has one word of every vector.
#[inline(always)]
pub(crate) fn transpose(simd: impl Simd, squares: &mut [Vector; 64]) {
    // Written out, so that every distance is a constant.
    exchange(simd, squares, 0, 1);
    exchange(simd, squares, 1, 2);
    exchange(simd, squares, 2, 4);
    exchange(simd, squares, 3, 8);
    exchange(simd, squares, 4, 16);
    exchange(simd, squares, 5, 32);
}

/// Swaps the bits of the sets that hold `cell`, in each vector, with those of the sets that lack it,
/// `distance` vectors further on.
#[inline(always)]
pub(crate) fn exchange(simd: impl Simd, tile: &mut [Vector], cell: usize, distance: usize) {
    // With the order of the words known to the compiler, it picks far quicker shuffles.
    match cell {
        6 => exchange_words::<1>(simd, tile, distance),
        7 => exchange_words::<2>(simd, tile, distance),
        8 => exchange_words::<4>(simd, tile, distance),
        _ => exchange_bits(simd, tile, cell, distance),
    }
}

#[inline(always)]
fn exchange_bits(simd: impl Simd, tile: &mut [Vector], cell: usize, distance: usize) {
    let (holding, step) = (Cell::new(cell).holding(), 1u64 << cell);
    each_pair(
        tile,
        distance,
        #[inline(always)]
        |low, high| {
            let change = simd.and_not(simd.xor(simd.shift_down(*low, step), *high), holding);
            (*low, *high) = (simd.xor(*low, simd.shift_up(change, step)), simd.xor(*high, change));
        },
    );
}

/// For the cell that sets the bit `FLIP` in the number of a word.
#[inline(always)]
fn exchange_words<const FLIP: u64>(simd: impl Simd, tile: &mut [Vector], distance: usize) {
    let holding =
        Vector([0, 1, 2, 3, 4, 5, 6, 7].map(|word| if word & FLIP == 0 { 0 } else { !0 }));
    each_pair(
        tile,
        distance,
        #[inline(always)]
        |low, high| {
            let (rising, falling) = (simd.swap_words(*low, FLIP), simd.swap_words(*high, FLIP));
            *low = simd.or(simd.and_not(*low, holding), simd.and(falling, holding));
            *high = simd.or(simd.and(*high, holding), simd.and_not(rising, holding));
        },
    );
}

/// Calls `visit` on every two vectors whose numbers differ in just the bit `distance`.
#[inline(always)]
fn each_pair(
    tile: &mut [Vector],
    distance: usize,
    mut visit: impl FnMut(&mut Vector, &mut Vector),
) {
    let mut rest = tile;
    while let Some((lows, after)) = rest.split_at_mut_checked(distance) {
        let highs;
        (highs, rest) = after.split_at_mut(distance);
        for (low, high) in lows.iter_mut().zip(highs) {
            visit(low, high);
        }
    }
}

#[cfg(test)]
mod tests {
    use bitvec::{order::Lsb0, view::BitView};

    use super::*;
    use crate::bits::{VectorWidth, vectorised, words};

    #[test]
    fn a_permutation_moves_every_set_to_its_image() {
        let mut random = fastrand::Rng::with_seed(3);
        for width in VectorWidth::available().into_iter().cycle().take(60) {
            let mut to: Vec<u8> = (0..random.u8(10..18)).collect();
            random.shuffle(&mut to);
            let mut target = vec![Vector::ZEROS; 1 << (to.len() - VECTOR_CELLS)];
            let mut source = vec![Vector::ZEROS; target.len()];
            random.fill(bytemuck::cast_slice_mut(&mut source));
            let permutation = Permutation::new(&to);
            vectorised!(width, |simd| permutation.or_into(
                simd,
                &mut target,
                &source,
                &mut Vec::new()
            ));

            let image = |set: usize| (0..to.len()).map(|i| (set >> i & 1) << to[i]).sum();
            let mut expected: Vec<usize> =
                words(&source).view_bits::<Lsb0>().iter_ones().map(image).collect();
            expected.sort_unstable();
            assert!(words(&target).view_bits::<Lsb0>().iter_ones().eq(expected), "{to:?}");
        }
    }
}
