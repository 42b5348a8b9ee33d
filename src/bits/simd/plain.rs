//! [`Simd`] in portable code. The other instruction sets are tested against it.

use std::array::from_fn;

use super::operations::Simd;
use super::vector::Vector;

/// Needs nothing of the processor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain;

impl Simd for Plain {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i] | b.0[i]))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i] & b.0[i]))
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i] ^ b.0[i]))
    }

    #[inline(always)]
    fn shift_up(self, a: Vector, places: u64) -> Vector {
        Vector(a.0.map(|word| word.unbounded_shl(places as u32)))
    }

    #[inline(always)]
    fn shift_down(self, a: Vector, places: u64) -> Vector {
        Vector(a.0.map(|word| word.unbounded_shr(places as u32)))
    }

    #[inline(always)]
    fn swap_words(self, a: Vector, flip: u64) -> Vector {
        Vector(from_fn(|i| a.0[(i ^ flip as usize) % 8]))
    }

    #[inline(always)]
    fn differing_words(self, a: Vector, b: Vector) -> u32 {
        (0..8).fold(0, |found, i| found | u32::from(a.0[i] != b.0[i]) << i)
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |packed, (run, gap)| packed | (word & run) >> gap)
    }

    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |spread, (run, gap)| spread | word << gap & run)
    }
}

/// Each run of ones in `mask`, with the number of zeros below it.
#[inline(always)]
fn runs(mut mask: u64) -> impl Iterator<Item = (u64, u32)> {
    let mut ones_below = 0;
    std::iter::from_fn(move || {
        // Adding the lowest one carries through the lowest run, and so clears just that run.
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        let gap = run.trailing_zeros() - ones_below;
        mask ^= run;
        ones_below += run.count_ones();
        (run != 0).then_some((run, gap))
    })
}
