//! Numbering for a game with neither index nor key: the positions that play reaches, in their own
//! order. They are all in memory, as a single tier.

use std::ops::ControlFlow;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::dictionary::{self, Dictionary};
use super::network::{Keying, RulesNetwork};
use super::numbering::Numbering;
use crate::error::{Error, Result};
use crate::game::{Game, Metric};
use crate::slabs::{Run, Task};
use crate::solve::discover::{discover, locate};
use crate::solve::tiers::{self, Child, MOST_OPEN_SLOTS, Plan};
use crate::table::{SectionBytes, TableFile};
use crate::text::quote;

/// Room for a position's text and value.
pub(super) const TEXT_AND_VALUE_BYTES: u64 = 10;

/// Appends the canonical image of each position one move away.
pub(super) fn canonical_children<G: Game>(
    game: &G,
    position: &G::Position,
    found: &mut Vec<G::Position>,
) {
    let _ = game.moves(position, |_, child: &_| {
        found.push(game.canonical(child));
        ControlFlow::Continue(())
    });
}

pub(super) fn check_count(positions: u64) -> Result<()> {
    if positions <= MOST_OPEN_SLOTS {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "a game without tiers is limited to {MOST_OPEN_SLOTS} positions; give it tiers, or choose \
         a smaller one"
    )))
}

pub(super) struct ByOrder<G: Game> {
    game: Arc<G>,
    positions: Positions<G::Position>,
}

enum Positions<P> {
    New { sorted: Vec<P>, sections: [Vec<u8>; 2] },
    Stored(Box<Dictionary<P>>),
}

impl<G: Game> ByOrder<G> {
    pub(super) fn find(game: &Arc<G>, task: &Task) -> Result<Self> {
        let children = |parents: &[_], found: &mut _| {
            parents.iter().for_each(|parent| canonical_children(&**game, parent, found));
            Ok(())
        };
        let mut watch = task.watch_search(size_of::<G::Position>() as u64, TEXT_AND_VALUE_BYTES);
        let mut known = 0;
        let sorted = discover(vec![game.canonical(&game.start())], &children, &mut |found| {
            check_count(found as u64)?;
            task.advance((found - std::mem::replace(&mut known, found)) as u64)?;
            watch(found)
        })?;
        let sections = dictionary::sections(&**game, &sorted)?;
        Ok(Self { game: game.clone(), positions: Positions::New { sorted, sections } })
    }

    pub(super) fn open(game: &Arc<G>, file: &Arc<TableFile>) -> Result<Self> {
        let positions = Positions::Stored(Box::new(Dictionary::open(file)?));
        Ok(Self { game: game.clone(), positions })
    }
}

impl<G: Game> Numbering<G::Position> for ByOrder<G> {
    fn slots(&self) -> u64 {
        match &self.positions {
            Positions::New { sorted, .. } => sorted.len() as u64,
            Positions::Stored(dictionary) => dictionary.count(),
        }
    }

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let (game, canonical) = (&*self.game, self.game.canonical(position));
        match &self.positions {
            Positions::New { sorted, .. } => Ok(Sorted { game, sorted }.key(&canonical)),
            Positions::Stored(dictionary) => dictionary.find(game, &canonical),
        }
    }

    fn label(&self, position: &G::Position) -> u64 {
        xxh3_64(self.game.write(position).as_bytes())
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(Some(match &self.positions {
            Positions::New { sorted, .. } => sorted[slot as usize].clone(),
            Positions::Stored(dictionary) => dictionary.get(&*self.game, slot)?.clone(),
        }))
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        let Positions::New { sections, .. } = &self.positions else { return Vec::new() };
        sections.iter().map(|bytes| SectionBytes::Slice(bytes)).collect()
    }

    fn solve(&self, metric: Metric, run: &Run) -> Result<()> {
        let Positions::New { sorted, .. } = &self.positions else {
            unreachable!("only a new table is solved")
        };
        let (game, plan) = (&*self.game, Plan::of_index(&[0], self.slots()));
        tiers::solve(&RulesNetwork { game, keying: &Sorted { game, sorted } }, &plan, metric, run)
    }
}

struct Sorted<'a, G: Game> {
    game: &'a G,
    sorted: &'a [G::Position],
}

impl<G: Game> Keying<G::Position> for Sorted<'_, G> {
    type Key = u64;

    #[inline]
    fn position(&self, slot: u64) -> Option<G::Position> {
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
