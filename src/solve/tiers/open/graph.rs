//! An open tier as its solvers see it: places numbered from 0, joined by links.

use std::ops::Range;

use crate::error::Result;
use crate::solve::tiers::links::Links;

pub(super) trait Graph: Sync {
    fn len(&self) -> usize;

    /// One thread's access.
    fn cursor(&self) -> Box<dyn Cursor + '_>;
}

/// Which moves a caller needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    All,
    /// The others are listed, but without their codes.
    Inner,
}

pub(super) trait Cursor: Send {
    /// It answers for the first of the places, and for as many more as it likes.
    fn children(&mut self, places: Range<u32>, wanted: Wanted) -> Result<Links<'_>>;
}
