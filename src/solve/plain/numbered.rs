//! A game's own [`Index`] as the index of its table, checked at every use.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Game, Index, TableIndex};
use crate::table::Layout;
use crate::text::quote;

const SLOTS_SAMPLED: u64 = 256;

/// It numbers canonical positions only.
pub(crate) struct Numbered<G, I> {
    game: Arc<G>,
    index: I,
    moves_go_up: bool,
}

impl<G: Game> Numbered<G, ()> {
    /// If the game has an index.
    pub(super) fn of(game: &Arc<G>) -> Option<Numbered<G, impl Index<G::Position> + 'static>> {
        let mut numbered =
            Numbered { game: game.clone(), index: game.index()?, moves_go_up: false };
        let rises = |(slot, position): (u64, G::Position)| {
            let children = game.options(&position).into_iter();
            let slots =
                children.filter_map(|(_, child)| numbered.index.slot(&game.canonical(&child)));
            slots.map(|child| child.cmp(&slot) as i64).sum::<i64>()
        };
        numbered.moves_go_up = numbered.sample().0.into_iter().map(rises).sum::<i64>() > 0;
        Some(numbered)
    }
}

impl<G: Game, I: Index<G::Position> + 'static> Numbered<G, I> {
    /// The positions in some slots from all over the table, and how many slots were tried.
    pub(super) fn sample(&self) -> (Vec<(u64, G::Position)>, u64) {
        let (slots, mut random) = (self.slots(), fastrand::Rng::with_seed(0));
        let tried = slots.min(SLOTS_SAMPLED);
        let slot = |nth: u64| random.u64(nth * slots / tried..(nth + 1) * slots / tried);
        let filled = |slot| Some((slot, self.position(slot).ok()??));
        ((0..tried).map(slot).filter_map(filled).collect(), tried)
    }

    /// The same, with the type of the game's index hidden.
    pub(super) fn boxed(self) -> Numbered<G, Box<dyn Index<G::Position>>> {
        Numbered { game: self.game, index: Box::new(self.index), moves_go_up: self.moves_go_up }
    }

    #[cold]
    fn misplaced(&self, position: &G::Position, slot: u64) -> Error {
        Error::bad_input(format!(
            "the game's index puts {} in slot {slot}, but does not find it there; make `slot` and \
             `position` undo each other, below `slots`",
            quote(&self.game.write(position))
        ))
    }
}

impl<G: Game, I: Index<G::Position>> Layout for Numbered<G, I> {
    fn slots(&self) -> u64 {
        self.index.slots()
    }
}

impl<G: Game, I: Index<G::Position> + 'static> TableIndex for Numbered<G, I> {
    type Position = G::Position;

    fn moves_go_up(&self) -> bool {
        self.moves_go_up
    }

    /// An index that gave two positions one slot would give one of them a wrong value.
    #[inline]
    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let canonical = self.game.canonical(position);
        match self.index.slot(&canonical) {
            Some(slot)
                if slot >= self.slots()
                    || self.index.position(slot).as_ref() != Some(&canonical) =>
            {
                Err(self.misplaced(&canonical, slot))
            }
            slot => Ok(slot),
        }
    }

    #[inline]
    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(self.index.position(slot).filter(|position| {
            self.game.canonical(position) == *position && self.index.slot(position) == Some(slot)
        }))
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.game.class_size(position)
    }
}
