//! The slots of a [`Reachable`] game, and its moves as a network between them.

use std::sync::{Arc, OnceLock};

use super::dictionary::{self, Dictionary};
use super::{Index as OwnIndex, Reachable};
use crate::error::{Error, Result};
use crate::game::{Index, Metric, Outcome, Rules};
use crate::solve::discover::{discover, locate};
use crate::solve::network::{Network, solve_network};
use crate::solve::task::Task;
use crate::table::{Layout, TableFile};
use crate::text::quote;

pub(crate) struct Slots<G: Reachable> {
    game: G,
    numbering: Numbering<G::Position>,
}

/// Each kind numbers least images only.
enum Numbering<Position> {
    Found { sorted: Vec<Position>, sections: [Vec<u8>; 2] },
    Stored(Box<Dictionary<Position>>),
    Own(Box<dyn OwnIndex<Position>>),
}

impl<G: Reachable> Slots<G> {
    /// For a new table. `watch` hears how many positions have been found, and may stop the search.
    pub(super) fn find(game: &G, mut watch: impl FnMut(u64) -> Result<()>) -> Result<Self> {
        let start = game.least_image(&game.start());
        if let Some(index) = game.own_index() {
            let slots = Self { game: game.clone(), numbering: Numbering::Own(index) };
            return slots.slot(&start)?.ok_or_else(|| slots.left_out(&start)).map(|_| slots);
        }
        let children = |position: &_, found: &mut _| game.least_children(position, found);
        let sorted = discover(start, children, |found| watch(found as u64))?;
        let sections = dictionary::sections(game, &sorted)?;
        Ok(Self { game: game.clone(), numbering: Numbering::Found { sorted, sections } })
    }

    pub(super) fn open(game: &G, file: &Arc<TableFile>) -> Result<Self> {
        let numbering = match game.own_index() {
            Some(_) if !file.header().sections.is_empty() => return Err(file.misfit()),
            Some(index) => Numbering::Own(index),
            None => Numbering::Stored(Box::new(Dictionary::open(file)?)),
        };
        Ok(Self { game: game.clone(), numbering })
    }

    /// The code of every slot.
    pub(super) fn solve(&self, metric: Metric, task: &Task) -> Result<Vec<u32>> {
        let moves = Moves { slots: self, failure: OnceLock::new() };
        let codes = solve_network(&moves, self.game.stored_metric(metric), task);
        moves.failure.into_inner().map_or(codes, Err)
    }

    fn left_out(&self, position: &G::Position) -> Error {
        let position = quote(&self.game.write(position));
        Error::bad_input(format!(
            "play reaches {position}, but the game's index has no slot for it"
        ))
    }

    /// An index that gave two positions one slot would give one of them a wrong value.
    fn own_slot(
        &self,
        index: &dyn OwnIndex<G::Position>,
        position: &G::Position,
    ) -> Result<Option<u64>> {
        match index.slot(position) {
            Some(slot)
                if slot >= index.slots() || index.position(slot).as_ref() != Some(position) =>
            {
                Err(Error::bad_input(format!(
                    "the game's index puts {} in slot {slot}, but does not find it there; make \
                     `slot` and `position` undo each other, below `slots`",
                    quote(&self.game.write(position))
                )))
            }
            slot => Ok(slot),
        }
    }
}

impl<G: Reachable> Layout for Slots<G> {
    fn slots(&self) -> u64 {
        match &self.numbering {
            Numbering::Found { sorted, .. } => sorted.len() as u64,
            Numbering::Stored(dictionary) => dictionary.count(),
            Numbering::Own(index) => index.slots(),
        }
    }

    fn block_slots(&self) -> usize {
        1 << 11
    }
}

impl<G: Reachable> Index for Slots<G> {
    type Position = G::Position;

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let least = self.game.least_image(position);
        match &self.numbering {
            Numbering::Found { sorted, .. } => {
                Ok(sorted.binary_search(&least).ok().map(|it| it as u64))
            }
            Numbering::Stored(dictionary) => dictionary.find(&self.game, &least),
            Numbering::Own(index) => self.own_slot(&**index, &least),
        }
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(match &self.numbering {
            Numbering::Found { sorted, .. } => Some(sorted[slot as usize].clone()),
            Numbering::Stored(dictionary) => Some(dictionary.get(&self.game, slot)?.clone()),
            Numbering::Own(index) => index.position(slot).filter(|position| {
                self.game.least_image(position) == *position && index.slot(position) == Some(slot)
            }),
        })
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.game.distinct_images(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.game.image_count(position)
    }

    fn sections(&self) -> Vec<&[u8]> {
        match &self.numbering {
            Numbering::Found { sections, .. } => sections.iter().map(Vec::as_slice).collect(),
            _ => Vec::new(),
        }
    }

    /// A position outside the table is refused, since play from it may never come back in.
    fn look_up<R: Rules<Position = G::Position>>(
        &self,
        _rules: &R,
        _metric: Metric,
        position: &G::Position,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        read(self.slot(position)?.ok_or_else(|| {
            Error::bad_input(format!(
                "{} cannot be reached from the start of {}; choose a start that leads to it",
                quote(&self.game.write(position)),
                self.game.name_and_size()
            ))
        })?)
    }
}

struct Moves<'a, G: Reachable> {
    slots: &'a Slots<G>,
    /// The first fault of the game's own index. The solver runs on, and its result is dropped.
    failure: OnceLock<Error>,
}

impl<G: Reachable> Network for Moves<'_, G> {
    fn len(&self) -> usize {
        self.slots.slots() as usize
    }

    fn children(&self, slot: u32, found: &mut Vec<u32>) {
        let Ok(Some(position)) = self.slots.position(slot.into()) else { return };
        let mut children = Vec::with_capacity(32);
        self.slots.game.least_children(&position, &mut children);
        if let Numbering::Found { sorted, .. } = &self.slots.numbering {
            return locate(sorted, &children, found);
        }
        for child in &children {
            match self
                .slots
                .slot(child)
                .and_then(|slot| slot.ok_or_else(|| self.slots.left_out(child)))
            {
                Ok(slot) => found.push(slot as u32),
                Err(error) => _ = self.failure.set(error),
            }
        }
    }

    fn ending(&self, slot: u32) -> Outcome {
        let position = self.slots.position(slot.into()).ok().flatten();
        position.map_or(Outcome::Loss, |position| self.slots.game.ending(&position))
    }
}
