//! Checking one position at a time by the plain rules, which serves for any game.

use std::sync::Arc;

use fastrand::Rng;

use crate::bits::{Planes, Vector, VectorWidth};
use crate::error::{Error, Result};
use crate::game::{AnyPosition, Game, Outcome};
use crate::metric::Counts;
use crate::model::{Finding, FullCheck, back_up};
use crate::store::GameTable;
use crate::table::Decoded;

/// How many moves random play may go on for.
const LONGEST_PLAYOUT: usize = 64;

pub(super) struct PlainCheck<'a> {
    table: &'a GameTable,
    pub(super) decoded: Arc<Decoded>,
    /// For a table that [lacks distances](GameTable::lacks_distances): one that has them. A ring of
    /// false wins agrees with itself, but no distances that fall with every move can go with it.
    pub(super) witness: Option<&'a Self>,
}

impl<'a> PlainCheck<'a> {
    /// It keeps up to so many `bytes` of values decoded.
    pub(super) fn new(table: &'a GameTable, bytes: u64) -> Self {
        Self { table, decoded: Decoded::new(&table.codes, bytes).into(), witness: None }
    }

    #[inline(always)]
    fn code(&self, position: &AnyPosition) -> Result<u64> {
        self.table.holder().code(position, &|slot| self.decoded.get(slot))
    }

    /// The code that follows from those of the position's children.
    #[inline]
    fn expected(&self, position: &AnyPosition) -> Result<u64> {
        let GameTable { game, index, stored_metric: metric, .. } = self.table;
        match self.witness {
            Some(witness) => {
                let code = witness.code(position)?;
                witness.require(position, code)?;
                Ok(metric.encode(witness.table.decode(position, code)))
            }
            None if self.looks_ahead() => {
                back_up(&game.rules, *metric, position, |it| self.code(it))
            }
            None => index.back_up(*metric, position, &|slot| self.decoded.get(slot)),
        }
    }

    fn looks_ahead(&self) -> bool {
        self.table.codes.file().header().lookahead.is_some()
    }

    /// That of a stored slot's position.
    #[inline]
    fn code_in(&self, slot: u64, position: &AnyPosition) -> Result<u64> {
        if self.looks_ahead() { self.code(position) } else { self.decoded.get(slot) }
    }

    /// Fails unless `code` follows from the position's children.
    fn require(&self, position: &AnyPosition, code: u64) -> Result<()> {
        let expected = self.expected(position)?;
        if code == expected {
            return Ok(());
        }
        Err(self.table.wrong_value(position, code, expected))
    }

    /// Whether a slot stores a value, for each slot of the block that starts at `first`.
    fn stored_slots(&self, first: u64) -> Result<Planes> {
        let mut mask = Planes::new(self.block_slots() as usize);
        mask.plane_mut(0).fill(Vector::ONES);
        self.table.index.layout().mark_stored(VectorWidth::widest(), first, mask.plane_mut(0))?;
        Ok(mask)
    }

    fn block_slots(&self) -> u64 {
        self.table.codes.block_slots()
    }

    fn stored_loss_after(&self, position: &AnyPosition) -> Result<Option<AnyPosition>> {
        for (_, child) in self.table.game.rules.options(position) {
            if self.is_stored(&child)?
                && self.table.decode(&child, self.code(&child)?).outcome == Outcome::Loss
            {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    /// Whether the table holds a value for the position. Checking any other would prove nothing.
    fn is_stored(&self, position: &AnyPosition) -> Result<bool> {
        Ok(self.table.index.stored_slot(position)?.is_some())
    }

    /// Mostly a copy of a random slot's position; now and then one reached by random play.
    fn random_position(&self, random: &mut Rng) -> Result<AnyPosition> {
        let GameTable { game, index, .. } = self.table;
        let attempts = if random.u8(..32) == 0 { 0 } else { 1000 };
        for _ in 0..attempts {
            if let Some(position) = index.position(random.u64(..index.slots()))?
                && self.is_stored(&position)?
            {
                return Ok(random.choice(index.copies(&position)).unwrap_or(position));
            }
        }
        let mut position = game.rules.start();
        // An endgame's table lacks the start.
        if game.fit(&position, game).is_none() {
            let mut held = (random.u64(..index.slots())..index.slots()).chain(0..index.slots());
            position =
                held.find_map(|slot| index.position(slot).transpose()).unwrap_or(Ok(position))?;
        }
        let mut stored = position.clone();
        for _ in 0..random.usize(..LONGEST_PLAYOUT) {
            let Some((_, child)) = random.choice(game.rules.options(&position)) else { break };
            position = child;
            if self.is_stored(&position)? && (!game.rules.is_finished(&position) || random.bool()) {
                stored = position.clone();
            }
        }
        Ok(stored)
    }
}

/// Each block is a part.
impl FullCheck for PlainCheck<'_> {
    fn parts(&self) -> u64 {
        self.table.index.slots().div_ceil(self.block_slots())
    }

    fn first_slot(&self, block: u64) -> u64 {
        block * self.block_slots()
    }

    fn part_bytes(&self) -> u64 {
        self.block_slots() / 8
    }

    fn check(&self, block: u64) -> Result<Finding> {
        let (index, first) = (&self.table.index, self.first_slot(block));
        let (mask, mut stored, mut counts) = (self.stored_slots(first)?, 0, Counts::default());
        for (slot, is_stored) in (first..index.slots()).zip(mask.bits(0).iter().by_vals()) {
            let Some(position) = index.position(slot)? else { continue };
            let code = is_stored.then(|| self.code_in(slot, &position)).transpose()?;
            if is_stored && code != Some(self.expected(&position)?) {
                return Ok(Finding::Wrong { slot });
            }
            stored += u64::from(is_stored);
            if index.slot(&position)? == Some(slot) {
                let code = code.map_or_else(|| self.code(&position), Ok)?;
                let outcome = self.table.decode(&position, code).outcome;
                counts = counts + outcome.counted(index.copy_count(&position));
            }
        }
        Ok(Finding::Sound { stored, counts })
    }
}

impl PlainCheck<'_> {
    /// Checks so many random positions. A win is followed by the loss that it leads to, since in
    /// some games losses are too rare to be met by chance.
    pub(super) fn check_random(&self, positions: u64, random: &mut Rng) -> Result<Counts> {
        let (mut counts, mut next) = (Counts::default(), None);
        for _ in 0..positions {
            let (is_follow_up, position) = match next.take() {
                Some(position) => (true, position),
                None => (false, self.random_position(random)?),
            };
            let code = self.code(&position)?;
            self.require(&position, code)?;
            let outcome = self.table.decode(&position, code).outcome;
            counts = counts + outcome.counted(1);
            if outcome == Outcome::Win && !is_follow_up {
                next = self.stored_loss_after(&position)?;
            }
        }
        Ok(counts)
    }

    /// The error for a slot that a check has found wrong.
    pub(super) fn explain(&self, slot: u64) -> Error {
        let name = || -> Result<String> {
            let Some(position) = self.table.index.position(slot)? else {
                return Ok(format!("slot {slot}"));
            };
            let place = slot % self.block_slots();
            let code = match self.stored_slots(slot - place)?.get(place as usize) {
                0 => self.code(&position)?,
                _ => self.code_in(slot, &position)?,
            };
            self.require(&position, code)?;
            Ok(format!("position {}", self.table.game.rules.write(&position)))
        };
        // A check in bulk may have read a wrong copy of a child, which a probe would not read.
        let elsewhere = |name| format!("the value of {name} disagrees with those of its moves");
        name().map_or_else(|error| error, |name| self.table.codes.wrong(&elsewhere(name)))
    }
}
