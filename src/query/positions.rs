//! A game's positions by slot, each with its value from whichever table holds it.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use parking_lot::Mutex;

use super::reachable::Reached;
use super::row::Row;
use super::selection::{Column, Selection, admits};
use crate::error::Result;
use crate::game::{CountParts, Metric, Outcome, TableIndex, Tally, Tuned, Value, Valuer};
use crate::probe::{AnyProber, GameProber};
use crate::progress::Cancel;
use crate::store::GameTable;
use crate::table::Layout;
use crate::values;

/// [`GamePositions`] of any game, behind a pointer.
pub(crate) trait Positions: Send + Sync {
    fn spec(&self) -> String;
    fn metric(&self) -> Metric;
    fn slots(&self) -> u64;
    /// It answers from the same tables.
    fn prober(&self) -> &dyn AnyProber;
    /// See [`Tuned::stages_within`].
    fn stages_within(&self, slots: RangeInclusive<u64>) -> Option<RangeInclusive<u64>>;
    /// See [`Tuned::tally`].
    fn quick_tally(&self, count_parts: CountParts) -> Option<Result<Tally>>;
    /// Counts the positions of these slots one by one, each `weight` times.
    fn tally(&self, slots: Range<u64>, weight: u64, tally: &mut Tally) -> Result<()>;
    /// The number of symmetric copies of a slot's position, or 0 if it has none.
    fn copy_count(&self, slot: u64) -> Result<u64>;
    /// Must come before any selection of the reachable positions.
    fn find_reachable(&mut self, cancel: &Cancel) -> Result<()>;
    /// Appends a slot's rows that meet the filters, without the columns that take a probe.
    fn select(&self, slot: u64, selection: &Selection, rows: &mut Vec<Row>) -> Result<()>;
    /// From a [`Tuned::valuer`], if there is one and it has not reached its limits.
    fn exact_value(&self, position: &str) -> Option<values::Value>;
}

pub(crate) struct GamePositions<G: Tuned> {
    game: G,
    metric: Metric,
    /// The game's own, so that slots mean the same whichever table answers.
    index: Arc<G::Index>,
    table: Arc<GameTable<G>>,
    is_own_table: bool,
    prober: GameProber<G>,
    reached: Option<Reached>,
    /// Those that no thread is using.
    valuers: Mutex<Vec<Valuer<G>>>,
}

impl<G: Tuned> GamePositions<G> {
    pub(crate) fn new(
        game: G,
        metric: Metric,
        table: Arc<GameTable<G>>,
        prober: GameProber<G>,
    ) -> Result<Self> {
        let is_own_table = table.game.table_name() == game.table_name();
        let index =
            if is_own_table { table.index.clone() } else { Arc::new(game.table_index(None)?) };
        let valuers = Mutex::default();
        Ok(Self { game, metric, index, table, is_own_table, prober, reached: None, valuers })
    }

    /// The position that stands for its class in this slot, if one does.
    fn class_in(&self, slot: u64) -> Result<Option<G::Position>> {
        let Some(position) = self.index.position(slot)? else { return Ok(None) };
        Ok((self.index.slot(&position)? == Some(slot)).then_some(position))
    }

    #[inline(never)]
    fn value(&self, position: &G::Position) -> Result<Value> {
        let fitted;
        let held = if self.is_own_table {
            position
        } else {
            fitted = self.game.fit(position, &self.table.game);
            fitted.as_ref().ok_or_else(|| self.prober.missing_table(self.metric))?
        };
        Ok(self.table.value(held)?.only(self.metric))
    }

    /// Stops counting once there are more than `most`.
    fn winning_moves(&self, position: &G::Position, most: u64) -> Result<u64> {
        let (mut count, mut failure) = (0, None);
        let _ = self.game.moves(position, |step, child: &G::Position| {
            match self.value(child) {
                Ok(value) => {
                    let value = value.for_mover(self.game.keeps_turn(position, &step));
                    count += u64::from(value.outcome == Outcome::Win);
                }
                Err(error) => failure = Some(error),
            }
            let is_done = count > most || failure.is_some();
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        failure.map_or(Ok(count), Err)
    }

    fn is_reachable(&self, position: &G::Position) -> bool {
        match &self.reached {
            Some(reached) => reached.has(&self.game.write(position)),
            None => self.game.is_reachable(position) == Some(true),
        }
    }
}

impl<G: Tuned> Positions for GamePositions<G> {
    fn spec(&self) -> String {
        self.game.spec()
    }

    fn metric(&self) -> Metric {
        self.metric
    }

    fn slots(&self) -> u64 {
        self.index.slots()
    }

    fn prober(&self) -> &dyn AnyProber {
        &self.prober
    }

    fn stages_within(&self, slots: RangeInclusive<u64>) -> Option<RangeInclusive<u64>> {
        self.game.stages_within(&self.index, slots)
    }

    fn quick_tally(&self, count_parts: CountParts) -> Option<Result<Tally>> {
        self.game.tally(self.table.holder(), count_parts)
    }

    fn tally(&self, slots: Range<u64>, weight: u64, tally: &mut Tally) -> Result<()> {
        for slot in slots {
            if let Some(position) = self.class_in(slot)? {
                let (stage, copies) =
                    (self.game.stage(&position), self.index.copy_count(&position));
                tally.add(stage, self.value(&position)?, weight * copies, Some(slot));
            }
        }
        Ok(())
    }

    fn copy_count(&self, slot: u64) -> Result<u64> {
        Ok(self.index.position(slot)?.map_or(0, |position| self.index.copy_count(&position)))
    }

    fn find_reachable(&mut self, cancel: &Cancel) -> Result<()> {
        if self.game.is_reachable(&self.game.start()).is_none() {
            self.reached = Some(Reached::search(&self.game, cancel)?);
        }
        Ok(())
    }

    fn exact_value(&self, position: &str) -> Option<values::Value> {
        let spare = self.valuers.lock().pop();
        let mut valuer = spare.or_else(|| self.game.valuer())?;
        // One that fails is dropped, which also bounds the memory that they hold.
        let value = valuer(&self.game.parse(position).ok()?).ok()?;
        self.valuers.lock().push(valuer);
        Some(value)
    }

    /// The filters are tried from the cheapest to the dearest.
    fn select(&self, slot: u64, selection: &Selection, rows: &mut Vec<Row>) -> Result<()> {
        let Some(position) = self.class_in(slot)? else { return Ok(()) };
        let needs_stage = selection.stage.is_some() || selection.has(Column::Stage);
        let stage = needs_stage.then(|| self.game.stage(&position));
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
        let mut show = |copy: &G::Position| {
            rows.push(Row {
                stage: stage.filter(|_| selection.has(Column::Stage)),
                winning_moves: winning_moves.filter(|_| selection.has(Column::WinningMoves)),
                ..Row::new(self.game.write(copy), value)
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
