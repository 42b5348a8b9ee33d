//! Subtraction games: a move takes one of the listed amounts from a heap, which is its own slot.
//!
//! A heap's value depends only on as many heaps below it as the largest amount. Once a run of that
//! many values repeats, all later ones do.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::Value as Json;

use super::period::Period;
use super::position::{heap_and_setting, joined};
use crate::error::{Error, Result};
use crate::game::numbers::{whole_number, within};
use crate::game::{About, AnyPosition, Diagram, Game, Metric, Spec, Visit, misere_option};
use crate::model::{
    AnyIndex, Census, Goal, IndexOf, Parts, TableIndex, Tabulation, Tuned, ValueOf, any_index,
};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::Layout;
use crate::text::number;

const LARGEST_HEAP: u64 = 100_000;
const MOST_AMOUNTS: usize = 1000;

pub(crate) struct Subtraction {
    heap: u32,
    /// Rising, and not empty.
    amounts: Vec<u32>,
    is_misere: bool,
}

/// Reads `1+3+4`, `1,3,4` or `1-3+7`.
fn amounts_in(text: &str) -> Result<Vec<u32>> {
    let amount = |text| Ok::<_, Error>(within("an amount", number(text)?, 1, LARGEST_HEAP)? as u32);
    let (mut amounts, mut is_listed) = (Vec::new(), vec![false; LARGEST_HEAP as usize + 1]);
    for item in text.split(['+', ',', ';', ' ']).filter(|item| !item.is_empty()) {
        let range =
            item.split_once('-').filter(|(first, last)| !first.is_empty() && !last.is_empty());
        let (first, last) = range.unwrap_or((item, item));
        let (first, last) = (amount(first)?, amount(last)?);
        let is_new = |&amount: &u32| !std::mem::replace(&mut is_listed[amount as usize], true);
        amounts.extend((first.min(last)..=first.max(last)).filter(is_new));
        if amounts.len() > MOST_AMOUNTS {
            break;
        }
    }
    within("the number of amounts", amounts.len() as u64, 1, MOST_AMOUNTS as u64)?;
    amounts.sort_unstable();
    Ok(amounts)
}

impl Game for Subtraction {
    type Position = u32;
    type Move = u32;

    const ABOUT: About = About::new("subtraction:100,take=1+3+4", "10")
        .spec("subtraction:N,take=A+B+...[,misere]")
        .aliases(&["subtract"])
        .rules(
            "A move takes one of the listed amounts from a heap of N. Whoever cannot move \
             loses, or with misere wins.",
        )
        .notation("A position is the heap's size. A move is the amount taken.")
        .limits("Heaps up to 100,000, and 1,000 amounts; take=1-9 stands for a run of them.")
        .stage("size of the heap")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (heap, amounts) = heap_and_setting(spec, "take", LARGEST_HEAP as u32)?;
        Ok(Self { heap, amounts: amounts_in(&amounts)?, is_misere: spec.flag("misere") })
    }

    fn start(&self) -> u32 {
        self.heap
    }

    fn moves(&self, &heap: &u32, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut possible = self.amounts.iter().take_while(|&&amount| amount <= heap);
        possible.try_for_each(|&amount| visit(amount, &(heap - amount)))
    }

    fn is_misere(&self) -> bool {
        self.is_misere
    }

    fn parse(&self, text: &str) -> Result<u32> {
        Ok(whole_number(text, "the heap", 0..=self.heap.into())? as u32)
    }

    fn write(&self, heap: &u32) -> String {
        heap.to_string()
    }

    fn write_move(&self, amount: &u32, _: &Self::Position) -> String {
        amount.to_string()
    }

    fn diagram(&self, &heap: &u32) -> Option<Diagram> {
        Some(Diagram::heaps([heap.into()]))
    }

    fn cells_touched(&self, _: &u32, _: &u32) -> Vec<usize> {
        vec![0]
    }

    fn stage(&self, &heap: &u32) -> u64 {
        heap.into()
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.heap.into())
    }

    fn fit(&self, &heap: &u32, host: &Self) -> Option<u32> {
        let is_same_game = (&self.amounts, self.is_misere) == (&host.amounts, host.is_misere);
        (is_same_game && heap <= host.heap).then_some(heap)
    }
}

impl Layout for Subtraction {
    fn slots(&self) -> u64 {
        u64::from(self.heap) + 1
    }
}

impl TableIndex for Subtraction {
    type Position = u32;

    fn slot(&self, &heap: &u32) -> Result<Option<u64>> {
        Ok(Some(heap.into()))
    }

    fn position(&self, slot: u64) -> Result<Option<u32>> {
        Ok(Some(slot as u32))
    }
}

impl Subtraction {
    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.heap.into())
    }
}

impl Tuned for Subtraction {
    fn spec(&self) -> String {
        let (amounts, play) = (joined(&self.amounts, "+"), misere_option(self.is_misere));
        format!("subtraction:{},take={amounts}{play}", self.heap)
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.census()
    }
}

impl Tabulation for Subtraction {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let moves = self.amounts.len() as f64 / 2.0;
        Ok(Estimate::general(self.slots(), self.slots(), moves, self.largest_code(metric)))
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(General::new(self, self, metric, self.largest_code(metric)))
    }
}

impl Census for Subtraction {
    fn facts(&self, value_of: ValueOf) -> Result<Vec<(&'static str, Json)>> {
        let worth =
            |heap: u32| value_of(AnyPosition::new(heap)).map(|value| (value.outcome, value.nimber));
        let values: Vec<_> = (0..=self.heap).map(worth).collect::<Result<_>>()?;
        let largest = self.amounts[self.amounts.len() - 1] as usize;
        let period = Period::proved_by(&values, |period| period.start + period.length + largest);
        Ok(Period::facts(period, if values[0].1.is_some() { "nimbers" } else { "outcomes" }))
    }
}
