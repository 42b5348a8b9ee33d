//! Memory for vectors that leaves no large holes in the heap, since those would break a memory cap.

use std::ops::{Deref, DerefMut};

use super::simd::Vector;
use crate::sys::Pages;

/// Smaller buffers come and go too often to ask the system each time.
const LEAST_MAPPED_BYTES: usize = 1 << 20;

/// Vectors that are used again and again. It derefs to all that it has room for.
#[derive(Debug, Default)]
pub(crate) struct Buffer(Memory);

#[derive(Debug, Default)]
enum Memory {
    #[default]
    None,
    /// Words with seven to spare, and how many come before the first that is aligned for a vector.
    /// The C library's aligned allocations cannot reuse a hole of their own size.
    Heap(Box<[u64]>, usize),
    Mapped(Pages),
}

impl Memory {
    fn heap(vectors: usize) -> Self {
        let words: Box<[u64]> = vec![0; 8 * vectors + 7].into();
        let skipped = words.as_ptr().addr().wrapping_neg() % align_of::<Vector>() / 8;
        Self::Heap(words, skipped)
    }
}

impl Buffer {
    /// The first `length` vectors, for a caller that does not mind what they hold. They are as it
    /// left them if it last asked for as many.
    #[inline(always)]
    pub(crate) fn room(&mut self, length: usize) -> &mut [Vector] {
        if self.len() < length {
            self.renew(length);
        }
        &mut self[..length]
    }

    /// The first `length` vectors, cleared.
    #[inline(always)]
    pub(crate) fn zeros(&mut self, length: usize) -> &mut [Vector] {
        if self.len() < length {
            self.renew(length);
        } else {
            self[..length].fill(Vector::ZEROS);
        }
        &mut self[..length]
    }

    #[inline(never)]
    fn renew(&mut self, length: usize) {
        // The old memory goes before the new comes.
        self.0 = Memory::None;
        let bytes = length * size_of::<Vector>();
        self.0 = if Pages::EXIST && bytes >= LEAST_MAPPED_BYTES {
            Memory::Mapped(Pages::zeroed(bytes))
        } else {
            Memory::heap(length)
        };
        // A fresh page that is read before it is written faults twice, and stops the other cores.
        for page in std::hint::black_box(&mut **self).chunks_mut(4096 / size_of::<Vector>()) {
            page[0] = Vector::ZEROS;
        }
    }
}

impl Deref for Buffer {
    type Target = [Vector];

    #[inline(always)]
    fn deref(&self) -> &[Vector] {
        match &self.0 {
            Memory::None => &[],
            Memory::Heap(words, skipped) => {
                bytemuck::cast_slice(&words[*skipped..][..words.len() - 7])
            }
            Memory::Mapped(pages) => bytemuck::cast_slice(pages),
        }
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Vector] {
        match &mut self.0 {
            Memory::None => &mut [],
            Memory::Heap(words, skipped) => {
                let length = words.len() - 7;
                bytemuck::cast_slice_mut(&mut words[*skipped..][..length])
            }
            Memory::Mapped(pages) => bytemuck::cast_slice_mut(pages),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_keeps_or_clears_its_vectors_and_a_large_one_is_off_the_heap() {
        let (mut buffer, large) = (Buffer::default(), LEAST_MAPPED_BYTES / size_of::<Vector>());
        for length in [0, 1, 100, large - 1, large, 3 * large + 1, 5] {
            assert_eq!(buffer.zeros(length), vec![Vector::ZEROS; length]);
            buffer.room(length).fill(Vector::ONES);
            assert_eq!(buffer.room(length), vec![Vector::ONES; length]);
            assert_eq!(matches!(buffer.0, Memory::Mapped(_)), buffer.len() >= large);
        }
        assert_eq!(buffer.len(), 3 * large + 1);
    }
}
