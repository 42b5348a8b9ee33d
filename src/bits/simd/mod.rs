//! One 512-bit vector type, with its operations for AVX-512, AVX2 and plain words.
//!
//! A kernel is generic over [`Simd`] and enters through [`vectorised!`], which compiles it once
//! for each width and picks one at run time. Whatever it calls in its loops must be
//! `#[inline(always)]`, or that call falls back to the baseline instruction set. That
//! rules out passing vector work to `array::from_fn` or an iterator's `fold`; write a plain loop.

use std::array::from_fn;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

pub(crate) const VECTOR_BITS: usize = 512;
/// In an array indexed by sets of cells, this many cells select the bit within a vector.
pub(crate) const VECTOR_CELLS: usize = 9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub(crate) [u64; 8]);

impl Vector {
    pub(crate) const ZEROS: Self = Self([0; 8]);
    pub(crate) const ONES: Self = Self([!0; 8]);

    /// The eight words from `first` on.
    #[inline(always)]
    pub(crate) fn load(words: &[u64], first: usize) -> Self {
        Self(words[first..first + 8].try_into().expect("eight words"))
    }

    #[inline(always)]
    pub(crate) fn store(self, words: &mut [u64], first: usize) {
        words[first..first + 8].copy_from_slice(&self.0);
    }
}

#[inline(always)]
pub(crate) fn words(vectors: &[Vector]) -> &[u64] {
    bytemuck::cast_slice(vectors)
}

#[inline(always)]
pub(crate) fn words_mut(vectors: &mut [Vector]) -> &mut [u64] {
    bytemuck::cast_slice_mut(vectors)
}

/// Proof that the processor has an instruction set, and the operations it provides.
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
    /// Moves word `i` to place `i ^ flip`.
    fn swap_words(self, a: Vector, flip: u64) -> Vector;
    /// One bit for each word, set where the words differ.
    fn differing_words(self, a: Vector, b: Vector) -> u32;
    /// The bits of `word` under `mask`, moved together to the bottom.
    fn extract(self, word: u64, mask: u64) -> u64;
    /// The bottom bits of `word`, spread out under `mask`.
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

/// Portable code. The compiler turns it into SSE2 or NEON, which need no detection.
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
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        let gap = run.trailing_zeros() - ones_below;
        mask ^= run;
        ones_below += run.count_ones();
        (run != 0).then_some((run, gap))
    })
}

#[cfg(target_arch = "x86_64")]
mod x86;

/// The instruction set that the kernels run on. Every width gives the same bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum VectorWidth {
    /// 512 bits at once.
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    /// 256 bits at once.
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    /// Portable code.
    Plain(Plain),
}

impl VectorWidth {
    /// Every width that this processor has, widest first.
    pub(crate) fn available() -> Vec<Self> {
        let widths = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
            Some(Self::Plain(Plain)),
        ];
        widths.into_iter().flatten().collect()
    }

    /// The widest that this processor has.
    pub(crate) fn widest() -> Self {
        static WIDEST: OnceLock<VectorWidth> = OnceLock::new();
        *WIDEST.get_or_init(|| Self::available()[0])
    }

    /// The name that `--vectors` takes.
    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            Self::Plain(_) => "plain",
        }
    }
}

/// `vectorised!(width, |simd| body)` runs `body` compiled for that [`VectorWidth`].
macro_rules! vectorised {
    ($width:expr, |$simd:ident| $body:expr) => {
        match $width {
            #[cfg(target_arch = "x86_64")]
            $crate::bits::VectorWidth::Avx512($simd) => vectorised!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::bits::VectorWidth::Avx2($simd) => vectorised!(@run $simd, $body),
            $crate::bits::VectorWidth::Plain($simd) => vectorised!(@run $simd, $body),
        }
    };
    (@run $simd:ident, $body:expr) => {
        $crate::bits::Simd::run($simd, #[inline(always)] || $body)
    };
}
pub(crate) use vectorised;

#[cfg(test)]
mod tests {
    use super::*;

    fn results(simd: impl Simd, a: Vector, b: Vector, places: u64) -> (Vec<Vector>, u32) {
        let vectors = vec![
            simd.or(a, b),
            simd.and_not(a, b),
            simd.xor(a, b),
            simd.shift_up(a, places),
            simd.shift_down(a, places),
            simd.swap_words(a, places % 8),
            Vector(from_fn(|i| simd.extract(a.0[i], b.0[i]))),
            Vector(from_fn(|i| simd.deposit(a.0[i], b.0[i]))),
        ];
        (vectors, simd.differing_words(a, b))
    }

    #[test]
    fn every_width_computes_the_same() {
        let mut random = fastrand::Rng::with_seed(1);
        for places in (0..=64).cycle().take(650) {
            let mut word = |_| [0, !0, random.u64(..), random.u64(..)][random.usize(..4)];
            let (a, b) = (Vector(from_fn(&mut word)), Vector(from_fn(&mut word)));
            for width in VectorWidth::available() {
                let found = vectorised!(width, |simd| results(simd, a, b, places));
                assert_eq!(found, results(Plain, a, b, places), "{}", width.name());
            }
        }
    }

    #[test]
    fn extract_and_deposit_follow_the_mask() {
        assert_eq!(Plain.extract(0b1011_0110, 0b1110_0011), 0b1_0110);
        assert_eq!(Plain.deposit(0b1_0110, 0b1110_0011), 0b1010_0010);
    }
}
