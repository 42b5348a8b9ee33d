//! The two players, the edges that each may cut, and who wins.

use std::cmp::Ordering;

/// A player. Left is Blue or Vertical, and gains from positive values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    /// In the order of every array that has an entry for each side.
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// An ordering by size, turned into one by this side's liking.
    pub(crate) fn liking(self, by_size: Ordering) -> Ordering {
        match self {
            Self::Left => by_size,
            Self::Right => by_size.reverse(),
        }
    }
}

/// The colour of a Hackenbush edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Colour {
    Blue,
    Red,
    Green,
}

impl Colour {
    /// The colour that a lower-case letter stands for in a stalk.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        match letter {
            'b' => Some(Self::Blue),
            'r' => Some(Self::Red),
            'g' => Some(Self::Green),
            _ => None,
        }
    }

    pub(crate) fn letter(self) -> char {
        match self {
            Self::Blue => 'B',
            Self::Red => 'R',
            Self::Green => 'G',
        }
    }

    /// The only side that may cut this colour; `None` for green.
    pub(crate) fn owner(self) -> Option<Side> {
        match self {
            Self::Blue => Some(Side::Left),
            Self::Red => Some(Side::Right),
            Self::Green => None,
        }
    }

    pub(crate) fn is_cut_by(self, side: Side) -> bool {
        self.owner() != Some(side.other())
    }

    /// Blue for red and red for blue.
    pub(crate) fn swapped(self) -> Self {
        match self {
            Self::Blue => Self::Red,
            Self::Red => Self::Blue,
            Self::Green => Self::Green,
        }
    }
}

/// Who wins a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// This side, whoever starts.
    Always(Side),
    First,
    Second,
}

impl Class {
    /// The class of a game that compares so with zero.
    pub(crate) fn from_sign(sign: Option<Ordering>) -> Self {
        match sign {
            Some(Ordering::Greater) => Self::Always(Side::Left),
            Some(Ordering::Less) => Self::Always(Side::Right),
            Some(Ordering::Equal) => Self::Second,
            None => Self::First,
        }
    }

    pub(crate) fn is_won_by_starting(self, side: Side) -> bool {
        self == Self::First || self == Self::Always(side)
    }

    /// The class's name in a game that gives its sides these names.
    pub(crate) fn name(self, sides: [&'static str; 2]) -> &'static str {
        match self {
            Self::Always(side) => sides[side as usize],
            Self::First => "first",
            Self::Second => "second",
        }
    }
}
