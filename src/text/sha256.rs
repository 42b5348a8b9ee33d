//! Digests as `sha256sum` prints them.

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

    /// Of the regular file at `path`, if there is one to read.
    #[cfg(any(feature = "publish", feature = "remote"))]
    pub(crate) fn of_file(path: &std::path::Path) -> Option<String> {
        let mut file = path.is_file().then(|| std::fs::File::open(path))?.ok()?;
        let (mut digest, mut piece) = (Self::default(), vec![0; 1 << 18]);
        loop {
            match std::io::Read::read(&mut file, &mut piece).ok()? {
                0 => return Some(digest.finish()),
                length => digest.add(&piece[..length]),
            }
        }
    }
}
