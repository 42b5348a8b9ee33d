//! PEXT and PDEP by tables, a byte at a time.
//!
//! AMD's processors before Zen 3 have those instructions only in microcode, where they take
//! longer for every bit of the mask: up to hundreds of cycles, where others take three.

use std::sync::LazyLock;

use pulp::x86::V3;
use raw_cpuid::CpuId;

use super::operations::Simd;
use super::plain::Plain;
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
fn extract(word: u64, mask: u64) -> u64 {
    let (table, below) = (&**EXTRACTED, ones_below(mask));
    [0, 8, 16, 24, 32, 40, 48, 56].into_iter().fold(0, |packed, at| {
        packed | u64::from(table[byte(mask, at)][byte(word, at)]) << ((below >> at) % 64)
    })
}

#[inline(never)]
fn deposit(word: u64, mask: u64) -> u64 {
    let (table, below) = (&**DEPOSITED, ones_below(mask));
    [0, 8, 16, 24, 32, 40, 48, 56].into_iter().fold(0, |spread, at| {
        spread | u64::from(table[byte(mask, at)][byte(word, below >> at)]) << at
    })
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
