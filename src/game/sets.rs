//! Numbering sets and multisets, for an [`Index`](super::Index) of pieces on a board.
//!
//! A set has a bit for each of up to 64 cells. Sets of one size are ranked in the order of their
//! bits as numbers.
//!
//! ```
//! use tablebase::game::sets;
//!
//! // Two pieces alike, on the four cells that others have left free.
//! let (pieces, free) = (0b10_0100, 0b11_0110);
//! assert_eq!((sets::rank(pieces, free), sets::count(4, 2)), (4, 6));
//! assert_eq!(sets::unrank(4, 2, free), pieces);
//! ```

use crate::bits::{Simd, VectorWidth, byte_tables};

/// By size and then by cells.
static COUNTS: [[u64; 65]; 65] = {
    let (mut counts, mut at) = ([[0; 65]; 65], 0);
    while at < 65 * 65 {
        let (size, cells) = (at / 65, at % 65);
        counts[size][cells] = match (size, cells) {
            (0, _) => 1,
            (_, 0) => 0,
            _ => counts[size][cells - 1] + counts[size - 1][cells - 1],
        };
        at += 1;
    }
    counts
};

/// Sets within so many cells are looked up, since a loop over their members is hard to foresee.
const LISTED_CELLS: usize = 12;

struct Listed {
    ranks: [u16; 1 << LISTED_CELLS],
    /// By size and then by rank.
    sets: [u16; 1 << LISTED_CELLS],
    /// Where each size starts among those.
    starts: [u16; LISTED_CELLS + 2],
}

static LISTED: Listed = {
    let (mut ranks, mut sets) = ([0; 1 << LISTED_CELLS], [0; 1 << LISTED_CELLS]);
    let (mut starts, mut size) = ([0; LISTED_CELLS + 2], 0);
    while size <= LISTED_CELLS {
        starts[size + 1] = starts[size] + COUNTS[size][LISTED_CELLS] as u16;
        size += 1;
    }
    let (mut seen, mut set) = ([0; LISTED_CELLS + 1], 0_usize);
    while set < 1 << LISTED_CELLS {
        let size = set.count_ones() as usize;
        (ranks[set], sets[(starts[size] + seen[size]) as usize]) = (seen[size], set as u16);
        (seen[size], set) = (seen[size] + 1, set + 1);
    }
    Listed { ranks, sets, starts }
};

/// How many sets of `size` there are among so many cells.
///
/// # Panics
///
/// If either is over 64.
#[inline(always)]
pub fn count(cells: usize, size: usize) -> u64 {
    COUNTS[size][cells]
}

/// The cells of a set, from the lowest.
#[inline(always)]
pub fn members(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The place of a set among those of its size `within` another.
#[inline(always)]
pub fn rank(set: u64, within: u64) -> u64 {
    let set = squeeze(set, within);
    if set < 1 << LISTED_CELLS {
        return LISTED.ranks[set as usize].into();
    }
    members(set).enumerate().map(|(before, cell)| count(cell, before + 1)).sum()
}

/// The inverse of [`rank`], for a rank that is below the [`count`].
#[inline(always)]
pub fn unrank(mut rank: u64, mut size: usize, within: u64) -> u64 {
    let mut set = 0;
    while size > 0 && rank >= count(LISTED_CELLS, size) {
        let highest = COUNTS[size].partition_point(|&count| count <= rank) - 1;
        (set, rank, size) = (set | 1 << highest, rank - count(highest, size), size - 1);
    }
    spread(set | u64::from(LISTED.sets[usize::from(LISTED.starts[size]) + rank as usize]), within)
}

/// A bit for each cell `within` a set, from the lowest: whether `set` has it.
#[inline(always)]
pub fn squeeze(set: u64, within: u64) -> u64 {
    VectorWidth::quick_pext()
        .map_or_else(|| byte_tables::extract(set, within), |it| it.extract(set, within))
}

/// The inverse of [`squeeze`].
#[inline(always)]
pub fn spread(bits: u64, within: u64) -> u64 {
    VectorWidth::quick_pext()
        .map_or_else(|| byte_tables::deposit(bits, within), |it| it.deposit(bits, within))
}

/// The place of a multiset, given how many it has of each kind, among the
/// `count(total + kinds - 1, kinds - 1)` with the same total.
#[inline]
pub fn rank_multiset(amounts: &[usize]) -> u64 {
    let dividers = amounts.iter().scan(0, |before, amount| {
        *before += amount + 1;
        Some(*before - 1)
    });
    (1..amounts.len()).zip(dividers).map(|(nth, place)| count(place, nth)).sum()
}

/// The inverse of [`rank_multiset`], for one kind or more.
pub fn unrank_multiset(rank: u64, total: usize, kinds: usize) -> Vec<usize> {
    let (end, mut next) = (total + kinds - 1, 0);
    let dividers = unrank(rank, kinds - 1, u64::MAX.unbounded_shr(64 - end as u32));
    members(dividers).chain([end]).map(|at| at - std::mem::replace(&mut next, at + 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_up_and_are_undone() {
        for within in [0_u64, 1, 0b1011_0110, 0xff << 56, 1 << 63 | 0x35, 0x1f3f_f00f] {
            let (cells, mut next) = (within.count_ones() as usize, [0; 20]);
            for set in (0..1 << cells).map(|bits| spread(bits, within)) {
                let size = set.count_ones() as usize;
                assert_eq!(
                    (rank(set, within), unrank(next[size], size, within)),
                    (next[size], set)
                );
                assert_eq!(spread(squeeze(set, within), within), set);
                next[size] += 1;
            }
            assert_eq!(next, std::array::from_fn(|size| count(cells, size)));
        }
        for (total, kinds) in [(0, 1), (4, 1), (0, 3), (5, 4)] {
            for rank in 0..count(total + kinds - 1, kinds - 1) {
                let amounts = unrank_multiset(rank, total, kinds);
                assert_eq!(
                    (amounts.len(), amounts.iter().sum(), rank_multiset(&amounts)),
                    (kinds, total, rank)
                );
            }
        }
    }
}
