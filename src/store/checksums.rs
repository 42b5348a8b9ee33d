//! Checking the bytes of a stored table, which needs no knowledge of its game.

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::Result;
use crate::progress::Cancel;
use crate::sys::on_a_pool;
use crate::table::{Section, TableFile};

/// Checks every checksum in the file.
pub(crate) fn check_bytes(file: &Arc<TableFile>, cancel: &Cancel) -> Result<()> {
    (0..file.header().sections.len())
        .try_for_each(|number| Section::open(file, number)?.check())?;
    let pages = (0..file.directory_pages()).into_par_iter();
    let fault = |page| cancel.check().and_then(|()| file.check_page(page)).err();
    on_a_pool(|| pages.find_map_first(fault)).map_or(Ok(()), Err)
}
