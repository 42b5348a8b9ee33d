//! Things that a forked process must make anew: it has none of its parent's threads, and must not
//! talk on its parent's connections.

use std::sync::Arc;

use arc_swap::ArcSwapOption;

/// With the number of the process that made it. No lock is taken, which a fork could leave held.
pub(crate) struct PerProcess<T>(ArcSwapOption<(u32, Arc<T>)>);

impl<T> PerProcess<T> {
    pub(crate) const fn new() -> Self {
        Self(ArcSwapOption::const_empty())
    }

    pub(crate) fn get<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let process = std::process::id();
        if let Some((_, own)) = self.0.load().as_deref().filter(|(maker, _)| *maker == process) {
            return Ok(own.clone());
        }
        let made = Arc::new(make()?);
        let earlier = self.0.swap(Some(Arc::new((process, made.clone()))));
        // Dropping the parent's could wait for threads that are not there.
        std::mem::forget(earlier.filter(|earlier| earlier.0 != process));
        Ok(made)
    }
}
