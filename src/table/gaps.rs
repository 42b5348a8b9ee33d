//! A Rice code for the gaps between rare bits, with its parameter fitted to the block.
//!
//! Each gap is split into its low bits and its high part. All the low parts come first, as fields
//! of one width. Then come all the high parts in unary: that many zeros, and a one as the *stop bit*.
//! Keeping the two apart lets both be read without a chain of dependent shifts.

use std::hint::select_unpredictable;

use crate::bits::Packer;

/// Three such fields fit in what one unaligned load gives.
const MOST_LOW_BITS: u32 = 17;

/// Replaces increasing `places` by the gaps before them.
#[inline(always)]
pub(super) fn from_places(places: &mut [u32]) {
    let mut next = 0;
    for place in places {
        (*place, next) = (*place - next, *place + 1);
    }
}

/// The best number of low bits for some `gaps`, and the length of their code in bits.
#[inline(always)]
pub(super) fn fit(gaps: &[u32]) -> (u32, usize) {
    let total = |low_bits: u32| {
        let mut total = 0;
        for gap in gaps {
            total += gap >> low_bits;
        }
        total as usize
    };
    // The best is close to the logarithm of the mean gap, so only two are tried.
    let guess = (total(0) / gaps.len() + 1).ilog2().saturating_sub(1);
    let bits = |low_bits: u32| gaps.len() * (low_bits as usize + 1) + total(low_bits);
    let (fewer, more) = (bits(guess), bits(guess + 1));
    if fewer <= more { (guess, fewer) } else { (guess + 1, more) }
}

/// Writes the code into `words`, which needs one word to spare.
#[inline(always)]
pub(super) fn write(gaps: &[u32], low_bits: u32, words: &mut [u64]) {
    let mut code = Packer::new(words);
    let low = |gap: u32| u64::from(gap) & ((1 << low_bits) - 1);
    let (threes, rest) = gaps.as_chunks::<3>();
    for &[a, b, c] in threes {
        code.push(low(a) | low(b) << low_bits | low(c) << (2 * low_bits), 3 * low_bits);
    }
    rest.iter().for_each(|&gap| code.push(low(gap), low_bits));
    let mut next = code.finish();
    // The stop bits are gathered in a register, since most share their word with the one before.
    let (mut at, mut word) = (next / 64, words[next / 64]);
    words[at + 1..].fill(0);
    for gap in gaps {
        let stop = next + (gap >> low_bits) as usize;
        word = select_unpredictable(stop / 64 == at, word, 0) | 1 << (stop % 64);
        (at, next) = (stop / 64, stop + 1);
        words[at] = word;
    }
}

/// Replaces `places` by the `count` places that `code` holds, which ends in eight bytes of zeros.
/// `None` if the code is malformed or a place is not below `limit`.
#[inline(always)]
pub(super) fn read(
    code: &[u8],
    count: usize,
    low_bits: u32,
    limit: usize,
    places: &mut Vec<u32>,
) -> Option<()> {
    /// The bits that one unaligned load is sure to give.
    const WINDOW: usize = 56;
    let window =
        |at: usize| Some(u64::from_le_bytes(*code.get(at / 8..)?.first_chunk()?) >> (at % 8));
    if low_bits > MOST_LOW_BITS || count > limit {
        return None;
    }
    // The first pass finds the stop bits, and the second turns them into places. Both take several
    // at a time and drop the excess, which is cheaper than counting.
    places.resize(count + WINDOW, 0);
    let (mut found, mut at) = (0, 0);
    while found < count {
        let mut stops = window(count * low_bits as usize + at)? & ((1 << WINDOW) - 1);
        let in_window = stops.count_ones() as usize;
        for eight in places[found..][..in_window.next_multiple_of(8)].as_chunks_mut::<8>().0 {
            for stop in eight {
                *stop = at as u32 + stops.trailing_zeros();
                stops &= stops.wrapping_sub(1);
            }
        }
        (found, at) = (found + in_window, at + WINDOW);
    }
    // The zeros are the sum of all the high parts. Bounding it keeps the second pass from overflowing.
    let zeros = places[..count].last().map_or(0, |&stop| stop as usize + 1 - count);
    if zeros << low_bits >= limit {
        return None;
    }
    // Before stop bit `i` lie `stop - i` zeros, the high parts so far. So place `i` is
    // `((stop - i) << low_bits) + i`, plus the low parts so far. `sum` is all of that except
    // `stop << low_bits`.
    let (mut sum, mask) = ((1 << low_bits) - 1i64, (1 << low_bits) - 1);
    let threes = places[..count.next_multiple_of(3)].as_chunks_mut::<3>().0;
    for (number, three) in threes.iter_mut().enumerate() {
        let mut lows = window(3 * number * low_bits as usize)? as i64;
        for place in three {
            sum += (lows & mask) - mask;
            *place = ((i64::from(*place) << low_bits) + sum) as u32;
            lows >>= low_bits;
        }
    }
    places.truncate(count);
    places.iter().fold(true, |within, &place| within & ((place as usize) < limit)).then_some(())
}
