//! Numbers the lists of heaps, whatever the order of their heaps.
//!
//! Lists go by their total, and then by their largest heap, their second largest and so on:
//!
//! ```text
//! number  0  1  2    3  4      5    6
//! heaps      1  1,1  2  1,1,1  2,1  3
//! ```
//!
//! So taking counters and splitting a heap both lead to a lower number.

use std::cmp::Reverse;

use super::position::Heaps;

/// The lists with up to this total are 1.6 billion.
pub(super) const MOST_COUNTERS: u32 = 100;
const TOTALS: usize = MOST_COUNTERS as usize + 1;

/// `WAYS[total][largest]` counts the lists of that total with no heap above `largest`.
static WAYS: [[u32; TOTALS]; TOTALS] = {
    let mut ways = [[0; TOTALS]; TOTALS];
    ways[0] = [1; TOTALS];
    let mut cell = TOTALS;
    while cell < TOTALS * TOTALS {
        let (total, largest) = (cell / TOTALS, cell % TOTALS);
        if largest > 0 {
            let with_largest = if largest <= total { ways[total - largest][largest] } else { 0 };
            ways[total][largest] = ways[total][largest - 1] + with_largest;
        }
        cell += 1;
    }
    ways
};

/// `BELOW[total]` counts the lists of a lower total.
static BELOW: [u64; TOTALS + 1] = {
    let (mut below, mut total) = ([0; TOTALS + 1], 0);
    while total < TOTALS {
        below[total + 1] = below[total] + WAYS[total][total] as u64;
        total += 1;
    }
    below
};

/// How many lists have a lower total.
pub(super) fn below(total: u32) -> u64 {
    BELOW[total as usize]
}

/// The number of a list with no empty heap.
pub(super) fn number(heaps: &[u32]) -> u64 {
    let mut falling = [0; MOST_COUNTERS as usize];
    let falling = &mut falling[..heaps.len()];
    falling.iter_mut().zip(heaps).for_each(|(copy, &heap)| *copy = heap as u8);
    falling.sort_unstable_by_key(|&heap| Reverse(heap));
    let (mut total, mut earlier) = (0, 0);
    for &heap in falling.iter().rev() {
        total += usize::from(heap);
        earlier += u64::from(WAYS[total][usize::from(heap) - 1]);
    }
    BELOW[total] + earlier
}

/// The list with this number, largest heap first.
pub(super) fn numbered(number: u64) -> Heaps {
    let mut total = BELOW.partition_point(|&below| below <= number) - 1;
    let (mut earlier, mut heaps) = ((number - BELOW[total]) as u32, Heaps::new());
    while total > 0 {
        let heap = WAYS[total].partition_point(|&ways| ways <= earlier);
        earlier -= WAYS[total][heap - 1];
        total -= heap;
        heaps.push(heap as u32);
    }
    heaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_has_its_own_number_in_any_order() {
        // The partitions of 100, as MacMahon counted them.
        assert_eq!(below(101) - below(100), 190_569_292);
        let mut random = fastrand::Rng::with_seed(1);
        let drawn: Vec<u64> = (0..2000).map(|_| random.u64(..below(101))).collect();
        for expected in (0..2000).chain(drawn).chain([below(100), below(101) - 1]) {
            let mut heaps = numbered(expected);
            assert!(heaps.iter().rev().is_sorted(), "{heaps:?}");
            random.shuffle(&mut heaps);
            assert_eq!(number(&heaps), expected);
        }
    }
}
