//! Numbers as red and blue edges build them.
//!
//! Write x = n + f with n whole and 0 <= f < 1. Standing x on an edge only changes n and puts
//! digits in front of those of f:
//!
//! ```text
//! edge   when n < 0                      when n >= 0
//! blue   0.(-n - 1 zeros) 1 (f's digits)   x + 1
//! red    x - 1                           -1 + 0.(n ones) 0 (f's digits)
//! ```
//!
//! So, with the digits in a queue, a tree of any shape is folded in linear time, where a big
//! integer would be copied at every edge.

use std::collections::VecDeque;
use std::iter;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::arena::Arena;
use super::dyadic::Dyadic;
use super::parse;
use super::sides::{Colour, Side};
use crate::error::{Error, Result};
use crate::text::quote;

/// The most edges in a stalk that is asked for by its value.
const LONGEST_STALK: u64 = 10_000_000;

/// A whole part and the binary digits after the point, of which the last is never 0.
#[derive(Default)]
pub(crate) struct Binary {
    whole: i64,
    digits: VecDeque<bool>,
}

impl Binary {
    /// `None` if the whole part passes 64 bits.
    pub(super) fn new(number: &Dyadic) -> Option<Self> {
        let whole = number.numerator() >> number.exponent();
        let fraction = number.numerator() - (&whole << number.exponent());
        let digits = (0..number.exponent()).rev().map(|place| fraction.bit(place)).collect();
        Some(Self { whole: whole.to_i64()?, digits })
    }

    pub(crate) fn to_dyadic(&self) -> Dyadic {
        let digits: Vec<u8> = self.digits.iter().map(|&digit| u8::from(digit)).collect();
        let fraction =
            BigInt::from_radix_be(num_bigint::Sign::Plus, &digits, 2).unwrap_or_default();
        Dyadic::new((BigInt::from(self.whole) << digits.len()) + fraction, digits.len() as u64)
    }

    /// The greatest integer less than this number.
    pub(crate) fn integer_below(&self) -> i64 {
        self.whole - i64::from(self.digits.is_empty())
    }

    /// Becomes the value of an edge of `owner`'s colour with this number on top.
    pub(crate) fn stand_on(&mut self, owner: Side) {
        let (digit, copies, whole) = match owner {
            Side::Left if self.whole >= 0 => return self.whole += 1,
            Side::Right if self.whole < 0 => return self.whole -= 1,
            Side::Left => (true, -self.whole - 1, 0),
            Side::Right => (false, self.whole, -1),
        };
        self.digits.push_front(digit);
        (0..copies).for_each(|_| self.digits.push_front(!digit));
        self.whole = whole;
        self.trim();
    }

    /// Takes time in proportion to the shorter of the two.
    pub(crate) fn add(&mut self, mut other: Self) {
        if other.digits.len() > self.digits.len() {
            std::mem::swap(self, &mut other);
        }
        let mut carry = false;
        for (digit, &added) in self.digits.iter_mut().zip(&other.digits).rev() {
            (*digit, carry) = (*digit ^ added ^ carry, if *digit == added { added } else { carry });
        }
        self.whole += other.whole + i64::from(carry);
        self.trim();
    }

    fn trim(&mut self) {
        while self.digits.back() == Some(&false) {
            self.digits.pop_back();
        }
    }
}

/// The letters, from the ground up, of the red-blue stalk whose value is the number in `text`.
///
/// By Berlekamp's rule, a positive number is a blue edge for each unit, then `BR` for the point,
/// then its digits but the last, with blue for 1 and red for 0.
pub fn stalk_for(text: &str) -> Result<String> {
    let number = parse::number(&mut Arena::new(), text)?;
    let (one, size) = match number.numerator().is_negative() {
        true => (Colour::Red, -&number),
        false => (Colour::Blue, number),
    };
    let edges = |size: &Binary| (size.whole as u64).saturating_add(size.digits.len() as u64);
    let size = Binary::new(&size).filter(|size| edges(size) <= LONGEST_STALK).ok_or_else(|| {
        Error::bad_input(format!(
            "the stalk for {} passes the limit of {LONGEST_STALK} edges; ask for a smaller number",
            quote(text)
        ))
    })?;
    let mut fraction = size.digits;
    let point = fraction.pop_back().into_iter().flat_map(|_| [true, false]);
    let digits = iter::repeat_n(true, size.whole as usize).chain(point).chain(fraction);
    Ok(digits.map(|digit| if digit { one } else { one.swapped() }.letter()).collect())
}
