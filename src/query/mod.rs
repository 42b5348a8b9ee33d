//! Questions about a whole table.

mod export;
mod openings;
mod survey;

pub(crate) use export::{Selection, as_text, export};
pub use openings::Opening;
pub(crate) use openings::openings;
pub(crate) use survey::{Survey, survey};
