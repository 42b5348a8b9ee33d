//! A sheet: for one row, a cell for each shape of the rows after it, with the bites in that row.
//!
//! When the row grows by a square, its old bites remain, so the sheet stays valid. The later rows
//! may now be longer too, but those bites clip them to shapes that are already there. In slot
//! order, the cells of the new shapes are copies of the sheet's own suffixes.

use super::index::ChompIndex;
use super::marking::Marking;
use crate::bits::{Packer, Simd, VECTOR_BITS, Vector, word_at, words_mut};

/// The vectors to hold so many bits, with room for whole vectors to be read and written past them.
#[inline(always)]
pub(super) fn vectors_for(bits: usize) -> usize {
    bits / VECTOR_BITS + 3
}

/// Extends a sheet over `rows` rows of at most `length` squares to rows of one more.
#[inline(always)]
pub(super) fn widen(
    simd: impl Simd,
    index: &ChompIndex,
    marking: &impl Marking,
    sheet: &mut [Vector],
    rows: usize,
    length: usize,
) {
    let (sheet, old) = (words_mut(sheet), marking.bits(index.shapes(rows, length)));
    let (mut end, mut short_rows) = (old, rows);
    let suffix = |short_rows: usize| marking.bits(index.shapes(short_rows - 1, length));
    while short_rows > 0 && suffix(short_rows) > 64 {
        append(simd, sheet, end, old - suffix(short_rows), suffix(short_rows));
        (end, short_rows) = (end + suffix(short_rows), short_rows - 1);
    }
    // The rest all come from the last word's worth of bits.
    let last = if old < 64 { sheet[0] << (64 - old) } else { word_at(sheet, old - 64) };
    let mut packer = Packer::resume(sheet, end);
    for short_rows in (1..short_rows + 1).rev() {
        packer.push(last >> (64 - suffix(short_rows)), suffix(short_rows) as u32);
    }
    packer.finish();
}

/// Copies `length` bits from place `from` to place `end`, and leaves anything after them.
#[inline(always)]
fn append(simd: impl Simd, sheet: &mut [u64], end: usize, from: usize, length: usize) {
    let (word, used) = (end / 64, end % 64);
    sheet[word] = sheet[word] & ((1 << used) - 1) | word_at(sheet, from) << used;
    let mut copied = 64 - used;
    while copied < length {
        simd.bits_at(sheet, from + copied).store(sheet, (end + copied) / 64);
        copied += VECTOR_BITS;
    }
}
