//! A solved slab, in the form in which earlier tiers look their children up.

use super::finder::Finder;
use crate::bits::Unsigned;
use crate::slabs::Cacheable;

#[derive(Default)]
pub(crate) struct Solved<K> {
    keys: Finder<K>,
    /// One of these is empty.
    small_codes: Vec<u8>,
    large_codes: Vec<u32>,
}

impl<K: Unsigned> Solved<K> {
    pub(super) fn new(keys: &[K], codes: &[u32]) -> Self {
        let mut solved = Self { keys: Finder::new(keys.into()), ..Self::default() };
        if codes.iter().fold(0, |bits, code| bits | code) <= u8::MAX.into() {
            solved.small_codes = codes.iter().map(|&code| code as u8).collect();
        } else {
            solved.large_codes = codes.to_vec();
        }
        solved
    }

    /// Every code, if each fits in a byte.
    pub(super) fn small_codes(&self) -> &[u8] {
        &self.small_codes
    }

    /// Appends the code of each of `keys`. Fails with one that is not here.
    pub(super) fn look_up(&self, keys: &[K], codes: &mut Vec<u32>) -> Result<(), K> {
        let start = codes.len();
        self.keys.find(keys, codes);
        for (code, &key) in codes[start..].iter_mut().zip(keys) {
            let place = *code as usize;
            let small = self.small_codes.get(place).map(|&code| code.into());
            *code = small.or_else(|| self.large_codes.get(place).copied()).ok_or(key)?;
        }
        Ok(())
    }
}

impl<K: Unsigned> Cacheable for Solved<K> {
    fn bytes(&self) -> u64 {
        (self.keys.bytes() + self.small_codes.len() + size_of_val(&*self.large_codes)) as u64
    }
}
