//! Buffers that each thread of a rayon pool keeps from task to task, since fresh memory is slow.

use parking_lot::{Mutex, MutexGuard};

pub(super) struct PerThread<T>(Vec<Mutex<T>>);

impl<T> PerThread<T> {
    /// One for each thread of the current pool.
    pub(super) fn new(make: impl Fn() -> T) -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Mutex::new(make())).collect())
    }

    pub(super) fn into_all(self) -> Vec<T> {
        self.0.into_iter().map(Mutex::into_inner).collect()
    }

    /// This thread's. It must be given back before anything is run in parallel.
    pub(super) fn get(&self) -> MutexGuard<'_, T> {
        self.0[rayon::current_thread_index().unwrap_or(0)].lock()
    }
}
