//! The work on one tier, saved now and then so that a killed run can go on from there.
//!
//! The file has a line of JSON, the bytes that it describes, and a checksum of both. One that fails
//! it is merely not used.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::{Error, Result};

const LEAST_PAUSE: Duration = Duration::from_secs(5);
/// The work between two saves takes at least so many times as long as one of them.
const PAUSE_A_SAVE: u32 = 40;

pub(super) type Put<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;
pub(super) type Take<'a> = &'a mut dyn FnMut(&mut [u8]) -> Option<()>;

pub(super) struct Checkpoint {
    path: PathBuf,
    seed: u64,
    pub(super) due: Instant,
}

impl Checkpoint {
    /// `subject` must tell the tier and its rules from all others.
    pub(super) fn new(path: PathBuf, subject: &str) -> Self {
        Self { path, seed: xxh3_64(subject.as_bytes()), due: Instant::now() + LEAST_PAUSE }
    }

    pub(super) fn is_due(&self) -> bool {
        self.due <= Instant::now()
    }

    pub(super) fn save(
        &mut self,
        notes: &impl Serialize,
        write_bytes: impl FnOnce(Put) -> io::Result<()>,
    ) -> Result<()> {
        let (started, draft) = (Instant::now(), self.path.with_extension("new"));
        let write = || -> io::Result<()> {
            let (mut file, mut checksum) = (File::create(&draft)?, Xxh3::with_seed(self.seed));
            let mut put = |bytes: &[u8]| file.write_all(bytes).map(|()| checksum.update(bytes));
            put(format!("{}\n", serde_json::to_string(notes)?).as_bytes())?;
            write_bytes(&mut put)?;
            file.write_all(&checksum.digest().to_le_bytes())?;
            fs::rename(&draft, &self.path)
        };
        write().map_err(|cause| Error::io("write", &draft, cause))?;
        self.due = Instant::now() + LEAST_PAUSE.max(started.elapsed() * PAUSE_A_SAVE);
        Ok(())
    }

    /// `read_bytes` must not trust the notes to be sound, and is told the most bytes that can follow.
    pub(super) fn load<Notes: DeserializeOwned, T>(
        &self,
        read_bytes: impl FnOnce(Notes, u64, Take) -> Option<T>,
    ) -> Option<T> {
        let (mut file, mut head) = (BufReader::new(File::open(&self.path).ok()?), Vec::new());
        let (length, mut checksum) =
            (file.get_ref().metadata().ok()?.len(), Xxh3::with_seed(self.seed));
        file.read_until(b'\n', &mut head).ok()?;
        checksum.update(&head);
        let mut take =
            |bytes: &mut [u8]| file.read_exact(bytes).ok().map(|()| checksum.update(bytes));
        let (loaded, mut stored) =
            (read_bytes(serde_json::from_slice(&head).ok()?, length, &mut take)?, [0; 8]);
        file.read_exact(&mut stored).ok()?;
        (stored == checksum.digest().to_le_bytes()).then_some(loaded)
    }
}
