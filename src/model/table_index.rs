//! Where each position lies in a table, as the solvers, probes and checks need to know it.

use std::ops::ControlFlow;

use crate::error::Result;
use crate::game::{Game, ending_of, has_no};
use crate::metric::{Backup, Metric, Value};
use crate::table::{Layout, SectionBytes};

/// Gives the code in a slot.
pub(crate) type Read<'a> = &'a dyn Fn(u64) -> Result<u64>;

/// Where a table has each position. Unlike a game's own [`Index`](crate::Index), it may read the
/// table's sections, and so can fail, and it may leave slots unstored. A `metric` here is that of
/// the stored codes.
pub(crate) trait TableIndex: Layout + 'static {
    type Position: Clone;

    /// Whether moves tend to raise the slot number. Only the general solver's speed depends on it.
    fn moves_go_up(&self) -> bool {
        false
    }

    /// The slot of a position, which is the same for all its symmetric copies. `None` for one that
    /// the table does not cover, such as a finished game; its value comes from its children.
    fn slot(&self, position: &Self::Position) -> Result<Option<u64>>;

    /// The slot that stores the position's value: its own, or that of a simpler position known to
    /// be worth the same, or of a sum's largest part. `None` if its value comes from its children.
    #[inline(always)]
    fn stored_slot(&self, position: &Self::Position) -> Result<Option<u64>> {
        self.slot(position)
    }

    /// What stands for the position's class in a fingerprint of the rules. It reads no table.
    fn label(&self, position: &Self::Position) -> u64 {
        self.slot(position).ok().flatten().unwrap_or(u64::MAX)
    }

    /// The position that a slot stands for, if any.
    fn position(&self, slot: u64) -> Result<Option<Self::Position>>;

    /// Where an index spells several copies of a class: the slot that stands for this one's.
    fn least_slot(&self, slot: u64) -> Result<Option<u64>> {
        self.position(slot)?.map_or(Ok(None), |position| self.slot(&position))
    }

    /// The distinct symmetric copies of a position, itself included.
    fn copies(&self, position: &Self::Position) -> Vec<Self::Position> {
        vec![position.clone()]
    }

    /// As many as [`TableIndex::copies`] lists. An index with symmetry must give both.
    fn copy_count(&self, _position: &Self::Position) -> u64 {
        1
    }

    /// The data to store with a new table, from which the index can be opened again.
    fn sections(&self) -> Vec<SectionBytes<'_>> {
        Vec::new()
    }

    /// The code to store for a position, given a way to get those of its children. With
    /// [`TableIndex::decode`], this is the place to store something other than a metric's own code.
    #[inline(always)]
    fn back_up(
        &self,
        game: &impl Game<Position = Self::Position>,
        metric: Metric,
        position: &Self::Position,
        code_of: impl FnMut(&Self::Position) -> Result<u64>,
    ) -> Result<u64> {
        back_up(game, metric, position, code_of)
    }

    /// What a position's stored code means, but for any lead.
    #[inline(always)]
    fn decode(&self, metric: Metric, _position: &Self::Position, code: u64) -> Value {
        metric.decode(code)
    }

    /// The code of any position.
    #[inline(always)]
    fn look_up(
        &self,
        game: &impl Game<Position = Self::Position>,
        metric: Metric,
        position: &Self::Position,
        read: Read,
    ) -> Result<u64> {
        match self.stored_slot(position)? {
            Some(slot) => read(slot),
            None => self.derive(game, metric, position, read),
        }
    }

    /// The code of a position that has no stored slot. It stands apart from
    /// [`TableIndex::look_up`], which could not be inlined if it called itself.
    #[inline(never)]
    fn derive(
        &self,
        game: &impl Game<Position = Self::Position>,
        metric: Metric,
        position: &Self::Position,
        read: Read,
    ) -> Result<u64> {
        self.back_up(game, metric, position, |child| self.look_up(game, metric, child, read))
    }
}

/// A position's code by a metric, given a way to get those of its children.
#[inline]
pub(crate) fn back_up<G: Game>(
    game: &G,
    metric: Metric,
    position: &G::Position,
    mut code_of: impl FnMut(&G::Position) -> Result<u64>,
) -> Result<u64> {
    let (mut backup, mut failure) = (Backup::new(metric), None);
    let _ = game.moves(position, |step, child: &_| match code_of(child) {
        Ok(code) => {
            backup.add_move(code, game.keeps_turn(position, &step), game.points(position, &step))
        }
        Err(error) => {
            failure = Some(error);
            ControlFlow::Break(())
        }
    });
    failure.map_or(Ok(()), Err)?;
    let ended = || metric.code_of_ending(ending_of(game, position));
    let code = backup.code().and_then(|code| code.map_or_else(ended, Ok));
    code.map_err(|reason| has_no("this game", metric, reason))
}
