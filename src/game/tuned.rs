//! What the engine asks of a game beyond its rules: a layout for its table, a solver, and any theory.
//!
//! A game that implements only [`Game`] gets all this from `solve::Plain`. The built-in games with
//! a kernel or a theory of their own implement it themselves.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use serde::Serialize;

use super::about::About;
use super::answer::{Answer, Request, Step};
use super::backup::Backup;
use super::definition::Game;
use super::full_check::FullCheck;
use super::grid::Board;
use super::lookup::{Found, Lookup};
use super::ranking::{Choose, best_move, chosen_step, follow, ranked_moves};
use super::refusal::{other_endings, refuse_metric};
use super::table_index::TableIndex;
use super::tally::{CountParts, Tally};
use super::value::{Outcome, Value};
use crate::error::Result;
use crate::metric::Metric;
use crate::slabs::{Estimate, Solver, Task};
use crate::table::{Table, TableFile};

/// The positions and the losses within one of the rectangles that a board holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rectangle {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// The positions that fit in it.
    pub positions: u64,
    /// How many of those are lost by the player to move.
    pub losses: u64,
}

/// Gives the exact values of positions, one after another.
pub(crate) type Valuer<G> =
    Box<dyn FnMut(&<G as Game>::Position) -> Result<crate::values::Value> + Send>;

/// A table that holds every position of a game. It may be that of a larger size.
pub(crate) struct Holder<'a, G: Tuned> {
    pub(crate) game: &'a G,
    pub(crate) metric: Metric,
    pub(crate) index: &'a G::Index,
    pub(crate) codes: &'a Table,
}

/// A game that can be tabulated and probed. Cloning must be cheap.
pub(crate) trait Tuned: Game + Clone {
    type Index: TableIndex<Position = Self::Position>;

    /// The other games that this type plays, beside that of [`Game::ABOUT`].
    const VARIANTS: &'static [About] = &[];

    /// Whether [`Tuned::index_within`] may search, and keep what it finds in the task's folder.
    const MAY_SEARCH: bool = false;

    // Naming.

    /// The descriptions of all the games that this type plays.
    fn abouts() -> impl Iterator<Item = &'static About> {
        std::iter::once(const { &Self::ABOUT }).chain(Self::VARIANTS)
    }

    /// The spec in its standard spelling.
    fn spec(&self) -> String;

    /// What the table is stored under, in at most 200 bytes. A game read from a file gives
    /// `name:DIGEST` here, which ties the table to the content.
    fn table_name(&self) -> String {
        self.spec()
    }

    /// Signs of a slip in the game's file that leave no value in doubt.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    // Generating.

    /// Refuses a metric that does not apply, by way of [`refuse_metric`].
    fn check_metric(&self, _metric: Metric) -> Result<()> {
        Ok(())
    }

    /// What generating takes, or why this size can have no table. Called before any index is made.
    fn estimate(&self, metric: Metric) -> Result<Estimate>;

    /// The number of positions, for a game that can do better than the `estimated` one.
    fn positions(&self, estimated: u64) -> Result<u64> {
        Ok(estimated)
    }

    /// The index of a new table, or of a `stored` one, whose sections it may read.
    fn table_index(&self, stored: Option<&Arc<TableFile>>) -> Result<Self::Index>;

    /// The index of a new table, for a game that must search for it within the task's limits.
    fn index_within(&self, _task: &Task) -> Result<Self::Index> {
        self.table_index(None)
    }

    fn solver<'a>(&'a self, index: &'a Self::Index, metric: Metric) -> Box<dyn Solver + 'a>;

    // The codes that a table stores.

    /// The metric whose codes a table of `metric` holds, for a game that needs more than is asked.
    #[inline]
    fn stored_metric(&self, metric: Metric) -> Metric {
        metric
    }

    /// The code to store for a position, given a way to get those of its children.
    /// With [`Tuned::decode`], this is the place to store something other than a metric's own code.
    #[inline]
    fn back_up(
        &self,
        metric: Metric,
        position: &Self::Position,
        mut code_of: impl FnMut(&Self::Position) -> Result<u64>,
    ) -> Result<u64> {
        let metric = self.stored_metric(metric);
        let (mut backup, mut failure) = (Backup::new(metric), None);
        let _ = self.moves(position, |step, child: &_| match code_of(child) {
            Ok(_) if metric == Metric::Nimber && self.keeps_turn(position, &step) => {
                failure =
                    refuse_metric(metric, metric, &self.spec(), "a move can keep the turn").err();
                ControlFlow::Break(())
            }
            Ok(code) => backup.add_move(code, self.keeps_turn(position, &step)),
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        });
        let code = backup.finish(|| {
            let ending = self.ending(position);
            if metric == Metric::Nimber && ending != Outcome::without_move(self.is_misere()) {
                let reason = other_endings(self.is_misere());
                failure =
                    failure.take().or(refuse_metric(metric, metric, &self.spec(), reason).err());
            }
            ending
        });
        failure.map_or(Ok(code), Err)
    }

    /// What a position's stored code means.
    #[inline]
    fn decode(&self, metric: Metric, _position: &Self::Position, code: u64) -> Value {
        self.stored_metric(metric).decode(code)
    }

    /// The code of any position, given a way to read slots.
    #[inline(always)]
    fn look_up(
        &self,
        index: &Self::Index,
        metric: Metric,
        position: &Self::Position,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        match index.stored_slot(position)? {
            Some(slot) => read(slot),
            None => self.derive(index, metric, position, read),
        }
    }

    /// The code of a position that has no stored slot. It stands apart from [`Tuned::look_up`],
    /// which could not be inlined if it called itself.
    #[inline(never)]
    fn derive(
        &self,
        index: &Self::Index,
        metric: Metric,
        position: &Self::Position,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        self.back_up(metric, position, |child| self.look_up(index, metric, child, read))
    }

    // Answering from the table of another size.

    /// For a game whose positions keep their value on other boards: a measure of this board, by
    /// which the smallest table that will do is chosen.
    fn nesting_size(&self) -> Option<u64> {
        None
    }

    /// A position of `host` that is worth the same, if it has one.
    fn fit(&self, _position: &Self::Position, _host: &Self) -> Option<Self::Position> {
        None
    }

    /// The smallest game that the position [fits](Tuned::fit).
    fn smallest_holding(&self, _position: &Self::Position) -> Self {
        self.clone()
    }

    // Theory.

    /// A position's value. A game with theory adds it here.
    #[inline]
    fn value(
        &self,
        metric: Metric,
        position: &Self::Position,
        lookup: &impl Lookup<Self>,
    ) -> Result<Found> {
        lookup.stored_or_solved(metric, position)?.ok_or_else(|| lookup.missing(metric, position))
    }

    /// A way to value the positions one move away, for a game that can share work between them.
    fn child_values(
        &self,
        metric: Metric,
        _position: &Self::Position,
        lookup: &impl Lookup<Self>,
    ) -> Result<impl FnMut(&Self::Move, &Self::Position) -> Result<Value>> {
        Ok(move |_: &Self::Move, child: &Self::Position| Ok(self.value(metric, child, lookup)?.0))
    }

    /// Best play to the end.
    fn line(
        &self,
        position: &Self::Position,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Step>> {
        best_line(self, position, request, lookup)
    }

    /// All that a probe says. A game with more to say adds to [`standard_answer`].
    fn answer(
        &self,
        position: &Self::Position,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        standard_answer(self, position, request, lookup)
    }

    /// The fields of a [`Request`] that only some games heed, and that this one does.
    fn extras(&self) -> &'static [&'static str] {
        &[]
    }

    /// What `info` adds for this game, given a way to read its table.
    fn facts(
        &self,
        _value_of: impl Fn(&Self::Position) -> Result<Value>,
    ) -> Result<Vec<(&'static str, serde_json::Value)>> {
        Ok(Vec::new())
    }

    // Questions about a whole table.

    /// Whether play can reach the position, for a game that can tell without a search.
    fn is_reachable(&self, _position: &Self::Position) -> Option<bool> {
        None
    }

    /// Bounds on the stages of the positions in these slots, so that a filter can pass them over.
    fn stages_within(
        &self,
        _index: &Self::Index,
        _slots: RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        None
    }

    /// Counts by value and by stage, if the game has a quicker way than position by position.
    fn tally(&self, _table: Holder<Self>, _count_parts: CountParts) -> Option<Result<Tally>> {
        None
    }

    /// A check of every value, if the game has a quicker one for this table than position by
    /// position.
    fn bulk_check<'a>(&self, _table: Holder<'a, Self>) -> Result<Option<Box<dyn FullCheck + 'a>>> {
        Ok(None)
    }

    /// For a game with exact values that can share work between positions. Others are probed.
    fn valuer(&self) -> Option<Valuer<Self>> {
        None
    }

    /// The board, for a game whose table is read rectangle by rectangle.
    fn outer_rectangle(&self) -> Option<Board> {
        None
    }

    /// The counts of every rectangle within [`Tuned::outer_rectangle`].
    fn rectangles(&self, _table: Holder<Self>) -> Result<Vec<Rectangle>> {
        Ok(Vec::new())
    }

    // Text.

    /// The move that `choose` picks by its name. A game whose moves are slow to make names them
    /// without doing so.
    fn chosen_step(&self, position: &Self::Position, choose: Choose) -> Result<Step> {
        chosen_step(self, position, choose)
    }

    /// A lower bound on the length of a position's text, for a game where writing it can be slow.
    fn least_text_length(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// A way to value the moves from a position, for the player who makes them.
fn move_values<G: Tuned>(
    game: &G,
    metric: Metric,
    position: &G::Position,
    lookup: &impl Lookup<G>,
) -> Result<impl FnMut(&G::Move, &G::Position) -> Result<Value>> {
    let (mut value_of, ranked_by) =
        (game.child_values(metric, position, lookup)?, game.stored_metric(metric));
    Ok(move |step: &G::Move, reached: &G::Position| {
        Ok(value_of(step, reached)?.only(ranked_by).for_mover(game.keeps_turn(position, step)))
    })
}

/// The position's value, and the moves and the line if they are asked for.
pub(crate) fn standard_answer<G: Tuned>(
    game: &G,
    position: &G::Position,
    request: &Request,
    lookup: &impl Lookup<G>,
) -> Result<Answer> {
    let mut answer =
        Answer::new(game, position, request, game.value(request.metric, position, lookup)?);
    if request.moves {
        let write = |reached: &G::Position| {
            let may_fit = game.least_text_length(reached) <= request.longest_position;
            let text = may_fit.then(|| game.write(reached));
            text.filter(|text| text.len() <= request.longest_position).unwrap_or_default()
        };
        let value_of = move_values(game, request.metric, position, lookup)?;
        answer.moves = ranked_moves(game, position, request, value_of, write)?;
    }
    if request.line {
        answer.line = game.line(position, request, lookup)?;
    }
    Ok(answer)
}

/// Follows the first-ranked move.
pub(crate) fn best_line<G: Tuned>(
    game: &G,
    position: &G::Position,
    request: &Request,
    lookup: &impl Lookup<G>,
) -> Result<Vec<Step>> {
    follow(game, position, request, |position| {
        // Move by move, so that the line is not followed from its start after every round trip.
        lookup.gathered(&|| {
            best_move(game, position, move_values(game, request.metric, position, lookup)?)
        })
    })
}
