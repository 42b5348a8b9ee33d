//! The two widths that a position's key may have.

use bytemuck::Pod;
use num_traits::{PrimInt, WrappingAdd, WrappingSub};

/// `u64` or `u128`. Other crates cannot name this trait, so there will be no third.
pub trait Unsigned: PrimInt + WrappingAdd + WrappingSub + Pod + Default + Send + Sync {
    /// The same number.
    fn widen(number: u64) -> Self;

    /// The lowest 64 bits.
    fn low(self) -> u64;

    /// The number of bits up to the highest that is set.
    #[inline(always)]
    fn bit_length(self) -> usize {
        8 * size_of::<Self>() - self.leading_zeros() as usize
    }
}

impl Unsigned for u64 {
    #[inline(always)]
    fn widen(number: u64) -> Self {
        number
    }

    #[inline(always)]
    fn low(self) -> u64 {
        self
    }
}

impl Unsigned for u128 {
    #[inline(always)]
    fn widen(number: u64) -> Self {
        number.into()
    }

    #[inline(always)]
    fn low(self) -> u64 {
        self as u64
    }
}
