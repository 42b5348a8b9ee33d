//! The tables of a game with neither index nor key: the positions that play reaches, in their own
//! order. They are all in memory, as a single tier.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::dictionary::Sorted;
use super::estimate;
use super::network::{Numbering, RulesNetwork};
use super::shared::{Plain, TEXT_AND_VALUE_BYTES, canonical_children, check_count};
use crate::error::Result;
use crate::game::{Game, Metric, stored_form};
use crate::model::{AnyIndex, Goal, IndexOf, Read, TableIndex, Tabulation, any_index};
use crate::slabs::{Estimate, Run, SolveWith, Solver, Task};
use crate::solve::discover::discover;
use crate::solve::tiers::{self, TierPlan};
use crate::table::{Layout, SectionBytes};

pub(super) struct ByOrder<G>(pub(super) Plain<G>);

struct Listed<G: Game> {
    plain: Plain<G>,
    positions: Sorted<G::Position>,
}

impl<G: Game> ByOrder<G> {
    fn find(&self, task: &Task) -> Result<Sorted<G::Position>> {
        let game = &self.0.game;
        let children = |parents: &[_], found: &mut _| {
            parents.iter().for_each(|parent| canonical_children(&**game, parent, found));
            Ok(())
        };
        let mut watch = task.watch_search(size_of::<G::Position>() as u64, TEXT_AND_VALUE_BYTES);
        let mut known = 0;
        let sorted =
            discover(vec![stored_form(&**game, &game.start())], &children, &mut |found| {
                check_count(found as u64)?;
                task.advance((found - std::mem::replace(&mut known, found)) as u64)?;
                watch(found)
            })?;
        Sorted::new(&**game, sorted)
    }
}

impl<G: Game> Tabulation for ByOrder<G> {
    fn stored_metric(&self, metric: Metric) -> Metric {
        self.0.stored_metric(metric)
    }

    fn estimate(&self, _: Metric) -> Result<Estimate> {
        Ok(estimate::in_one_tier(&*self.0.game, None))
    }

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        let positions = match table {
            IndexOf::New(task, _) => self.find(task)?,
            IndexOf::Stored(file) => Sorted::open(file)?,
        };
        any_index(self.0.game.clone(), Arc::new(Listed { plain: self.0.clone(), positions }))
    }

    fn solver<'a>(&'a self, goal @ Goal { index, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        let numbering: Numbering<G> =
            Numbering::Order(index.get::<Listed<G>>().positions.unsolved());
        let (network, plan) =
            (RulesNetwork::new(&self.0, numbering), TierPlan::of_index(&[0], index.slots()));
        Box::new(SolveWith(move |run: &Run| tiers::solve(&network, &plan, goal, run)))
    }
}

impl<G: Game> Layout for Listed<G> {
    fn slots(&self) -> u64 {
        self.positions.count()
    }
}

impl<G: Game> TableIndex for Listed<G> {
    type Position = G::Position;

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        self.positions.find(&*self.plain.game, &stored_form(&*self.plain.game, position))
    }

    fn label(&self, position: &G::Position) -> u64 {
        xxh3_64(self.plain.game.write(&stored_form(&*self.plain.game, position)).as_bytes())
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        self.positions.get(&*self.plain.game, slot).map(Some)
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        self.positions.sections()
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.plain.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.plain.game.class_size(position)
    }

    fn derive(&self, _: &impl Game, _: Metric, position: &G::Position, _: Read) -> Result<u64> {
        Err(self.plain.outside(position))
    }
}
