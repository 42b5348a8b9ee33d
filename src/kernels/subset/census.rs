//! Counting a table of a subset game by value and by the number of free cells, 64 sets at a time.
//!
//! The sets in one word differ only in their lowest six cells, so seven masks sort them by size.

use super::index::SubsetIndex;
use crate::bits::{Pattern, Plain, Planes, Vector, VectorWidth, sets_of_size, vectorised, words};
use crate::error::Result;
use crate::model::{CountParts, Holder, TableIndex, Tally};

/// The sets of one plane of a slab that have one code.
#[derive(Clone)]
struct Found {
    /// The first of them.
    example: Option<u64>,
    /// By the number of free local cells.
    by_size: [u64; 64],
}

/// The stage is the number of free cells, without the knight's. The empty board of a knight game,
/// which has no plane, is left out.
pub(crate) fn tally(table: Holder, count_parts: CountParts) -> Result<Tally> {
    let (Holder { metric, codes, .. }, index) = (table, table.index.get::<SubsetIndex>());
    let slab_bits = index.numbering.bits() - index.local_bits;
    // For each class: how many slab patterns it answers for, by the free cells that they have.
    let mut patterns = vec![vec![0; slab_bits + 1]; index.classes.len()];
    for number in 0..1u64 << slab_bits {
        let (class, _) = index.home(number << index.local_bits);
        patterns[class][number.count_ones() as usize] += 1;
    }
    // A part is one plane of one slab.
    count_parts((index.classes.len() * index.rules.planes()) as u64, &|part, tally| {
        let first = part << index.local_bits;
        let patterns = &patterns[part as usize / index.rules.planes()];
        if patterns.iter().all(|&copies| copies == 0) {
            return Ok(());
        }
        let (values, mask) = (index.values(codes, first)?, positions(index, first));
        let found = vectorised!(VectorWidth::widest(), |_simd| sort_sets(&values, words(&mask)));
        for (code, Found { example, by_size }) in (0..).zip(found) {
            let Some(example) = example else { continue };
            let example = index.least_slot(first + example)?;
            for (size, sets) in (0..).zip(by_size).filter(|&(_, sets)| sets > 0) {
                for (slab_size, copies) in (0..).zip(patterns).filter(|&(_, &copies)| copies > 0) {
                    let stage = size + slab_size - u64::from(index.rules.has_knight());
                    tally.add(stage, metric.decode(code), sets * copies, example);
                }
            }
        }
        Ok(())
    })
}

/// A bit for each set of the plane that starts at slot `first`, which is set if that is a position.
fn positions(index: &SubsetIndex, first: u64) -> Vec<Vector> {
    let (pattern, plane) = index.spelled_by(first);
    let mut mask = vec![Vector::ZEROS; index.plane_vectors()];
    Pattern { with: index.own_bit(plane), without: index.padding }.set(Plain, &mut mask, pattern);
    mask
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
