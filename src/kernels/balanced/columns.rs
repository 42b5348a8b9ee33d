//! Adding an odd cell to every column of a tier at once.
//!
//! The sets that lack a cell are in the same order as those sets with it. So adding it takes the
//! bits under one mask and spreads them out under another, which the processor does a word at a time.

use super::tiers::{Ranks, Tier};
use crate::bits::{Simd, Vector, words, words_mut};

/// A band has this many rows, so that each piece is read once for all of them.
const BAND_ROWS: usize = 4;
/// More words than a byte can number, and no power of two, which would crowd the cache's sets.
const ROW_VECTORS: usize = 33;

type Band = [[Vector; ROW_VECTORS]; BAND_ROWS];

/// Bits that go from one word of a row to one word of a row of the next tier.
#[derive(Clone, Copy)]
struct Piece {
    from: u8,
    to: u8,
    taken: u64,
    put: u64,
}

/// The pieces, by the size of the sets and then by the cell added.
pub(super) struct Columns(Vec<Vec<Vec<Piece>>>);

pub(super) struct Bands {
    children: Box<Band>,
    parents: Box<Band>,
}

impl Default for Bands {
    fn default() -> Self {
        let band = || Box::new([[Vector::ZEROS; ROW_VECTORS]; BAND_ROWS]);
        Self { children: band(), parents: band() }
    }
}

impl Columns {
    pub(super) fn new(ranks: &Ranks, cells: usize) -> Self {
        let pieces = |size: usize, cell: usize| {
            let mut pieces: Vec<Piece> = Vec::new();
            let sets = ranks.sets(size).iter().map(|&set| u64::from(set));
            for set in sets.filter(|set| set >> cells == 0 && set >> cell & 1 == 1) {
                let (child, parent) = (ranks.of(set ^ 1 << cell), ranks.of(set));
                let (from, to) = ((child / 64) as u8, (parent / 64) as u8);
                let mut piece = pieces
                    .pop_if(|last| (last.from, last.to) == (from, to))
                    .unwrap_or(Piece { from, to, taken: 0, put: 0 });
                piece.taken |= 1 << (child % 64);
                piece.put |= 1 << (parent % 64);
                pieces.push(piece);
            }
            pieces
        };
        Self((0..=cells).map(|size| (0..cells).map(|cell| pieces(size, cell)).collect()).collect())
    }

    /// Clears the columns that hold `cell`, in one row of `tier`.
    #[inline(always)]
    pub(super) fn clear(&self, tier: &Tier, cell: usize, row: &mut [Vector]) {
        for piece in &self.0[tier.odds][cell] {
            words_mut(row)[usize::from(piece.to)] &= !piece.put;
        }
    }

    /// For each of the `cells` and each of the `rows` of `tier`, ORs in a row of `child_vectors`
    /// vectors whose sets have one odd cell fewer, at those sets with the cell.
    /// `gather(cell, row, bits)` writes that row and returns whether it may have any bit set.
    #[inline(always)]
    pub(super) fn or_adding(
        &self,
        simd: impl Simd,
        (tier, rows): (&Tier, &mut [Vector]),
        (cells, child_vectors): (&[usize], usize),
        Bands { children, parents }: &mut Bands,
        mut gather: impl FnMut(usize, usize, &mut [Vector]) -> bool,
    ) {
        for (number, band) in rows.chunks_mut(BAND_ROWS * tier.row_vectors).enumerate() {
            for (parent, row) in parents.iter_mut().zip(band.chunks_exact(tier.row_vectors)) {
                parent[..row.len()].copy_from_slice(row);
            }
            for &cell in cells {
                let mut is_needed = false;
                for (row, child) in (BAND_ROWS * number..tier.rows).zip(children.iter_mut()) {
                    is_needed |= gather(cell, row, &mut child[..child_vectors]);
                }
                for piece in if is_needed { &self.0[tier.odds][cell][..] } else { &[] } {
                    for (parent, child) in parents.iter_mut().zip(children.iter()) {
                        let taken =
                            simd.extract(words(child)[usize::from(piece.from)], piece.taken);
                        words_mut(parent)[usize::from(piece.to)] |= simd.deposit(taken, piece.put);
                    }
                }
            }
            for (parent, row) in parents.iter().zip(band.chunks_exact_mut(tier.row_vectors)) {
                row.copy_from_slice(&parent[..row.len()]);
            }
        }
    }
}
