//! The packing of a position into one integer, which a game may offer.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bits::Unsigned;

/// A way to pack a position into a `u64` or a `u128`, which [`Game::key`](super::Game::key) may
/// offer. Any pair of functions `(pack, unpack)` is one.
///
/// A table stores the gaps between sorted keys, so it is smallest when similar positions differ
/// only in their low bits.
pub trait Key<Position>: Send + Sync {
    /// `u64` or `u128`.
    type Bits: Unsigned;

    /// The key, which no other position may share.
    fn pack(&self, position: &Position) -> Self::Bits;

    /// The position with this key.
    fn unpack(&self, key: Self::Bits) -> Position;
}

impl<Position, Bits, Pack, Unpack> Key<Position> for (Pack, Unpack)
where
    Bits: Unsigned,
    Pack: Fn(&Position) -> Bits + Send + Sync,
    Unpack: Fn(Bits) -> Position + Send + Sync,
{
    type Bits = Bits;

    #[inline(always)]
    fn pack(&self, position: &Position) -> Bits {
        self.0(position)
    }

    #[inline(always)]
    fn unpack(&self, key: Bits) -> Position {
        self.1(key)
    }
}

/// A hash of a key and its tier, which stands for a position in a fingerprint of the rules.
pub(crate) fn key_label(key: impl Unsigned, tier: u32) -> u64 {
    xxh3_64_with_seed(bytemuck::bytes_of(&key), tier.into())
}
