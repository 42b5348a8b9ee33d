//! Helpers for the games whose positions are one or two numbers.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::text::{normalise, number, numbers};

/// `value`, if it lies from `least` to `most`. `what` names it in the error.
pub(crate) fn within(what: &str, value: u64, least: u64, most: u64) -> Result<u64> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err(Error::bad_input(format!("{what} must be from {least} to {most}, not {value}")))
}

/// Reads a whole number in any usual spelling, such as `12,000` or `1e6`, which must lie in `range`.
/// `what` names it in an error, as in "the heap".
pub fn whole_number(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
    within(what, number(&normalise(text))?, *range.start(), *range.end())
}

/// Two numbers as typed. `form` names them in the error.
pub(crate) fn pair(text: &str, form: &str) -> Result<(u64, u64)> {
    match numbers(&normalise(text))?[..] {
        [first, second] => Ok((first, second)),
        _ => Err(Error::bad_input(format!("two numbers are needed, as {form}"))),
    }
}

/// Numbers the cells of a triangle row by row, where row `r` has the columns 0 to `r`.
pub(crate) fn triangular_slot(row: u64, column: u64) -> u64 {
    row * (row + 1) / 2 + column
}

/// The row and column of a [`triangular_slot`].
pub(crate) fn triangular_cell(slot: u64) -> (u64, u64) {
    let row = ((8 * slot + 1).isqrt() - 1) / 2;
    (row, slot - triangular_slot(row, 0))
}
