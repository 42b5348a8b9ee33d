//! Fractions of any size whose denominator is a power of two: the numbers among short games.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Bound, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::sides::Side;

/// `numerator / 2^exponent`, in lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dyadic {
    numerator: BigInt,
    exponent: u64,
}

impl Dyadic {
    pub(crate) fn new(numerator: impl Into<BigInt>, exponent: u64) -> Self {
        let numerator = numerator.into();
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        Self { numerator: numerator >> common, exponent: exponent - common }
    }

    /// The fraction, if its denominator in lowest terms is a power of two.
    pub(super) fn from_fraction(numerator: &BigInt, denominator: &BigInt) -> Option<Self> {
        let exponent = denominator.trailing_zeros()?;
        let odd_factor = denominator >> exponent;
        (numerator % &odd_factor).is_zero().then(|| Self::new(numerator / odd_factor, exponent))
    }

    pub(super) fn numerator(&self) -> &BigInt {
        &self.numerator
    }

    pub(super) fn exponent(&self) -> u64 {
        self.exponent
    }

    /// About how many bits it takes to write.
    pub(super) fn bits(&self) -> u64 {
        self.numerator.bits().max(self.exponent)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub(super) fn halved(&self) -> Self {
        Self::new(self.numerator.clone(), self.exponent + 1)
    }

    pub(super) fn to_f64(&self) -> Option<f64> {
        // Only the leading bits count, and the rest alone might overflow.
        let dropped = self.numerator.bits().saturating_sub(64);
        let scale = (dropped as f64 - self.exponent as f64).exp2();
        Some((&self.numerator >> dropped).to_f64()? * scale)
    }

    /// The number's one option for `side` in canonical form, if it has any.
    pub(super) fn option(&self, side: Side) -> Option<Self> {
        let (step, has_spare_move) = match side {
            Side::Left => (-1, self.numerator.is_positive()),
            Side::Right => (1, self.numerator.is_negative()),
        };
        (has_spare_move || self.exponent > 0)
            .then(|| Self::new(&self.numerator + step, self.exponent))
    }

    /// The simplest number in a range: the integer nearest zero, or else the one with the least
    /// denominator. `None` if the range is empty.
    pub(super) fn simplest(low: Bound<&Self>, high: Bound<&Self>) -> Option<Self> {
        let exponent_of = |bound: Bound<&Self>| match bound {
            Bound::Included(number) | Bound::Excluded(number) => number.exponent,
            Bound::Unbounded => 0,
        };
        // With one more digit, an open range holds a point of the grid if it holds any number.
        let exponent = exponent_of(low).max(exponent_of(high)) + 1;
        let on_grid = |bound: Bound<&Self>, inwards: i32| match bound {
            Bound::Included(number) => Some(number.scaled(exponent)),
            Bound::Excluded(number) => Some(number.scaled(exponent) + inwards),
            Bound::Unbounded => None,
        };
        match (on_grid(low, 1), on_grid(high, -1)) {
            (Some(low), Some(high)) if low > high => None,
            (Some(low), high) if low.is_positive() => Some(simplest_positive(low, high, exponent)),
            (low, Some(high)) if high.is_negative() => {
                Some(-&simplest_positive(-high, low.map(Neg::neg), exponent))
            }
            _ => Some(Self::default()),
        }
    }

    /// The numerator over a larger power of two.
    fn scaled(&self, exponent: u64) -> BigInt {
        &self.numerator << (exponent - self.exponent)
    }
}

/// The simplest number from `low` to `high` inclusive, both over `2^exponent`.
fn simplest_positive(low: BigInt, high: Option<BigInt>, exponent: u64) -> Dyadic {
    let below: BigInt = low - 1;
    let next_integer: BigInt = (&below >> exponent) + 1;
    match high {
        Some(high) if &high >> exponent < next_integer => {
            let first_difference = (below ^ &high).bits() - 1;
            Dyadic::new(high >> first_difference, exponent - first_difference)
        }
        _ => Dyadic::new(next_integer, 0),
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(self.scaled(exponent) + other.scaled(exponent), exponent)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self.add(&other.neg())
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.exponent.cmp(&other.exponent) {
            Ordering::Equal => self.numerator.cmp(&other.numerator),
            Ordering::Less => self.scaled(other.exponent).cmp(&other.numerator),
            Ordering::Greater => self.numerator.cmp(&other.scaled(self.exponent)),
        }
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.exponent {
            0 => write!(out, "{}", self.numerator),
            exponent => write!(out, "{}/{}", self.numerator, BigInt::one() << exponent),
        }
    }
}
