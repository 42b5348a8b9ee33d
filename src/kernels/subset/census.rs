//! Counting a table of a subset game by value and by the number of free cells, 64 sets at a time.
//!
//! The sets in one word differ only in their lowest six cells, so seven masks sort them by size.

use std::collections::BTreeMap;

use super::index::SubsetIndex;
use crate::bits::{
    Pattern, Planes, Simd, VECTOR_BITS, Vector, VectorWidth, sets_of_size, vectorised, words,
};
use crate::error::Result;
use crate::game::Metric;
use crate::model::{CountParts, TableIndex, Tally};
use crate::table::Table;

/// The sets of one plane of a slab that have one code.
#[derive(Clone)]
struct Found {
    /// The first of them.
    example: Option<u64>,
    /// By the number of free local cells.
    by_size: [u64; 64],
}

struct Counter<'a> {
    index: &'a SubsetIndex,
    codes: &'a Table,
    metric: Metric,
    /// For each class: how many slab patterns it answers for, by the free cells that they have.
    patterns: Vec<BTreeMap<u32, u64>>,
}

/// The stage is the number of free cells, without the knight's. The empty board of a knight game,
/// which has no plane, is left out.
pub(crate) fn tally(
    index: &SubsetIndex,
    (codes, metric): (&Table, Metric),
    count_parts: CountParts,
) -> Result<Tally> {
    let mut patterns = vec![BTreeMap::new(); index.classes.len()];
    for number in 0..1u64 << (index.numbering.bits() - index.local_bits) {
        let (class, _) = index.home(number << index.local_bits);
        *patterns[class].entry(number.count_ones()).or_default() += 1;
    }
    let census = Counter { index, codes, metric, patterns };
    count_parts((index.classes.len() * index.rules.planes()) as u64, &|part, tally| {
        census.add(part, tally)
    })
}

impl Counter<'_> {
    /// Adds one plane of one slab.
    fn add(&self, part: u64, tally: &mut Tally) -> Result<()> {
        let (index, first) = (self.index, part << self.index.local_bits);
        let (pattern, plane) = index.spelled_by(first);
        let patterns = &self.patterns[index.class_of(pattern)];
        if patterns.is_empty() {
            return Ok(());
        }
        let values = index.values(self.codes, first)?;
        let found = vectorised!(VectorWidth::widest(), |simd| {
            sort_sets(&values, words(&self.positions(simd, pattern, plane)))
        });
        let knight = u64::from(index.rules.has_knight());
        for (code, Found { example, by_size }) in (0..).zip(found) {
            let Some(example) = example else { continue };
            let example = index.least_slot(first + example)?;
            for (size, sets) in (0..).zip(by_size).filter(|&(_, sets)| sets > 0) {
                for (&slab_size, copies) in patterns {
                    let stage = size + u64::from(slab_size) - knight;
                    tally.add(stage, self.metric.decode(code), sets * copies, example);
                }
            }
        }
        Ok(())
    }

    /// A bit for each set of the plane, which is set if that is a position.
    #[inline(always)]
    fn positions(&self, simd: impl Simd, pattern: u64, plane: usize) -> Vec<Vector> {
        let mut mask = vec![Vector::ZEROS; (1 << self.index.local_bits) / VECTOR_BITS];
        let positions = Pattern { with: self.index.own_bit(plane), without: self.index.padding };
        positions.set(simd, &mut mask, pattern);
        mask
    }
}

/// The sets in `mask`, by their code.
#[inline(always)]
fn sort_sets(values: &Planes, mask: &[u64]) -> Vec<Found> {
    let sized: [u64; 7] = std::array::from_fn(|size| sets_of_size(size as u32, 0).0[0]);
    let mut found = Vec::new();
    for (word, &mask) in mask.iter().enumerate() {
        for (code, alike) in values.groups(word, mask) {
            let code = code as usize;
            if code >= found.len() {
                found.resize(code + 1, Found { example: None, by_size: [0; 64] });
            }
            let Found { example, by_size } = &mut found[code];
            example.get_or_insert(word as u64 * 64 + u64::from(alike.trailing_zeros()));
            for (sets, sized) in by_size[word.count_ones() as usize..][..7].iter_mut().zip(sized) {
                *sets += u64::from((alike & sized).count_ones());
            }
        }
    }
    found
}
