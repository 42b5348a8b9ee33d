//! Every instruction set that this processor has, against the portable code.

use std::array::from_fn;

use super::plain::Plain;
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
            let found = vectorised!(width, with_pext | simd | results(simd, a, b, places));
            assert_eq!(found, results(Plain, a, b, places), "{}", width.name());
        }
    }
}

#[test]
fn a_difference_in_any_one_bit_is_found_in_its_word() {
    for width in VectorWidth::available() {
        for bit in 0..VECTOR_BITS {
            let mut one = Vector::ZEROS;
            one.0[bit / 64] = 1 << (bit % 64);
            let found = vectorised!(width, |simd| simd.differing_words(one, Vector::ZEROS));
            assert_eq!(found, 1 << (bit / 64), "{}", width.name());
        }
    }
}

/// Every 64-bit ARM processor has NEON, so without it the tests above would compare nothing.
#[test]
#[cfg(target_arch = "aarch64")]
fn arm_uses_neon() {
    assert_eq!(VectorWidth::widest().name(), "neon");
}

#[test]
fn extract_and_deposit_follow_the_mask() {
    assert_eq!(Plain.extract(0b1011_0110, 0b1110_0011), 0b1_0110);
    assert_eq!(Plain.deposit(0b1_0110, 0b1110_0011), 0b1010_0010);
}
