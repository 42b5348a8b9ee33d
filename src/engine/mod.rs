//! What is done with a game and a folder: generating, probing, verifying and exporting.
//!
//! The work is generic over [`Game`](crate::games::Game), and so compiled for each one.
//! [`AnyGame`] puts it behind a pointer, for callers that only have a spec.

mod any_game;
mod catalogue;
mod export;
mod generate;
mod host;
mod info;
mod inline;
mod oracle;
mod rectangles;
mod resources;
mod shelf;
mod survey;
mod units;
mod verify;
mod workspace;

pub(crate) use any_game::{AnyGame, AnyOracle};
pub(crate) use catalogue::Catalogue;
pub(crate) use export::{Selection, as_text};
pub(crate) use generate::{Event, Generated, Settings};
pub use info::Info;
pub(crate) use rectangles::{Opening, count_rectangles};
pub(crate) use shelf::{Folder, PROGRAM, Shelf, file_name};
pub(crate) use survey::{Stage, Survey};
pub(crate) use units::{bytes, duration, grouped, rounded};
pub use verify::Receipt;
pub(crate) use verify::{Checks, check_bytes};

#[cfg(test)]
mod tests;
