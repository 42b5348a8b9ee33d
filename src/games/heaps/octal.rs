//! Octal games, in which a [`Code`] says how a heap may be reduced or split.
//!
//! A position's nimber is the XOR of its heaps', so the table holds one nimber for each heap.
//! In misère play parts do not add, so the table holds [every list of heaps](super::partitions).

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;
use smallvec::smallvec;

use super::code::{Code, LEAVES_NONE, LEAVES_ONE, LEAVES_TWO};
use super::forecast::{Forecast, plain_seconds};
use super::nimbers::Sequence;
use super::partitions;
use super::period::Period;
use super::position::{
    Heaps, LARGEST_HEAP, check_count, check_line, counters, distinct, heap_and_setting, heaps_in,
    joined,
};
use crate::error::Result;
use crate::game::numbers::within;
use crate::game::{
    About, AnyGame, AnyPosition, Diagram, Game, Metric, Request, Spec, Step, Visit, misere_option,
};
use crate::metric::Reason;
use crate::model::{
    AnyIndex, Census, Goal, IndexOf, Lookup, Parts, Read, TableIndex, Tabulation, Theory, Tuned,
    ValueOf, any_index, best_line,
};
use crate::slabs::{Estimate, Solver, Task};
use crate::solve::{General, Whole};
use crate::table::Layout;

/// Bounds the moves that a probe lists.
const MOST_COUNTERS: u64 = 3_000_000;
/// Work that takes no longer than this is not worth a forecast.
const BRIEF_SECONDS: f64 = 0.1;

const KAYLES: About = About::new("kayles:20", "5,7,2")
    .spec("kayles:N[,misere]")
    .rules(
        "From a row of N pins, a move knocks down one pin or two neighbours. That may split the \
         row. Whoever cannot move loses, or with misere wins.",
    )
    .notation(Octal::ABOUT.notation)
    .limits(Octal::ABOUT.limits);
const DAWSON: About = About::new("dawson:20", "5,7,2")
    .spec("dawson:N[,misere]")
    .aliases(&["dawsons-kayles"])
    .rules(
        "Dawson's Kayles: from a row of N pins, a move knocks down two neighbours. That may split \
         the row. Whoever cannot move loses, or with misere wins.",
    )
    .notation(Octal::ABOUT.notation)
    .limits(Octal::ABOUT.limits);

/// No heap of a position is empty.
#[derive(Clone)]
pub(crate) struct Octal {
    heap: u32,
    code: Arc<Code>,
    is_misere: bool,
    forecast: Arc<OnceLock<Forecast>>,
}

/// A heap, and the heaps left in its place.
pub(crate) struct Replacement(u32, Heaps);

fn single(heap: u32) -> Heaps {
    if heap == 0 { smallvec![] } else { smallvec![heap] }
}

impl Game for Octal {
    type Position = Heaps;
    type Move = Replacement;

    const ABOUT: About = About::new("octal:200,code=0.77", "5,7,2")
        .spec("octal:N,code=CODE[,misere]")
        .rules(
            "The octal game with that code, on a heap of N. Digit k after the point says what \
             taking k from a heap may leave of it: add 1 for nothing, 2 for one heap and 4 for \
             two. Whoever cannot move loses, or with misere wins.",
        )
        .notation(
            "A position is a list of heaps, or 0 for none. A move is a heap and what it leaves, \
             such as 9>3+4.",
        )
        .limits(
            "Heaps up to 1,000,000 and codes of 32 digits. A position has up to 100 heaps and \
             3,000,000 counters, or 2,000 with --line. No distances. With misere there are \
             distances, and N, at most 100, bounds the total of the heaps.",
        )
        .stage("counters left")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (heap, code) = match spec.name() {
            "kayles" => (spec.number("the row", 0..=LARGEST_HEAP.into())? as u32, "0.77".into()),
            "dawson" => (spec.number("the row", 0..=LARGEST_HEAP.into())? as u32, "0.07".into()),
            _ => heap_and_setting(spec, "code", LARGEST_HEAP)?,
        };
        let is_misere = spec.flag("misere");
        if is_misere {
            within("with misere, the heap", heap.into(), 0, partitions::MOST_COUNTERS.into())?;
        }
        Ok(Self { heap, code: Code::parse(&code)?.into(), is_misere, forecast: Arc::default() })
    }

    fn start(&self) -> Heaps {
        single(self.heap)
    }

    fn moves(&self, heaps: &Heaps, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        for (place, heap) in distinct(heaps) {
            let mut leave = |left: &[u32]| {
                let after = heaps[..place].iter().chain(left).chain(&heaps[place + 1..]);
                visit(Replacement(heap, Heaps::from_slice(left)), &after.copied().collect())
            };
            for (rest, digit) in self.code.rests(heap) {
                if digit & LEAVES_NONE != 0 && rest == 0 {
                    leave(&[])?;
                }
                if digit & LEAVES_ONE != 0 && rest > 0 {
                    leave(&[rest])?;
                }
                if digit & LEAVES_TWO != 0 {
                    (1..=rest / 2).try_for_each(|part| leave(&[part, rest - part]))?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn is_misere(&self) -> bool {
        self.is_misere
    }

    fn parse(&self, text: &str) -> Result<Heaps> {
        let mut heaps = heaps_in(text, self.heap)?;
        heaps.retain(|heap| *heap > 0);
        let total = counters(&heaps);
        if self.is_misere {
            within("with misere, the total of the heaps", total, 0, self.heap.into())?;
        }
        within("the number of counters", total, 0, MOST_COUNTERS)?;
        check_count(heaps)
    }

    fn write(&self, heaps: &Heaps) -> String {
        joined(heaps, ",")
    }

    fn write_move(&self, Replacement(heap, left): &Replacement, _: &Self::Position) -> String {
        format!("{heap}>{}", joined(left, "+"))
    }

    fn diagram(&self, heaps: &Heaps) -> Option<Diagram> {
        Some(Diagram::heaps(heaps.iter().copied().map(u64::from)))
    }

    fn cells_touched(&self, heaps: &Heaps, Replacement(heap, _): &Replacement) -> Vec<usize> {
        heaps.iter().position(|it| it == heap).into_iter().collect()
    }

    fn stage(&self, heaps: &Heaps) -> u64 {
        counters(heaps)
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.heap.into())
    }

    fn fit(&self, heaps: &Heaps, host: &Self) -> Option<Heaps> {
        let is_same_game = (&self.code, self.is_misere) == (&host.code, host.is_misere);
        (is_same_game && self.size_holding(heaps) <= host.heap).then(|| heaps.clone())
    }

    fn smallest_table(&self, heaps: &Heaps) -> Option<String> {
        Some(Self { heap: self.size_holding(heaps), ..self.clone() }.spec())
    }
}

impl Layout for Octal {
    fn slots(&self) -> u64 {
        if self.is_misere { partitions::below(self.heap + 1) } else { u64::from(self.heap) + 1 }
    }
}

impl TableIndex for Octal {
    type Position = Heaps;

    fn slot(&self, heaps: &Heaps) -> Result<Option<u64>> {
        if self.is_misere {
            return Ok(Some(partitions::number(heaps)));
        }
        Ok((heaps.len() <= 1).then(|| heaps.first().map_or(0, |&heap| heap.into())))
    }

    fn position(&self, slot: u64) -> Result<Option<Heaps>> {
        Ok(Some(if self.is_misere { partitions::numbered(slot) } else { single(slot as u32) }))
    }

    /// Inlined in the three kinds of move, it would take seconds to compile.
    #[inline(never)]
    fn look_up(&self, _: &impl Game, _: Metric, heaps: &Heaps, read: Read) -> Result<u64> {
        if self.is_misere {
            return read(partitions::number(heaps));
        }
        heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ read(heap.into())?))
    }
}

impl Octal {
    /// The least N whose table holds the position.
    fn size_holding(&self, heaps: &Heaps) -> u32 {
        if self.is_misere { heaps.iter().sum() } else { heaps.iter().copied().max().unwrap_or(0) }
    }

    /// A move takes a counter or splits a heap, and play can do each at most once for a counter.
    fn largest_misere_code(&self, metric: Metric) -> u64 {
        metric.largest_code(2 * u64::from(self.heap))
    }

    /// Made once, and shared by the other sizes of this game.
    fn forecast(&self) -> Option<&Forecast> {
        let is_long = plain_seconds(&self.code, self.heap) > BRIEF_SECONDS;
        is_long.then(|| self.forecast.get_or_init(|| Forecast::new(&self.code)))
    }

    /// The nimber of every heap. Later heaps may cost far more, so progress goes by expected time.
    fn nimbers(&self, task: &Task) -> Result<Vec<u32>> {
        let forecast = self.forecast();
        let cost = |heap| forecast.map_or(f64::from(heap), |forecast| forecast.seconds(heap));
        let slots_by_cost = self.slots() as f64 / cost(self.heap);
        let mut sequence = Sequence::new(&self.code);
        while sequence.nimbers.len() <= self.heap as usize {
            sequence.grow(self.heap as usize, |heap| {
                let done = (cost(heap) * slots_by_cost) as u64;
                task.advance(done.saturating_sub(task.solved_slots()))
            })?;
        }
        Ok(sequence.nimbers)
    }
}

impl Tuned for Octal {
    const VARIANTS: &[About] = &[KAYLES, DAWSON];

    fn spec(&self) -> String {
        format!("octal:{},code={}{}", self.heap, self.code, misere_option(self.is_misere))
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory().census()
    }
}

impl Tabulation for Octal {
    fn refusal(&self, metric: Metric, _: &AnyGame) -> Option<Reason> {
        let reason = "that of several heaps does not follow from each heap's";
        (!self.is_misere && !Metric::Nimber.serves(metric)).then_some(reason)
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        if self.is_misere {
            let (slots, moves) = (self.slots(), self.heap.into());
            return Ok(Estimate::general(slots, slots, moves, self.largest_misere_code(metric)));
        }
        let (forecast, at_most) = (self.forecast(), plain_seconds(&self.code, self.heap));
        let is_periodic = forecast.is_some_and(|forecast| forecast.is_periodic);
        let seconds = forecast.map_or(at_most, |forecast| forecast.seconds(self.heap).min(at_most));
        Ok(Estimate {
            positions: self.slots(),
            table_bytes: self.slots() / if is_periodic { 50 } else { 1 },
            seconds: seconds + self.slots() as f64 * 50e-9,
            fixed_bytes: 32 * self.slots(),
            ..Estimate::default()
        })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        if self.is_misere {
            return Box::new(General::new(self, self, metric, self.largest_misere_code(metric)));
        }
        Box::new(Whole { index: self, metric, solve: |task: &Task| self.nimbers(task) })
    }

    fn stored_metric(&self, metric: Metric) -> Metric {
        if self.is_misere { metric } else { Metric::Nimber }
    }
}

impl Theory for Octal {
    fn line(&self, heaps: &Heaps, request: &Request, lookup: &Lookup<Self>) -> Result<Vec<Step>> {
        check_line(heaps, request)?;
        best_line(self, heaps, request, lookup)
    }
}

impl Census for Octal {
    fn facts(&self, value_of: ValueOf) -> Result<Vec<(&'static str, Json)>> {
        // The theorem that proves a period needs parts that add.
        if self.is_misere {
            return Ok(Vec::new());
        }
        let nimber =
            |heap| Ok(value_of(AnyPosition::new(single(heap)))?.nimber.unwrap_or(0) as u32);
        let nimbers: Vec<_> = (0..=self.heap).map(nimber).collect::<Result<_>>()?;
        Ok(Period::facts(self.code.period(&nimbers), "nimbers"))
    }
}
