//! A sheet: for one row, a bit for each shape of the rows after it, set if a bite in that row wins.
//!
//! When the row grows by a square, its old bites remain, so the sheet stays valid. The later rows
//! may now be longer too, but those bites clip them to shapes that are already there. In slot
//! order, the bits of the new shapes are copies of the sheet's own suffixes.

use super::index::ChompIndex;
use crate::bits::{Simd, VECTOR_BITS, Vector, words_mut};

/// The vectors to hold so many bits, with room for whole vectors to be read and written past them.
#[inline(always)]
pub(super) fn vectors_for(bits: u64) -> usize {
    bits as usize / VECTOR_BITS + 3
}

/// Extends a sheet over `rows` rows of at most `length` squares to rows of one more.
#[inline(always)]
pub(super) fn widen(
    simd: impl Simd,
    index: &ChompIndex,
    sheet: &mut [Vector],
    rows: usize,
    length: usize,
) {
    let (sheet, old) = (words_mut(sheet), index.shapes(rows, length) as usize);
    let mut end = old;
    for short_rows in (0..rows).rev() {
        let suffix = index.shapes(short_rows, length) as usize;
        append(simd, sheet, end, old - suffix, suffix);
        end += suffix;
    }
}

/// Copies `length` bits from place `from` to place `end`, and leaves anything after them.
#[inline(always)]
fn append(simd: impl Simd, sheet: &mut [u64], end: usize, from: usize, length: usize) {
    let (word, used) = (end / 64, end % 64);
    let first_bits =
        (u128::from(sheet[from / 64 + 1]) << 64 | u128::from(sheet[from / 64])) >> (from % 64);
    sheet[word] = sheet[word] & ((1 << used) - 1) | (first_bits as u64) << used;
    let mut copied = 64 - used;
    while copied < length {
        simd.bits_at(sheet, from + copied).store(sheet, (end + copied) / 64);
        copied += VECTOR_BITS;
    }
}

/// Sets the bits at `offsets`, counted from `first`.
#[inline(always)]
pub(super) fn mark(sheet: &mut [Vector], offsets: &[u32], first: u32) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(sheet);
    for place in offsets.iter().map(|offset| offset.wrapping_sub(first) as usize) {
        bytes[place / 8] |= 1 << (place % 8);
    }
}
