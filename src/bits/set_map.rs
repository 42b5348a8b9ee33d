//! Look-up tables for a function of sets that is the OR of one value for each member, such as a
//! set's image under a symmetry.

use std::array::from_fn;
use std::ops::BitOr;

/// Computes `N` such functions at once. Every four members share a table, with an entry for each of
/// their 16 subsets.
pub(crate) struct SetMap<T, const N: usize>(Vec<[[T; N]; 16]>);

impl<T: Copy + Default + BitOr<Output = T>, const N: usize> SetMap<T, N> {
    /// For the sets of the members below `size`.
    pub(crate) fn new(size: usize, of_member: impl Fn(usize) -> [T; N]) -> Self {
        let table = |first: usize| {
            let mut table = [[T::default(); N]; 16];
            for (member, value) in (first..size.min(first + 4)).map(&of_member).enumerate() {
                for set in 0..1 << member {
                    table[set | 1 << member] = from_fn(|i| table[set][i] | value[i]);
                }
            }
            table
        };
        Self((0..size).step_by(4).map(table).collect())
    }

    #[inline(always)]
    pub(crate) fn get(&self, set: u64) -> [T; N] {
        let mut found = [T::default(); N];
        for (nibble, table) in self.0.iter().enumerate() {
            for (found, &part) in found.iter_mut().zip(&table[(set >> (4 * nibble)) as usize % 16])
            {
                *found = *found | part;
            }
        }
        found
    }
}
