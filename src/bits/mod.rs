//! Bit arrays, 512 bits at a time, on whatever vector unit the processor has.
//!
//! Bit `i` of an array is bit `i % 64` of word `i / 64`, on disk as in memory.

mod buffer;
mod packing;
mod permutation;
mod planes;
mod set_map;
mod simd;
mod subsets;
mod unsigned;

pub(crate) use buffer::Buffer;
pub(crate) use packing::{Packer, Unpacker, count_ones, ones, set_bit, set_bits, word_at};
pub(crate) use permutation::{Permutation, exchange, transpose};
pub(crate) use planes::Planes;
pub(crate) use set_map::SetMap;
pub(crate) use simd::VectorWidth;
#[cfg(target_arch = "x86_64")]
pub(crate) use simd::WithoutPext;
pub(crate) use simd::{
    Plain, Simd, VECTOR_BITS, VECTOR_CELLS, Vector, byte_tables, vectorised, with_bit_instructions,
    words, words_mut,
};
pub(crate) use subsets::{Cell, Pattern, sets_of_size, subsets};

#[cfg(target_endian = "big")]
compile_error!("tables are little-endian, and are read and written without swapping bytes");
pub(crate) use unsigned::Unsigned;
