//! Text as people type and save it. Every parser in the crate starts from these helpers, so that
//! ordinary variations are forgiven in one place.

mod lines;
mod moves;
mod pattern;
mod positions;
mod records;
mod units;
mod words;

pub(crate) use lines::Lines;
pub(crate) use moves::move_named;
pub(crate) use pattern::Pattern;
pub(crate) use positions::PositionList;
pub(crate) use records::{Record, read_records};
pub(crate) use units::{bytes, duration, grouped, rounded};
pub(crate) use words::{dimensions, nearest, normalise, number, numbers, plain, quote};
