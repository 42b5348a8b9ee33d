//! Small integers as bit planes: plane `p` holds bit `p` of every value.

use bitvec::{slice::BitSlice, view::BitView};

use super::simd::{VECTOR_BITS, Vector, words, words_mut};

/// An array of values up to 64 bits wide, which is as wide as its largest value needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Planes {
    vectors: Vec<Vector>,
    plane_vectors: usize,
    width: usize,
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
        self.vectors.clear();
        (self.plane_vectors, self.width) = (length.div_ceil(VECTOR_BITS), 0);
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The vectors for which memory is held.
    pub(crate) fn capacity(&self) -> usize {
        self.vectors.capacity()
    }

    /// Every plane, one after another.
    pub(crate) fn vectors(&self) -> &[Vector] {
        &self.vectors
    }

    #[inline(always)]
    pub(crate) fn plane(&self, plane: usize) -> &[Vector] {
        &self.vectors[plane * self.plane_vectors..][..self.plane_vectors]
    }

    /// A plane to write in, added with those below it if the values were narrower.
    #[inline(always)]
    pub(crate) fn plane_mut(&mut self, plane: usize) -> &mut [Vector] {
        if plane >= self.width {
            self.widen(plane + 1);
        }
        &mut self.vectors[plane * self.plane_vectors..][..self.plane_vectors]
    }

    #[inline(never)]
    fn widen(&mut self, width: usize) {
        self.width = width;
        self.vectors.reserve_exact(width * self.plane_vectors - self.vectors.len());
        self.vectors.resize(width * self.plane_vectors, Vector::ZEROS);
    }

    /// Drops the top planes that hold only zeros.
    pub(crate) fn trim(&mut self) {
        while self.width > 0 && self.plane(self.width - 1).iter().all(|&v| v == Vector::ZEROS) {
            self.width -= 1;
        }
        self.vectors.truncate(self.width * self.plane_vectors);
    }

    #[inline]
    pub(crate) fn get(&self, place: usize) -> u64 {
        (0..self.width).fold(0, |value, plane| value | u64::from(self.bits(plane)[place]) << plane)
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

    #[inline]
    pub(crate) fn bits(&self, plane: usize) -> &BitSlice<u64> {
        words(self.plane(plane)).view_bits()
    }

    /// ORs `vectors` vectors of each plane of `other`, from `from` on, into these from `to` on.
    pub(crate) fn merge(&mut self, to: usize, other: &Self, from: usize, vectors: usize) {
        for plane in (0..other.width).rev() {
            let source = words(&other.plane(plane)[from..from + vectors]);
            let target = words_mut(&mut self.plane_mut(plane)[to..to + vectors]);
            target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
        }
    }
}
