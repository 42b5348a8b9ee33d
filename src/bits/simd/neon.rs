//! [`Simd`] for NEON on 64-bit ARM, on pulp's checked wrappers of the intrinsics.
//!
//! A register holds two words, so a vector is four registers.

use std::arch::aarch64::{uint8x16_t, uint32x4_t, uint64x2_t};

use pulp::aarch64::Neon;
use pulp::cast;

use super::operations::Simd;
use super::plain::Plain;
use super::vector::Vector;

/// Applies a 128-bit intrinsic to the four quarters of two vectors.
macro_rules! by_quarters {
    ($simd:ident.$intrinsic:ident($a:expr, $b:expr)) => {{
        let (a, b): ([uint64x2_t; 4], [uint64x2_t; 4]) = (cast($a), cast($b));
        cast([
            $simd.neon.$intrinsic(a[0], cast(b[0])),
            $simd.neon.$intrinsic(a[1], cast(b[1])),
            $simd.neon.$intrinsic(a[2], cast(b[2])),
            $simd.neon.$intrinsic(a[3], cast(b[3])),
        ])
    }};
}

/// The number of each byte in a vector.
const BYTE_NUMBERS: [u8; 64] = {
    let (mut numbers, mut byte) = ([0; 64], 0);
    while byte < 64 {
        numbers[byte] = byte as u8;
        byte += 1;
    }
    numbers
};

impl Simd for Neon {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        by_quarters!(self.vorrq_u64(a, b))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        by_quarters!(self.vandq_u64(a, b))
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        by_quarters!(self.veorq_u64(a, b))
    }

    #[inline(always)]
    fn shift_up(self, a: Vector, places: u64) -> Vector {
        by_quarters!(self.vshlq_u64(a, [places; 8]))
    }

    #[inline(always)]
    fn shift_down(self, a: Vector, places: u64) -> Vector {
        // NEON shifts down when the count is negative.
        by_quarters!(self.vshlq_u64(a, [places.wrapping_neg(); 8]))
    }

    #[inline(always)]
    fn swap_words(self, a: Vector, flip: u64) -> Vector {
        // One table look-up picks any 16 of the vector's bytes, so there is no branch on `flip`.
        let order: [uint8x16_t; 4] =
            by_quarters!(self.veorq_u64(BYTE_NUMBERS, [8 * flip as u8; 64]));
        cast([
            self.neon.vqtbl4q_u8(cast(a), order[0]),
            self.neon.vqtbl4q_u8(cast(a), order[1]),
            self.neon.vqtbl4q_u8(cast(a), order[2]),
            self.neon.vqtbl4q_u8(cast(a), order[3]),
        ])
    }

    #[inline(always)]
    fn differing_words(self, a: Vector, b: Vector) -> u32 {
        // NEON cannot gather one bit from each lane. So the eight results, each all ones or all
        // zeros, are narrowed into one register, and the weights of those that differ are summed.
        let equal: [uint32x4_t; 4] = by_quarters!(self.vceqq_u64(a, b));
        let low = self.neon.vuzp1q_u32(equal[0], equal[1]);
        let high = self.neon.vuzp1q_u32(equal[2], equal[3]);
        let equal = self.neon.vuzp1q_u16(cast(low), cast(high));
        let weights = cast([1u16, 2, 4, 8, 16, 32, 64, 128]);
        self.neon.vaddvq_u16(self.neon.vbicq_u16(weights, equal)).into()
    }

    // NEON has no instruction for these two.

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        Plain.extract(word, mask)
    }

    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        Plain.deposit(word, mask)
    }
}
