//! The stretches of one table that have been fetched.

use std::collections::BTreeMap;

/// By their offsets. They may overlap, but none lies within another, so the last to start at or
/// before an offset reaches furthest beyond it.
#[derive(Default)]
pub(super) struct Pieces {
    pieces: BTreeMap<u64, Vec<u8>>,
    bytes: usize,
}

impl Pieces {
    /// The bytes held from `offset` on, within one piece. Empty if that byte is not held.
    pub(super) fn starting_at(&self, offset: u64) -> &[u8] {
        let before = self.pieces.range(..=offset).next_back();
        let rest =
            before.and_then(|(start, piece)| piece.get(usize::try_from(offset - start).ok()?..));
        rest.unwrap_or_default()
    }

    pub(super) fn insert(&mut self, offset: u64, piece: Vec<u8>) {
        if self.starting_at(offset).len() >= piece.len() {
            return;
        }
        let end = offset + piece.len() as u64;
        while let Some((&start, within)) = self.pieces.range(offset..end).next()
            && start + within.len() as u64 <= end
        {
            self.bytes -= within.len();
            self.pieces.remove(&start);
        }
        self.bytes += piece.len();
        self.pieces.insert(offset, piece);
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_inserted_is_found_and_no_other() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (mut pieces, mut is_held) = (Pieces::default(), [false; 80]);
            for _ in 0..8 {
                let start = random.u8(0..60);
                let piece: Vec<u8> = (start..start + random.u8(0..20)).collect();
                piece.iter().for_each(|&at| is_held[usize::from(at)] = true);
                pieces.insert(start.into(), piece);
                for (at, is_held) in (0..).zip(is_held) {
                    assert_eq!(pieces.starting_at(at.into()).first(), is_held.then_some(&at));
                }
            }
        }
    }
}
