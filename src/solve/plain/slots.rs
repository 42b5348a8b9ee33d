//! The slots of a game that has only its rules: by its index, else by its key, else by the order of
//! its positions.

use std::sync::Arc;

use super::by_index::ByIndex;
use super::by_key::ByKey;
use super::by_order::ByOrder;
use super::numbering::Numbering;
use crate::error::Result;
use crate::game::{Game, Index, Metric, TableIndex};
use crate::slabs::{Run, Task};
use crate::table::{Layout, SectionBytes, TableFile};

/// Small, since values in no useful order gain little from a large block, and cost more to read.
const BLOCK_SLOTS: usize = 1 << 11;

pub(crate) struct Slots<G: Game> {
    game: Arc<G>,
    numbering: Box<dyn Numbering<G::Position>>,
    /// For a table that may lack the finished positions, and is solved by a memoised search.
    pub(super) may_leave_out_endings: bool,
    block_slots: usize,
}

impl<G: Game> Slots<G> {
    /// For a new table.
    pub(super) fn find(game: &Arc<G>, task: &Task) -> Result<Self> {
        if let Some(index) = ByIndex::of(game) {
            index.slot_of_reached(&game.canonical(&game.start()))?;
            return Ok(Self::indexed(game, index));
        }
        Ok(match game.key() {
            Some(key) => Self::new(game, ByKey::find(game, key, task)?),
            None => Self::new(game, ByOrder::find(game, task)?),
        })
    }

    pub(super) fn open(game: &Arc<G>, file: &Arc<TableFile>) -> Result<Self> {
        Ok(match (ByIndex::of(game), game.key()) {
            (Some(_), _) if !file.header().sections.is_empty() => return Err(file.wrong_index()),
            (Some(index), _) => Self::indexed(game, index),
            (None, Some(key)) => Self::new(game, ByKey::open(game, key, file)?),
            (None, None) => Self::new(game, ByOrder::open(game, file)?),
        })
    }

    fn new(game: &Arc<G>, numbering: impl Numbering<G::Position> + 'static) -> Self {
        let (game, numbering) = (game.clone(), Box::new(numbering));
        Self { game, numbering, may_leave_out_endings: false, block_slots: BLOCK_SLOTS }
    }

    fn indexed(game: &Arc<G>, index: ByIndex<G, impl Index<G::Position> + 'static>) -> Self {
        let may_leave_out_endings = index.may_leave_out_endings();
        let block_slots = if may_leave_out_endings { index.block_slots() } else { BLOCK_SLOTS };
        Self { may_leave_out_endings, block_slots, ..Self::new(game, index) }
    }

    pub(super) fn solve(&self, metric: Metric, run: &Run) -> Result<()> {
        self.numbering.solve(metric, run)
    }
}

impl<G: Game> Layout for Slots<G> {
    fn slots(&self) -> u64 {
        self.numbering.slots()
    }

    fn block_slots(&self) -> usize {
        self.block_slots
    }
}

impl<G: Game> TableIndex for Slots<G> {
    type Position = G::Position;

    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        self.numbering.slot(position)
    }

    fn label(&self, position: &G::Position) -> u64 {
        self.numbering.label(&self.game.canonical(position))
    }

    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        self.numbering.position(slot)
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.game.class_size(position)
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        self.numbering.sections()
    }
}
