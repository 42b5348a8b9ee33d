//! A matrix of bits, for the check in bulk. It stands apart from the kernel's code, in plain words,
//! so that no mistake can be in both a table and its check.

use crate::bits::{VECTOR_BITS, VectorWidth, vectorised};

/// Rows are padded to so many words, as a table's are.
const LANES: usize = VECTOR_BITS / 64;

/// The bits that pad a row mean nothing.
pub(super) struct Matrix {
    rows: usize,
    pub(super) columns: usize,
    words: Vec<u64>,
}

impl AsRef<[u64]> for Matrix {
    fn as_ref(&self) -> &[u64] {
        &self.words
    }
}

fn row_words(columns: usize) -> usize {
    columns.div_ceil(VECTOR_BITS) * LANES
}

impl Matrix {
    pub(super) fn of_words(rows: usize, columns: usize, words: Vec<u64>) -> Self {
        assert_eq!(words.len(), rows * row_words(columns));
        Self { rows, columns, words }
    }

    /// Another of the same size.
    pub(super) fn with_words(&self, words: Vec<u64>) -> Self {
        Self::of_words(self.rows, self.columns, words)
    }

    pub(super) fn empty(rows: usize, columns: usize) -> Self {
        Self::of_words(rows, columns, vec![0; rows * row_words(columns)])
    }

    /// Ones, padded with zeros.
    pub(super) fn full(rows: usize, columns: usize) -> Self {
        let word = |at: usize| !u64::MAX.unbounded_shl(columns.saturating_sub(64 * at) as u32);
        Self::of_words(
            rows,
            columns,
            Vec::from_iter((0..row_words(columns)).map(word)).repeat(rows),
        )
    }

    pub(super) fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// For each pair of one of its rows and one of the source's, ORs the second into the first.
    pub(super) fn add_rows(&mut self, source: &Self, pairs: impl Iterator<Item = (usize, usize)>) {
        assert_eq!(self.columns, source.columns);
        let length = row_words(self.columns) / LANES;
        let (target, source) =
            (self.words.as_chunks_mut::<LANES>().0, source.words.as_chunks::<LANES>().0);
        vectorised!(VectorWidth::widest(), |_simd| for (to, from) in pairs {
            for (to, from) in
                target[to * length..][..length].iter_mut().zip(&source[from * length..])
            {
                *to = std::array::from_fn(|lane| to[lane] | from[lane]);
            }
        });
    }

    pub(super) fn transposed(&self) -> Self {
        let mut other = Self::empty(self.columns, self.rows);
        let (length, other_length) =
            (row_words(self.columns) / LANES, row_words(self.rows) / LANES);
        let (source, target) =
            (self.words.as_chunks::<LANES>().0, other.words.as_chunks_mut::<LANES>().0);
        // A square of 512 rows and columns, as eight bands of 64 rows.
        let mut bands = [[[0; LANES]; 64]; LANES];
        vectorised!(VectorWidth::widest(), |_simd| for square in 0..length * other_length {
            let (down, across) = (square / length, square % length);
            for (first, band) in (down * VECTOR_BITS..).step_by(64).zip(&mut bands) {
                for (row, lanes) in (first..).zip(band.iter_mut()) {
                    *lanes = source.get(row * length + across).copied().unwrap_or_default();
                }
                if first < self.rows {
                    transpose_lanes(band);
                }
            }
            for column in 0..VECTOR_BITS.min(self.columns - across * VECTOR_BITS) {
                target[(across * VECTOR_BITS + column) * other_length + down] =
                    std::array::from_fn(|band| bands[band][column % 64][column / 64]);
            }
        });
        other
    }
}

/// Transposes the square of 64 words in each lane, by swapping ever smaller corners.
#[inline(always)]
fn transpose_lanes(rows: &mut [[u64; LANES]; 64]) {
    for size in [32, 16, 8, 4, 2, 1] {
        let low = u64::MAX / ((1 << size) + 1);
        for square in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = square.split_at_mut(size);
            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut())
            {
                let differing = (*upper >> size ^ *lower) & low;
                (*upper, *lower) = (*upper ^ differing << size, *lower ^ differing);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposing_swaps_the_row_and_the_column_of_every_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let bit = |it: &Matrix, row: usize, column: usize| {
            it.words[row * row_words(it.columns) + column / 64] >> (column % 64) & 1
        };
        for (rows, columns) in [(1, 1), (3, 70), (512, 64), (513, 1100)] {
            let words = (0..rows * row_words(columns)).map(|_| random.u64(..)).collect();
            let matrix = Matrix::of_words(rows, columns, words);
            let other = matrix.transposed();
            for (row, column) in (0..rows * columns).map(|it| (it / columns, it % columns)) {
                assert_eq!(bit(&matrix, row, column), bit(&other, column, row));
            }
        }
    }
}
