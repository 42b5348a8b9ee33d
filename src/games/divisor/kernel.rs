//! The divisor game's kernel: one chain from the limit down, with divisors from a segmented sieve.
//!
//! Each slab waits for the one above it, but sieves first, so the sieving is spread over all cores.

use std::ops::Range;

use super::rules::{Divisor, START};
use crate::error::Result;
use crate::game::{Metric, Outcome};
use crate::metric::{Backup, Counts};
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::solve::Memo;
use crate::table::{Layout, STRIPE_SLOTS};

pub(super) struct DivisorKernel {
    limit: u32,
    metric: Metric,
    memo: Memo,
    slabs: Vec<Range<u64>>,
}

/// For each number of a segment, its divisors up to its square root, in order.
#[derive(Default)]
pub(super) struct Sieve {
    ends: Vec<u32>,
    divisors: Vec<u16>,
}

impl Sieve {
    fn fill(&mut self, numbers: &Range<u32>) {
        fn each_pair(numbers: &Range<u32>, mut visit: impl FnMut(usize, u32)) {
            for divisor in 1..=(numbers.end - 1).isqrt() {
                let first = numbers.start.next_multiple_of(divisor).max(divisor * divisor);
                (first..numbers.end)
                    .step_by(divisor as usize)
                    .for_each(|it| visit((it - numbers.start) as usize, divisor));
            }
        }
        self.ends.clear();
        self.ends.resize(numbers.len(), 0);
        each_pair(numbers, |place, _| self.ends[place] += 1);
        // Each count becomes the start of its list, and is advanced to the end as the list fills.
        let total =
            self.ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.divisors.resize(total as usize, 0);
        each_pair(numbers, |place, divisor| {
            self.divisors[self.ends[place] as usize] = divisor as u16;
            self.ends[place] += 1;
        });
    }

    fn small_divisors(&self, place: usize) -> &[u16] {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.divisors[start as usize..self.ends[place] as usize]
    }
}

impl DivisorKernel {
    pub(super) fn new(game: &Divisor, metric: Metric, largest_code: u64) -> Self {
        let slab = |number: u64| {
            number * STRIPE_SLOTS as u64..game.slots().min((number + 1) * STRIPE_SLOTS as u64)
        };
        let slabs = (0..game.slots().div_ceil(STRIPE_SLOTS as u64)).rev().map(slab).collect();
        Self { limit: game.limit, metric, memo: Memo::new(game.slots(), largest_code), slabs }
    }
}

impl Kernel for DivisorKernel {
    type Slab = ();
    type Scratch = Sieve;
    const HOLDS_EVERYTHING: bool = true;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(
        &self,
        slab: usize,
        sieve: &mut Sieve,
        worker: &mut Worker<Self>,
    ) -> Result<((), Counts)> {
        let numbers = self.slabs[slab].start as u32 + START..self.slabs[slab].end as u32 + START;
        sieve.fill(&numbers);
        (0..slab).rev().try_for_each(|above| worker.wait_for(above))?;
        let mut losses = 0;
        for (place, number) in numbers.clone().enumerate().rev() {
            let mut backup = Backup::new(self.metric);
            let pairs = sieve
                .small_divisors(place)
                .iter()
                .flat_map(|&small| [small.into(), number / u32::from(small)]);
            let _ = pairs
                .filter(|&divisor| divisor < number && number + divisor <= self.limit)
                .try_for_each(|divisor| {
                    backup.add_move(self.memo.solved((number + divisor - START).into()), false, 0)
                });
            let code = backup.normal_code(self.metric);
            self.memo.set((number - START).into(), code);
            losses += u64::from(self.metric.decode(code).outcome == Outcome::Loss);
        }
        self.memo.emit(worker)?;
        Ok(((), Counts::decided(numbers.len() as u64, losses)))
    }

    fn restore(&self, _slab: usize, stored: &mut StoredSlab, (): ()) -> Result<()> {
        self.memo.restore(stored, |_| Ok(true))
    }
}
