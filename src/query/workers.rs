//! The threads that read a table for a question.

use crate::error::Result;
use crate::progress::Cancel;
use crate::sys::{ThreadPool, thread_pool, try_in_parallel, within_pool};

pub(crate) struct Workers {
    pool: ThreadPool,
    pub(super) cancel: Cancel,
}

impl Workers {
    /// 0 threads takes all cores.
    pub(crate) fn new(threads: usize, cancel: Cancel) -> Result<Self> {
        Ok(Self { pool: thread_pool(threads)?, cancel })
    }

    /// Enough tasks to keep every thread busy, and few enough to hold their results.
    pub(super) fn batch(&self) -> usize {
        8 * self.pool.current_num_threads()
    }

    /// The results of the tasks numbered from 0, in order, or the first failure.
    pub(super) fn run<T: Send>(
        &self,
        tasks: usize,
        task: &(dyn Fn(usize) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let run = |number| self.cancel.check().and_then(|()| task(number));
        within_pool(&self.pool, || try_in_parallel(tasks, &run))
    }
}
