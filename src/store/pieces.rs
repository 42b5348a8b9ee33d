//! The stretches of one table that have been fetched.

/// Sorted by their offsets. They may overlap, but none lies within another, so the last to start at
/// or before an offset reaches furthest beyond it.
#[derive(Default)]
pub(super) struct Pieces {
    pieces: Vec<(u64, Vec<u8>)>,
    bytes: usize,
}

impl Pieces {
    /// The bytes held from `offset` on, within one piece. Empty if that byte is not held.
    pub(super) fn starting_at(&self, offset: u64) -> &[u8] {
        let before = self.pieces[..self.pieces.partition_point(|it| it.0 <= offset)].last();
        let rest =
            before.and_then(|(start, piece)| piece.get(usize::try_from(offset - start).ok()?..));
        rest.unwrap_or_default()
    }

    pub(super) fn insert(&mut self, offset: u64, piece: Vec<u8>) {
        if self.starting_at(offset).len() >= piece.len() {
            return;
        }
        let end = offset + piece.len() as u64;
        let first = self.pieces.partition_point(|it| it.0 < offset);
        let count = self.pieces[first..].partition_point(|it| it.0 + it.1.len() as u64 <= end);
        self.bytes -= self.pieces.drain(first..first + count).map(|it| it.1.len()).sum::<usize>();
        self.bytes += piece.len();
        self.pieces.insert(first, (offset, piece));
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
