//! Digests as `sha256sum` prints them.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::Digest;

#[derive(Default)]
pub(crate) struct Sha256(sha2::Sha256);

impl Sha256 {
    pub(crate) fn add(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    pub(crate) fn finish(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub(crate) fn of_bytes(bytes: &[u8]) -> String {
        Self(sha2::Sha256::new_with_prefix(bytes)).finish()
    }

    /// Copies all of `source` to `out`, and gives the digest of what was copied.
    pub(crate) fn of_copy(mut source: impl Read, mut out: impl Write) -> io::Result<String> {
        let (mut digest, mut piece) = (Self::default(), vec![0; 1 << 18]);
        while let length @ 1.. = source.read(&mut piece)? {
            digest.add(&piece[..length]);
            out.write_all(&piece[..length])?;
        }
        Ok(digest.finish())
    }

    /// Of the regular file at `path`, if there is one to read.
    pub(crate) fn of_file(path: &Path) -> Option<String> {
        Self::of_copy(path.is_file().then(|| File::open(path))?.ok()?, io::sink()).ok()
    }
}

impl Write for Sha256 {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.add(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
