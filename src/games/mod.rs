//! The built-in games, one file or folder each.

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
pub(crate) mod tictactoe;
pub(crate) mod triangle;
pub(crate) mod ukodus;

#[cfg(test)]
pub(crate) mod tests;
