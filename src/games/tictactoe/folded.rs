//! Bit arrays for the sets of O of one size, in half the room of an array for all sets.
//!
//! A set's size tells whether it holds the last cell. So that cell is *hidden*: the array is indexed
//! by the others, as in `bits/subsets.rs`, and is said to be *folded*. For the sets of two of the
//! cells `a`, `b` and `c`:
//!
//! ```text
//! bit   0   1    2    3
//! set   -   ac   bc   ab
//! ```
//!
//! Most bits still stand for no set. The *packed* form leaves those out, but starts each word's
//! bits on a new byte, so that one load and one instruction spread them out again.

use bytemuck::pod_read_unaligned;

use crate::bits::{Cell, Pattern, Simd, VECTOR_BITS, VECTOR_CELLS, Vector, sets_of_size};

/// A turn needs the cells within a vector, one that selects the vector, and the hidden one.
const LEAST_SPAN: usize = VECTOR_CELLS + 2;

/// A word's bits lie within so many bytes of its vector's first, whatever its offset. So one check
/// of bounds serves a whole vector.
const WINDOW_BYTES: usize = u8::MAX as usize + 8;

/// What must follow a packed array, though it may hold anything.
pub(super) const SPARE_VECTORS: usize = WINDOW_BYTES.div_ceil(size_of::<Vector>());

/// The folded array of the sets of `size` among so many `cells`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Folded {
    pub(super) cells: usize,
    pub(super) size: u32,
}

impl Folded {
    /// The cells, and as many more as a small array needs. No set holds one of those.
    #[inline(always)]
    pub(super) fn span(self) -> usize {
        self.cells.max(LEAST_SPAN)
    }

    #[inline(always)]
    pub(super) fn vectors(self) -> usize {
        1 << (self.span() - 1 - VECTOR_CELLS)
    }

    /// The bits of a vector that stand for sets without the hidden cell, and for sets with it.
    #[inline(always)]
    fn sets(self, vector: usize) -> [Vector; 2] {
        [*sets_of_size(self.size, vector), *sets_of_size(self.size.wrapping_sub(1), vector)]
    }

    #[inline(always)]
    fn fields(self, vector: usize) -> &'static Fields {
        &FIELDS[(self.size.wrapping_sub(vector.count_ones()) as usize).min(FIELDS.len() - 1)]
    }

    /// One vector of the sets that are clear in `excluded`, an array for all sets.
    #[inline(always)]
    pub(super) fn all_but(self, simd: impl Simd, excluded: &[Vector], vector: usize) -> Vector {
        let [without, with] = self.sets(vector);
        let mut sets = simd.and_not(without, excluded[vector]);
        if self.cells == self.span() {
            return simd.or(sets, simd.and_not(with, excluded[vector + self.vectors()]));
        }
        for no_cell in self.cells..VECTOR_CELLS {
            sets = simd.and_not(sets, Cell::new(no_cell).holding());
        }
        if vector >> self.cells.saturating_sub(VECTOR_CELLS) == 0 { sets } else { Vector::ZEROS }
    }

    /// Marks the sets that are marked in `unfolded`, an array for all sets.
    #[inline(always)]
    pub(super) fn mark(self, simd: impl Simd, unfolded: &[Vector], folded: &mut [Vector]) {
        for (vector, &bits) in unfolded.iter().enumerate() {
            let target = &mut folded[vector & (self.vectors() - 1)];
            *target = simd.or(*target, simd.and(bits, *sets_of_size(self.size, vector)));
        }
    }

    /// Marks the sets that lack `cell`.
    #[inline(always)]
    pub(super) fn mark_lacking(self, simd: impl Simd, cell: usize, folded: &mut [Vector]) {
        if cell < self.span() - 1 {
            return Pattern::lacking(1 << cell).set(simd, folded, 0);
        }
        for (vector, bits) in folded.iter_mut().enumerate() {
            *bits = simd.or(*bits, self.sets(vector)[0]);
        }
    }
}

/// Where the words of one vector lie in the packed form.
#[derive(Clone, Copy)]
struct Fields {
    masks: [u64; 8],
    /// In bytes.
    offsets: [u8; 8],
    length: u32,
}

/// By the cells that a vector's sets have beyond those of its number, the hidden one included. The
/// last is empty, and serves for every count out of range.
const FIELDS: [Fields; VECTOR_CELLS + 3] = {
    let mut all = [Fields { masks: [0; 8], offsets: [0; 8], length: 0 }; VECTOR_CELLS + 3];
    let mut at = 0;
    while at < all.len() * VECTOR_BITS {
        let (rest, set) = (at / VECTOR_BITS, at % VECTOR_BITS);
        let (fields, word) = (&mut all[rest], set / 64);
        if rest.wrapping_sub(set.count_ones() as usize) < 2 {
            fields.masks[word] |= 1 << (set % 64);
        }
        if set % 64 == 63 {
            fields.offsets[word] = fields.length as u8;
            fields.length += fields.masks[word].count_ones().div_ceil(8);
        }
        at += 1;
    }
    all
};

/// The packed form of one [`Folded`] array.
pub(super) struct Packing {
    pub(super) folded: Folded,
    /// The first byte of each vector, and then the end.
    starts: Vec<u32>,
}

impl Packing {
    pub(super) fn new(folded: Folded) -> Self {
        let mut starts = vec![0];
        for vector in 0..folded.vectors() {
            starts.push(starts[vector] + folded.fields(vector).length);
        }
        Self { folded, starts }
    }

    /// The length of the packed form.
    pub(super) fn vectors(&self) -> usize {
        (self.starts[self.folded.vectors()] as usize).div_ceil(size_of::<Vector>())
    }

    /// Also clears a few bytes beyond the end.
    #[inline(always)]
    pub(super) fn pack(&self, simd: impl Simd, folded: &[Vector], packed: &mut [Vector]) {
        let packed: &mut [u8] = bytemuck::cast_slice_mut(packed);
        for (vector, (bits, &start)) in folded.iter().zip(&self.starts).enumerate() {
            let Fields { masks, offsets, length } = self.folded.fields(vector);
            if *length == 0 {
                continue;
            }
            let window = &mut packed[start as usize..][..WINDOW_BYTES];
            for word in 0..8 {
                let field = simd.extract(bits.0[word], masks[word]);
                window[usize::from(offsets[word])..][..8].copy_from_slice(&field.to_le_bytes());
            }
        }
    }

    /// Unpacks vectors into `tile`, given each one's place there and its number. Their sets must
    /// all have `rest` cells beyond those of the number.
    #[inline(always)]
    pub(super) fn unpack(
        &self,
        simd: impl Simd,
        (packed, tile): (&[Vector], &mut [Vector]),
        rest: u32,
        vectors: impl Iterator<Item = (usize, usize)>,
    ) {
        let packed: &[u8] = bytemuck::cast_slice(packed);
        // A loop for each count has its masks and offsets as constants, and skips the empty words.
        macro_rules! by_rest {
            ($($rest:literal)*) => {
                match rest {
                    $($rest => for (place, vector) in vectors {
                        let Fields { masks, offsets, .. } = const { &FIELDS[$rest] };
                        let window = &packed[self.starts[vector] as usize..][..WINDOW_BYTES];
                        let bits = &mut tile[place].0;
                        for word in 0..8 {
                            let field = &window[offsets[word].into()..][..8];
                            bits[word] = simd.deposit(pod_read_unaligned(field), masks[word]);
                        }
                    },)*
                    _ => vectors.for_each(|(place, _)| tile[place] = Vector::ZEROS),
                }
            };
        }
        by_rest!(0 1 2 3 4 5 6 7 8 9 10);
    }
}
