//! A slab's nimbers or distances, as later slabs read them: a byte each, if that will do.

use std::ops::Range;

use crate::bits::{Buffer, Vector};
use crate::slabs::Cacheable;

#[derive(Default)]
pub(super) struct Values {
    buffer: Buffer,
    /// One, two or four.
    bytes_each: usize,
}

impl Values {
    /// The bytes that a value takes in a slab with none above `largest`.
    pub(super) fn bytes_for(largest: u32) -> usize {
        (largest.max(1).ilog2() as usize / 8 + 1).next_power_of_two()
    }

    pub(super) fn new(values: &[u32]) -> Self {
        fn narrow<T>(target: &mut [T], values: &[u32], cut: impl Fn(u32) -> T) {
            target.iter_mut().zip(values).for_each(|(target, &value)| *target = cut(value));
        }
        let bytes_each = Self::bytes_for(values.iter().fold(0, |bits, value| bits | value));
        let mut buffer = Buffer::default();
        let room = buffer.room((values.len() * bytes_each).div_ceil(size_of::<Vector>()));
        match bytes_each {
            1 => narrow(bytemuck::cast_slice_mut(room), values, |it| it as u8),
            2 => narrow(bytemuck::cast_slice_mut(room), values, |it| it as u16),
            _ => narrow(bytemuck::cast_slice_mut(room), values, |it| it),
        }
        Self { buffer, bytes_each }
    }

    /// Adds the values at these `offsets` to as many `cells`, of so many `words` each.
    #[inline(always)]
    pub(super) fn mark(&self, offsets: Range<usize>, cells: &mut [u64], words: usize) {
        match self.bytes_each {
            1 => mark::<u8>(&bytemuck::cast_slice(&self.buffer)[offsets], cells, words),
            2 => mark::<u16>(&bytemuck::cast_slice(&self.buffer)[offsets], cells, words),
            _ => mark::<u32>(&bytemuck::cast_slice(&self.buffer)[offsets], cells, words),
        }
    }
}

/// Adds each of the `values` to one of the `cells`, of so many `words` each.
#[inline(always)]
pub(super) fn mark<T: Copy + Into<u32>>(values: &[T], cells: &mut [u64], words: usize) {
    for (&value, cell) in values.iter().zip(cells.chunks_exact_mut(words)) {
        let value: u32 = value.into();
        cell[value as usize / 64] |= 1 << (value % 64);
    }
}

impl Cacheable for Values {
    fn bytes(&self) -> u64 {
        (size_of_val(&*self.buffer) + 200) as u64
    }
}
