//! Counting, listing and setting the bits of an array, and writing and reading fields of any width.

use super::simd::{Simd, Vector, words};

#[inline(always)]
pub(crate) fn count_ones(words: &[u64]) -> u64 {
    let mut count = 0;
    for word in words {
        count += u64::from(word.count_ones());
    }
    count
}

/// The 64 bits from place `first` on. Reads one word beyond them.
#[inline(always)]
pub(crate) fn word_at(words: &[u64], first: usize) -> u64 {
    let pair = &words[first / 64..first / 64 + 2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (first % 64)) as u64
}

/// Sets the bits at `places`, counted from `first`.
#[inline(always)]
pub(crate) fn set_bits(bits: &mut [Vector], places: &[u32], first: u32) {
    places.iter().for_each(|place| set_bit(bits, place.wrapping_sub(first) as usize));
}

#[inline(always)]
pub(crate) fn set_bit(bits: &mut [Vector], place: usize) {
    // Two bits that are set in turn share half a word less often than a word, and so wait less.
    bytemuck::cast_slice_mut::<_, u32>(bits)[place / 32] |= 1 << (place % 32);
}

/// Replaces `places` by the places of the bits that differ from `background`, in order. So a
/// `background` of 0 lists the ones, and `!0` the zeros.
#[inline(always)]
pub(crate) fn ones(simd: impl Simd, bits: &[Vector], background: u64, places: &mut Vec<u32>) {
    places.clear();
    // Finding the words that differ first, 64 at a time, saves a branch for each of the others.
    for (group, vectors) in bits.chunks(8).enumerate() {
        let mut differing = 0;
        for (i, &vector) in vectors.iter().enumerate() {
            differing |=
                u64::from(simd.differing_words(vector, Vector([background; 8]))) << (8 * i);
        }
        while differing != 0 {
            let at = differing.trailing_zeros();
            let mut word = words(vectors)[at as usize] ^ background;
            let (first, end) =
                (group as u32 * 4096 + at * 64, places.len() + word.count_ones() as usize);
            // Taking four at a time and dropping the excess is cheaper than a branch for each.
            while word != 0 {
                let mut four = [0; 4];
                for place in &mut four {
                    *place = first + word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                places.extend_from_slice(&four);
            }
            places.truncate(end);
            differing &= differing - 1;
        }
    }
}

/// Writes bit fields one after another. The buffer needs one word more than they fill.
pub(crate) struct Packer<'a> {
    words: &'a mut [u64],
    /// The word that is being filled.
    current: u64,
    /// In bits.
    length: usize,
}

impl<'a> Packer<'a> {
    #[inline(always)]
    pub(crate) fn new(words: &'a mut [u64]) -> Self {
        Self { words, current: 0, length: 0 }
    }

    /// Goes on after the first `length` bits of `words`.
    #[inline(always)]
    pub(crate) fn resume(words: &'a mut [u64], length: usize) -> Self {
        Self { current: words[length / 64] & ((1 << (length % 64)) - 1), words, length }
    }

    /// Appends `field`, which has no bit set from `width` up.
    #[inline(always)]
    pub(crate) fn push(&mut self, field: u64, width: u32) {
        let used = (self.length % 64) as u32;
        let filled = self.current | field << used;
        self.words[self.length / 64] = filled;
        // Two shifts, since one by 64 places is not allowed.
        let overflow = field >> 1 >> (63 - used);
        self.current = std::hint::select_unpredictable(used + width >= 64, overflow, filled);
        self.length += width as usize;
    }

    /// Appends the bits of `bits` that lie under `mask`.
    #[inline(always)]
    pub(crate) fn push_masked(&mut self, simd: impl Simd, bits: &Vector, mask: &Vector) {
        if simd.differing_words(*mask, Vector::ZEROS) == 0 {
            return;
        }
        for i in [0, 2, 4, 6] {
            let (low, low_width) = (simd.extract(bits.0[i], mask.0[i]), mask.0[i].count_ones());
            let high = simd.extract(bits.0[i + 1], mask.0[i + 1]);
            let high_width = mask.0[i + 1].count_ones();
            // Under a sparse mask, two words make one field.
            if low_width + high_width < 64 {
                self.push(low | high << low_width, low_width + high_width);
            } else {
                self.push(low, low_width);
                self.push(high, high_width);
            }
        }
    }

    /// The number of bits written. The rest of the last word is zero.
    #[inline(always)]
    pub(crate) fn finish(self) -> usize {
        self.words[self.length / 64] = self.current;
        self.length
    }
}

/// Reads what a [`Packer`] wrote. The buffer needs two words more than the fields fill.
pub(crate) struct Unpacker<'a> {
    words: &'a [u64],
    place: usize,
}

impl<'a> Unpacker<'a> {
    #[inline(always)]
    pub(crate) fn new(words: &'a [u64]) -> Self {
        Self { words, place: 0 }
    }

    /// The next bits, spread out under `mask`.
    #[inline(always)]
    pub(crate) fn pop_masked(&mut self, simd: impl Simd, mask: &Vector, bits: &mut Vector) {
        if simd.differing_words(*mask, Vector::ZEROS) == 0 {
            return *bits = Vector::ZEROS;
        }
        for i in 0..8 {
            bits.0[i] = simd.deposit(word_at(self.words, self.place), mask.0[i]);
            self.place += mask.0[i].count_ones() as usize;
        }
    }
}
