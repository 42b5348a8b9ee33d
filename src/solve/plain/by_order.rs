//! Numbering for a game with neither index nor key: the positions that play reaches, in their own
//! order. They are all in memory, as a single tier.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::dictionary::{self, Dictionary};
use super::estimate;
use super::network::{Keying, RulesNetwork};
use super::shared::{Plain, TEXT_AND_VALUE_BYTES, canonical_children, check_count};
use crate::error::Result;
use crate::game::{Game, Metric, stored_form};
use crate::model::{AnyIndex, Goal, IndexOf, Read, TableIndex, Tabulation, any_index};
use crate::slabs::{Estimate, Run, SolveWith, Solver, Task};
use crate::solve::discover::{discover, locate};
use crate::solve::tiers::{self, Child, TierPlan};
use crate::table::{Layout, SectionBytes};
use crate::text::quote;

pub(super) struct ByOrder<G>(pub(super) Plain<G>);

struct Listed<G: Game> {
    plain: Plain<G>,
    positions: Positions<G::Position>,
}

enum Positions<P> {
    New { sorted: Vec<P>, sections: [Vec<u8>; 2] },
    Stored(Box<Dictionary<P>>),
}

impl<G: Game> ByOrder<G> {
    fn find(&self, task: &Task) -> Result<Positions<G::Position>> {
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
        let sections = dictionary::sections(&**game, &sorted)?;
        Ok(Positions::New { sorted, sections })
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
            IndexOf::Stored(file) => Positions::Stored(Box::new(Dictionary::open(file)?)),
        };
        any_index(self.0.game.clone(), Arc::new(Listed { plain: self.0.clone(), positions }))
    }

    fn solver<'a>(&'a self, goal @ Goal { index, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        let Positions::New { sorted, .. } = &index.get::<Listed<G>>().positions else {
            unreachable!("only a new table is solved")
        };
        let (keying, plan) =
            (Sorted { game: &*self.0.game, sorted }, TierPlan::of_index(&[0], index.slots()));
        Box::new(SolveWith(move |run: &Run| {
            tiers::solve(&RulesNetwork::new(&self.0, &keying), &plan, goal, run)
        }))
    }
}

impl<G: Game> Layout for Listed<G> {
    fn slots(&self) -> u64 {
        match &self.positions {
            Positions::New { sorted, .. } => sorted.len() as u64,
            Positions::Stored(dictionary) => dictionary.count(),
        }
    }
}

impl<G: Game> TableIndex for Listed<G> {
    type Position = G::Position;

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let (game, canonical) = (&*self.plain.game, stored_form(&*self.plain.game, position));
        match &self.positions {
            Positions::New { sorted, .. } => Ok(Sorted { game, sorted }.key(&canonical)),
            Positions::Stored(dictionary) => dictionary.find(game, &canonical),
        }
    }

    fn label(&self, position: &G::Position) -> u64 {
        xxh3_64(self.plain.game.write(&stored_form(&*self.plain.game, position)).as_bytes())
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(Some(match &self.positions {
            Positions::New { sorted, .. } => sorted[slot as usize].clone(),
            Positions::Stored(dictionary) => dictionary.get(&*self.plain.game, slot)?.clone(),
        }))
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        let Positions::New { sections, .. } = &self.positions else { return Vec::new() };
        sections.iter().map(|bytes| SectionBytes::Slice(bytes)).collect()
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

struct Sorted<'a, G: Game> {
    game: &'a G,
    sorted: &'a [G::Position],
}

impl<G: Game> Keying<G::Position> for Sorted<'_, G> {
    type Key = u64;

    #[inline]
    fn position(&self, slot: u64, _: bool) -> Option<G::Position> {
        Some(self.sorted[slot as usize].clone())
    }

    fn key(&self, position: &G::Position) -> Option<u64> {
        self.sorted.binary_search(position).ok().map(|place| place as u64)
    }

    fn locate(&self, positions: &[G::Position], children: &mut [Child<u64>]) -> Result<()> {
        let mut places = Vec::with_capacity(positions.len());
        locate(self.sorted, positions, &mut places);
        for ((position, child), place) in positions.iter().zip(children).zip(places) {
            if self.sorted[place as usize] != *position {
                return Err(tiers::never_found(&quote(&self.game.write(position))));
            }
            child.key = place.into();
        }
        Ok(())
    }
}
