//! Octal games. Digit `k` of the code says what taking `k` counters from a heap may leave of it:
//! nothing (1), one heap (2) or two (4). In Kayles, `0.77`, taking one or two may leave any of these.
//!
//! A position's nimber is the XOR of its heaps', so the table holds one nimber for each heap.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::Value as Json;
use smallvec::{SmallVec, smallvec};

use super::heap_and_setting;
use super::period::Period;
use crate::error::{Error, Remedy, Result};
use crate::game::numbers::within;
use crate::game::{
    About, Game, Lookup, Metric, Request, Spec, Step, TableIndex, Tuned, Value, Visit, best_line,
    refuse_metric,
};
use crate::slabs::{Estimate, Solver, Task};
use crate::solve::Whole;
use crate::table::{Layout, TableFile};
use crate::text::{normalise, numbers, quote};

const MOST_DIGITS: usize = 32;
/// These bound the moves that a probe lists, and that a line of play looks at.
const MOST_HEAPS: u64 = 100;
const MOST_COUNTERS: u64 = 300_000;
const MOST_COUNTERS_IN_A_LINE: u32 = 2000;

pub(super) const LEAVES_NONE: u8 = 1;
pub(super) const LEAVES_ONE: u8 = 2;
pub(super) const LEAVES_TWO: u8 = 4;

/// None is empty.
type Heaps = SmallVec<[u32; 4]>;

#[derive(Clone)]
pub(crate) struct Octal {
    pub(super) heap: u32,
    /// From the digit before the point, without trailing zeros.
    pub(super) digits: Arc<[u8]>,
}

/// A heap, and the heaps left in its place.
pub(crate) struct Replacement(u32, Heaps);

fn single(heap: u32) -> Heaps {
    if heap == 0 { smallvec![] } else { smallvec![heap] }
}

fn joined(heaps: &Heaps, separator: &str) -> String {
    let sizes: Vec<_> = heaps.iter().map(u32::to_string).collect();
    if sizes.is_empty() { "0".to_owned() } else { sizes.join(separator) }
}

fn digits_in(code: &str) -> Result<Arc<[u8]>> {
    let fault = |fault: &str| Error::bad_input(format!("the code {} {fault}", quote(code)));
    let (first, rest) = code.split_once(['.', ',', '·']).ok_or_else(|| fault("has no point"))?;
    if !["", "0", "4"].contains(&first) {
        return Err(fault("must have 0 or 4 before the point"));
    }
    let all = format!("{first:0>1}{}", rest.trim_end_matches('0'));
    if all.len() > MOST_DIGITS + 1 {
        return Err(fault(&format!("is past the limit of {MOST_DIGITS} digits")));
    }
    let digits = all.chars().map(|digit| digit.to_digit(8).map(|digit| digit as u8));
    digits.collect::<Option<_>>().ok_or_else(|| fault("may only have the digits 0 to 7"))
}

impl Game for Octal {
    type Position = Heaps;
    type Move = Replacement;

    const ABOUT: About = About::new("octal:200,code=0.77", "5,7,2")
        .spec("octal:N,code=CODE")
        .rules(
            "The octal game with that code, on a heap of N. Digit k after the point says what \
             taking k from a heap may leave of it: add 1 for nothing, 2 for one heap and 4 for \
             two. Whoever cannot move loses.",
        )
        .notation(
            "A position is a list of heaps, or 0 for none. A move is a heap and what it leaves, \
             such as 9>3+4.",
        )
        .limits(
            "Heaps up to 100,000 and codes of 32 digits. A position has up to 100 heaps and \
             300,000 counters, or 2,000 with --line. No distances.",
        )
        .stage("size of the heap")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (heap, code) = heap_and_setting(spec, "code")?;
        Ok(Self { heap, digits: digits_in(&code)? })
    }

    fn start(&self) -> Heaps {
        single(self.heap)
    }

    fn moves(&self, heaps: &Heaps, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        // Of equal heaps only the first is played in.
        for (place, &heap) in heaps.iter().enumerate().filter(|(at, it)| !heaps[..*at].contains(it))
        {
            let mut leave = |left: &[u32]| {
                let after = heaps[..place].iter().chain(left).chain(&heaps[place + 1..]);
                visit(Replacement(heap, Heaps::from_slice(left)), &after.copied().collect())
            };
            for (rest, &digit) in self.rests(heap) {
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

    fn parse(&self, text: &str) -> Result<Heaps> {
        let mut heaps = numbers(&normalise(text).replace('+', ","))?;
        heaps.retain(|&heap| heap > 0);
        heaps.iter().try_for_each(|&heap| within("a heap", heap, 0, self.heap.into()).map(drop))?;
        within("the number of heaps", heaps.len() as u64, 0, MOST_HEAPS)?;
        within("the number of counters", heaps.iter().sum(), 0, MOST_COUNTERS)?;
        Ok(heaps.into_iter().map(|heap| heap as u32).collect())
    }

    fn write(&self, heaps: &Heaps) -> String {
        joined(heaps, ",")
    }

    fn write_move(&self, Replacement(heap, left): &Replacement, _: &Self::Position) -> String {
        format!("{heap}>{}", joined(left, "+"))
    }

    fn stage(&self, heaps: &Heaps) -> u64 {
        heaps.iter().copied().map(u64::from).sum()
    }
}

impl Layout for Octal {
    fn slots(&self) -> u64 {
        u64::from(self.heap) + 1
    }
}

impl TableIndex for Octal {
    type Position = Heaps;

    fn slot(&self, heaps: &Heaps) -> Result<Option<u64>> {
        Ok((heaps.len() <= 1).then(|| heaps.first().map_or(0, |&heap| heap.into())))
    }

    fn position(&self, slot: u64) -> Result<Option<Heaps>> {
        Ok(Some(single(slot as u32)))
    }
}

impl Octal {
    /// What is left of a heap after taking none, one and so on, each with its digit.
    pub(super) fn rests(&self, heap: u32) -> impl Iterator<Item = (u32, &u8)> {
        (0..=heap).rev().zip(&*self.digits)
    }
}

impl Tuned for Octal {
    type Index = Self;

    fn spec(&self) -> String {
        let digits: String = self.digits[1..].iter().map(u8::to_string).collect();
        format!("octal:{},code={}.{digits:0>1}", self.heap, self.digits[0])
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        let reason = "that of several heaps does not follow from each heap's";
        refuse_metric(metric, Metric::Distance, &self.spec(), reason)
    }

    fn estimate(&self, _metric: Metric) -> Result<Estimate> {
        const HEAPS_TRIED: u32 = 2048;
        let splits = self.digits.iter().filter(|&&digit| digit & LEAVES_TWO != 0).count() as f64;
        let is_periodic = self.heap > 10 * HEAPS_TRIED && {
            let small = Self { heap: HEAPS_TRIED, ..self.clone() };
            small.nimbers(&Task::unlimited()).is_ok_and(|nimbers| self.period(&nimbers).is_some())
        };
        let pairs = if is_periodic { 0.0 } else { splits * f64::from(self.heap).powi(2) / 4.0 };
        Ok(Estimate {
            positions: self.slots(),
            table_bytes: self.slots() / if is_periodic { 50 } else { 1 },
            seconds: pairs * 0.6e-9 + self.slots() as f64 * 50e-9,
            fixed_bytes: 20 * self.slots(),
            ..Estimate::default()
        })
    }

    fn table_index(&self, _stored: Option<&Arc<TableFile>>) -> Result<Self> {
        Ok(self.clone())
    }

    fn solver<'a>(&'a self, index: &'a Self, metric: Metric) -> Box<dyn Solver + 'a> {
        Box::new(Whole { rules: self, index, metric, solve: |task: &Task| self.nimbers(task) })
    }

    fn nesting_size(&self) -> Option<u64> {
        Some(self.heap.into())
    }

    fn fit(&self, heaps: &Heaps, host: &Self) -> Option<Heaps> {
        let fits = self.digits == host.digits && heaps.iter().all(|&heap| heap <= host.heap);
        fits.then(|| heaps.clone())
    }

    fn smallest_holding(&self, heaps: &Heaps) -> Self {
        Self { heap: heaps.iter().copied().max().unwrap_or(0), ..self.clone() }
    }

    fn look_up(
        &self,
        _: &Self,
        _: Metric,
        heaps: &Heaps,
        read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ read(heap.into())?))
    }

    fn line(
        &self,
        heaps: &Heaps,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Step>> {
        let counters = heaps.iter().sum::<u32>().into();
        within("for a line of play, the counters", counters, 0, MOST_COUNTERS_IN_A_LINE.into())
            .map_err(|error| error.with_remedy(Remedy::LeaveOut("line")))?;
        best_line(self, heaps, request, lookup)
    }

    fn facts(
        &self,
        value_of: impl Fn(&Heaps) -> Result<Value>,
    ) -> Result<Vec<(&'static str, Json)>> {
        let nimber = |heap| Ok(value_of(&single(heap))?.nimber.unwrap_or(0) as u32);
        let nimbers: Vec<_> = (0..=self.heap).map(nimber).collect::<Result<_>>()?;
        Ok(Period::facts(self.period(&nimbers), "nimbers"))
    }

    fn stored_metric(&self, _metric: Metric) -> Metric {
        Metric::Nimber
    }
}
