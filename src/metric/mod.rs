//! The kinds of table that a game can have.

use std::fmt;

/// What a table says of each position. Each metric has a file of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Win, loss or draw.
    #[default]
    Outcome,
    /// Also the moves until the end, when the winner hurries and the loser delays.
    Distance,
    /// The Sprague-Grundy value, which is zero exactly for a loss. In misère play it is the size of
    /// the Nim heap that makes the sum a loss: 1 where there is no move, and otherwise the least
    /// that no option has. Misère nimbers of parts do not add.
    Nimber,
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Self] = &[Self::Outcome, Self::Distance, Self::Nimber];

    /// `outcome`, `distance` or `nimber`.
    pub fn name(self) -> &'static str {
        ["outcome", "distance", "nimber"][self as usize]
    }

    /// The metric with this [name](Metric::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|metric| metric.name() == name)
    }
}
