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
mod kalah;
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

use crate::model::Kind;
use crate::solve::{Plain, plain_kind};

/// Every built-in game, in the order in which they are listed to users. Of games that share a name,
/// the one that is listed comes first.
pub(crate) fn built_in() -> Vec<Kind> {
    [
        Kind::tuned::<chomp::Chomp>(),
        plain_kind::<chomp::SolidChomp>(Plain::by_key),
        Kind::tuned::<dominoes::Dominoes>(),
        Kind::tuned::<tictactoe::TicTacToe>(),
        Kind::tuned::<divisor::Divisor>(),
        Kind::tuned::<knight::Knight>(),
        Kind::tuned::<hackenbush::Hackenbush>(),
        plain_kind::<multiply::Multiply>(Plain::by_index),
        Kind::tuned::<coins::Coins>(),
        Kind::tuned::<blackboard::Blackboard>(),
        plain_kind::<triangle::Triangle>(Plain::by_order),
        Kind::tuned::<row::Row>(),
        plain_kind::<ukodus::Ukodus>(Plain::by_order),
        plain_kind::<connect4::ConnectFour>(|game| game.searched(connect4::tree, Plain::by_key)),
        plain_kind::<quixo::Quixo>(Plain::by_index),
        Kind::tuned::<kalah::Kalah>(),
        Kind::tuned::<heaps::Nim>(),
        Kind::tuned::<heaps::Subtraction>(),
        Kind::tuned::<heaps::Octal>(),
        Kind::tuned::<graph::Graph>(),
        Kind::tuned::<packing::Packing>(),
    ]
    .concat()
}
