//! [`Simd`] for AVX-512 and AVX2, on pulp's checked wrappers of the intrinsics.
//!
//! pulp names them by x86-64 feature level: `V4` has AVX-512, and `V3` AVX2.

use std::arch::x86_64::{__m256i, __m512i, _MM_HINT_T0, _pdep_u64, _pext_u64};

use pulp::cast;
use pulp::x86::{V3, V4};

use super::operations::Simd;
use super::vector::Vector;

/// The methods that both widths implement alike.
macro_rules! scalar_methods {
    () => {
        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            self.vectorize(work)
        }

        #[inline(always)]
        fn prefetch<T>(self, address: *const T) {
            self.sse._mm_prefetch::<_MM_HINT_T0>(address.cast());
        }

        #[inline(always)]
        #[allow(unsafe_code, reason = "pulp does not wrap BMI2")]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists only on a processor with BMI2.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        #[allow(unsafe_code, reason = "pulp does not wrap BMI2")]
        fn deposit(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists only on a processor with BMI2.
            unsafe { _pdep_u64(word, mask) }
        }
    };
}

impl Simd for V4 {
    scalar_methods!();

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        cast(self.avx512f._mm512_or_si512(cast(a), cast(b)))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        cast(self.avx512f._mm512_and_si512(cast(a), cast(b)))
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        cast(self.avx512f._mm512_xor_si512(cast(a), cast(b)))
    }

    #[inline(always)]
    fn shift_up(self, a: Vector, places: u64) -> Vector {
        cast(self.avx512f._mm512_sllv_epi64(cast(a), cast([places; 8])))
    }

    #[inline(always)]
    fn shift_down(self, a: Vector, places: u64) -> Vector {
        cast(self.avx512f._mm512_srlv_epi64(cast(a), cast([places; 8])))
    }

    #[inline(always)]
    fn swap_words(self, a: Vector, flip: u64) -> Vector {
        let order: __m512i = cast(self.xor(Vector([0, 1, 2, 3, 4, 5, 6, 7]), Vector([flip; 8])));
        cast(self.avx512f._mm512_permutexvar_epi64(order, cast(a)))
    }

    #[inline(always)]
    fn differing_words(self, a: Vector, b: Vector) -> u32 {
        self.avx512f._mm512_cmpneq_epi64_mask(cast(a), cast(b)).into()
    }
}

/// Applies a 256-bit intrinsic to both halves of two vectors.
macro_rules! by_halves {
    ($simd:ident.$intrinsic:ident($a:expr, $b:expr)) => {{
        let ([a0, a1], [b0, b1]): ([__m256i; 2], [__m256i; 2]) = (cast($a), cast($b));
        cast([$simd.avx2.$intrinsic(a0, b0), $simd.avx2.$intrinsic(a1, b1)])
    }};
}

impl Simd for V3 {
    scalar_methods!();

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        by_halves!(self._mm256_or_si256(a, b))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        by_halves!(self._mm256_and_si256(a, b))
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        by_halves!(self._mm256_xor_si256(a, b))
    }

    #[inline(always)]
    fn shift_up(self, a: Vector, places: u64) -> Vector {
        by_halves!(self._mm256_sllv_epi64(a, [places; 8]))
    }

    #[inline(always)]
    fn shift_down(self, a: Vector, places: u64) -> Vector {
        by_halves!(self._mm256_srlv_epi64(a, [places; 8]))
    }

    #[inline(always)]
    fn swap_words(self, a: Vector, flip: u64) -> Vector {
        let [low, high]: [__m256i; 2] = cast(a);
        let halves = if flip & 4 == 0 { [low, high] } else { [high, low] };
        // The shuffle moves 32-bit pieces, two to a word.
        let pieces = cast([0u32, 1, 2, 3, 4, 5, 6, 7]);
        let order = self.avx2._mm256_xor_si256(pieces, cast([2 * flip as u32; 8]));
        by_halves!(self._mm256_permutevar8x32_epi32(halves, [order; 2]))
    }

    #[inline(always)]
    fn differing_words(self, a: Vector, b: Vector) -> u32 {
        let [low, high] = by_halves!(self._mm256_cmpeq_epi64(a, b));
        !(self.avx._mm256_movemask_pd(low) | self.avx._mm256_movemask_pd(high) << 4) as u32 & 0xff
    }
}
