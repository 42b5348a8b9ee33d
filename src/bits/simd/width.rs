//! Choosing the instruction set at run time, and entering the code that was compiled for it.

use std::sync::OnceLock;

use super::operations::Simd;
use super::plain::Plain;
#[cfg(target_arch = "x86_64")]
use super::without_pext::is_pext_slow;

/// The instruction set that the kernels run on. Every width gives the same bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum VectorWidth {
    /// 512 bits at once.
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    /// 256 bits at once.
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    /// The same, for processors on which PEXT and PDEP are slow.
    #[cfg(target_arch = "x86_64")]
    Avx2WithoutPext(pulp::x86::V3),
    /// 128 bits at once.
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    /// Portable code.
    Plain(Plain),
}

impl VectorWidth {
    /// Every width that this processor has, the quickest first.
    pub(crate) fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let [quicker, slower]: [fn(_) -> _; 2] = if is_pext_slow() {
            [Self::Avx2WithoutPext, Self::Avx2]
        } else {
            [Self::Avx2, Self::Avx2WithoutPext]
        };
        let widths = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(quicker),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Self::Neon),
            Some(Self::Plain(Plain)),
            // The other way, which is there to be compared.
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(slower),
        ];
        widths.into_iter().flatten().collect()
    }

    /// The widest that this processor has.
    #[inline(always)]
    pub(crate) fn widest() -> Self {
        static WIDEST: OnceLock<VectorWidth> = OnceLock::new();
        *WIDEST.get_or_init(|| Self::available()[0])
    }

    /// The processor's own `extract` and `deposit`, if they are quick, for code that is given no width.
    #[inline(always)]
    pub(crate) fn quick_pext() -> Option<impl Simd> {
        #[cfg(target_arch = "x86_64")]
        return match Self::widest() {
            Self::Avx512(simd) => Some(*simd),
            Self::Avx2(simd) => Some(simd),
            _ => None,
        };
        #[cfg(not(target_arch = "x86_64"))]
        None::<Plain>
    }

    /// The name that `--vectors` takes.
    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2WithoutPext(_) => "avx2-no-pext",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Plain(_) => "plain",
        }
    }
}

/// Runs scalar `work`, which must be `#[inline(always)]`, with the processor's instructions for bits.
/// Such code gains nothing from AVX-512, and so is not compiled for it.
#[inline(always)]
pub(crate) fn with_bit_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        return Simd::run(avx2, work);
    }
    work()
}

/// `vectorised!(width, |simd| body)` runs `body` compiled for that [`VectorWidth`].
///
/// A body that spends time in `extract` or `deposit` is marked `with_pext |simd| body`. Only such
/// bodies are compiled once more, for processors on which those instructions are slow.
macro_rules! vectorised {
    (@run $simd:ident, $body:expr) => {
        $crate::bits::Simd::run($simd, #[inline(always)] || $body)
    };
    ($width:expr, with_pext |$simd:ident| $body:expr) => {
        match $width {
            #[cfg(target_arch = "x86_64")]
            $crate::bits::VectorWidth::Avx2WithoutPext(avx2) => {
                let $simd = $crate::bits::WithoutPext(avx2);
                vectorised!(@run $simd, $body)
            }
            width => vectorised!(width, |$simd| $body),
        }
    };
    ($width:expr, |$simd:ident| $body:expr) => {
        match $width {
            #[cfg(target_arch = "x86_64")]
            $crate::bits::VectorWidth::Avx512($simd) => vectorised!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::bits::VectorWidth::Avx2($simd)
            | $crate::bits::VectorWidth::Avx2WithoutPext($simd) => vectorised!(@run $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::bits::VectorWidth::Neon($simd) => vectorised!(@run $simd, $body),
            $crate::bits::VectorWidth::Plain($simd) => vectorised!(@run $simd, $body),
        }
    };
}
pub(crate) use vectorised;
