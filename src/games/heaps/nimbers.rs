//! The nimbers of an octal game's heaps, from the smallest up, by the rare-value method.
//!
//! Trying every split of every heap takes quadratic time. But in many games there is a mask of bits
//! such that nearly every nimber has an odd number of them set. Call those *common* and the others
//! *rare*. Two common parts add up to a rare value, so the splits with a rare part give all the
//! common options, and the least common value that they miss bounds the heap's nimber. The other
//! splits are then tried only until they have given every value below that bound. The result is
//! exact under any mask; a poor one only saves nothing.

use smallvec::SmallVec;

use super::code::{Code, LEAVES_NONE, LEAVES_ONE};
use super::period::Period;

/// How many splits are tried between two looks at whether the nimber is settled.
const SPLITS_AT_ONCE: usize = 128;

/// Says which nimbers are rare.
#[derive(Clone, Copy, Default)]
struct Mask {
    bits: u32,
    /// Whether the heap's parity counts as one more bit. That is sound where the amounts taken in
    /// splits are all odd or all even, and this is one of them.
    taken: Option<usize>,
}

impl Mask {
    fn is_rare(self, heap: usize, nimber: u32) -> bool {
        let parity = self.taken.map_or(0, |taken| heap + taken);
        ((nimber & self.bits).count_ones() as usize + parity).is_multiple_of(2)
    }

    /// The mask under which the fewest heaps are rare. All `nimbers` are below `bound`, a power of 2.
    fn sparsest(nimbers: &[u32], bound: usize, code: &Code) -> Self {
        let is_alike = |first: &usize| code.splits().all(|taken| taken % 2 == first % 2);
        let mut best = (i32::MAX, Self::default());
        for taken in [None].into_iter().chain(code.splits().next().filter(is_alike).map(Some)) {
            // The Walsh-Hadamard transform turns counts by nimber into rare less common, by mask.
            let mut excess = vec![0; bound];
            for (heap, &nimber) in nimbers.iter().enumerate() {
                excess[nimber as usize] +=
                    if (Self { bits: 0, taken }).is_rare(heap, 0) { 1 } else { -1 };
            }
            for half in (0..bound.ilog2()).map(|bit| 1 << bit) {
                for low in (0..bound).filter(|low| low & half == 0) {
                    let (one, other) = (excess[low], excess[low + half]);
                    (excess[low], excess[low + half]) = (one + other, one - other);
                }
            }
            for (bits, excess) in (0..).zip(excess) {
                if excess < best.0 {
                    best = (excess, Self { bits, taken });
                }
            }
        }
        best.1
    }
}

/// The nimbers found so far, and what speeds up the next.
pub(super) struct Sequence<'a> {
    code: &'a Code,
    pub(super) nimbers: Vec<u32>,
    pub(super) period: Option<Period>,
    /// Nearly all the time goes on these.
    pub(super) splits_tried: u64,
    /// The last heap with an option of each nimber. Its length is a power of two above them all.
    offered_by: Vec<u32>,
    /// None while too many heaps are rare for it to save time.
    mask: Option<Mask>,
    /// Each rare heap with its nimber, rising.
    rare: Vec<(u32, u32)>,
}

impl<'a> Sequence<'a> {
    pub(super) fn new(code: &'a Code) -> Self {
        Self {
            code,
            nimbers: vec![0],
            period: None,
            splits_tried: 0,
            offered_by: vec![0; 2],
            mask: None,
            rare: Vec::new(),
        }
    }

    /// Goes on by a sixteenth, but not past `last_heap`, and then looks afresh for a period and a
    /// mask. Once a period is proved, all the rest are copies.
    pub(super) fn grow<E>(
        &mut self,
        last_heap: usize,
        mut after_heap: impl FnMut(u32) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(Period { length, .. }) = self.period {
            (self.nimbers.len()..=last_heap)
                .for_each(|heap| self.nimbers.push(self.nimbers[heap - length]));
            return Ok(());
        }
        let first = self.nimbers.len();
        for heap in first..=last_heap.min(first + first / 16 + 64) {
            let nimber = self.next_nimber();
            self.nimbers.push(nimber);
            if nimber as usize == self.offered_by.len() {
                self.offered_by.resize(2 * nimber as usize, 0);
            }
            if self.mask.is_some_and(|mask| mask.is_rare(heap, nimber)) {
                self.rare.push((heap as u32, nimber));
            }
            after_heap(heap as u32)?;
        }
        self.period = self.code.period(&self.nimbers);
        let mask = Mask::sparsest(&self.nimbers, self.offered_by.len(), self.code);
        let heaps = (0..).zip(self.nimbers.iter().copied()).skip(1);
        self.rare = heaps.filter(|&(heap, nimber)| mask.is_rare(heap as usize, nimber)).collect();
        self.mask = (self.rare.len() < self.nimbers.len() / 5).then_some(mask);
        Ok(())
    }

    fn next_nimber(&mut self) -> u32 {
        let (nimbers, offered_by) = (&self.nimbers[..], &mut self.offered_by[..]);
        let heap = nimbers.len();
        for (rest, digit) in self.code.rests(heap as u32) {
            if digit & if rest == 0 { LEAVES_NONE } else { LEAVES_ONE } != 0 {
                offered_by[nimbers[rest as usize] as usize] = heap as u32;
            }
        }
        let rests: SmallVec<[usize; 4]> =
            self.code.splits().filter_map(|taken| heap.checked_sub(taken)).collect();
        for &rest in rests.iter().filter(|_| self.mask.is_some()) {
            let rare = &self.rare[..self.rare.partition_point(|&(part, _)| (part as usize) < rest)];
            for &(part, nimber) in rare {
                offered_by[(nimber ^ nimbers[rest - part as usize]) as usize] = heap as u32;
            }
            self.splits_tried += rare.len() as u64;
        }
        let (mut least_missing, mut first_part) = (0, 1);
        loop {
            let later = offered_by[least_missing..].iter();
            least_missing += later.take_while(|&&by| by == heap as u32).count();
            let is_common = self.mask.is_some_and(|mask| !mask.is_rare(heap, least_missing as u32));
            if is_common || rests.first().is_none_or(|rest| first_part > rest / 2) {
                return least_missing as u32;
            }
            let count = if self.mask.is_some() { SPLITS_AT_ONCE } else { heap };
            for &rest in rests.iter().filter(|&&rest| first_part <= rest / 2) {
                let parts = &nimbers[first_part..(first_part + count).min(rest / 2 + 1)];
                for (part, other) in parts.iter().zip(nimbers[..=rest - first_part].iter().rev()) {
                    offered_by[(part ^ other) as usize] = heap as u32;
                }
                self.splits_tried += parts.len() as u64;
            }
            first_part += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::super::code::LEAVES_TWO;
    use super::*;

    fn by_every_split(code: &Code, last_heap: u32) -> Vec<u32> {
        let mut nimbers: Vec<u32> = vec![0];
        for heap in 1..=last_heap {
            let mut is_offered = [false; 4096];
            for (rest, digit) in code.rests(heap).map(|(rest, digit)| (rest as usize, digit)) {
                if digit & if rest == 0 { LEAVES_NONE } else { LEAVES_ONE } != 0 {
                    is_offered[nimbers[rest] as usize] = true;
                }
                for part in (1..=rest / 2).filter(|_| digit & LEAVES_TWO != 0) {
                    is_offered[(nimbers[part] ^ nimbers[rest - part]) as usize] = true;
                }
            }
            nimbers.push(is_offered.iter().position(|&it| !it).unwrap() as u32);
        }
        nimbers
    }

    #[test]
    fn rare_values_give_the_nimbers_that_every_split_does() {
        let mut random = fastrand::Rng::with_seed(3);
        let drawn = (0..150).map(|_| format!("{}.{:03o}", 4 * random.u8(..2), random.u16(..512)));
        let (mut masked, mut by_parity) = (0, 0);
        for text in
            ["0.16", "0.56", "0.104", "0.106", "0.6"].map(String::from).into_iter().chain(drawn)
        {
            let code = Code::parse(&text).unwrap();
            let mut sequence = Sequence::new(&code);
            while sequence.nimbers.len() <= 1500 {
                let Ok(()) = sequence.grow(1500, |_| Ok::<_, Infallible>(()));
            }
            assert!(sequence.nimbers == by_every_split(&code, 1500), "{text}");
            let mask = sequence.mask.filter(|_| sequence.period.is_none());
            masked += usize::from(mask.is_some());
            by_parity += usize::from(mask.is_some_and(|mask| mask.taken.is_some()));
        }
        assert!(masked > 10 && by_parity > 0, "{masked} {by_parity}");
    }
}
