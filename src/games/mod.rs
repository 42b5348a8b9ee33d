//! The games. Each has plain rules, an index, and perhaps a tuned kernel; [`Game`] ties them together.

mod answer;
mod balanced;
pub(crate) mod counting;
mod exact;
mod game;
pub(crate) mod grid;
mod own;
mod reachable;
mod spec;
mod stored_name;

pub(crate) mod blackboard;
pub(crate) mod chomp;
pub(crate) mod coins;
pub(crate) mod divisor;
pub(crate) mod dominoes;
pub(crate) mod graph;
pub(crate) mod hackenbush;
pub(crate) mod heaps;
pub(crate) mod knight;
pub(crate) mod multiply;
pub(crate) mod row;
pub(crate) mod subset;
pub(crate) mod tictactoe;
pub(crate) mod triangle;
pub(crate) mod ukodus;

pub use answer::{Answer, Move, Source, Step};
pub(crate) use answer::{Request, best_line, option_values, standard_answer};
pub use game::About;
pub(crate) use game::{Found, Game, Listed, Lookup, Notation, refuse_metric};
pub(crate) use own::Own;
pub use own::Rules;
pub use reachable::Index;
pub(crate) use spec::Spec;
pub(crate) use stored_name::{digest_name, stored_name};

#[cfg(test)]
mod tests;
