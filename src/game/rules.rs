//! The two things that every solver, probe and check needs of a game: its rules and its index.

use std::ops::ControlFlow;

use super::value::{Backup, Metric, Outcome, Value};
use crate::error::Result;
use crate::table::Layout;

/// How a game is played. Cacheable plain, since everything else is checked against it.
pub(crate) trait Rules: Send + Sync + 'static {
    type Position: Clone + PartialEq + Send + Sync + 'static;
    type Move;

    fn start(&self) -> Self::Position;

    /// Calls `visit` with each move and the position it leads to, until `visit` breaks.
    /// A finished game has no moves.
    fn moves(
        &self,
        position: &Self::Position,
        visit: impl FnMut(Self::Move, &Self::Position) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// The outcome for the player to move, in a position with no moves.
    fn ending(&self, _position: &Self::Position) -> Outcome {
        Outcome::Loss
    }

    /// Whether one player makes all the moves.
    fn is_solitaire(&self) -> bool {
        false
    }

    /// The metric whose codes a table of `metric` holds, for a game that needs more than is asked.
    #[inline]
    fn stored_metric(&self, metric: Metric) -> Metric {
        metric
    }

    /// The code to store for a position, given a way to get those of its children.
    /// With [`Rules::read`], this is the place to store something other than a metric's own code.
    #[inline]
    fn back_up(
        &self,
        metric: Metric,
        position: &Self::Position,
        mut code_of: impl FnMut(&Self::Position) -> Result<u64>,
    ) -> Result<u64> {
        let metric = self.stored_metric(metric);
        let (mut backup, mut failure) = (Backup::new(metric, self.is_solitaire()), None);
        let _ = self.moves(position, |_, child| match code_of(child) {
            Ok(code) => backup.add(code),
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        });
        failure.map_or_else(|| Ok(backup.finish(|| self.ending(position))), Err)
    }

    /// What a position's stored code means.
    #[inline]
    fn read(&self, metric: Metric, _position: &Self::Position, code: u64) -> Value {
        self.stored_metric(metric).decode(code)
    }

    fn is_finished(&self, position: &Self::Position) -> bool {
        self.moves(position, |_, _| ControlFlow::Break(())).is_continue()
    }

    /// Every move with the position it leads to, where speed does not matter.
    fn options(&self, position: &Self::Position) -> Vec<(Self::Move, Self::Position)> {
        let mut options = Vec::new();
        let _ = self.moves(position, |step, child| {
            options.push((step, child.clone()));
            ControlFlow::Continue(())
        });
        options
    }
}

/// How positions are numbered. The methods can fail because an index may read from its table.
pub(crate) trait Index: Layout + 'static {
    type Position: Clone;

    /// Raised whenever the numbering changes, which makes older tables need a migration.
    const VERSION: u32 = 1;

    /// Whether moves tend to raise the slot number. Only the general solver's speed depends on it.
    const MOVES_GO_UP: bool = false;

    /// The slot of a position, which is the same for all its symmetric copies. `None` for one that
    /// the table does not cover, such as a finished game; its value comes from its children.
    fn slot(&self, position: &Self::Position) -> Result<Option<u64>>;

    /// The slot that stores the position's value: its own, or that of a simpler position known to
    /// be worth the same. `None` if its value comes from its children.
    #[inline(always)]
    fn stored_slot(&self, position: &Self::Position) -> Result<Option<u64>> {
        self.slot(position)
    }

    /// The position that a slot stands for, if any.
    fn position(&self, slot: u64) -> Result<Option<Self::Position>>;

    /// The distinct symmetric copies of a position, itself included.
    fn copies(&self, position: &Self::Position) -> Vec<Self::Position> {
        vec![position.clone()]
    }

    /// As many as [`Index::copies`] lists. An index with symmetry must give both.
    fn copy_count(&self, _position: &Self::Position) -> u64 {
        1
    }

    /// The data to store with a new table, from which the index can be opened again.
    fn sections(&self) -> Vec<&[u8]> {
        Vec::new()
    }

    /// The code of any position, given a way to read slots.
    #[inline(always)]
    fn look_up<R: Rules<Position = Self::Position>>(
        &self,
        rules: &R,
        metric: Metric,
        position: &Self::Position,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        match self.stored_slot(position)? {
            Some(slot) => read(slot),
            None => self.derive(rules, metric, position, read),
        }
    }

    /// Apart from [`Index::look_up`], which could not be inlined if it called itself.
    #[inline(never)]
    fn derive<R: Rules<Position = Self::Position>>(
        &self,
        rules: &R,
        metric: Metric,
        position: &Self::Position,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        rules.back_up(metric, position, |child| self.look_up(rules, metric, child, read))
    }
}
