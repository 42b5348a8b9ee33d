//! The operations on vectors that each instruction set provides.

use super::vector::Vector;

/// An instruction set. A value can be made only on a processor that has it, so its methods are safe.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    /// Calls `work`, compiled for this instruction set if it is marked `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
    fn or(self, a: Vector, b: Vector) -> Vector;
    fn and(self, a: Vector, b: Vector) -> Vector;
    fn xor(self, a: Vector, b: Vector) -> Vector;
    /// Shifts each word towards its top bit, by 0 to 64 places.
    fn shift_up(self, a: Vector, places: u64) -> Vector;
    /// Shifts each word towards its bottom bit, by 0 to 64 places.
    fn shift_down(self, a: Vector, places: u64) -> Vector;
    /// Moves word `i` to place `i ^ flip`, for a `flip` below 8.
    fn swap_words(self, a: Vector, flip: u64) -> Vector;
    /// One bit for each word, set where the words differ.
    fn differing_words(self, a: Vector, b: Vector) -> u32;
    /// The bits of `word` under `mask`, moved together to the bottom (x86's PEXT).
    fn extract(self, word: u64, mask: u64) -> u64;
    /// The bottom bits of `word`, spread out under `mask` (x86's PDEP).
    fn deposit(self, word: u64, mask: u64) -> u64;

    /// Asks for the memory at `address`, which may be anywhere, to be brought into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _address: *const T) {}

    #[inline(always)]
    fn not(self, a: Vector) -> Vector {
        self.xor(a, Vector::ONES)
    }

    #[inline(always)]
    fn and_not(self, a: Vector, b: Vector) -> Vector {
        self.and(a, self.not(b))
    }

    /// The 512 bits from bit `first` on. Reads one word beyond them.
    #[inline(always)]
    fn bits_at(self, words: &[u64], first: usize) -> Vector {
        let (nine, skipped) = (&words[first / 64..first / 64 + 9], first as u64 % 64);
        let low = self.shift_down(Vector::load(nine, 0), skipped);
        self.or(low, self.shift_up(Vector::load(nine, 1), 64 - skipped))
    }
}
