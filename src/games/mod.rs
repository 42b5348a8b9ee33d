//! The built-in games, one file or folder each, and their list.

pub(crate) mod blackboard;
pub(crate) mod chomp;
pub(crate) mod coins;
pub(crate) mod connect4;
pub(crate) mod divisor;
pub(crate) mod dominoes;
pub(crate) mod graph;
pub(crate) mod hackenbush;
pub(crate) mod heaps;
pub(crate) mod knight;
pub(crate) mod multiply;
pub(crate) mod packing;
mod quixo;
pub(crate) mod row;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tictactoe;
pub(crate) mod triangle;
pub(crate) mod ukodus;

use crate::game::Tuned;
use crate::solve::Plain;

/// Something that takes games by their types.
pub(crate) trait GameList {
    fn add<G: Tuned>(&mut self);
}

/// Adds every built-in game, in the order in which they are listed to users. Of games that
/// share a name, the one that is listed comes first.
pub(crate) fn add_built_in(list: &mut impl GameList) {
    list.add::<chomp::Chomp>();
    list.add::<Plain<chomp::SolidChomp>>();
    list.add::<dominoes::Dominoes>();
    list.add::<tictactoe::TicTacToe>();
    list.add::<divisor::Divisor>();
    list.add::<knight::Knight>();
    list.add::<hackenbush::Hackenbush>();
    list.add::<Plain<multiply::Multiply>>();
    list.add::<coins::Coins>();
    list.add::<blackboard::Blackboard>();
    list.add::<Plain<triangle::Triangle>>();
    list.add::<row::Row>();
    list.add::<Plain<ukodus::Ukodus>>();
    list.add::<Plain<connect4::ConnectFour>>();
    list.add::<Plain<quixo::Quixo>>();
    list.add::<heaps::Nim>();
    list.add::<heaps::Subtraction>();
    list.add::<heaps::Octal>();
    list.add::<graph::Graph>();
    list.add::<packing::Packing>();
}
