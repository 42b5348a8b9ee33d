//! A position, as the tiles of the player to move and those of the other.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tiles {
    pub(super) o_to_move: bool,
    pub(super) mine: u16,
    pub(super) theirs: u16,
}

impl Tiles {
    #[inline]
    pub(super) fn of(x: u16, o: u16, o_to_move: bool) -> Self {
        let (mine, theirs) = if o_to_move { (o, x) } else { (x, o) };
        Self { o_to_move, mine, theirs }
    }
}

/// A table with an entry for every set.
pub(super) fn for_all_sets<T>(entry: impl FnMut(u16) -> T) -> Box<[T; 1 << 16]> {
    let entries: Box<[T]> = (0..=u16::MAX).map(entry).collect();
    entries.try_into().unwrap_or_else(|_| unreachable!("there are that many"))
}
