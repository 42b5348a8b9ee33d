//! A game's [`Index`] or [`Key`], checked at every use. Only a built-in game's index is trusted.

use super::shared::Plain;
use crate::bits::Unsigned;
use crate::error::{Error, Result};
use crate::game::{Game, Index, Key, Metric, at_number, at_position, has_no, stored_form};
use crate::metric::OUT_OF_RANGE;
use crate::solve::tiers::Child;
use crate::table::Address;

pub(super) struct ByIndex<G, I> {
    pub(super) plain: Plain<G>,
    pub(super) index: I,
    pub(super) slots: u64,
}

pub(super) struct ByKey<G, K> {
    pub(super) plain: Plain<G>,
    pub(super) key: K,
}

impl<G: Game, I: Index<G::Position>> ByIndex<G, I> {
    /// `None` for a gap, which is looked for only if the slot `may_be_gap`.
    #[inline(always)]
    pub(super) fn position_in(&self, slot: u64, may_be_gap: bool) -> Option<G::Position> {
        let (game, position) = (
            &*self.plain.game,
            at_number(
                "slot",
                slot,
                #[inline(always)]
                || self.index.position(slot),
            )?,
        );
        let is_own = !may_be_gap
            || at_position(
                game,
                &position,
                #[inline(always)]
                || {
                    stored_form(game, &position) == position
                        && self.index.slot(&position) == Some(slot)
                },
            );
        is_own.then_some(position)
    }

    /// An index that gave two positions one slot would give one of them a wrong value.
    #[inline(always)]
    pub(super) fn checked_slot(&self, canonical: &G::Position) -> Result<Option<u64>> {
        match self.index.slot(canonical) {
            Some(slot)
                if slot >= self.slots
                    || self.plain.audit.is_some()
                        && self.index.position(slot).as_ref() != Some(canonical) =>
            {
                Err(self.misplaced(canonical, slot))
            }
            slot => Ok(slot),
        }
    }

    /// Fills in the slot of a position that play reaches, or its ending if the index leaves it out.
    #[inline(always)]
    pub(super) fn locate<K: Unsigned>(
        &self,
        position: &G::Position,
        child: &mut Child<K>,
    ) -> Result<()> {
        let game = &*self.plain.game;
        match self.checked_slot(position)? {
            Some(slot) => child.key = K::widen(slot),
            None if game.is_finished(position) => {
                let points = game.ending_points(position).try_into();
                let points =
                    points.map_err(|_| has_no("this game", Metric::Score, OUT_OF_RANGE))?;
                child.leave_out(game.ending(position), points);
            }
            None => return Err(self.left_out(position)),
        }
        Ok(())
    }

    #[cold]
    fn misplaced(&self, position: &G::Position, slot: u64) -> Error {
        Error::bad_input(format!(
            "the game's index puts {} in slot {slot}, but does not find it there; make `slot` and \
             `position` undo each other, below `slots`",
            self.plain.name(position)
        ))
    }

    #[cold]
    pub(super) fn left_out(&self, position: &G::Position) -> Error {
        let position = self.plain.name(position);
        Error::bad_input(format!(
            "play reaches {position}, but the game's index has no slot for it"
        ))
    }
}

impl<G: Game, K: Key<G::Position>> ByKey<G, K> {
    /// A key that two positions shared would give one of them a wrong value.
    #[inline(always)]
    pub(super) fn address(&self, position: &G::Position) -> Result<Address<K::Bits>> {
        let key = self.key.pack(position);
        if self.key.unpack(key) != *position {
            return Err(self.misread(position));
        }
        Ok(Address { tier: self.plain.game.tier(position), key })
    }

    #[cold]
    fn misread(&self, position: &G::Position) -> Error {
        let read = self.key.unpack(self.key.pack(position));
        let [position, read] = [position, &read].map(|it| self.plain.name(it));
        Error::bad_input(format!(
            "the key of {position} unpacks as {read}; make the key hold all that tells positions apart"
        ))
    }
}
