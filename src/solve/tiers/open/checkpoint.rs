//! An analysis of one tier, saved now and then so that a killed run can go on from there.
//!
//! The file has the bits of a state, a line of JSON, the words of the states, and a checksum of both. One that fails it
//! is merely not used.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::states::States;
use crate::error::{Error, Result};

const LEAST_PAUSE: Duration = Duration::from_secs(5);
/// The work between two saves takes at least so many times as long as one of them.
const PAUSE_A_SAVE: u32 = 40;
const WORDS_AT_ONCE: usize = 1 << 13;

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

    pub(super) fn save(&mut self, notes: &impl Serialize, states: &States) -> Result<()> {
        let (started, draft) = (Instant::now(), self.path.with_extension("new"));
        let write = || -> io::Result<()> {
            let (mut file, mut checksum) = (File::create(&draft)?, Xxh3::with_seed(self.seed));
            let mut add = |bytes: &[u8]| file.write_all(bytes).map(|()| checksum.update(bytes));
            add(format!("{}\n{}\n", states.bits, serde_json::to_string(notes)?).as_bytes())?;
            for words in states.words.chunks(WORDS_AT_ONCE) {
                add(bytemuck::cast_slice(&Vec::from_iter(
                    words.iter().map(|it| it.load(Relaxed).to_le()),
                )))?;
            }
            file.write_all(&checksum.digest().to_le_bytes())?;
            fs::rename(&draft, &self.path)
        };
        write().map_err(|cause| Error::io("write", &draft, cause))?;
        self.due = Instant::now() + LEAST_PAUSE.max(started.elapsed() * PAUSE_A_SAVE);
        Ok(())
    }

    /// For a tier of so many `places`.
    pub(super) fn load<T: DeserializeOwned>(&self, places: u64) -> Option<(T, States)> {
        let (mut file, mut head) = (BufReader::new(File::open(&self.path).ok()?), String::new());
        file.read_line(&mut head).and_then(|_| file.read_line(&mut head)).ok()?;
        let (bits, notes) = head.split_once('\n')?;
        let states = States::new(places, bits.parse().ok().filter(|it| [8, 16, 32].contains(it))?);
        let (mut checksum, mut read) = (Xxh3::with_seed(self.seed), vec![0_u64; WORDS_AT_ONCE]);
        checksum.update(head.as_bytes());
        for words in states.words.chunks(WORDS_AT_ONCE) {
            let bytes = bytemuck::cast_slice_mut(&mut read[..words.len()]);
            file.read_exact(bytes).ok()?;
            checksum.update(bytes);
            words.iter().zip(&read).for_each(|(word, &it)| word.store(u64::from_le(it), Relaxed));
        }
        let mut stored = [0; 8];
        file.read_exact(&mut stored).ok().filter(|()| stored == checksum.digest().to_le_bytes())?;
        Some((serde_json::from_str(notes).ok()?, states))
    }
}
