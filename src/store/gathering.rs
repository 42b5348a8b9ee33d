//! Reading from a site in few round trips: run against the bytes at hand, fetch all that was lacked
//! at once, and run again.

use parking_lot::Mutex;

use super::interface::Store;
use super::merging::merged;
use super::partial_table::{Lack, noting_lacks};
use crate::error::{ErrorKind, Result};
use crate::sys::on_so_many_threads;

/// The most requests that one reader has under way.
pub(crate) const CONNECTIONS: usize = 32;
/// Far more than any search of an index takes. Work that needs more bytes than are kept never ends
/// by rounds.
const MOST_ROUNDS: usize = 100;

/// The result of `work`, which may be run many times if the store fetches its bytes.
pub(crate) fn gathered<T>(store: &dyn Store, work: &dyn Fn() -> Result<T>) -> Result<T> {
    if !store.fetches() {
        return work();
    }
    let mut result = None;
    run_in_rounds(&mut || result = Some(work()))?;
    result.expect("there is a round at least")
}

fn run_in_rounds(work: &mut dyn FnMut()) -> Result<()> {
    for _ in 0..MOST_ROUNDS {
        let ((), lacks) = noting_lacks(&mut *work);
        if lacks.is_empty() {
            return Ok(());
        }
        match fetch_together(merged(lacks, CONNECTIONS)) {
            // The work must meet the damage itself, since it may have another table to turn to.
            Err(error) if error.kind() == ErrorKind::Damaged => break,
            fetched => fetched?,
        }
    }
    work();
    Ok(())
}

/// The threads only wait, so they are not taken from a pool that is sized by cores.
fn fetch_together(lacks: Vec<Lack>) -> Result<()> {
    let threads = lacks.len().min(CONNECTIONS);
    let left = Mutex::new(Ok(lacks));
    let next = || left.lock().as_mut().ok()?.pop();
    on_so_many_threads(threads, &|| {
        while let Some(lack) = next() {
            if let Err(error) = lack.fetch() {
                *left.lock() = Err(error);
            }
        }
    });
    left.into_inner().map(drop)
}
