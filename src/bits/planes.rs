//! Small integers as bit planes: plane `p` holds bit `p` of every value.

use std::ops::Range;

use bitvec::slice::BitSlice;
use bitvec::view::BitView;

use super::buffer::Buffer;
use super::simd::{VECTOR_BITS, Vector, words, words_mut};

/// An array of values up to 64 bits wide, which is as wide as its largest value needs.
#[derive(Debug, Default)]
pub(crate) struct Planes {
    /// The first `width` are in use. The rest are kept so that their memory can be used again.
    planes: Vec<Buffer>,
    width: usize,
    plane_vectors: usize,
}

impl Planes {
    /// `length` zeros, rounded up to whole vectors.
    pub(crate) fn new(length: usize) -> Self {
        let mut planes = Self::default();
        planes.reset(length);
        planes
    }

    /// Starts afresh as [`Planes::new`] does, keeping the memory.
    pub(crate) fn reset(&mut self, length: usize) {
        (self.plane_vectors, self.width) = (length.div_ceil(VECTOR_BITS), 0);
        self.planes.retain(|plane| plane.len() >= self.plane_vectors);
    }

    /// The number of planes in use.
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The length of a plane.
    #[cfg(feature = "mpi")]
    pub(crate) fn vectors(&self) -> usize {
        self.plane_vectors
    }

    /// The vectors for which memory is held.
    pub(crate) fn capacity(&self) -> usize {
        self.planes.iter().map(|plane| plane.len()).sum()
    }

    #[inline(always)]
    pub(crate) fn plane(&self, plane: usize) -> &[Vector] {
        &self.planes[..self.width][plane][..self.plane_vectors]
    }

    /// A plane to write in. If the values are too narrow to have it, they are widened with zeros.
    #[inline(always)]
    pub(crate) fn plane_mut(&mut self, plane: usize) -> &mut [Vector] {
        while plane >= self.width {
            self.widen();
        }
        &mut self.planes[plane][..self.plane_vectors]
    }

    #[inline(never)]
    fn widen(&mut self) {
        if self.planes.len() == self.width {
            self.planes.push(Buffer::default());
        }
        self.planes[self.width].zeros(self.plane_vectors);
        self.width += 1;
    }

    /// Widens the values by a plane that the caller must overwrite, which saves clearing it.
    pub(crate) fn push_plane(&mut self) -> &mut [Vector] {
        if self.planes.len() == self.width {
            self.planes.push(Buffer::default());
        }
        self.width += 1;
        self.planes[self.width - 1].room(self.plane_vectors)
    }

    /// Clears the values outside `places`.
    pub(crate) fn keep_only(&mut self, places: Range<usize>) {
        for plane in 0..self.width {
            // bitvec takes no words wider than a pointer.
            let words: &mut [usize] = bytemuck::cast_slice_mut(self.plane_mut(plane));
            let bits: &mut BitSlice = words.view_bits_mut();
            bits[..places.start].fill(false);
            bits[places.end..].fill(false);
        }
    }

    /// Drops the top planes that hold only zeros.
    pub(crate) fn trim(&mut self) {
        while self.width > 0 && self.plane(self.width - 1).iter().all(|&it| it == Vector::ZEROS) {
            self.width -= 1;
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, place: usize) -> u64 {
        let bit = |plane: &Buffer| words(plane)[place / 64] >> (place % 64) & 1;
        match &self.planes[..self.width] {
            [only] => bit(only),
            planes => planes.iter().rev().fold(0, |value, plane| value << 1 | bit(plane)),
        }
    }

    /// Fills `bytes`, whose length is a multiple of eight, with byte number `nth` of each value from
    /// vector `at` on. That is far quicker than by [`Planes::get`].
    pub(crate) fn copy_bytes(&self, nth: usize, at: usize, bytes: &mut [u8]) {
        bytes.fill(0);
        for plane in 8 * nth..self.width.min(8 * nth + 8) {
            let source: &[u8] = bytemuck::cast_slice(&self.plane(plane)[at..]);
            for (eight, &bits) in bytes.as_chunks_mut().0.iter_mut().zip(source) {
                // Each byte gets a copy of the eight bits, keeps its own, and carries that to its top.
                let own = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
                let spread = (own + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101;
                *eight = (u64::from_le_bytes(*eight) | spread << (plane % 8)).to_le_bytes();
            }
        }
    }

    /// ORs the low bits of `bytes` into some `planes`, from place `first` on. Both that and the
    /// number of bytes are multiples of eight.
    #[inline(always)]
    pub(crate) fn insert_bytes(&mut self, first: usize, bytes: &[u8], planes: Range<usize>) {
        for (bit, plane) in planes.enumerate() {
            let target: &mut [u8] = bytemuck::cast_slice_mut(self.plane_mut(plane));
            for (target, &eight) in target[first / 8..].iter_mut().zip(bytes.as_chunks().0) {
                // The product gathers the lowest bit of every byte in its top byte.
                let lowest = u64::from_le_bytes(eight) >> bit & 0x0101_0101_0101_0101;
                *target |= (lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            }
        }
    }

    /// The distinct values at the places in `mask` of one word of 64, each with its places.
    #[inline(always)]
    pub(crate) fn groups(&self, word: usize, mut mask: u64) -> impl Iterator<Item = (u64, u64)> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first = (mask != 0).then_some(mask.trailing_zeros())?;
                let (mut value, mut alike) = (0, mask);
                for (place, plane) in self.planes[..self.width].iter().enumerate() {
                    let bits = words(plane)[word];
                    value |= (bits >> first & 1) << place;
                    alike &= bits ^ (bits >> first & 1).wrapping_sub(1);
                }
                mask ^= alike;
                Some((value, alike))
            },
        )
    }

    /// ORs `values` into those from place `first` on.
    pub(crate) fn insert_run(&mut self, first: usize, values: impl IntoIterator<Item = u64>) {
        let mut values = std::iter::repeat_n(0, first % 64).chain(values).peekable();
        let mut word = first / 64;
        while values.peek().is_some() {
            let group: [u64; 64] = std::array::from_fn(|_| values.next().unwrap_or(0));
            let mut planes = group.iter().fold(0, |planes, value| planes | value);
            while planes != 0 {
                let plane = planes.ilog2();
                let bits = (0..64).fold(0, |bits, at| bits | (group[at] >> plane & 1) << at);
                words_mut(self.plane_mut(plane as usize))[word] |= bits;
                planes ^= 1 << plane;
            }
            word += 1;
        }
    }

    /// The same as [`Planes::insert_run`], and quicker, for values that are at hand.
    pub(crate) fn insert_codes(&mut self, first: usize, codes: &[u32]) {
        let (head, codes) = codes.split_at(codes.len().min(first.wrapping_neg() % 8));
        let ((eights, tail), start) = (codes.split_at(codes.len() / 8 * 8), first + head.len());
        self.insert_run(first, head.iter().map(|&code| code.into()));
        self.insert_run(start + eights.len(), tail.iter().map(|&code| code.into()));
        let bits =
            (u32::BITS - codes.iter().fold(0, |bits, code| bits | code).leading_zeros()) as usize;
        for plane in (0..bits).step_by(8) {
            let bytes = Vec::from_iter(eights.iter().map(|code| (code >> plane) as u8));
            self.insert_bytes(start, &bytes, plane..bits.min(plane + 8));
        }
    }

    #[inline]
    pub(crate) fn bits(&self, plane: usize) -> &BitSlice {
        // bitvec takes no words wider than a pointer.
        bytemuck::cast_slice::<_, usize>(self.plane(plane)).view_bits()
    }

    /// [`Planes::merge`] into an array of no width, which is quicker.
    pub(crate) fn insert(&mut self, to: usize, other: &Self, from: usize, vectors: usize) {
        assert_eq!(self.width, 0);
        for plane in 0..other.width {
            let target = self.push_plane();
            target[..to].fill(Vector::ZEROS);
            target[to..to + vectors].copy_from_slice(&other.plane(plane)[from..from + vectors]);
            target[to + vectors..].fill(Vector::ZEROS);
        }
    }

    /// Overwrites the values from vector `to` on with all of `other`. Those after them are left
    /// unknown, so an array must be filled in order and to its end.
    pub(crate) fn append(&mut self, to: usize, other: &Self) {
        while self.width < other.width {
            self.push_plane()[..to].fill(Vector::ZEROS);
        }
        for plane in 0..self.width {
            let target = &mut self.plane_mut(plane)[to..to + other.plane_vectors];
            if plane < other.width {
                target.copy_from_slice(other.plane(plane));
            } else {
                target.fill(Vector::ZEROS);
            }
        }
    }

    /// In each plane, ORs so many `vectors` of `other`, starting at vector `from`, into this array's
    /// from vector `to` on.
    pub(crate) fn merge(&mut self, to: usize, other: &Self, from: usize, vectors: usize) {
        for plane in (0..other.width).rev() {
            let source = words(&other.plane(plane)[from..from + vectors]);
            let target = words_mut(&mut self.plane_mut(plane)[to..to + vectors]);
            target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
        }
    }
}
