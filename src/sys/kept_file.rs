//! Files that are read for as long as their owner likes, in any number, on few descriptors.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Weak};

use arc_swap::ArcSwapOption;
use parking_lot::Mutex;

use super::files::open_regular;

/// The files that hold a descriptor, in the order in which they got it.
static OPEN: Mutex<VecDeque<Weak<ArcSwapOption<File>>>> = Mutex::new(VecDeque::new());

/// A file that gives up its descriptor when too many are open, and is then opened again by its
/// path. That may lead to another file, so its reader must check what it gets.
pub(crate) struct KeptFile {
    /// Absolute, since the process may change its working directory.
    path: PathBuf,
    descriptor: Arc<ArcSwapOption<File>>,
}

impl KeptFile {
    pub(crate) fn new(file: File, path: &Path) -> io::Result<Self> {
        let kept = Self { path: path::absolute(path)?, descriptor: Arc::default() };
        kept.keep(Arc::new(file));
        Ok(kept)
    }

    pub(crate) fn with<T>(&self, read: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        if let Some(file) = &*self.descriptor.load() {
            return read(file);
        }
        let file = Arc::new(open_regular(&self.path)?);
        self.keep(file.clone());
        read(&file)
    }

    fn keep(&self, file: Arc<File>) {
        let mut open = OPEN.lock();
        // Another thread may have opened it meanwhile.
        if self.descriptor.swap(Some(file)).is_some() {
            return;
        }
        open.retain(|other| other.strong_count() > 0);
        open.push_back(Arc::downgrade(&self.descriptor));
        let excess = open.len().saturating_sub(most_open());
        open.drain(..excess).filter_map(|old| old.upgrade()).for_each(|old| old.store(None));
    }
}

/// An eighth of what the process may have, which leaves the rest to the program that hosts this.
fn most_open() -> usize {
    #[cfg(unix)]
    let limit =
        rustix::process::getrlimit(rustix::process::Resource::Nofile).current.unwrap_or(u64::MAX);
    #[cfg(not(unix))]
    let limit = u64::MAX;
    (limit / 8).clamp(1, 1024) as usize
}
