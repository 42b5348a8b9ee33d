//! The vector: 512 bits, the unit in which the kernels work on every processor.

use bytemuck::{Pod, Zeroable};

pub(crate) const VECTOR_BITS: usize = 512;
/// In an array indexed by sets of cells, this many cells select the bit within a vector.
pub(crate) const VECTOR_CELLS: usize = 9;

/// Eight words, aligned to a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub(crate) [u64; 8]);

impl Vector {
    pub(crate) const ZEROS: Self = Self([0; 8]);
    pub(crate) const ONES: Self = Self([!0; 8]);

    /// The eight words from `first` on.
    #[inline(always)]
    pub(crate) fn load(words: &[u64], first: usize) -> Self {
        Self(words[first..first + 8].try_into().expect("eight words"))
    }

    #[inline(always)]
    pub(crate) fn store(self, words: &mut [u64], first: usize) {
        words[first..first + 8].copy_from_slice(&self.0);
    }
}

#[inline(always)]
pub(crate) fn words(vectors: &[Vector]) -> &[u64] {
    bytemuck::cast_slice(vectors)
}

#[inline(always)]
pub(crate) fn words_mut(vectors: &mut [Vector]) -> &mut [u64] {
    bytemuck::cast_slice_mut(vectors)
}
