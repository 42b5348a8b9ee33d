//! The forms in which a position can be given to a probe.

use std::any::Any;

/// A position, in one of the forms that a probe takes. Text and numbers convert by themselves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Query<'a> {
    /// The start of the game.
    Start,
    /// As on the command line.
    Text(&'a str),
    /// Chomp takes its row lengths. Cram takes a bitboard of the free cells, row by row from bit 0,
    /// and Domineering the same with 0 or 1 after it for Vertical or Horizontal to move. Other
    /// games say what they take in [`Game::parse_numbers`](crate::game::Game::parse_numbers).
    Numbers(&'a [u64]),
    /// A [board](crate::Boards): its cells, row by row, and 0 if the side that starts is to move or
    /// else 1. That may be left out where the board tells.
    Cells(&'a [i8], Option<u8>),
    /// A value of the game's own position type. It is trusted to be a position of that size.
    Typed(&'a (dyn Any + Send + Sync)),
}

impl<'a> From<&'a str> for Query<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Query<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

/// `None` is the start.
impl<'a> From<Option<&'a str>> for Query<'a> {
    fn from(text: Option<&'a str>) -> Self {
        text.map_or(Self::Start, Self::Text)
    }
}

impl<'a> From<&'a u64> for Query<'a> {
    fn from(number: &'a u64) -> Self {
        Self::Numbers(std::slice::from_ref(number))
    }
}

impl<'a> From<&'a [u64]> for Query<'a> {
    fn from(numbers: &'a [u64]) -> Self {
        Self::Numbers(numbers)
    }
}

impl<'a, const N: usize> From<&'a [u64; N]> for Query<'a> {
    fn from(numbers: &'a [u64; N]) -> Self {
        Self::Numbers(numbers)
    }
}
