//! Dropping the repeats from many short lists of numbers, few of which have any.

use crate::bits::Unsigned;

const HASH_BITS: u32 = 12;

pub(super) struct Repeats {
    /// By a hash: the last list that had such a number.
    seen_in: Box<[u16; 1 << HASH_BITS]>,
    list: u16,
}

impl Default for Repeats {
    fn default() -> Self {
        Self { seen_in: Box::new([0; _]), list: 0 }
    }
}

impl Repeats {
    /// Moves the distinct `numbers` to the front, and counts them.
    #[inline(always)]
    pub(super) fn drop_from<K: Unsigned>(&mut self, numbers: &mut [K]) -> usize {
        let (list, mut may_repeat) = (self.list.wrapping_add(1), false);
        self.list = list;
        for number in &*numbers {
            let hash = number.low().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS);
            may_repeat |= std::mem::replace(&mut self.seen_in[hash as usize], list) == list;
        }
        if !may_repeat {
            return numbers.len();
        }
        numbers.sort_unstable();
        let mut last = 0;
        for nth in 1..numbers.len() {
            last += usize::from(numbers[nth] != numbers[last]);
            numbers[last] = numbers[nth];
        }
        last + 1
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_number_is_kept_once_however_many_lists_came_before() {
        let (mut repeats, mut random) = (Repeats::default(), fastrand::Rng::with_seed(6));
        for _ in 0..70_000 {
            let mut list = Vec::from_iter((0..random.u8(..9)).map(|_| random.u64(..40) << 20));
            let expected = Vec::from_iter(BTreeSet::from_iter(list.clone()));
            let count = repeats.drop_from(&mut list);
            list[..count].sort_unstable();
            assert_eq!(list[..count], expected);
        }
    }
}
