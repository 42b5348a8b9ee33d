//! Questions about a whole table.

mod export;
mod rectangles;
mod survey;

pub(crate) use export::{Selection, as_text, export};
pub(crate) use rectangles::{Opening, count_rectangles};
pub(crate) use survey::{Stage, Survey, survey};
