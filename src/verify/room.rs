//! Sharing out the memory of a check between its threads and the values that it keeps decoded.

use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::generate::Settings;
use crate::sys;
use crate::table::{KEY_CACHE_BYTES, TableFile};
use crate::text::bytes;

/// The program's code and libraries, the findings, and holes in the heap.
const PROGRAM_BYTES: u64 = 24 << 20;
/// A thread's stack and coder, and a stripe of the widest values.
const THREAD_BYTES: u64 = 3 << 20;
/// With less than this of decoded blocks, the plain check would do little but decode.
pub(super) const LEAST_DECODED_BYTES: u64 = 4 << 20;

/// What a process holds at this point differs a little from run to run.
const SLACK_BYTES: u64 = 1 << 20;

pub(super) struct Room {
    pub(super) threads: usize,
    /// What is left for decoded values.
    pub(super) decoded_bytes: u64,
}

impl Room {
    /// For a check of `file` that reads so many `tables`, in which each thread takes `part_bytes`.
    pub(super) fn new(
        (file, tables): (&TableFile, u64),
        part_bytes: u64,
        settings: &Settings,
    ) -> Result<Self> {
        let Settings { processes, memory, .. } = *settings;
        let (held, usable) = (settings.held_bytes(), settings.usable_bytes());
        let limit = memory.unwrap_or(usable).min(usable);
        // An index that is stored with the table keeps some of its keys decoded.
        let keys = if file.header().sections.is_empty() { 0 } else { file.header().slots };
        let fixed = held.max(PROGRAM_BYTES + processes.library_bytes())
            + tables * KEY_CACHE_BYTES.min(keys * size_of::<u128>() as u64)
            + LEAST_DECODED_BYTES;
        let each = part_bytes + THREAD_BYTES + sys::idle_stack_bytes();
        let threads = settings.threads_within(limit.saturating_sub(fixed), each)?;
        let least = fixed + each * threads as u64;
        if let Some(spare) = limit.checked_sub(least) {
            return Ok(Self { threads, decoded_bytes: LEAST_DECODED_BYTES + spare / 8 * 7 });
        }
        let needs = format!("checking {} needs at least {} of memory", file.name(), bytes(least));
        Err(if limit < usable {
            Error::new(ErrorKind::TooLarge, format!("{needs}, and the cap is {}", bytes(limit)))
                .with_remedy(Remedy::AllowMemory(least + SLACK_BYTES))
        } else {
            let message = format!("{needs}, and {} can be used here; give it more", bytes(limit));
            Error::new(ErrorKind::TooLarge, message)
        })
    }
}
