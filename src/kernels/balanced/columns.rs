//! Adding an odd cell to every column of a tier at once.
//!
//! The sets that lack a cell are in the same order as those sets with it. So adding it takes the
//! bits under one mask and spreads them out under another, which the processor does a word at a time.

use std::ops::Range;

use super::tiers::{Ranks, Tier};
use crate::bits::{Simd, VECTOR_BITS, Vector, words, words_mut};
use crate::game::sets;

/// A band has this many rows, so that each piece is read once for all of them.
const BAND_ROWS: usize = 4;
/// Room for a child row for each odd cell. A power of two, so that a mask keeps an index in bounds.
const CHILD_WORDS: usize = 1 << 12;

/// For each row of a band, its children's rows end to end. The one vector more keeps the rows from
/// crowding the same sets of the cache.
pub(super) struct Band(Box<[[Vector; CHILD_WORDS / 8 + 1]; BAND_ROWS]>);

impl Default for Band {
    fn default() -> Self {
        Self(Box::new([[Vector::ZEROS; _]; _]))
    }
}

/// Bits that go from one word of a row's children to one word of the row.
#[derive(Clone, Copy)]
struct Piece {
    from: usize,
    taken: u64,
    put: u64,
}

/// How to add each of some odd cells to the sets of one size: the pieces of each word of a row.
pub(super) struct Additions {
    by_word: Vec<Box<[Piece]>>,
    /// The vectors of the children's rows together.
    child_vectors: usize,
}

impl Additions {
    /// For rows of the sets of `size` among so many odd cells.
    pub(super) fn new(
        ranks: &Ranks,
        (odd_cells, size): (usize, usize),
        added: Range<usize>,
    ) -> Self {
        let sets = &ranks.sets(size)[..sets::count(odd_cells, size) as usize];
        let row_vectors =
            (sets::count(odd_cells, size.saturating_sub(1)) as usize).div_ceil(VECTOR_BITS);
        let pieces = |sets: &[u16]| {
            let mut pieces: Vec<Piece> = Vec::new();
            for (nth, cell) in added.clone().enumerate() {
                for (place, &set) in
                    sets.iter().enumerate().filter(|(_, set)| *set >> cell & 1 == 1)
                {
                    let child =
                        nth * row_vectors * VECTOR_BITS + ranks.of(u64::from(set) ^ 1 << cell);
                    let from = child / 64;
                    let mut piece = pieces.pop_if(|last| last.from == from).unwrap_or(Piece {
                        from,
                        taken: 0,
                        put: 0,
                    });
                    piece.taken |= 1 << (child % 64);
                    piece.put |= 1 << place;
                    pieces.push(piece);
                }
            }
            pieces.into()
        };
        Self {
            by_word: sets.chunks(64).map(pieces).collect(),
            child_vectors: added.len() * row_vectors,
        }
    }

    /// Clears the columns of a row that hold any of the cells.
    #[inline(always)]
    pub(super) fn clear(&self, row: &mut [Vector]) {
        for (word, pieces) in words_mut(row).iter_mut().zip(&self.by_word) {
            pieces.iter().for_each(|piece| *word &= !piece.put);
        }
    }

    /// For each of the cells and each of the `rows` of `tier`, ORs in a child row whose sets have one
    /// odd cell fewer, at those sets with the cell. `gather(row, bits)` writes those, end to end.
    #[inline(always)]
    pub(super) fn or_into(
        &self,
        simd: impl Simd,
        (tier, rows): (&Tier, &mut [Vector]),
        Band(children): &mut Band,
        mut gather: impl FnMut(usize, &mut [Vector]),
    ) {
        let row_words = 8 * tier.row_vectors;
        for (number, band) in words_mut(rows).chunks_mut(BAND_ROWS * row_words).enumerate() {
            for (row, child) in (BAND_ROWS * number..tier.rows).zip(children.iter_mut()) {
                gather(row, &mut child[..self.child_vectors]);
            }
            for (word, pieces) in self.by_word.iter().enumerate() {
                let mut found = [0; BAND_ROWS];
                for &Piece { from, taken, put } in pieces {
                    for (found, child) in found.iter_mut().zip(children.iter()) {
                        *found |= simd
                            .deposit(simd.extract(words(child)[from % CHILD_WORDS], taken), put);
                    }
                }
                // The last band may lack some rows.
                for (row, found) in found.into_iter().enumerate() {
                    if let Some(word) = band.get_mut(row * row_words + word) {
                        *word |= found;
                    }
                }
            }
        }
    }
}
