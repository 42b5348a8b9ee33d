//! The public interface, on which every front end is built.

mod own_game;
mod tablebase;

pub use own_game::self_test;
pub use tablebase::{Position, Prober, Tablebase};
