//! A game's positions by slot, each with its value from whichever table holds it.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use parking_lot::Mutex;

use super::reachable::Reached;
use super::row::Row;
use super::selection::{Column, Selection, admits};
use crate::error::Result;
use crate::game::{AnyGame, AnyPosition, Game, Metric, Outcome, Value, value_of_move};
use crate::model::{AnyIndex, CountParts, Model, Tally, Valuer};
use crate::probe::GameProber;
use crate::progress::Cancel;
use crate::slabs::Task;
use crate::store::GameTable;
use crate::values;

pub(crate) struct Positions {
    pub(super) game: Arc<Model>,
    pub(super) metric: Metric,
    /// The game's own, so that slots mean the same whichever table answers.
    index: Arc<dyn AnyIndex>,
    table: Arc<GameTable>,
    is_own_table: bool,
    /// It answers from the same tables.
    pub(super) prober: GameProber,
    reached: Option<Reached>,
    /// Those that no thread is using.
    valuers: Mutex<Vec<Valuer<AnyGame>>>,
}

impl Positions {
    pub(crate) fn new(
        game: Arc<Model>,
        metric: Metric,
        table: Arc<GameTable>,
        prober: GameProber,
    ) -> Result<Self> {
        let is_own_table = table.holder_of(&game).is_own;
        let index = if is_own_table {
            table.index.clone()
        } else {
            game.new_index(&Task::unlimited(), metric)?
        };
        let valuers = Mutex::default();
        Ok(Self { game, metric, index, table, is_own_table, prober, reached: None, valuers })
    }

    #[inline(never)]
    fn stored_value(&self, position: &AnyPosition) -> Result<Value> {
        let fitted;
        let held = if self.is_own_table {
            position
        } else {
            fitted = self.game.fit(position, &self.table.game);
            fitted.as_ref().ok_or_else(|| self.prober.missing_table(self.metric))?
        };
        self.table.value(held)
    }

    fn value(&self, position: &AnyPosition) -> Result<Value> {
        Ok(self.stored_value(position)?.only(self.metric))
    }

    /// Stops counting once there are more than `most`.
    fn winning_moves(&self, position: &AnyPosition, most: u64) -> Result<u64> {
        let (mut count, mut failure) = (0, None);
        let _ = self.game.rules.moves(position, |step, child: &AnyPosition| {
            match self.stored_value(child) {
                Ok(value) => {
                    let value = value_of_move(&self.game.rules, (position, &step), value);
                    count += u64::from(value.outcome == Outcome::Win);
                }
                Err(error) => failure = Some(error),
            }
            let is_done = count > most || failure.is_some();
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        failure.map_or(Ok(count), Err)
    }

    fn is_reachable(&self, position: &AnyPosition) -> bool {
        match &self.reached {
            Some(reached) => reached.has(&self.game.rules.write(position)),
            None => self.game.census.is_reachable(position) == Some(true),
        }
    }

    pub(super) fn slots(&self) -> u64 {
        self.index.slots()
    }

    pub(super) fn stages_within(&self, slots: RangeInclusive<u64>) -> Option<RangeInclusive<u64>> {
        self.game.census.stages_within(&*self.index, slots)
    }

    pub(super) fn quick_tally(&self, count_parts: CountParts) -> Option<Result<Tally>> {
        self.game.census.tally(self.table.holder_of(&self.game), count_parts)
    }

    /// Counts the positions of these slots one by one, each `weight` times.
    pub(super) fn tally(&self, slots: Range<u64>, weight: u64, tally: &mut Tally) -> Result<()> {
        for slot in slots {
            if let Some(position) = self.index.class_in(slot)? {
                let (stage, copies) =
                    (self.game.rules.stage(&position), self.index.copy_count(&position));
                tally.add(stage, self.value(&position)?, weight * copies, Some(slot));
            }
        }
        Ok(())
    }

    /// The number of symmetric copies of a slot's position, or 0 if it has none.
    pub(super) fn copy_count(&self, slot: u64) -> Result<u64> {
        Ok(self.index.position(slot)?.map_or(0, |position| self.index.copy_count(&position)))
    }

    /// Must come before any selection of the reachable positions.
    pub(super) fn find_reachable(&mut self, cancel: &Cancel) -> Result<()> {
        if self.game.census.is_reachable(&self.game.rules.start()).is_none() {
            self.reached = Some(Reached::search(&self.game.rules, cancel)?);
        }
        Ok(())
    }

    /// From a [`Theory::valuer`](crate::model::Theory::valuer), if there is one and it has not reached its limits.
    pub(super) fn exact_value(&self, position: &str) -> Option<values::Value> {
        let spare = self.valuers.lock().pop();
        let mut valuer = spare.or_else(|| self.game.theory.valuer())?;
        // One that fails is dropped, which also bounds the memory that they hold.
        let value = valuer(&self.game.rules.parse(position).ok()?).ok()?;
        self.valuers.lock().push(valuer);
        Some(value)
    }

    /// Appends a slot's rows that meet the filters, without the columns that take a probe.
    /// The filters are tried from the cheapest to the dearest.
    pub(super) fn select(
        &self,
        slot: u64,
        selection: &Selection,
        rows: &mut Vec<Row>,
    ) -> Result<()> {
        let Some(position) = self.index.class_in(slot)? else { return Ok(()) };
        let needs_stage = selection.stage.is_some() || selection.has(Column::Stage);
        let stage = needs_stage.then(|| self.game.rules.stage(&position));
        if !admits(&selection.stage, stage) {
            return Ok(());
        }
        // A class is shown by a copy that play reaches, which need not be the one in its slot.
        let mut reachable = Vec::new();
        if selection.reachable {
            let copies = self.index.copies(&position).into_iter();
            let copies = copies.filter(|copy| self.is_reachable(copy));
            reachable.extend(copies.take(if selection.all { usize::MAX } else { 1 }));
            if reachable.is_empty() {
                return Ok(());
            }
        }
        let value = self.value(&position)?;
        if !selection.admits_value(value) {
            return Ok(());
        }
        let filter = &selection.winning_moves;
        let winning_moves = match value.outcome {
            _ if filter.is_none() && !selection.has(Column::WinningMoves) => None,
            Outcome::Win => {
                let most = filter.as_ref().map_or(u64::MAX, |moves| *moves.end());
                Some(self.winning_moves(&position, most)?)
            }
            _ => Some(0),
        };
        if !admits(filter, winning_moves) {
            return Ok(());
        }
        let mut show = |copy: &AnyPosition| {
            rows.push(Row {
                stage: stage.filter(|_| selection.has(Column::Stage)),
                winning_moves: winning_moves.filter(|_| selection.has(Column::WinningMoves)),
                ..Row::new(self.game.rules.write(copy), value)
            });
        };
        match (selection.reachable, selection.all) {
            (true, _) => reachable.iter().for_each(show),
            (false, true) => self.index.copies(&position).iter().for_each(show),
            (false, false) => show(&position),
        }
        Ok(())
    }
}
