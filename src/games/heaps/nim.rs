//! Nim: a move takes any number of counters from one heap.
//!
//! By Bouton's theorem a position's nimber is the XOR of its heaps, so only distances need a table.
//! A slot is the heaps read as the digits of one number, the first heap highest.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::position::{
    Heaps, LARGEST_HEAP, check_count, check_line, counters, distinct, heaps_in, joined,
};
use crate::error::{Error, Result};
use crate::game::{
    About, Diagram, Game, Metric, Request, Source, Spec, Step, Value, Visit, misere_option,
};
use crate::model::{
    AnyIndex, Found, Goal, IndexOf, Lookup, Parts, TableIndex, Tabulation, Theory, Tuned,
    any_index, best_line,
};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::Layout;

const MOST_SLOTS: u64 = 1_000_000_000;

pub(crate) struct Nim {
    /// An emptied heap keeps its place, as 0.
    start: Heaps,
    is_misere: bool,
}

impl Game for Nim {
    type Position = Heaps;
    /// A heap's size before and after.
    type Move = (u32, u32);

    const ABOUT: About = About::new("nim:3,4,5", "1,4,5")
        .spec("nim:A,B,...[,misere]")
        .rules(
            "A move takes any number of counters from one heap. Whoever takes the last wins, or \
             with misere loses.",
        )
        .notation(
            "A position is a list of heaps. A move is a heap and what it leaves, such as 3>1.",
        )
        .limits(
            "100 heaps of up to 1,000,000. Distances need a table, of up to 1,000,000,000 \
             positions.",
        )
        .stage("counters left");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self {
            start: check_count(heaps_in(&spec.size()?, LARGEST_HEAP)?)?,
            is_misere: spec.flag("misere"),
        })
    }

    fn start(&self) -> Heaps {
        self.start.clone()
    }

    fn moves(&self, heaps: &Heaps, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut after = heaps.clone();
        for (place, heap) in distinct(heaps) {
            for left in 0..heap {
                after[place] = left;
                visit((heap, left), &after)?;
            }
            after[place] = heap;
        }
        ControlFlow::Continue(())
    }

    fn is_misere(&self) -> bool {
        self.is_misere
    }

    fn parse(&self, text: &str) -> Result<Heaps> {
        self.arranged(&heaps_in(text, LARGEST_HEAP)?).ok_or_else(|| {
            Error::bad_input(format!(
                "the heaps do not fit within {}, in any order",
                self.write(&self.start)
            ))
        })
    }

    fn write(&self, heaps: &Heaps) -> String {
        joined(heaps, ",")
    }

    fn write_move(&self, (heap, left): &(u32, u32), _: &Heaps) -> String {
        format!("{heap}>{left}")
    }

    fn diagram(&self, heaps: &Heaps) -> Option<Diagram> {
        Some(Diagram::heaps(heaps.iter().copied().map(u64::from)))
    }

    fn cells_touched(&self, heaps: &Heaps, (heap, _): &(u32, u32)) -> Vec<usize> {
        heaps.iter().position(|it| it == heap).into_iter().collect()
    }

    fn stage(&self, heaps: &Heaps) -> u64 {
        counters(heaps)
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.slots())
    }

    fn fit(&self, heaps: &Heaps, host: &Self) -> Option<Heaps> {
        host.arranged(heaps).filter(|_| self.is_misere == host.is_misere)
    }

    fn smallest_table(&self, heaps: &Heaps) -> Option<String> {
        Some(Self { start: heaps.clone(), ..*self }.spec())
    }
}

impl Nim {
    /// The heaps in places of the start that hold them: their own, or else by order of size.
    fn arranged(&self, heaps: &Heaps) -> Option<Heaps> {
        let fits = |heaps: &Heaps| {
            heaps.len() == self.start.len()
                && heaps.iter().zip(&self.start).all(|(heap, most)| heap <= most)
        };
        let mut padded = heaps.clone();
        padded.resize(heaps.len().max(self.start.len()), 0);
        if fits(&padded) {
            return Some(padded);
        }
        let mut places: Vec<usize> = (0..self.start.len()).collect();
        places.sort_by_key(|&place| Reverse(self.start[place]));
        padded.sort_unstable_by_key(|&heap| Reverse(heap));
        let mut arranged = self.start.clone();
        places.iter().zip(&padded).for_each(|(&place, &heap)| arranged[place] = heap);
        (fits(&arranged) && padded[places.len()..].iter().all(|&heap| heap == 0))
            .then_some(arranged)
    }

    /// Misère play swaps 0 and 1 only when no heap has two counters.
    fn by_theory(&self, metric: Metric, heaps: &Heaps) -> Option<Value> {
        let nimber = heaps.iter().fold(0, |sum, &heap| sum ^ u64::from(heap));
        let is_reversed = self.is_misere && heaps.iter().all(|&heap| heap <= 1);
        let value = Metric::Nimber.decode(nimber ^ u64::from(is_reversed));
        Metric::Nimber.serves(metric).then(|| value.only(metric))
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(counters(&self.start))
    }
}

impl Layout for Nim {
    fn slots(&self) -> u64 {
        self.start.iter().map(|&most| u64::from(most) + 1).fold(1, u64::saturating_mul)
    }
}

impl TableIndex for Nim {
    type Position = Heaps;

    fn slot(&self, heaps: &Heaps) -> Result<Option<u64>> {
        let digits = heaps.iter().zip(&self.start);
        Ok(Some(
            digits.fold(0, |slot, (&heap, &most)| slot * (u64::from(most) + 1) + u64::from(heap)),
        ))
    }

    fn position(&self, mut slot: u64) -> Result<Option<Heaps>> {
        let mut heaps = self.start.clone();
        for heap in heaps.iter_mut().rev() {
            let base = u64::from(*heap) + 1;
            (*heap, slot) = ((slot % base) as u32, slot / base);
        }
        Ok(Some(heaps))
    }
}

impl Tuned for Nim {
    fn spec(&self) -> String {
        format!("nim:{}{}", self.write(&self.start), misere_option(self.is_misere))
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory()
    }
}

impl Tabulation for Nim {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        if self.slots() > MOST_SLOTS {
            return Err(Error::bad_input(format!(
                "a table of Nim is limited to {MOST_SLOTS} positions; outcomes and nimbers can be probed without one"
            )));
        }
        let moves = counters(&self.start) as f64 / 2.0;
        Ok(Estimate::general(self.slots(), self.slots(), moves, self.largest_code(metric)))
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(General::new(self, self, metric, self.largest_code(metric)))
    }
}

impl Theory for Nim {
    fn value(&self, metric: Metric, heaps: &Heaps, lookup: &Lookup<Self>) -> Result<Found> {
        let by_theory = || self.by_theory(metric, heaps).map(|value| (value, Source::Theory));
        match lookup.stored(metric, heaps)?.or_else(by_theory) {
            Some(found) => Ok(found),
            None => lookup.solved_or_searched(metric, heaps),
        }
    }

    fn line(&self, heaps: &Heaps, request: &Request, lookup: &Lookup<Self>) -> Result<Vec<Step>> {
        check_line(heaps, request)?;
        best_line(self, heaps, request, lookup)
    }
}
