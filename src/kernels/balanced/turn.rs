//! Turning a slab with the board.
//!
//! A symmetry reorders a tier's rows and its columns, and transposes it if it swaps the colours.
//! Rows are easy to reorder, so the columns are reordered while the tier is transposed.

use std::ops::Range;

use super::index::BalancedIndex;
use super::tiers::{Ranks, Stack};
use crate::bits::{Buffer, VECTOR_BITS, Vector, VectorWidth, transpose, vectorised, words_mut};
use crate::game::sets;

/// Undoes one symmetry.
pub(super) struct TurnBack {
    swaps_colours: bool,
    /// By the number of even cells in a row's set.
    rows: Vec<Order>,
    /// By the number of odd cells in a column's set.
    columns: Vec<Order>,
}

/// How a symmetry reorders the sets of one size and colour, by their ranks.
struct Order {
    image: Vec<u16>,
    original: Vec<u16>,
    unchanged: Vec<u16>,
}

impl TurnBack {
    pub(super) fn new(index: &BalancedIndex, ranks: &Ranks, symmetry: usize) -> Self {
        let orders = |bits: Range<usize>| {
            let image_of = |&set: &u16| {
                let images = index.numbering.images(u64::from(set) << bits.start);
                let (even, odd) = index.split(images[symmetry]);
                ranks.of(even | odd) as u16
            };
            let order = |size| {
                let sets = &ranks.sets(size)[..sets::count(bits.len(), size) as usize];
                let image: Vec<u16> = sets.iter().map(image_of).collect();
                let mut original = vec![0; image.len()];
                (0..).zip(&image).for_each(|(from, &to)| original[usize::from(to)] = from);
                Order { unchanged: (0..image.len() as u16).collect(), image, original }
            };
            (0..=bits.len()).map(order).collect()
        };
        let board = index.scheme.board;
        Self {
            swaps_colours: !board.is_even(board.image(symmetry, 0)),
            rows: orders(index.odd_cells..index.local_bits()),
            columns: orders(0..index.odd_cells),
        }
    }

    /// ORs into a slab the bits of its `image` under the symmetry.
    pub(super) fn or_into(
        &self,
        width: VectorWidth,
        (stack, slab): (&Stack, &mut [Vector]),
        (image_stack, image): (&Stack, &[Vector]),
        buffer: &mut Buffer,
    ) {
        for (tier, image_tier) in stack.0.iter().zip(&image_stack.0) {
            let (target, image) = (&mut slab[tier.vectors()], &image[image_tier.vectors()]);
            let (rows, columns) = (&self.rows[tier.evens], &self.columns[tier.odds]);
            if self.swaps_colours {
                or_transposed(width, (target, &rows.original), (image, &columns.image));
            } else {
                // The first transposing puts the rows in order, and the second the columns.
                let transposed = buffer.zeros(tier.columns * tier.rows.div_ceil(VECTOR_BITS));
                or_transposed(width, (transposed, &columns.unchanged), (image, &rows.image));
                or_transposed(width, (target, &rows.unchanged), (transposed, &columns.image));
            }
        }
    }
}

/// ORs bit `j` of the source's row `source_rows[i]` into bit `i` of the target's `target_rows[j]`.
fn or_transposed(
    width: VectorWidth,
    (target, target_rows): (&mut [Vector], &[u16]),
    (source, source_rows): (&[Vector], &[u16]),
) {
    let target_words = source_rows.len().div_ceil(VECTOR_BITS) * 8;
    let source_vectors = target_rows.len().div_ceil(VECTOR_BITS);
    let (target, mut squares) = (words_mut(target), [Vector::ZEROS; 64]);
    vectorised!(width, |simd| for (source_vector, target_rows) in
        target_rows.chunks(VECTOR_BITS).enumerate()
    {
        for (target_word, source_rows) in source_rows.chunks(64).enumerate() {
            for (square_row, &row) in squares.iter_mut().zip(source_rows) {
                *square_row = source[usize::from(row) * source_vectors + source_vector];
            }
            squares[source_rows.len()..].fill(Vector::ZEROS);
            transpose(simd, &mut squares);
            for (square, target_rows) in target_rows.chunks(64).enumerate() {
                for (square_row, &row) in squares.iter().zip(target_rows) {
                    target[usize::from(row) * target_words + target_word] |=
                        square_row.0[square % 8];
                }
            }
        }
    });
}
