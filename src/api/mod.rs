//! The public interface, on which every front end is built.

mod any_game;
mod catalogue;
mod inline;
mod own_game;
mod rules;
mod tablebase;

pub(crate) use any_game::{AnyGame, AnyProber, Erased};
pub(crate) use catalogue::Catalogue;
pub use own_game::{run, self_test};
pub use rules::Rules;
pub use tablebase::{Position, Prober, Tablebase};
