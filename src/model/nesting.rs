//! Answering from the table of another size.

use crate::game::Game;

/// A game whose positions keep their value on other boards.
pub(crate) trait Nesting: Game + Clone {
    /// A measure of this board, by which the smallest table that will do is chosen. `None` if no
    /// other table holds its positions.
    fn size(&self) -> Option<u64>;

    /// A position of `host` that is worth the same, if it has one.
    fn fit(&self, position: &Self::Position, host: &Self) -> Option<Self::Position>;

    /// The smallest game that the position fits.
    fn smallest_holding(&self, _position: &Self::Position) -> Self {
        self.clone()
    }
}
