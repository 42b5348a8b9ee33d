//! Any game's [`TableIndex`] behind a pointer. Each call covers a position and its children, so the
//! loop over those is compiled for the game.

use std::any::Any;
use std::sync::Arc;

use super::table_index::{Read, TableIndex};
use crate::error::Result;
use crate::game::{AnyGame, AnyPosition, Game, at_position, lead};
use crate::metric::{Metric, Value};
use crate::table::{Layout, SectionBytes, Table};

pub(crate) trait AnyIndex: Send + Sync {
    fn inner(&self) -> &dyn Any;
    fn layout(&self) -> Arc<dyn Layout>;
    fn slots(&self) -> u64;
    fn slot(&self, position: &AnyPosition) -> Result<Option<u64>>;
    fn stored_slot(&self, position: &AnyPosition) -> Result<Option<u64>>;
    fn label(&self, position: &AnyPosition) -> u64;
    fn position(&self, slot: u64) -> Result<Option<AnyPosition>>;
    /// The position in a slot, if it is the one that stands for its class.
    fn class_in(&self, slot: u64) -> Result<Option<AnyPosition>>;
    fn copies(&self, position: &AnyPosition) -> Vec<AnyPosition>;
    fn copy_count(&self, position: &AnyPosition) -> u64;
    fn sections(&self) -> Vec<SectionBytes<'_>>;
    fn look_up(&self, metric: Metric, position: &AnyPosition, read: Read) -> Result<u64>;
    /// The code that follows from those of the position's children.
    fn back_up(&self, metric: Metric, position: &AnyPosition, read: Read) -> Result<u64>;
    fn decode(&self, metric: Metric, position: &AnyPosition, code: u64) -> Value;
}

impl dyn AnyIndex + '_ {
    /// The index inside, for the game that made it.
    pub(crate) fn get<I: TableIndex>(&self) -> &I {
        self.inner().downcast_ref().expect("an index goes only to its own game")
    }
}

/// A table that holds every position of a game.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'a> {
    /// If not, it is that of a larger size.
    pub(crate) is_own: bool,
    pub(crate) metric: Metric,
    /// That of the codes.
    pub(crate) stored_metric: Metric,
    pub(crate) rules: &'a AnyGame,
    pub(crate) index: &'a dyn AnyIndex,
    pub(crate) codes: &'a Table,
}

pub(crate) fn any_index<G: Game>(
    game: Arc<G>,
    index: Arc<impl TableIndex<Position = G::Position>>,
) -> Result<Arc<dyn AnyIndex>> {
    Ok(Arc::new(Indexed { game, index }))
}

struct Indexed<G, I> {
    game: Arc<G>,
    index: Arc<I>,
}

impl<G: Game, I: TableIndex<Position = G::Position>> AnyIndex for Indexed<G, I> {
    fn inner(&self) -> &dyn Any {
        &*self.index
    }

    fn layout(&self) -> Arc<dyn Layout> {
        self.index.clone()
    }

    fn slots(&self) -> u64 {
        self.index.slots()
    }

    fn slot(&self, position: &AnyPosition) -> Result<Option<u64>> {
        self.index.slot(position.get())
    }

    fn stored_slot(&self, position: &AnyPosition) -> Result<Option<u64>> {
        self.index.stored_slot(position.get())
    }

    fn label(&self, position: &AnyPosition) -> u64 {
        at_position(&*self.game, position.get(), || self.index.label(position.get()))
    }

    fn position(&self, slot: u64) -> Result<Option<AnyPosition>> {
        Ok(self.index.position(slot)?.map(AnyPosition::new))
    }

    fn class_in(&self, slot: u64) -> Result<Option<AnyPosition>> {
        let Some(position) = self.index.position(slot)? else { return Ok(None) };
        Ok((self.index.slot(&position)? == Some(slot)).then(|| AnyPosition::new(position)))
    }

    fn copies(&self, position: &AnyPosition) -> Vec<AnyPosition> {
        self.index.copies(position.get()).into_iter().map(AnyPosition::new).collect()
    }

    fn copy_count(&self, position: &AnyPosition) -> u64 {
        self.index.copy_count(position.get())
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        self.index.sections()
    }

    fn look_up(&self, metric: Metric, position: &AnyPosition, read: Read) -> Result<u64> {
        let (game, position) = (&*self.game, position.get());
        at_position(game, position, || self.index.look_up(game, metric, position, read))
    }

    fn back_up(&self, metric: Metric, position: &AnyPosition, read: Read) -> Result<u64> {
        let (game, index, position) = (&*self.game, &*self.index, position.get());
        at_position(game, position, || {
            index.back_up(game, metric, position, |child| index.look_up(game, metric, child, read))
        })
    }

    fn decode(&self, metric: Metric, position: &AnyPosition, code: u64) -> Value {
        self.index.decode(metric, position.get(), code).gaining(lead(&*self.game, position.get()))
    }
}
