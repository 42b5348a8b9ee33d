//! PEXT and PDEP by tables, a byte at a time, for processors that have no quick instructions for them.

use std::sync::LazyLock;

use super::operations::Simd;
use super::plain::Plain;

/// By a byte of the mask, and then a byte of the word.
type Table = [[u8; 256]; 256];

static EXTRACTED: LazyLock<Box<Table>> = LazyLock::new(|| table(Plain::extract));
static DEPOSITED: LazyLock<Box<Table>> = LazyLock::new(|| table(Plain::deposit));

fn table(operation: fn(Plain, u64, u64) -> u64) -> Box<Table> {
    let mut table = Box::new([[0; 256]; 256]);
    for (mask, row) in (0..).zip(table.iter_mut()) {
        // Both operations treat each bit by itself, so every new bit doubles what is known.
        for bit in 0..8 {
            let (known, new) = row.split_at_mut(1 << bit);
            let moved = operation(Plain, 1 << bit, mask) as u8;
            new.iter_mut().zip(known).for_each(|(new, known)| *new = *known | moved);
        }
    }
    table
}

/// The ones in each byte of `mask`, added up: byte `i` has those of the bytes below `i`.
#[inline(always)]
fn ones_below(mask: u64) -> u64 {
    let pairs = mask - (mask >> 1 & 0x5555_5555_5555_5555);
    let fours = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    ((fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(0x0101_0101_0101_0100)
}

#[inline(always)]
fn byte(word: u64, place: u64) -> usize {
    (word >> (place % 64)) as u8 as usize
}

#[inline(never)]
pub(crate) fn extract(word: u64, mask: u64) -> u64 {
    let (table, below) = (&**EXTRACTED, ones_below(mask));
    [0, 8, 16, 24, 32, 40, 48, 56].into_iter().fold(0, |packed, at| {
        packed | u64::from(table[byte(mask, at)][byte(word, at)]) << ((below >> at) % 64)
    })
}

#[inline(never)]
pub(crate) fn deposit(word: u64, mask: u64) -> u64 {
    let (table, below) = (&**DEPOSITED, ones_below(mask));
    [0, 8, 16, 24, 32, 40, 48, 56].into_iter().fold(0, |spread, at| {
        spread | u64::from(table[byte(mask, at)][byte(word, below >> at)]) << at
    })
}
