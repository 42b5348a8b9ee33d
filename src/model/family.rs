//! A family of sets of cells, as a bit for every subset, for the checks that take 64 positions at
//! a time. The kernels have the same idea in `bits/subsets.rs`. This stands apart from that, in plain
//! words, so that no mistake can be in both a table and its check.

use std::ops::Range;

use super::bulk_backup::with_code;
use crate::bits::{VectorWidth, vectorised};
use crate::error::Result;
use crate::game::sets::members;
use crate::table::Table;

/// The first six cells select the bit within a word. For each, the bits of the sets that hold it.
const HOLDING: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// Callers name a set by a word with bit `c` set for cell `c`. Within the family a set has a
/// *place*, which has bit `i` set for `cells[i]`. Two families that meet must have the same order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    cells: Vec<usize>,
    /// Any bits beyond the last place are zero.
    words: Vec<u64>,
}

impl AsRef<[u64]> for Family {
    fn as_ref(&self) -> &[u64] {
        &self.words
    }
}

impl Family {
    /// With no set in it.
    pub(crate) fn empty(cells: &[usize]) -> Self {
        Self { cells: cells.to_vec(), words: vec![0; (1usize << cells.len()).div_ceil(64)] }
    }

    /// The sets whose bit is set in `words`, by place.
    pub(crate) fn of_words(cells: &[usize], words: Vec<u64>) -> Self {
        assert_eq!(words.len(), (1usize << cells.len()).div_ceil(64));
        let mut family = Self { cells: cells.to_vec(), words };
        family.words[0] &= family.matching(0, 0);
        family
    }

    /// For each plane of a table that has these sets from slot `first` on, those that have its bit.
    pub(crate) fn stored(cells: &[usize], codes: &Table, first: u64) -> Result<Vec<Self>> {
        let planes = codes.planes(first..first + (1u64 << cells.len()).max(64))?;
        Ok(planes.into_iter().map(|words| Self::of_words(cells, words)).collect())
    }

    /// The sets that have this code, given a family for each of its planes.
    pub(crate) fn with_code(planes: &[Self], code: u64) -> Self {
        Self::of_words(&planes[0].cells, with_code(planes, code))
    }

    pub(crate) fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// The sets of so many cells.
    pub(crate) fn of_size(cells: &[usize], size: usize) -> Self {
        let in_word =
            |size: u32| (0..64u32).map(|it| u64::from(it.count_ones() == size) << it).sum();
        let by_size: Vec<u64> = (0..7).map(in_word).collect();
        let word = |at: usize| by_size.get(size.wrapping_sub(at.count_ones() as usize));
        let words = (0..(1usize << cells.len()).div_ceil(64)).map(|at| *word(at).unwrap_or(&0));
        Self::of_words(cells, words.collect())
    }

    /// The same bits, taken to be about other cells.
    pub(crate) fn renamed(self, cells: &[usize]) -> Self {
        Self::of_words(cells, self.words)
    }

    pub(crate) fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The first place that has a set.
    pub(crate) fn first_place(&self) -> Option<u64> {
        let word = self.words.iter().position(|&word| word != 0)?;
        Some(64 * word as u64 + u64::from(self.words[word].trailing_zeros()))
    }

    /// The sets that it lacks.
    pub(crate) fn complement(mut self) -> Self {
        let places = self.matching(0, 0);
        self.words.iter_mut().for_each(|word| *word ^= places);
        self
    }

    /// The sets that are in both.
    pub(crate) fn and(mut self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b);
        self
    }

    /// The sets that are in either.
    pub(crate) fn or(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.combine(other, |a, b| a | b);
    }

    /// The sets that are in just one.
    pub(crate) fn xor(mut self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b);
        self
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        assert_eq!(self.cells, other.cells);
        self.words.iter_mut().zip(&other.words).for_each(|(a, &b)| *a = operation(*a, b));
    }

    /// Adds every set that holds all the cells of `with`, and none of `without`.
    pub(crate) fn add_all(&mut self, with: u64, without: u64) {
        let (with, without) = (self.place(with), self.place(without));
        let bits = self.matching(with, without);
        for run in self.runs(with, without) {
            self.words[run].iter_mut().for_each(|word| *word |= bits);
        }
    }

    /// The sets that one more cell makes one of its own.
    pub(crate) fn shadow(&self) -> Self {
        let mut shadow = Self::empty(&self.cells);
        vectorised!(VectorWidth::widest(), |_simd| {
            for (lesser, word) in shadow.words.iter_mut().zip(&self.words) {
                *lesser = (0..6).fold(0, |sets, bit| sets | (word & HOLDING[bit]) >> (1 << bit));
            }
            for bit in 6..self.cells.len() {
                // Short runs are quick only if the compiler knows their length.
                match bit - 6 {
                    0 => add_from_next_run(&mut shadow.words, &self.words, 1),
                    1 => add_from_next_run(&mut shadow.words, &self.words, 2),
                    2 => add_from_next_run(&mut shadow.words, &self.words, 4),
                    3 => add_from_next_run(&mut shadow.words, &self.words, 8),
                    more => add_from_next_run(&mut shadow.words, &self.words, 1 << more),
                }
            }
        });
        shadow
    }

    /// For each set of `reached` that holds all of `kept` and none of `used`, adds the set with `used`.
    pub(crate) fn add_moves_to(&mut self, reached: &Self, used: u64, kept: u64) {
        assert_eq!(self.cells, reached.cells);
        let (kept, used) = (self.place(kept), self.place(used));
        let bits = self.matching(kept, used);
        for run in self.runs(kept, used) {
            for (parent, word) in
                self.words[run.start + used / 64..].iter_mut().zip(&reached.words[run])
            {
                *parent |= (word & bits) << (used % 64);
            }
        }
    }

    /// For each of its sets that holds all of `with`, and lacks `cell` and all of `without`, adds
    /// the set with `cell`.
    pub(crate) fn add_with(&mut self, cell: usize, with: u64, without: u64) {
        let [cell, with, without] = [1 << cell, with, without | 1 << cell].map(|it| self.place(it));
        let bits = self.matching(with, without);
        for at in self.runs(with, without).flatten() {
            self.words[at + cell / 64] |= (self.words[at] & bits) << (cell % 64);
        }
    }

    /// Adds the sets of a family that has the same cells, in any order, but for `lacking`. The
    /// order of this one's changes.
    pub(crate) fn add_lacking(&mut self, mut other: Self, lacking: usize) {
        let last = self.cells.len() - 1;
        self.swap(self.place(1 << lacking).ilog2() as usize, last);
        other.arrange(&self.cells[..last]);
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Puts its cells in this order. It has the same sets as before.
    pub(crate) fn arrange(&mut self, order: &[usize]) {
        for (bit, &cell) in order.iter().enumerate() {
            self.swap(bit, self.place(1 << cell).ilog2() as usize);
        }
        assert_eq!(self.cells, order);
    }

    /// Swaps two cells in the order. A set with just the lower trades places with one with just
    /// the higher.
    fn swap(&mut self, first: usize, second: usize) {
        if first == second {
            return;
        }
        self.cells.swap(first, second);
        let (low, high) = (1usize << first.min(second), 1usize << first.max(second));
        let bits = self.matching(low, high);
        vectorised!(VectorWidth::widest(), |_simd| {
            if high < 64 {
                for word in &mut self.words {
                    let differing = (*word ^ *word >> (high - low)) & bits;
                    *word ^= differing | differing << (high - low);
                }
                return;
            }
            for run in self.runs(low, high) {
                let (lower, higher) = self.words.split_at_mut(run.start - low / 64 + high / 64);
                for (lower, higher) in lower[run].iter_mut().zip(higher) {
                    let differing = (*lower ^ *higher << (low % 64)) & bits;
                    *lower ^= differing;
                    *higher ^= differing >> (low % 64);
                }
            }
        })
    }

    /// The place of a set, without any cells that the family does not have.
    fn place(&self, set: u64) -> usize {
        self.cells.iter().rev().fold(0, |place, cell| place << 1 | (set >> cell & 1) as usize)
    }

    /// Within a word, the places that have the bits of `with` and none of `without`.
    fn matching(&self, with: usize, without: usize) -> u64 {
        let beyond = usize::MAX << self.cells.len();
        let holding = members(with as u64 % 64).map(|bit| HOLDING[bit]);
        let lacking = members((without | beyond) as u64 % 64).map(|bit| !HOLDING[bit]);
        holding.chain(lacking).fold(!0, |bits, mask| bits & mask)
    }

    /// The runs of words that have such places.
    fn runs(&self, with: usize, without: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (with, named, words) = (with / 64, (with | without) / 64, self.words.len());
        let length = 1 << (named | words).trailing_zeros();
        // Counting with the named bits set makes each carry pass over them.
        let next = move |&start: &usize| Some(((start | named) + length) & !named);
        let starts = std::iter::successors(Some(0), next).take_while(move |&start| start < words);
        starts.map(move |start| start | with..(start | with) + length)
    }
}

/// ORs each second run of so many `words` into the run before it, in `lesser`.
#[inline(always)]
fn add_from_next_run(lesser: &mut [u64], words: &[u64], run: usize) {
    for (lesser, words) in lesser.chunks_exact_mut(2 * run).zip(words.chunks_exact(2 * run)) {
        lesser.iter_mut().zip(&words[run..]).for_each(|(lesser, word)| *lesser |= word);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn sets(family: &Family) -> BTreeSet<u64> {
        let places =
            (0..64 * family.words.len()).filter(|it| family.words[it / 64] >> (it % 64) & 1 == 1);
        places.map(|place| members(place as u64).map(|bit| 1 << family.cells[bit]).sum()).collect()
    }

    #[test]
    fn every_operation_agrees_with_lists_of_sets() {
        let mut random = fastrand::Rng::with_seed(3);
        for count in (1..10).cycle().take(90) {
            let mut cells: Vec<usize> = (0..count).map(|cell| 3 * cell).collect();
            random.shuffle(&mut cells);
            let words = (0..(1usize << count).div_ceil(64)).map(|_| random.u64(..)).collect();
            let (family, empty) = (Family::of_words(&cells, words), Family::empty(&cells));
            let (held, every) = (sets(&family), sets(&empty.clone().complement()));
            let (named, sides) = (every.last().unwrap() & random.u64(..), random.u64(..));
            let (with, without, cell) =
                (named & sides, named & !sides, cells[random.usize(..count)]);
            let after = |mut family: Family, change: &dyn Fn(&mut Family)| {
                change(&mut family);
                sets(&family)
            };
            let matching = |set: &&u64| *set & named == with;

            assert_eq!(every.len(), 1 << count);
            let all = every.iter().filter(matching).copied().collect();
            assert_eq!(after(empty.clone(), &|it| it.add_all(with, without)), all);
            let parents = held.iter().filter(matching).map(|set| set | without).collect();
            assert_eq!(
                after(empty.clone(), &|it| it.add_moves_to(&family, without, with)),
                parents
            );
            let lesser = held.iter().flat_map(|&set| members(set).map(move |it| set ^ 1 << it));
            assert_eq!(sets(&family.shadow()), lesser.collect());
            let with = with & !(1 << cell);
            let grown = held
                .iter()
                .filter(|&set| set & (with | without) == with)
                .map(|set| set | 1 << cell);
            let grown = grown.chain(held.clone()).collect();
            assert_eq!(after(family.clone(), &|it| it.add_with(cell, with, without)), grown);
            let pairs = every.iter().copied().filter(|set| set.count_ones() == 2).collect();
            assert_eq!(sets(&Family::of_size(&cells, 2)), pairs);
            random.shuffle(&mut cells);
            assert_eq!(after(family.clone(), &|it| it.arrange(&cells)), held);
            cells.insert(random.usize(..=count), 1);
            assert_eq!(after(Family::empty(&cells), &|it| it.add_lacking(family.clone(), 1)), held);
        }
    }
}
