//! The games. Each has plain rules, an index, and perhaps a tuned kernel; [`Game`] ties them together.

mod answer;
mod exact;
mod game;
pub(crate) mod grid;
mod spec;

pub(crate) mod chomp;
pub(crate) mod divisor;
pub(crate) mod dominoes;
pub(crate) mod hackenbush;
pub(crate) mod knight;
pub(crate) mod subset;
pub(crate) mod tictactoe;

pub use answer::{Answer, Move, Source, Step};
pub(crate) use answer::{Request, best_line, option_values, standard_answer};
pub use game::About;
pub(crate) use game::{Found, Game, Listed, Lookup, Notation, refuse_metric};
pub(crate) use spec::Spec;

#[cfg(test)]
mod tests;
