//! The slots of a game that has only its rules, and its moves as a network between them.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::dictionary::{self, Dictionary};
use super::numbered::Numbered;
use crate::error::{Error, Result};
use crate::game::{Game, Index, Metric, Outcome, TableIndex};
use crate::slabs::Task;
use crate::solve::discover::{discover, locate};
use crate::solve::network::{Network, solve_network};
use crate::table::{Layout, TableFile};
use crate::text::quote;

/// Small, since values in no useful order gain little from a large block, and cost more to read.
const BLOCK_SLOTS: usize = 1 << 11;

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

pub(crate) struct Slots<G: Game> {
    game: Arc<G>,
    numbering: Numbering<G>,
}

/// Each kind numbers canonical positions only.
enum Numbering<G: Game> {
    Found { sorted: Vec<G::Position>, sections: [Vec<u8>; 2] },
    Stored(Box<Dictionary<G::Position>>),
    Own(Numbered<G, Box<dyn Index<G::Position>>>),
}

impl<G: Game> Slots<G> {
    /// For a new table. `watch` hears how many positions have been found, and may stop the search.
    pub(super) fn find(game: &Arc<G>, mut watch: impl FnMut(u64) -> Result<()>) -> Result<Self> {
        let start = game.canonical(&game.start());
        if let Some(index) = Numbered::of(game) {
            let slots = Self { game: game.clone(), numbering: Numbering::Own(index.boxed()) };
            return slots.slot(&start)?.ok_or_else(|| slots.left_out(&start)).map(|_| slots);
        }
        let children = |position: &_, found: &mut _| canonical_children(&**game, position, found);
        let sorted = discover(start, children, |found| watch(found as u64))?;
        let sections = dictionary::sections(&**game, &sorted)?;
        Ok(Self { game: game.clone(), numbering: Numbering::Found { sorted, sections } })
    }

    pub(super) fn open(game: &Arc<G>, file: &Arc<TableFile>) -> Result<Self> {
        let numbering = match Numbered::of(game) {
            Some(_) if !file.header().sections.is_empty() => return Err(file.wrong_index()),
            Some(index) => Numbering::Own(index.boxed()),
            None => Numbering::Stored(Box::new(Dictionary::open(file)?)),
        };
        Ok(Self { game: game.clone(), numbering })
    }

    /// The code of every slot.
    pub(super) fn solve(&self, metric: Metric, task: &Task) -> Result<Vec<u32>> {
        let moves = Moves { slots: self, failure: OnceLock::new() };
        let codes = solve_network(&moves, metric, task);
        moves.failure.into_inner().map_or(codes, Err)
    }

    fn left_out(&self, position: &G::Position) -> Error {
        let position = quote(&self.game.write(position));
        Error::bad_input(format!(
            "play reaches {position}, but the game's index has no slot for it"
        ))
    }

    /// Whether the table may lack finished positions that play reaches.
    pub(super) fn may_leave_out_endings(&self) -> bool {
        matches!(self.numbering, Numbering::Own(_)) && self.game.longest_play().is_some()
    }
}

impl<G: Game> Layout for Slots<G> {
    fn slots(&self) -> u64 {
        match &self.numbering {
            Numbering::Found { sorted, .. } => sorted.len() as u64,
            Numbering::Stored(dictionary) => dictionary.count(),
            Numbering::Own(index) => index.slots(),
        }
    }

    fn block_slots(&self) -> usize {
        match &self.numbering {
            Numbering::Own(index) if self.may_leave_out_endings() => index.block_slots(),
            _ => BLOCK_SLOTS,
        }
    }
}

impl<G: Game> TableIndex for Slots<G> {
    type Position = G::Position;

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        let canonical = || self.game.canonical(position);
        match &self.numbering {
            Numbering::Found { sorted, .. } => {
                Ok(sorted.binary_search(&canonical()).ok().map(|it| it as u64))
            }
            Numbering::Stored(dictionary) => dictionary.find(&*self.game, &canonical()),
            Numbering::Own(index) => index.slot(position),
        }
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(match &self.numbering {
            Numbering::Found { sorted, .. } => Some(sorted[slot as usize].clone()),
            Numbering::Stored(dictionary) => Some(dictionary.get(&*self.game, slot)?.clone()),
            Numbering::Own(index) => index.position(slot)?,
        })
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.game.class_size(position)
    }

    fn sections(&self) -> Vec<&[u8]> {
        match &self.numbering {
            Numbering::Found { sections, .. } => sections.iter().map(Vec::as_slice).collect(),
            _ => Vec::new(),
        }
    }
}

struct Moves<'a, G: Game> {
    slots: &'a Slots<G>,
    /// The first fault of the game's own index. The solver runs on, and its result is dropped.
    failure: OnceLock<Error>,
}

impl<G: Game> Network for Moves<'_, G> {
    fn len(&self) -> usize {
        self.slots.slots() as usize
    }

    fn children(&self, slot: u32, found: &mut Vec<u32>) {
        let Ok(Some(position)) = self.slots.position(slot.into()) else { return };
        let mut children = Vec::with_capacity(32);
        canonical_children(&*self.slots.game, &position, &mut children);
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
