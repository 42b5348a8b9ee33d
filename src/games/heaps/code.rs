//! An octal game's code. Digit `k` says what taking `k` counters from a heap may leave of it:
//! nothing (1), one heap (2) or two (4). In Kayles, `0.77`, taking one or two may leave any of these.

use std::fmt;

use super::period::Period;
use crate::error::{Error, Result};
use crate::text::quote;

const MOST_DIGITS: usize = 32;

pub(super) const LEAVES_NONE: u8 = 1;
pub(super) const LEAVES_ONE: u8 = 2;
pub(super) const LEAVES_TWO: u8 = 4;

/// From the digit before the point, without trailing zeros.
#[derive(PartialEq)]
pub(super) struct Code(Vec<u8>);

impl Code {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let fault = |fault: &str| Error::bad_input(format!("the code {} {fault}", quote(text)));
        let (first, rest) = (text.split_once(['.', ',', '·']))
            .or((text == "4").then_some((text, "")))
            .ok_or_else(|| fault("has no point"))?;
        if !["", "0", "4"].contains(&first) {
            return Err(fault("must have 0 or 4 before the point"));
        }
        let all = format!("{first:0>1}{}", rest.trim_end_matches('0'));
        if all.len() > MOST_DIGITS + 1 {
            return Err(fault(&format!("is past the limit of {MOST_DIGITS} digits")));
        }
        let digits = all.chars().map(|digit| digit.to_digit(8).map(|digit| digit as u8));
        digits
            .collect::<Option<_>>()
            .map(Self)
            .ok_or_else(|| fault("may only have the digits 0 to 7"))
    }

    /// What is left of a heap after taking none, one and so on, each with its digit.
    pub(super) fn rests(&self, heap: u32) -> impl Iterator<Item = (u32, u8)> {
        (0..=heap).rev().zip(self.0.iter().copied())
    }

    /// The amounts whose taking may leave two heaps, rising.
    pub(super) fn splits(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&taken| self.0[taken] & LEAVES_TWO != 0)
    }

    /// By the Guy-Smith theorem, nimbers that have period `p` from heap `s` up to heap
    /// `2s + 2p + t - 1` keep it for ever, where `t` is the most that a move takes.
    pub(super) fn period(&self, nimbers: &[u32]) -> Option<Period> {
        // The theorem's halves must not be empty heaps, so a start of 0 counts as 1.
        let most_taken = self.0.len() - 1;
        Period::proved_by(nimbers, |it| 2 * (it.start.max(1) + it.length) + most_taken)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits: String = self.0[1..].iter().map(u8::to_string).collect();
        write!(out, "{}.{digits:0>1}", self.0[0])
    }
}
