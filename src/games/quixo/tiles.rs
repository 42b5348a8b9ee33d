//! A position, as the tiles of the player to move and those of the other.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tiles {
    pub(super) o_to_move: bool,
    pub(super) mine: u32,
    pub(super) theirs: u32,
}

impl Tiles {
    #[inline]
    pub(super) fn of(x: u32, o: u32, o_to_move: bool) -> Self {
        let (mine, theirs) = if o_to_move { (o, x) } else { (x, o) };
        Self { o_to_move, mine, theirs }
    }
}
