//! Exact values of short games, in canonical form.
//!
//! Every short game equals exactly one game with no dominated or reversible option, so two
//! [`Value`]s are equal just when they are written alike. Positive values favour Left (Blue in
//! Hackenbush, Vertical in Domineering).
//!
//! ```
//! use tablebase::values::Value;
//!
//! let switch: Value = "{2|-1/2}".parse()?;
//! let stalk: Value = "BRRB".parse()?;
//! assert_eq!(switch.plus(&-stalk)?.to_string(), "{13/8|-7/8}");
//! assert_eq!(switch.compare(&"0".parse()?)?, None);
//! # Ok::<(), tablebase::Error>(())
//! ```

mod arena;
mod arithmetic;
mod binary;
mod canonical;
mod dyadic;
mod form;
mod named;
mod order;
mod parse;
mod sides;
mod simple;
#[cfg(test)]
mod tests;
mod thermograph;

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

pub(crate) use arena::{Arena, Bounded, Id};
pub(crate) use binary::Binary;
pub use binary::stalk_for;
pub(crate) use dyadic::Dyadic;
use form::Form;
pub use form::Value;
pub(crate) use sides::{Class, Colour, Side};
use simple::Simple;
pub use thermograph::{Corner, Thermograph};

use crate::error::{Error, Result};

impl Value {
    /// The value of the two games played side by side.
    pub fn plus(&self, other: &Self) -> Result<Self> {
        let mut arena = Arena::new();
        let (first, second) = (arena.import(&self.0)?, arena.import(&other.0)?);
        let sum = arena.add(first, second)?;
        Ok(arena.value(sum)?)
    }

    /// How the two compare; `None` if they are confused, so that the first player wins their
    /// difference.
    pub fn compare(&self, other: &Self) -> Result<Option<Ordering>> {
        let mut arena = Arena::new();
        let (first, second) = (arena.import(&self.0)?, arena.import(&other.0)?);
        Ok(arena.compare(first, second)?)
    }

    /// Whether this is a number, which for a short game means a dyadic fraction.
    pub fn is_number(&self) -> bool {
        matches!(&self.0, Form::Simple(simple) if simple.is_number())
    }

    /// A number to the precision of an `f64`; `None` for any other value.
    pub fn to_f64(&self) -> Option<f64> {
        match &self.0 {
            Form::Simple(simple) if simple.is_number() => simple.number.to_f64(),
            _ => None,
        }
    }

    fn number(number: Dyadic) -> Self {
        Self(Form::Simple(Simple { number, ..Simple::default() }))
    }

    /// Who wins a game of this value: `blue` (Left) or `red` (Right) whoever starts, or else the
    /// player who moves `first` or `second`.
    pub fn class(&self) -> Result<&'static str> {
        let sign = self.compare(&Self::number(Dyadic::default()))?;
        Ok(Class::from_sign(sign).name(["blue", "red"]))
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut arena = Arena::new();
        let sum = parse::expression(&mut arena, text)?;
        Ok(arena.value(sum)?)
    }
}

/// The same game with the players' roles swapped.
impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.negated())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self}")
    }
}
