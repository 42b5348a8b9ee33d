//! A number plus some ups plus a nimber. Most values met in play are of this kind, and they add
//! and compare without a look at their options.

use std::cmp::Ordering;
use std::fmt;

use super::dyadic::Dyadic;
use super::sides::Side;

/// The derived order only fixes how options are listed; `at_most` is the order of games.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Simple {
    pub(super) number: Dyadic,
    /// Negative for downs.
    pub(super) ups: i64,
    pub(super) nimber: u32,
}

impl Simple {
    pub(super) fn is_number(&self) -> bool {
        self.ups == 0 && self.nimber == 0
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let number = &self.number + &other.number;
        Self { number, ups: self.ups + other.ups, nimber: self.nimber ^ other.nimber }
    }

    pub(super) fn negated(&self) -> Self {
        Self { number: -&self.number, ups: -self.ups, nimber: self.nimber }
    }

    /// The same number with other ups and another nimber.
    pub(super) fn with(&self, ups: i64, nimber: u32) -> Self {
        Self { number: self.number.clone(), ups, nimber }
    }

    pub(super) fn at_most(&self, other: &Self) -> bool {
        match (self.number.cmp(&other.number), other.ups - self.ups) {
            (Ordering::Equal, 0) => self.nimber == other.nimber,
            // Up is confused with star, and greater than every other nimber.
            (Ordering::Equal, 1) => self.nimber ^ other.nimber != 1,
            (Ordering::Equal, more_ups) => more_ups > 0,
            (by_number, _) => by_number.is_lt(),
        }
    }

    /// The canonical options of `side`; none for a number.
    pub(super) fn options(&self, side: Side) -> impl ExactSizeIterator<Item = Self> {
        let (ups, nimbers) = match (side.liking(self.ups.cmp(&0)), self.ups.abs(), self.nimber) {
            (Ordering::Equal, ..) => (0, 0..u64::from(self.nimber)),
            // Up-star is {0,*|0}; every other multiple of up is {0|one up fewer, plus star}.
            (Ordering::Greater, 1, 1) => (0, 0..2),
            (Ordering::Greater, ..) => (0, 0..1),
            (Ordering::Less, ..) => {
                let nimber = u64::from(self.nimber ^ 1);
                (self.ups - self.ups.signum(), nimber..nimber + 1)
            }
        };
        (nimbers.start as usize..nimbers.end as usize)
            .map(move |nimber| self.with(ups, nimber as u32))
    }
}

impl fmt::Display for Simple {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shows_number = self.is_number() || !self.number.is_zero();
        if shows_number {
            self.number.fmt(out)?;
        }
        let arrow = if self.ups > 0 { "^" } else { "v" };
        match self.ups.unsigned_abs() {
            count @ 0..=2 => out.write_str(&arrow.repeat(count as usize))?,
            // Without the plus, `1/2^3` would pass for a power.
            count if shows_number => write!(out, "+{arrow}{count}")?,
            count => write!(out, "{arrow}{count}")?,
        }
        match self.nimber {
            0 => Ok(()),
            1 => out.write_str("*"),
            nimber => write!(out, "*{nimber}"),
        }
    }
}
