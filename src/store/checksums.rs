//! Checking the bytes of a stored table, which needs no knowledge of its game.

use std::sync::Arc;

use crate::error::Result;
use crate::progress::Cancel;
use crate::sys::try_in_parallel;
use crate::table::{Section, TableFile};

/// Checks every checksum in the file.
pub(crate) fn check_bytes(file: &Arc<TableFile>, cancel: &Cancel) -> Result<()> {
    (0..file.header().sections.len())
        .try_for_each(|number| Section::open(file, number)?.check())?;
    let check = |page: usize| cancel.check().and_then(|()| file.check_page(page as u64));
    try_in_parallel(file.directory_pages() as usize, &check).map(drop)
}
