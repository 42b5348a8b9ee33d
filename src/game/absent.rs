//! The type of the key or the index that a game does not have.

use super::index::Index;
use super::key::Key;

/// No value of it exists, so an `Option` of it has no size, and code that needs one is never compiled.
pub(crate) enum Absent {}

impl<Position> Key<Position> for Absent {
    type Bits = u64;

    fn pack(&self, _: &Position) -> u64 {
        match *self {}
    }

    fn unpack(&self, _: u64) -> Position {
        match *self {}
    }
}

impl<Position> Index<Position> for Absent {
    fn slots(&self) -> u64 {
        match *self {}
    }

    fn slot(&self, _: &Position) -> Option<u64> {
        match *self {}
    }

    fn position(&self, _: u64) -> Option<Position> {
        match *self {}
    }
}
