//! Numbering by the game's key: the positions that play reaches, sorted by tier and then by key.

use std::sync::Arc;

use parking_lot::Mutex;

use super::network::{Keying, RulesNetwork};
use super::numbering::Numbering;
use crate::error::{Error, Result};
use crate::game::{Game, Key, Metric, key_label};
use crate::slabs::{Run, Task};
use crate::solve::tiers::{self, Child, Found, Plan};
use crate::table::{Address, KeyPages, PAGE_KEYS, SectionBytes, TableFile};
use crate::text::quote;

pub(super) struct ByKey<G: Game, K: Key<G::Position>> {
    packing: Packing<G, K>,
    keys: Keys<K::Bits>,
    /// Of new keys: the first slot of the page that was last read, and its keys.
    last_page: Mutex<(u64, Vec<K::Bits>)>,
}

enum Keys<Bits> {
    New(Found<Bits>),
    Stored(KeyPages<Bits>),
}

struct Packing<G, K> {
    game: Arc<G>,
    key: K,
}

impl<G: Game, K: Key<G::Position>> ByKey<G, K> {
    pub(super) fn find(game: &Arc<G>, key: K, task: &Task) -> Result<Self> {
        let packing = Packing { game: game.clone(), key };
        let start = packing.address(&game.canonical(&game.start()))?;
        let found = tiers::search(&RulesNetwork { game: &**game, keying: &packing }, start, task)?;
        Ok(Self { packing, keys: Keys::New(found), last_page: Mutex::default() })
    }

    pub(super) fn open(game: &Arc<G>, key: K, file: &Arc<TableFile>) -> Result<Self> {
        let keys = Keys::Stored(KeyPages::open(file)?);
        Ok(Self { packing: Packing { game: game.clone(), key }, keys, last_page: Mutex::default() })
    }
}

impl<G: Game, K: Key<G::Position>> Packing<G, K> {
    /// A key that two positions shared would give one of them a wrong value.
    #[inline(always)]
    fn address(&self, position: &G::Position) -> Result<Address<K::Bits>> {
        let key = self.key.pack(position);
        if self.key.unpack(key) != *position {
            return Err(self.misread(position));
        }
        Ok(Address { tier: self.game.tier(position), key })
    }

    #[cold]
    fn misread(&self, position: &G::Position) -> Error {
        let read = self.key.unpack(self.key.pack(position));
        let [position, read] = [position, &read].map(|it| quote(&self.game.write(it)));
        Error::bad_input(format!(
            "the key of {position} unpacks as {read}; make the key hold all that tells positions apart"
        ))
    }
}

impl<G: Game, K: Key<G::Position>> Keying<G::Position> for Packing<G, K> {
    type Key = K::Bits;

    #[inline(always)]
    fn position(&self, key: K::Bits) -> Option<G::Position> {
        Some(self.key.unpack(key))
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> Option<K::Bits> {
        Some(self.key.pack(position))
    }

    #[inline(always)]
    fn locate(&self, positions: &[G::Position], children: &mut [Child<K::Bits>]) -> Result<()> {
        for (position, child) in positions.iter().zip(children) {
            Address { tier: child.tier, key: child.key } = self.address(position)?;
        }
        Ok(())
    }
}

impl<G: Game, K: Key<G::Position>> Numbering<G::Position> for ByKey<G, K> {
    fn slots(&self) -> u64 {
        match &self.keys {
            Keys::New(found) => found.slots(),
            Keys::Stored(pages) => pages.slots(),
        }
    }

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let address = self.packing.address(&self.packing.game.canonical(position))?;
        match &self.keys {
            Keys::New(found) => found.slot(address),
            Keys::Stored(pages) => pages.slot(address),
        }
    }

    fn label(&self, position: &G::Position) -> u64 {
        key_label(self.packing.key.pack(position), self.packing.game.tier(position))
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

    fn solve(&self, metric: Metric, run: &Run) -> Result<()> {
        let Keys::New(found) = &self.keys else { unreachable!("only a new table is solved") };
        let network = RulesNetwork { game: &*self.packing.game, keying: &self.packing };
        tiers::solve(&network, &Plan::of_found(found), metric, run)
    }
}
