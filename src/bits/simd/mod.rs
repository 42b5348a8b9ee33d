//! One 512-bit vector type, with its operations for AVX-512, AVX2, NEON and plain words.
//!
//! A kernel is generic over [`Simd`] and enters through [`vectorised!`], which compiles it once
//! for each width and picks one at run time. Whatever it calls in its loops must be
//! `#[inline(always)]`, or that call falls back to the baseline instruction set. That
//! rules out passing vector work to `array::from_fn` or an iterator's `fold`; write a plain loop.

pub(crate) mod byte_tables;
#[cfg(target_arch = "aarch64")]
mod neon;
mod operations;
mod plain;
#[cfg(test)]
mod tests;
mod vector;
mod width;
#[cfg(target_arch = "x86_64")]
mod without_pext;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use operations::Simd;
pub(crate) use plain::Plain;
pub(crate) use vector::{VECTOR_BITS, VECTOR_CELLS, Vector, words, words_mut};
pub(crate) use width::{VectorWidth, vectorised, with_bit_instructions};
#[cfg(target_arch = "x86_64")]
pub(crate) use without_pext::WithoutPext;
