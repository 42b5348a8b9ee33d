//! Numbering by the game's own [`Index`], which is checked at every use.

use std::sync::{Arc, OnceLock};

use super::network::{Keying, RulesNetwork};
use super::numbering::Numbering;
use crate::error::{Error, Result};
use crate::game::{Game, Index, Metric, TableIndex};
use crate::slabs::Run;
use crate::solve::tiers::{self, Child, Plan};
use crate::table::Layout;
use crate::text::quote;

const SLOTS_SAMPLED: u64 = 512;

pub(crate) struct ByIndex<G, I> {
    game: Arc<G>,
    index: I,
    slots: u64,
    moves_go_up: OnceLock<bool>,
}

impl<G: Game> ByIndex<G, ()> {
    /// If the game has an index.
    pub(super) fn of(game: &Arc<G>) -> Option<ByIndex<G, impl Index<G::Position> + 'static>> {
        let index = game.index()?;
        Some(ByIndex {
            game: game.clone(),
            slots: index.slots(),
            index,
            moves_go_up: OnceLock::new(),
        })
    }
}

impl<G: Game, I: Index<G::Position>> ByIndex<G, I> {
    /// The positions in some slots from all over the table, and how many slots were tried.
    pub(super) fn sample(&self) -> (Vec<(u64, G::Position)>, u64) {
        let (slots, mut random) = (self.slots, fastrand::Rng::with_seed(0));
        let tried = slots.min(SLOTS_SAMPLED);
        let start = |nth: u64| (u128::from(nth) * u128::from(slots) / u128::from(tried)) as u64;
        let slot = |nth: u64| random.u64(start(nth)..start(nth + 1));
        let filled = |slot| Some((slot, self.position_in(slot)?));
        ((0..tried).map(slot).filter_map(filled).collect(), tried)
    }

    /// The first slot of each tier, of which there is one at least.
    pub(super) fn tiers(&self) -> Result<Vec<u64>> {
        let mut starts = self.index.tiers();
        if !starts.is_sorted() || starts.last() > Some(&self.slots) {
            return Err(Error::bad_input(
                "the tiers of the game's index must start at slots that rise, up to `slots`",
            ));
        }
        starts.insert(0, 0);
        starts.dedup();
        Ok(starts)
    }

    /// For the memoised search. The solver of tiers makes the same checks slab by slab.
    pub(super) fn check_symmetries(&self) -> Result<()> {
        let network = RulesNetwork { game: &*self.game, keying: self };
        tiers::check_symmetries(&network, (self.slots, &|slot| slot), 1)
    }

    pub(super) fn may_leave_out_endings(&self) -> bool {
        self.game.longest_play().is_some() && self.index.tiers().iter().all(|&start| start == 0)
    }

    #[inline(always)]
    fn position_in(&self, slot: u64) -> Option<G::Position> {
        let position = self.index.position(slot)?;
        let is_own =
            self.game.canonical(&position) == position && self.index.slot(&position) == Some(slot);
        is_own.then_some(position)
    }

    /// An index that gave two positions one slot would give one of them a wrong value.
    #[inline(always)]
    fn checked_slot(&self, canonical: &G::Position) -> Result<Option<u64>> {
        match self.index.slot(canonical) {
            Some(slot)
                if slot >= self.slots || self.index.position(slot).as_ref() != Some(canonical) =>
            {
                Err(self.misplaced(canonical, slot))
            }
            slot => Ok(slot),
        }
    }

    /// The slot of a canonical position that must have one.
    #[inline(always)]
    pub(super) fn slot_of_reached(&self, canonical: &G::Position) -> Result<u64> {
        self.checked_slot(canonical)?.ok_or_else(|| self.left_out(canonical))
    }

    #[cold]
    fn misplaced(&self, position: &G::Position, slot: u64) -> Error {
        Error::bad_input(format!(
            "the game's index puts {} in slot {slot}, but does not find it there; make `slot` and \
             `position` undo each other, below `slots`",
            quote(&self.game.write(position))
        ))
    }

    #[cold]
    fn left_out(&self, position: &G::Position) -> Error {
        let position = quote(&self.game.write(position));
        Error::bad_input(format!(
            "play reaches {position}, but the game's index has no slot for it"
        ))
    }
}

impl<G: Game, I: Index<G::Position>> Keying<G::Position> for ByIndex<G, I> {
    type Key = u64;

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<G::Position> {
        self.position_in(slot)
    }

    #[inline(always)]
    fn known_position(&self, slot: u64) -> Option<G::Position> {
        self.index.position(slot)
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> Option<u64> {
        self.index.slot(position)
    }

    #[inline(always)]
    fn locate(&self, positions: &[G::Position], children: &mut [Child<u64>]) -> Result<()> {
        for (position, child) in positions.iter().zip(children) {
            child.key = self.slot_of_reached(position)?;
        }
        Ok(())
    }
}

impl<G: Game, I: Index<G::Position>> Numbering<G::Position> for ByIndex<G, I> {
    fn slots(&self) -> u64 {
        self.slots
    }

    #[inline]
    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        self.checked_slot(&self.game.canonical(position))
    }

    fn label(&self, position: &G::Position) -> u64 {
        self.index.slot(position).unwrap_or(u64::MAX)
    }

    #[inline]
    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(self.position_in(slot))
    }

    fn solve(&self, metric: Metric, run: &Run) -> Result<()> {
        let plan = Plan::of_index(&self.tiers()?, self.slots);
        tiers::solve(&RulesNetwork { game: &*self.game, keying: self }, &plan, metric, run)
    }
}

impl<G: Game, I: Index<G::Position>> Layout for ByIndex<G, I> {
    fn slots(&self) -> u64 {
        self.slots
    }
}

/// For the memoised search, which has the index compiled into it.
impl<G: Game, I: Index<G::Position> + 'static> TableIndex for ByIndex<G, I> {
    type Position = G::Position;

    fn moves_go_up(&self) -> bool {
        let rises = |(slot, position): (u64, G::Position)| {
            let children = self.game.options(&position).into_iter();
            let slots = children.filter_map(|(_, it)| self.index.slot(&self.game.canonical(&it)));
            slots.map(|child| child.cmp(&slot) as i64).sum::<i64>()
        };
        *self.moves_go_up.get_or_init(|| self.sample().0.into_iter().map(rises).sum::<i64>() > 0)
    }

    #[inline]
    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        Numbering::slot(self, position)
    }

    #[inline]
    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Numbering::position(self, slot)
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.game.class_size(position)
    }
}
