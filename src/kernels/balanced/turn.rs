//! Turning a slab with the board.
//!
//! A symmetry reorders a tier's rows and its columns, and transposes it if it swaps the colours.
//! Rows are easy to reorder, so the columns are reordered while the tier is transposed.

use super::index::BalancedIndex;
use super::tiers::{Ranks, Stack, Tier};
use crate::bits::{Buffer, Simd, VECTOR_BITS, Vector, transpose};

#[derive(Default)]
pub(super) struct TurnBuffers {
    tile: Vec<Vector>,
    transposed: Buffer,
}

/// Undoes one symmetry.
pub(super) struct TurnBack<'a> {
    pub(super) index: &'a BalancedIndex,
    pub(super) ranks: &'a Ranks,
    pub(super) symmetry: usize,
}

impl TurnBack<'_> {
    /// ORs into a slab the bits of its `image` under the symmetry.
    #[inline(always)]
    pub(super) fn or_into(
        &self,
        simd: impl Simd,
        (stack, slab): (&Stack, &mut [Vector]),
        (image_stack, image): (&Stack, &[Vector]),
        TurnBuffers { tile, transposed }: &mut TurnBuffers,
    ) {
        let board = self.index.scheme.board;
        for (tier, image_tier) in stack.0.iter().zip(&image_stack.0) {
            let (target, image) = (&mut slab[tier.vectors()], &image[image_tier.vectors()]);
            let (rows, columns) = self.places(tier);
            if board.is_even(board.image(self.symmetry, 0)) {
                let transposed = transposed.zeros(tier.columns * tier.rows.div_ceil(VECTOR_BITS));
                or_transposed(simd, (transposed, &inverse(&columns)), (image, &rows), tile);
                let [rows, columns] = [tier.rows, tier.columns].map(|it| Vec::from_iter(0..it));
                or_transposed(simd, (target, &rows), (transposed, &columns), tile);
            } else {
                or_transposed(simd, (target, &inverse(&rows)), (image, &columns), tile);
            }
        }
    }

    /// Where the symmetry takes each row and each column of a tier.
    fn places(&self, tier: &Tier) -> (Vec<usize>, Vec<usize>) {
        let places = |size: usize, count: usize, lowest_bit: usize| {
            let place = |&set: &u16| {
                let images = self.index.numbering.images(u64::from(set) << lowest_bit);
                let (even, odd) = self.index.split(images[self.symmetry]);
                self.ranks.of(even | odd)
            };
            self.ranks.sets(size)[..count].iter().map(place).collect()
        };
        (places(tier.evens, tier.rows, self.index.odd_cells), places(tier.odds, tier.columns, 0))
    }
}

fn inverse(places: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; places.len()];
    places.iter().enumerate().for_each(|(from, &to)| inverse[to] = from);
    inverse
}

/// ORs bit `j` of the source's row `source_rows[i]` into bit `i` of the target's `target_rows[j]`.
#[inline(always)]
fn or_transposed(
    simd: impl Simd,
    (target, target_rows): (&mut [Vector], &[usize]),
    (source, source_rows): (&[Vector], &[usize]),
    tile: &mut Vec<Vector>,
) {
    let target_vectors = source_rows.len().div_ceil(VECTOR_BITS);
    let source_vectors = target_rows.len().div_ceil(VECTOR_BITS);
    for (target_vector, source_rows) in source_rows.chunks(VECTOR_BITS).enumerate() {
        for (source_vector, target_rows) in target_rows.chunks(VECTOR_BITS).enumerate() {
            tile.clear();
            tile.extend(source_rows.iter().map(|row| source[row * source_vectors + source_vector]));
            tile.resize(VECTOR_BITS, Vector::ZEROS);
            transpose(simd, tile);
            for (row, &bits) in target_rows.iter().zip(tile.iter()) {
                let target = &mut target[row * target_vectors + target_vector];
                *target = simd.or(*target, bits);
            }
        }
    }
}
