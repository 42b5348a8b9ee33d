//! Choosing the instruction set at run time, and entering the code that was compiled for it.

use std::sync::OnceLock;

use super::plain::Plain;
#[cfg(target_arch = "x86_64")]
use super::{without_pext::is_pext_slow, x86::Avx2};

/// The instruction set that the kernels run on. Every width gives the same bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum VectorWidth {
    /// 512 bits at once.
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    /// 256 bits at once.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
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
        let (avx2, is_pext_slow) = (pulp::x86::V3::try_new(), is_pext_slow());
        #[cfg(target_arch = "x86_64")]
        let avx2 =
            |avoids_pext| avx2.map(|instructions| Self::Avx2(Avx2 { instructions, avoids_pext }));
        let widths = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2(is_pext_slow),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Self::Neon),
            Some(Self::Plain(Plain)),
            // The other way, which is there to be compared.
            #[cfg(target_arch = "x86_64")]
            avx2(!is_pext_slow),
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
            Self::Avx2(avx2) => ["avx2", "avx2-no-pext"][usize::from(avx2.avoids_pext)],
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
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
            #[cfg(target_arch = "aarch64")]
            $crate::bits::VectorWidth::Neon($simd) => vectorised!(@run $simd, $body),
            $crate::bits::VectorWidth::Plain($simd) => vectorised!(@run $simd, $body),
        }
    };
    (@run $simd:ident, $body:expr) => {
        $crate::bits::Simd::run($simd, #[inline(always)] || $body)
    };
}
pub(crate) use vectorised;
