//! The rows of a table that meet a selection, read ahead on all cores in constant memory.

use std::io::Write;
use std::{fmt, vec};

use super::positions::Positions;
use super::row::{Row, digits};
use super::runs::Runs;
use super::sample::Sampler;
use super::selection::{Column, Selection};
use super::workers::Workers;
use crate::error::{Error, Result};
use crate::game::{Metric, Request};
use crate::probe::Query;
use crate::text::{as_text, grouped, write_error};
use crate::values::Value;

/// A sample is held in memory.
const LARGEST_SAMPLE: u64 = 10_000_000;
/// A task starts as one slot, so that the first rows come at once, and grows to one of these limits.
const MOST_SLOTS_A_TASK: u64 = 1 << 13;
const MOST_BYTES_A_TASK: usize = 1 << 18;

/// The rows that a [`Selection`] asks for, in the table's order. An error is the last item.
///
/// Dropping it ends the work. To stop a long search for the next row, see
/// [`Tablebase::cancel_on`](crate::Tablebase::cancel_on).
pub struct Rows {
    positions: Positions,
    selection: Selection,
    workers: Workers,
    runs: Runs,
    slots_a_task: u64,
    ready: vec::IntoIter<Row>,
    /// How many more may be read.
    wanted: u64,
}

impl Rows {
    /// Refuses a selection that cannot be met, before any table is opened or solved.
    pub(crate) fn check(selection: &Selection) -> Result<()> {
        if selection.sample.is_some_and(|size| size > LARGEST_SAMPLE) {
            let most = grouped(LARGEST_SAMPLE);
            return Err(Error::bad_input(format!("a sample is limited to {most} rows")));
        }
        if selection.sample.is_some() && selection.hottest {
            return Err(Error::bad_input("the hottest positions cannot be sampled; set a limit"));
        }
        Ok(())
    }

    pub(crate) fn new(
        mut positions: Positions,
        mut selection: Selection,
        workers: Workers,
    ) -> Result<Self> {
        let implied = selection.hottest.then_some(Column::Temperature);
        for column in std::mem::take(&mut selection.columns).into_iter().chain(implied) {
            if !selection.has(column) {
                selection.columns.push(column);
            }
        }
        let mut request = Request { metric: positions.metric, ..Request::default() };
        request.value = selection.needs_exact_values();
        positions.prober.check(&request)?;
        if selection.reachable {
            positions.find_reachable(&workers.cancel)?;
        }
        let runs = Runs::new(positions.slots(), selection.stage.clone());
        let wanted = selection.limit.into_iter().chain(selection.sample).min().unwrap_or(u64::MAX);
        let ready = vec::IntoIter::default();
        Ok(Self { positions, selection, workers, runs, slots_a_task: 1, ready, wanted })
    }

    /// The metric of the rows, which a filter may have implied.
    pub fn metric(&self) -> Metric {
        self.positions.metric
    }

    /// `position`, `outcome`, the metric if it is another, and then the selection's columns.
    pub fn headings(&self) -> Vec<&'static str> {
        let metric = Some(self.metric()).filter(|&metric| metric != Metric::Outcome);
        let more = self.selection.columns.iter().map(|column| column.name());
        ["position", "outcome"].into_iter().chain(metric.map(Metric::name)).chain(more).collect()
    }

    /// Writes the headings and the remaining rows as CSV. Returns the number of rows.
    pub fn write_csv(self, mut out: impl Write) -> Result<u64> {
        self.write_csv_to(&mut out)
    }

    fn write_csv_to(mut self, out: &mut dyn Write) -> Result<u64> {
        let (mut csv, mut count) = (csv::Writer::from_writer(out), 0);
        csv.write_record(self.headings()).map_err(write_error)?;
        while let Some(row) = self.next().transpose()? {
            let mut write = |field: &str| csv.write_field(field).map_err(write_error);
            write(&as_text(&row.position))?;
            write(row.outcome.name())?;
            if self.metric() != Metric::Outcome {
                write(&(digits(row.distance.or(row.nimber)) + &digits(row.score)))?;
            }
            self.selection.columns.iter().try_for_each(|&column| write(&row.field(column)))?;
            csv.write_record(None::<&str>).map_err(write_error)?;
            count += 1;
            if self.ready.len() == 0 {
                // The next may be long in coming.
                csv.flush()?;
            }
        }
        csv.flush()?;
        Ok(count)
    }

    /// The next rows, which may be none. `wanted` becomes 0 at the end.
    fn read_ahead(&mut self) -> Result<Vec<Row>> {
        let wanted = usize::try_from(self.wanted).unwrap_or(usize::MAX);
        let (mut rows, is_last) = if self.selection.sample.is_some() {
            (self.sample(wanted)?, true)
        } else if self.selection.hottest {
            (self.hottest()?, true)
        } else {
            self.next_batch(wanted)?.map_or((Vec::new(), true), |rows| (rows, false))
        };
        rows.truncate(wanted);
        self.wanted = if is_last { 0 } else { self.wanted - rows.len() as u64 };
        Ok(rows)
    }

    fn sample(&self, size: usize) -> Result<Vec<Row>> {
        let (positions, selection, workers) = (&self.positions, &self.selection, &self.workers);
        let rows = Sampler { positions, selection, workers }.sample(size)?;
        workers.run(rows.len(), &|at| completed(rows[at].clone(), positions, selection))
    }

    fn hottest(&mut self) -> Result<Vec<Row>> {
        let (mut hottest, mut highest) = (Vec::new(), None);
        while let Some(rows) = self.next_batch(usize::MAX)? {
            for row in rows {
                let Some(temperature) = &row.temperature else { continue };
                let temperature = temperature.parse::<Value>()?.to_f64();
                if temperature > highest {
                    (hottest, highest) = (Vec::new(), temperature);
                }
                if temperature == highest {
                    hottest.push(row);
                }
            }
        }
        Ok(hottest)
    }

    /// The rows of the next slots, unless all have been read. Any past the `wanted` may be missing.
    fn next_batch(&mut self, wanted: usize) -> Result<Option<Vec<Row>>> {
        let (positions, selection, workers) = (&self.positions, &self.selection, &self.workers);
        let tasks = self.runs.take(positions, workers.batch(), self.slots_a_task);
        let read = |task: usize| {
            let mut rows = Vec::new();
            for slot in tasks[task].iter().cloned().flatten() {
                positions.select(slot, selection, &mut rows)?;
            }
            let complete =
                |row| workers.cancel.check().and_then(|()| completed(row, positions, selection));
            rows.into_iter().take(wanted).map(complete).collect::<Result<Vec<Row>>>()
        };
        let rows: Vec<Row> = workers.run(tasks.len(), &read)?.into_iter().flatten().collect();
        let bytes: usize = rows.iter().map(|row| size_of::<Row>() + row.position.len()).sum();
        self.slots_a_task = if bytes > tasks.len() * MOST_BYTES_A_TASK {
            self.slots_a_task.div_ceil(2)
        } else {
            MOST_SLOTS_A_TASK.min(2 * self.slots_a_task)
        };
        Ok((!tasks.is_empty()).then_some(rows))
    }
}

/// Adds the columns that come from a probe.
fn completed(mut row: Row, positions: &Positions, selection: &Selection) -> Result<Row> {
    let plain = Request { metric: positions.metric, longest_position: 0, ..Request::default() };
    let probe = |request| positions.prober.probe(Query::Text(&row.position), &request);
    if selection.has(Column::BestMove) {
        // Among cycles, only a line is sure to make progress.
        let line = positions.game.may_repeat();
        let answer = probe(Request { moves: !line, line, one_turn: true, ..plain })?;
        let moves = answer.moves.into_iter().map(|it| it.name);
        row.best_move = answer.line.into_iter().map(|it| it.name).chain(moves).next();
    }
    if selection.needs_exact_values() {
        let value = match positions.exact_value(&row.position) {
            Some(value) => Some(value),
            None => probe(Request { value: true, ..plain })?.exact_value,
        };
        let asked = |column| value.as_ref().filter(|_| selection.has(column));
        row.value = asked(Column::Value).map(Value::to_string);
        row.temperature = asked(Column::Temperature).map(|it| it.temperature().to_string());
    }
    Ok(row)
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        while self.ready.len() == 0 && self.wanted > 0 {
            match self.read_ahead() {
                Ok(rows) => self.ready = rows.into_iter(),
                Err(error) => {
                    self.wanted = 0;
                    return Some(Err(error));
                }
            }
        }
        self.ready.next().map(Ok)
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Rows({} by {})", self.positions.game.spec.clone(), self.metric())
    }
}
