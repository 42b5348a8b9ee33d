//! The cores, and pools of threads to run on them.

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::memory::fit_allocator_to_limits;
use crate::error::{Error, ErrorKind, Result};

const MOST_THREADS: usize = 4096;

/// The cores that this process may use.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The number of threads that `asked` stands for: 0 is one for each core.
pub(crate) fn thread_count(asked: usize) -> Result<usize> {
    match asked {
        0 => Ok(cores()),
        1..=MOST_THREADS => Ok(asked),
        _ => Err(Error::bad_input(format!(
            "the threads are limited to {MOST_THREADS}; 0 takes all cores"
        ))),
    }
}

/// A pool of `threads` threads, or of one for each core if that is 0.
pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool> {
    let threads = thread_count(threads)?;
    fit_allocator_to_limits();
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
        Error::new(
            ErrorKind::TooLarge,
            format!("cannot start {threads} threads: {cause}; try fewer"),
        )
    })
}
