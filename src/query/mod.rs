//! Questions about a whole table.

mod export;
mod openings;
mod survey;

pub use export::Selection;
pub(crate) use export::export;
pub use openings::Opening;
pub(crate) use openings::openings;
pub use survey::Survey;
pub(crate) use survey::survey;
