//! A game as the solver sees it: keys, and the moves between them, a batch at a time.

use crate::bits::Unsigned;
use crate::error::{Error, Result};
use crate::game::{AnyPosition, Metric, Outcome};
use crate::metric::Counts;
use crate::model::Audit;

/// The positions of a game, one of each class of symmetric images, by their keys.
pub(crate) trait Network<K>: Sync {
    fn is_misere(&self) -> bool;

    /// Appends a row of children for the first of `keys`, and for as many more as make a batch. A network
    /// with no un-moves may ignore [`Moves::portion`].
    fn moves(&self, keys: &[K], moves: &mut Moves<K>) -> Result<()>;

    /// Appends a list of parents for each of `keys`, unless the game has no un-moves. A parent that
    /// has no key is given as the largest `K`.
    fn unmoves(&self, _keys: &[K], _parents: &mut Lists<K>) {}

    /// The moves that retrograde analysis should make first, in the tier of a position that has an inner one.
    fn portion(&self, _parent: K) -> Result<Portion> {
        Ok(Portion::All)
    }

    /// The outcomes of positions with these codes, symmetric images included.
    fn count(&self, keys: &[K], codes: &[u32], metric: Metric) -> Counts;

    /// For a game whose symmetries and un-moves are to be checked.
    fn audit(&self) -> Option<&dyn Audit> {
        None
    }

    /// For those checks, and to ask other tables. `None` for a gap.
    fn position(&self, key: K) -> Option<AnyPosition>;

    /// A position as text, in quotes, for an error.
    fn name(&self, key: K) -> String;
}

/// Where a move leads.
#[derive(Clone, Copy)]
pub(crate) struct Child<K> {
    pub(crate) key: K,
    /// The game's own number for the tier. It is 0 where keys are slots, which tell it themselves.
    pub(crate) tier: u32,
    pub(crate) keeps_turn: bool,
    pub(crate) points: i16,
    /// Whether it is finished and is not to be looked up. `key` then holds its ending, as [`Row::known`] does.
    pub(crate) is_left_out: bool,
}

impl<K: Unsigned> Child<K> {
    /// Its key and its tier are still to be filled in.
    #[inline(always)]
    pub(crate) fn new(keeps_turn: bool, points: i16) -> Self {
        Self { key: K::zero(), tier: 0, keeps_turn, points, is_left_out: false }
    }

    #[inline(always)]
    pub(crate) fn leave_out(&mut self, ending: Outcome, points: i16) {
        let known = Metric::Distance.encode(ending.after(0)) | u64::from(points as u16) << 16;
        (self.is_left_out, self.key) = (true, K::widen(known));
    }
}

/// Lists, one after another.
#[derive(Default)]
pub(crate) struct Lists<T> {
    pub(crate) items: Vec<T>,
    pub(crate) ends: Vec<usize>,
}

impl<T> Lists<T> {
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}

/// The moves of one position.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Where its children end.
    pub(super) end: u32,
    /// If it has none, its code under [`Metric::Distance`], which is 0 for a gap in an index.
    /// The upper half holds the points of its ending.
    pub(super) known: u32,
    /// Whether it may have moves beyond the [`Portion`].
    pub(super) has_more: bool,
}

/// Which of a game's [two parts of moves](crate::game::Game::split_moves) are made.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Portion {
    #[default]
    All,
    /// All, with the finished positions that they lead to [left out](Child::leave_out).
    Unfinished,
    /// Those that the game does not give as inner. [`Row::has_more`] tells whether it has others.
    Exits,
    /// The first so many inner moves, of positions that are known to be no gaps.
    Inner(u32),
}

/// The moves of a run of positions.
#[derive(Default)]
pub(crate) struct Moves<K> {
    pub(crate) children: Vec<Child<K>>,
    pub(super) rows: Vec<Row>,
    pub(crate) shortcut: Shortcut,
    pub(crate) portion: Portion,
}

/// Whether to look first for a move that ends the game with a win. One of those spares all of a
/// position's lookups, but in many games they are too rare to pay for the looking.
#[derive(Default)]
pub(crate) struct Shortcut {
    pub(super) is_allowed: bool,
    /// Rises with each find and falls with each position.
    credit: i32,
}

impl Shortcut {
    /// A find pays for so many looks.
    const FIND: i32 = 6;
    const MOST_CREDIT: i32 = 1 << 10;
    /// Without credit, one position in so many is looked at.
    const PAUSE: i32 = 32;

    /// Has the next position looked at.
    pub(super) fn insist(&mut self) {
        *self = Self { is_allowed: true, credit: 1 };
    }

    /// Calls `look` for the next position if that seems worthwhile, and returns what it found.
    #[inline(always)]
    pub(crate) fn finds_win(&mut self, look: impl FnOnce() -> bool) -> bool {
        self.credit -= 1;
        if self.credit == -Self::PAUSE {
            self.credit = 0;
        }
        let is_found = self.is_allowed && self.credit >= 0 && look();
        self.credit = (self.credit + Self::FIND * i32::from(is_found)).min(Self::MOST_CREDIT);
        is_found
    }
}

impl<K> Moves<K> {
    /// A batch ends with the position that takes it past this many moves, and so stays in cache.
    pub(crate) const BATCH: usize = 1 << 10;

    pub(super) fn clear(&mut self) {
        self.children.clear();
        self.rows.clear();
    }

    /// Gives the children since the last row to the next position. One with neither children nor
    /// an `ending` is a gap in an index.
    #[inline(always)]
    pub(crate) fn end_row(&mut self, ending: Option<Outcome>) {
        let code = |outcome: Outcome| Metric::Distance.encode(outcome.after(0)) as u32;
        self.push_row(ending.map_or(0, code), false);
    }

    /// The same for a position that may have more moves than those.
    #[inline(always)]
    pub(crate) fn end_partial_row(&mut self) {
        self.push_row(0, true);
    }

    #[inline(always)]
    fn push_row(&mut self, known: u32, has_more: bool) {
        self.rows.push(Row { end: self.children.len() as u32, known, has_more });
    }

    /// Gives the last row, which has no children, the points of its ending.
    #[inline(always)]
    pub(crate) fn add_ending_points(&mut self, points: i16) {
        self.rows.last_mut().into_iter().for_each(|row| row.known |= (points as u32) << 16);
    }

    /// Adds a row for a position that the [`Shortcut`] has shown to win in one move.
    #[inline(always)]
    pub(crate) fn end_won_row(&mut self) {
        self.push_row(Metric::Distance.encode(Outcome::Win.after(1)) as u32, false);
    }

    /// Which of the positions has move `number`.
    pub(super) fn row_of(&self, number: usize) -> usize {
        self.rows.partition_point(|row| row.end as usize <= number)
    }
}

#[cold]
pub(super) fn falling_tier<K>(network: &dyn Network<K>, parent: K, child: K) -> Error {
    Error::bad_input(format!(
        "the move from {} to {} lowers the tier; number the tiers so that no move does",
        network.name(parent),
        network.name(child)
    ))
}

#[cold]
pub(super) fn wrong_part<K>(network: &dyn Network<K>, parent: K, is_inner: bool) -> Error {
    let (part, fault) = match is_inner {
        true => ("as inner", "leaves its tier or the index, or keeps the turn"),
        false => ("among the others", "stays within its tier and does not keep the turn"),
    };
    let parent = network.name(parent);
    Error::bad_input(format!("`split_moves` gives a move from {parent} {part}, but it {fault}"))
}

#[cold]
pub(crate) fn never_found(name: &str) -> Error {
    Error::bad_input(format!(
        "a move leads to {name}, which the search for positions did not meet; the rules must \
         depend on the position alone"
    ))
}
