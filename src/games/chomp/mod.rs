//! Chomp: how its kernel is set up, and how a table serves the smaller bars.

mod census;
mod check;
mod check_by_bites;
mod estimate;
mod index;
mod kernel;
mod leaf;
mod losses;
mod marking;
mod numbers;
mod outcomes;
mod piece;
mod plan;
mod rules;
mod sheet;
mod solid;
mod values;

use std::ops::RangeInclusive;
use std::sync::Arc;

use self::census::Areas;
use self::check::ChompCheck;
use self::check_by_bites::BiteCheck;
pub(super) use self::index::ChompIndex;
use self::kernel::ChompKernel;
use self::numbers::Numbers;
use self::outcomes::Outcomes;
use self::plan::ChompPlan;
pub(crate) use self::rules::{Chomp, Shape};
pub(crate) use self::solid::SolidChomp;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{AnyPosition, Board, Metric, Rectangle};
use crate::model::{
    AnyIndex, BulkCheck, Census, CountParts, FullCheck, Goal, Holder, IndexOf, Parts, Tabulation,
    Tally, Theory, Tuned, any_index,
};
use crate::slabs::{Estimate, Solver};
use crate::table::MOST_SLOTS;

impl Chomp {
    /// The number of shapes as a power of ten, which unlike the number itself never overflows.
    fn shapes_log10(&self) -> f64 {
        let (short, long) = (self.rows.min(self.columns), self.rows.max(self.columns));
        (1..=short).map(|row| ((long + row) as f64 / row as f64).log10()).sum()
    }

    fn checked_index(&self) -> Result<ChompIndex> {
        let digits = self.shapes_log10();
        if digits < (MOST_SLOTS as f64).log10() {
            return Ok(ChompIndex::new(self));
        }
        let (leading, power) = (10f64.powf(digits.fract()), digits.floor());
        let message = format!(
            "{} has {leading:.1}e{power} positions, too many for any machine's memory or disk \
             (a table holds at most {MOST_SLOTS:.1e}); choose a smaller bar",
            self.spec()
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }
}

impl Tuned for Chomp {
    fn spec(&self) -> String {
        self.standard_spec()
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory().census().bulk_check()
    }
}

impl Tabulation for Chomp {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        Ok(estimate::estimate(self, &self.checked_index()?, metric))
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        let index: &ChompIndex = index.get();
        let (misere, plan) =
            (self.misere, ChompPlan::new(index, estimate::piece_slots(self, index, metric)));
        match metric {
            Metric::Outcome => {
                Box::new(ChompKernel::new(index, misere, plan, Outcomes::new(index)))
            }
            _ => Box::new(ChompKernel::new(index, misere, plan, Numbers::new(self, index, metric))),
        }
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self.checked_index()?.into())
    }
}

impl Theory for Chomp {
    fn least_text_length(&self, shape: &Shape) -> usize {
        2 * shape.len() - 1
    }
}

impl Census for Chomp {
    fn is_reachable(&self, _: &AnyPosition) -> Option<bool> {
        Some(true)
    }

    fn stages_within(
        &self,
        index: &dyn AnyIndex,
        slots: RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        Some(index.get::<ChompIndex>().areas_within(slots))
    }

    fn tally(&self, table: Holder, count_parts: CountParts) -> Option<Result<Tally>> {
        let count = || Areas::new(&self.checked_index()?, &table).by_area(count_parts);
        (table.metric == Metric::Outcome).then(count)
    }

    fn outer_rectangle(&self) -> Option<Board> {
        Some(Board { rows: self.rows, columns: self.columns })
    }

    fn rectangles(&self, table: Holder) -> Result<Vec<Rectangle>> {
        Areas::new(&self.checked_index()?, &table).by_rectangle()
    }
}

impl BulkCheck for Chomp {
    fn check<'a>(&'a self, table: Holder<'a>) -> Result<Box<dyn FullCheck + 'a>> {
        Ok(match ChompCheck::new(self, table) {
            Some(check) => Box::new(check),
            None => Box::new(BiteCheck::new(self, table)),
        })
    }
}
