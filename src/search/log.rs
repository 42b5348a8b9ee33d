//! The costly results of a game's searches, in a file that is only ever added to.
//!
//! A line is a checksum, what is known, and the position as a JSON string. One that a kill has torn,
//! or that was damaged since, fails its checksum and is merely proved again.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::scale::Known;
use crate::error::{Error, Result};

pub(super) struct Log {
    path: PathBuf,
    seed: u64,
    pub(super) opened: Instant,
}

impl Log {
    /// `subject` must tell the game and its rules from all others. It is in every checksum.
    pub(super) fn new(folder: &Path, name: &str, subject: &str) -> Self {
        let seed = xxh3_64_with_seed(subject.as_bytes(), 0);
        let letter = |it: char| if it.is_ascii_alphanumeric() { it } else { '_' };
        let name: String = name.chars().take(60).map(letter).collect();
        Self {
            path: folder.join("searches").join(format!("{name}.{seed:016x}.log")),
            seed,
            opened: Instant::now(),
        }
    }

    pub(super) fn read(&self) -> impl Iterator<Item = (String, Known)> {
        let file = File::open(&self.path).into_iter();
        let lines = file.flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
        lines.filter_map(|line| {
            let (checksum, content) = str::from_utf8(&line).ok()?.split_once(' ')?;
            let (known, position) =
                content.split_once(' ').filter(|_| checksum == self.checksum(content))?;
            Some((
                serde_json::from_slice(position.as_bytes()).ok()?,
                Known(u32::from_str_radix(known, 16).ok()?),
            ))
        })
    }

    /// In one write, so that several processes can share the file.
    pub(super) fn append(&self, results: impl Iterator<Item = (String, Known)>) -> Result<()> {
        let line = |(position, Known(known)): (String, _)| {
            let content = format!("{known:08x} {}", serde_json::Value::from(position));
            format!("\n{} {content}", self.checksum(&content))
        };
        let lines: String = results.map(line).collect();
        let append = || {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().append(true).create(true).open(&self.path)?.write_all(lines.as_bytes())
        };
        append().map_err(|cause| Error::io("write", &self.path, cause))
    }

    fn checksum(&self, content: &str) -> String {
        format!("{:016x}", xxh3_64_with_seed(content.as_bytes(), self.seed))
    }
}
