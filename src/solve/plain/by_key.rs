//! Numbering by the game's key: the positions that play reaches, sorted by tier and then by key.

use std::sync::Arc;

use parking_lot::Mutex;

use super::estimate;
use super::network::{Keying, RulesNetwork};
use super::shared::Plain;
use crate::error::{Error, Result};
use crate::game::{Game, Key, Metric, at_number, at_position, key_label, stored_form};
use crate::model::{AnyIndex, Goal, IndexOf, Read, TableIndex, Tabulation, any_index};
use crate::slabs::{Estimate, Run, SolveWith, Solver};
use crate::solve::tiers::{self, Child, Found, TierPlan};
use crate::table::{Address, KeyPages, Layout, PAGE_KEYS, SectionBytes};

pub(super) struct ByKey<G, K> {
    plain: Plain<G>,
    key: K,
}

struct Listed<G: Game, K: Key<G::Position>> {
    packing: Arc<ByKey<G, K>>,
    keys: Keys<K::Bits>,
    /// Of new keys: the first slot of the page that was last read, and its keys.
    last_page: Mutex<(u64, Vec<K::Bits>)>,
}

enum Keys<Bits> {
    New(Found<Bits>),
    Stored(KeyPages<Bits>),
}

impl<G: Game, K: Key<G::Position> + 'static> Tabulation for ByKey<G, K> {
    fn stored_metric(&self, metric: Metric) -> Metric {
        self.plain.stored_metric(metric)
    }

    fn estimate(&self, _: Metric) -> Result<Estimate> {
        Ok(estimate::keyed(&*self.plain.game, &self.key))
    }

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        let game = self.plain.game.clone();
        let keys = match table {
            IndexOf::New(task, _) => {
                let start = self.address(&stored_form(&*game, &game.start()))?;
                Keys::New(tiers::search(&RulesNetwork::new(&self.plain, &*self), start, task)?)
            }
            IndexOf::Stored(file) => Keys::Stored(KeyPages::open(file)?),
        };
        any_index(game, Arc::new(Listed { packing: self, keys, last_page: Mutex::default() }))
    }

    fn solver<'a>(&'a self, goal: Goal<'a>) -> Box<dyn Solver + 'a> {
        let Keys::New(found) = &goal.index.get::<Listed<G, K>>().keys else {
            unreachable!("only a new table is solved")
        };
        let (network, plan) = (RulesNetwork::new(&self.plain, self), TierPlan::of_found(found));
        Box::new(SolveWith(move |run: &Run| tiers::solve(&network, &plan, goal, run)))
    }
}

impl<G: Game, K: Key<G::Position>> ByKey<G, K> {
    pub(super) fn new(plain: Plain<G>, key: K) -> Self {
        Self { plain, key }
    }

    /// A key that two positions shared would give one of them a wrong value.
    #[inline(always)]
    fn address(&self, position: &G::Position) -> Result<Address<K::Bits>> {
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

impl<G: Game, K: Key<G::Position>> Keying<G::Position> for ByKey<G, K> {
    type Key = K::Bits;

    const IS_SEARCHED: bool = true;

    #[inline(always)]
    fn position(&self, key: K::Bits, _: bool) -> Option<G::Position> {
        Some(at_number(
            "key",
            key,
            #[inline(always)]
            || self.key.unpack(key),
        ))
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> Option<K::Bits> {
        Some(self.key.pack(position))
    }

    #[inline(always)]
    fn locate(&self, positions: &[G::Position], children: &mut [Child<K::Bits>]) -> Result<()> {
        for (position, child) in positions.iter().zip(children) {
            Address { tier: child.tier, key: child.key } = at_position(
                &*self.plain.game,
                position,
                #[inline(always)]
                || self.address(position),
            )?;
        }
        Ok(())
    }
}

impl<G: Game, K: Key<G::Position>> Layout for Listed<G, K> {
    fn slots(&self) -> u64 {
        match &self.keys {
            Keys::New(found) => found.slots(),
            Keys::Stored(pages) => pages.slots(),
        }
    }
}

impl<G: Game, K: Key<G::Position> + 'static> TableIndex for Listed<G, K> {
    type Position = G::Position;

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let address = self.packing.address(&stored_form(&*self.packing.plain.game, position))?;
        match &self.keys {
            Keys::New(found) => found.slot(address),
            Keys::Stored(pages) => pages.slot(address),
        }
    }

    fn label(&self, position: &G::Position) -> u64 {
        let ByKey { plain, key } = &*self.packing;
        let least = stored_form(&*plain.game, position);
        key_label(key.pack(&least), plain.game.tier(&least))
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        let key = match &self.keys {
            Keys::New(found) => {
                let (place, (first, keys)) = (slot % PAGE_KEYS as u64, &mut *self.last_page.lock());
                if keys.is_empty() || *first != slot - place {
                    (*first, *keys) = (slot - place, Vec::new());
                    found.read(&(*first..*first + PAGE_KEYS as u64), keys)?;
                }
                keys.get(place as usize).copied()
            }
            Keys::Stored(pages) => pages.key(slot)?,
        };
        Ok(key.map(|key| self.packing.key.unpack(key)))
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        if let Keys::New(found) = &self.keys { found.sections() } else { Vec::new() }
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.packing.plain.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.packing.plain.game.class_size(position)
    }

    fn derive(&self, _: &impl Game, _: Metric, position: &G::Position, _: Read) -> Result<u64> {
        Err(self.packing.plain.outside(position))
    }
}
