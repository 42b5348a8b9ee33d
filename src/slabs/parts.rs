//! A table's *parts*: equal runs of stripes, each with journals of its own. Those are deleted as
//! soon as the part is in the table, so the disk never holds much of the table twice.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::table::{Draft, Layout, STRIPE_SLOTS};

/// A process may have a file open for each.
const MOST_PARTS: u64 = 64;
const JOURNAL_PREFIX: &str = "journal-";

/// A slab belongs to the part that holds its last slot. Parts are counted from 0.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    stripes_each: u64,
    pub(super) stripes: u64,
}

impl Parts {
    pub(super) fn new(layout: &dyn Layout) -> Self {
        let stripes = layout.slots().div_ceil(STRIPE_SLOTS as u64);
        let stripes_each = stripes.div_ceil(MOST_PARTS).max(1);
        Self { stripes_each: stripes_each.next_multiple_of(Draft::whole_pages(layout)), stripes }
    }

    pub(super) fn count(self) -> usize {
        self.stripes.div_ceil(self.stripes_each).max(1) as usize
    }

    pub(super) fn of_slab(self, slots: &Range<u64>) -> usize {
        self.of_stripe(slots.end.saturating_sub(1) / STRIPE_SLOTS as u64)
    }

    pub(super) fn of_stripe(self, stripe: u64) -> usize {
        (stripe / self.stripes_each) as usize
    }

    pub(super) fn stripes_of(self, part: usize) -> Range<u64> {
        let start = |part: usize| (part as u64 * self.stripes_each).min(self.stripes);
        start(part)..start(part + 1)
    }
}

/// The file in which the table is written, until it is whole.
pub(crate) fn draft_path(folder: &Path) -> PathBuf {
    folder.join("draft")
}

/// Each process of each run has a `number` of its own, so no file ever has two writers.
pub(super) fn journal_path(folder: &Path, part: usize, number: u64) -> PathBuf {
    folder.join(format!("{JOURNAL_PREFIX}{part}-{number}"))
}

/// The part and the number of each journal in a folder.
pub(super) fn journals_in(folder: &Path) -> Result<Vec<(usize, u64)>> {
    let files = fs::read_dir(folder).map_err(|cause| Error::io("read", folder, cause))?;
    let parse = |file: fs::DirEntry| {
        let name = file.file_name();
        let (part, number) = name.to_str()?.strip_prefix(JOURNAL_PREFIX)?.split_once('-')?;
        Some((part.parse().ok()?, number.parse::<u32>().ok()?.into()))
    };
    Ok(files.flatten().filter_map(parse).collect())
}

/// A journal that cannot be deleted does no harm.
pub(super) fn delete_journal(folder: &Path, part: usize, number: u64) {
    let path = journal_path(folder, part, number);
    // Its room would not come free while another process had it open.
    let _ = fs::File::options().write(true).truncate(true).open(&path);
    let _ = fs::remove_file(path);
}
