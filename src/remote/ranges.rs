//! A table's bytes, each piece by a request of its own.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::client::Client;
use super::url::Url;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::table::ReadAt;
use crate::text::bytes;

/// A table this small comes in one request, which is quicker than several.
const LONGEST_ASKED_WHOLE: u64 = 64 << 10;
/// The most that is taken from a host that ignores ranges.
const LONGEST_TAKEN_WHOLE: u64 = 16 << 20;
/// Pieces this short are kept. The reader keeps blocks itself, but not their directory pages.
const LONGEST_KEPT: usize = 256;
const MOST_KEPT: usize = 8192;

pub(super) struct Ranges {
    client: Client,
    url: Url,
    length: u64,
    whole: OnceLock<Vec<u8>>,
    kept: Mutex<HashMap<(u64, usize), Vec<u8>>>,
}

impl Ranges {
    pub(super) fn new(client: Client, url: Url, length: u64) -> Self {
        Self { client, url, length, whole: OnceLock::new(), kept: Mutex::default() }
    }

    fn keep(&self, offset: u64, piece: &[u8]) {
        let mut kept = self.kept.lock();
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.insert((offset, piece.len()), piece.to_vec());
    }

    fn ranges_ignored(&self) -> Error {
        let message = format!(
            "cannot read {} in place: its host ignores range requests, and it has {}",
            self.url,
            bytes(self.length)
        );
        Error::new(ErrorKind::Io, message).with_remedy(Remedy::Fetch)
    }
}

impl ReadAt for Ranges {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        if length == 0 {
            return Ok(Cow::Borrowed(&[]));
        }
        if let Some(whole) = self.whole.get() {
            return whole.read_at(offset, length);
        }
        if let Some(piece) = self.kept.lock().get(&(offset, length)) {
            return Ok(piece.clone().into());
        }
        let is_small = self.length <= LONGEST_ASKED_WHOLE;
        let range = if is_small { 0..self.length } else { offset..offset + length as u64 };
        let part = self.client.part(&self.url, range, self.length)?;
        if is_small || part.is_whole_file {
            if self.length > LONGEST_TAKEN_WHOLE {
                return Err(self.ranges_ignored());
            }
            let whole = part.read(&self.url, self.length)?;
            return self.whole.get_or_init(|| whole).read_at(offset, length);
        }
        let piece = part.read(&self.url, length as u64)?;
        if length <= LONGEST_KEPT {
            self.keep(offset, &piece);
        }
        Ok(piece.into())
    }
}
