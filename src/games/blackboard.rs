//! Blackboard: a move replaces two numbers by 1 if they differ and by 2 if they are equal. The
//! first player wins if the last number is 1, the second if it is 2.
//!
//! Each move leaves one number fewer, so the count tells whose turn it is.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::Result;
use crate::game::numbers::{pair, triangular_cell, triangular_slot, within};
use crate::game::{About, Game, Metric, Outcome, Spec, Visit};
use crate::model::{AnyIndex, Goal, IndexOf, TableIndex, Tabulation, Tuned, any_index};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::Layout;

const MOST_NUMBERS: u64 = 10_000;

pub(crate) struct Blackboard {
    start: Numbers,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Numbers {
    ones: u64,
    twos: u64,
}

impl Numbers {
    fn read(text: &str, most: u64) -> Result<Self> {
        let (ones, twos) = pair(text, "ones,twos")?;
        within("the count of numbers", ones.saturating_add(twos), 1, most)?;
        Ok(Self { ones, twos })
    }

    fn count(self) -> u64 {
        self.ones + self.twos
    }
}

impl Blackboard {
    fn first_is_to_move(&self, numbers: &Numbers) -> bool {
        (self.start.count() - numbers.count()).is_multiple_of(2)
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.start.count())
    }
}

impl Game for Blackboard {
    type Position = Numbers;
    type Move = &'static str;

    const ABOUT: About = About::new("blackboard:10,10", "4,7")
        .spec("blackboard:A,B")
        .rules(
            "The board holds A ones and B twos. A move replaces two numbers by 1 if they differ \
             and by 2 if they are equal. The first player wins if the last number is 1, the \
             second if it is 2.",
        )
        .notation(
            "A position is ones,twos; the start's total tells whose turn it is. A move is the \
             two numbers erased, such as 1,2.",
        )
        .limits("Up to 10,000 numbers. No nimbers.")
        .stage("numbers left");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self { start: Numbers::read(&spec.size()?, MOST_NUMBERS)? })
    }

    fn start(&self) -> Numbers {
        self.start
    }

    fn moves(
        &self,
        &Numbers { ones, twos }: &Numbers,
        mut visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        if ones >= 2 {
            visit("1,1", &Numbers { ones: ones - 2, twos: twos + 1 })?;
        }
        if ones >= 1 && twos >= 1 {
            visit("1,2", &Numbers { ones, twos: twos - 1 })?;
        }
        if twos >= 2 {
            visit("2,2", &Numbers { ones, twos: twos - 1 })?;
        }
        ControlFlow::Continue(())
    }

    fn ending(&self, last: &Numbers) -> Outcome {
        if (last.ones == 1) == self.first_is_to_move(last) { Outcome::Win } else { Outcome::Loss }
    }

    fn parse(&self, text: &str) -> Result<Numbers> {
        Numbers::read(text, self.start.count())
    }

    fn write(&self, numbers: &Numbers) -> String {
        format!("{},{}", numbers.ones, numbers.twos)
    }

    fn write_move(&self, erased: &&'static str, _: &Self::Position) -> String {
        (*erased).to_owned()
    }

    fn sides(&self, numbers: &Numbers) -> Option<[&'static str; 2]> {
        Some(if self.first_is_to_move(numbers) { ["first", "second"] } else { ["second", "first"] })
    }

    fn stage(&self, numbers: &Numbers) -> u64 {
        numbers.count()
    }
}

impl Layout for Blackboard {
    fn slots(&self) -> u64 {
        triangular_slot(self.start.count() + 1, 0)
    }
}

impl TableIndex for Blackboard {
    type Position = Numbers;

    fn slot(&self, numbers: &Numbers) -> Result<Option<u64>> {
        Ok(Some(triangular_slot(numbers.count(), numbers.ones)))
    }

    fn position(&self, slot: u64) -> Result<Option<Numbers>> {
        let (count, ones) = triangular_cell(slot);
        Ok((count > 0).then_some(Numbers { ones, twos: count - ones }))
    }
}

impl Tuned for Blackboard {
    fn spec(&self) -> String {
        format!("blackboard:{}", self.write(&self.start))
    }
}

impl Tabulation for Blackboard {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let estimate =
            Estimate::general(self.slots() - 1, self.slots(), 0.5, self.largest_code(metric));
        // The values repeat in short patterns, which pack far better than most.
        Ok(Estimate { table_bytes: estimate.table_bytes / 10, ..estimate })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(General::new(self, self, metric, self.largest_code(metric)))
    }
}
