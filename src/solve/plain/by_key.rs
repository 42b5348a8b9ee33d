//! The tables of a game that has a [`Key`]: the positions that play reaches, sorted by tier and then by key.

use std::sync::Arc;

use parking_lot::Mutex;

use super::checked::ByKey;
use super::estimate;
use super::network::{Numbering, RulesNetwork};
use crate::error::Result;
use crate::game::{Absent, Game, Key, Metric, key_label, stored_form};
use crate::model::{AnyIndex, Goal, IndexOf, Read, TableIndex, Tabulation, any_index};
use crate::slabs::{Estimate, Run, SolveWith, Solver};
use crate::solve::tiers::{self, Found, TierPlan};
use crate::table::{KeyPages, Layout, PAGE_KEYS, SectionBytes};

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
                Keys::New(tiers::search(&self.network(), start, task)?)
            }
            IndexOf::Stored(file) => Keys::Stored(KeyPages::open(file)?),
        };
        any_index(game, Arc::new(Listed { packing: self, keys, last_page: Mutex::default() }))
    }

    fn solver<'a>(&'a self, goal: Goal<'a>) -> Box<dyn Solver + 'a> {
        let Keys::New(found) = &goal.index.get::<Listed<G, K>>().keys else {
            unreachable!("only a new table is solved")
        };
        let (network, plan) = (self.network(), TierPlan::of_found(found));
        Box::new(SolveWith(move |run: &Run| tiers::solve(&network, &plan, goal, run)))
    }
}

impl<G: Game, K: Key<G::Position>> ByKey<G, K> {
    fn network(&self) -> RulesNetwork<'_, G, Absent, K> {
        RulesNetwork::new(&self.plain, Numbering::Key(self))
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
