//! AVX2 with PEXT and PDEP by tables.
//!
//! AMD's processors before Zen 3 have those instructions only in microcode, where they take
//! longer for every bit of the mask: up to hundreds of cycles, where others take three.

use pulp::x86::V3;
use raw_cpuid::CpuId;

use super::byte_tables::{deposit, extract};
use super::operations::Simd;
use super::vector::Vector;

/// AVX2, but for those two instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WithoutPext(pub(crate) V3);

macro_rules! as_avx2 {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $result {
            Simd::$name(self.0, $($argument),*)
        }
    )*};
}

impl Simd for WithoutPext {
    as_avx2! {
        fn or(a: Vector, b: Vector) -> Vector;
        fn and(a: Vector, b: Vector) -> Vector;
        fn xor(a: Vector, b: Vector) -> Vector;
        fn shift_up(a: Vector, places: u64) -> Vector;
        fn shift_down(a: Vector, places: u64) -> Vector;
        fn swap_words(a: Vector, flip: u64) -> Vector;
        fn differing_words(a: Vector, b: Vector) -> u32;
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        Simd::run(self.0, work)
    }

    #[inline(always)]
    fn prefetch<T>(self, address: *const T) {
        Simd::prefetch(self.0, address);
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        extract(word, mask)
    }

    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        deposit(word, mask)
    }
}

/// Whether this processor is one of those.
pub(super) fn is_pext_slow() -> bool {
    let processor = CpuId::new();
    let (vendor, model) = (processor.get_vendor_info(), processor.get_feature_info());
    vendor.zip(model).is_some_and(|(vendor, model)| is_slow(vendor.as_str(), model.family_id()))
}

fn is_slow(vendor: &str, family: u8) -> bool {
    const ZEN_3: u8 = 0x19;
    matches!(vendor, "AuthenticAMD" | "HygonGenuine") && family < ZEN_3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_amd_designs_before_zen_3_are_slow() {
        for (name, vendor, family, expected) in [
            ("Excavator", "AuthenticAMD", 0x15, true),
            ("Zen 1 and 2", "AuthenticAMD", 0x17, true),
            ("Dhyana", "HygonGenuine", 0x18, true),
            ("Zen 3 and 4", "AuthenticAMD", 0x19, false),
            ("Zen 5", "AuthenticAMD", 0x1a, false),
            ("Haswell", "GenuineIntel", 0x06, false),
        ] {
            assert_eq!(is_slow(vendor, family), expected, "{name}");
        }
    }
}
