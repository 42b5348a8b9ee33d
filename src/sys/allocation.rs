//! Large allocations, whose failure is an error and not the end of the process.
//!
//! They are made deep inside kernels, where returning a `Result` would clutter every caller. So a
//! failure unwinds, without a panic's message, as far as [`catch_out_of_memory`].

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicI8, AtomicU64};

use memmap2::{MmapMut, MmapRaw};

use crate::error::{Error, ErrorKind, Result};

/// What a failed allocation unwinds with.
struct OutOfMemory {
    bytes: usize,
}

#[cold]
fn out_of_memory(bytes: usize) -> ! {
    resume_unwind(Box::new(OutOfMemory { bytes }))
}

/// Runs `work`, and turns the failure of a large allocation within it into an error.
pub(crate) fn catch_out_of_memory<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(error_or_resume(panic)))
}

fn error_or_resume(panic: Box<dyn Any + Send>) -> Error {
    let Some(OutOfMemory { bytes }) = panic.downcast_ref() else { resume_unwind(panic) };
    let message = format!(
        "the system refused {} MB more of memory. Give it more room, or set a lower memory cap",
        bytes.div_ceil(1_000_000)
    );
    Error::new(ErrorKind::TooLarge, message)
}

/// Makes room in `items` for exactly `more`.
pub(crate) fn reserve_large<T>(items: &mut Vec<T>, more: usize) {
    if items.try_reserve_exact(more).is_err() {
        out_of_memory(more.saturating_mul(size_of::<T>()));
    }
}

/// Collects `items`, which must know their number.
pub(crate) fn collect_large<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut collected = Vec::new();
    reserve_large(&mut collected, items.size_hint().0);
    collected.extend(items);
    collected
}

/// Memory straight from the system, which gets it back when this is dropped. The C library would
/// keep it, for the thread that first asked for it.
#[derive(Debug)]
pub(crate) struct Pages(MmapMut);

impl Pages {
    /// Whether this system has any.
    pub(crate) const EXIST: bool = cfg!(any(unix, windows));

    pub(crate) fn zeroed(bytes: usize) -> Self {
        let pages = MmapMut::map_anon(bytes).unwrap_or_else(|_| out_of_memory(bytes));
        // Only advice: it saves page faults where the system follows it.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Self(pages)
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Pages {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// Atomic integers that threads share, in large pages where the system has them.
pub(crate) enum Atomics<A> {
    Heap(Box<[A]>),
    Mapped(MmapRaw),
}

/// An atomic integer, which any bytes are a value of.
pub(crate) trait Atomic: Default + Sync {}

impl Atomic for AtomicI8 {}
impl Atomic for AtomicU64 {}

impl<A: Atomic> Atomics<A> {
    pub(crate) fn zeroed(count: usize) -> Self {
        match Pages::EXIST {
            true => Self::Mapped(Pages::zeroed(count * size_of::<A>()).0.into()),
            false => Self::Heap(collect_large((0..count).map(|_| A::default())).into()),
        }
    }
}

impl<A: Atomic> Deref for Atomics<A> {
    type Target = [A];

    #[inline(always)]
    fn deref(&self) -> &[A] {
        match self {
            Self::Heap(items) => items,
            #[allow(unsafe_code, reason = "no safe cast makes atomics of bytes")]
            // SAFETY: the pages are aligned, writable and initialised, and are reached in no other way.
            Self::Mapped(pages) => unsafe {
                std::slice::from_raw_parts(pages.as_mut_ptr().cast(), pages.len() / size_of::<A>())
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_allocation_on_any_thread_is_an_error_with_the_amount() {
        const BYTES: usize = 1_000_000_000_000_000_000;
        let on_the_heap: fn() -> usize = || collect_large((0..BYTES / 8).map(|it| it as u64)).len();
        for allocate in [on_the_heap, || Pages::zeroed(BYTES).len()] {
            let error = catch_out_of_memory(|| Ok(rayon::join(|| (), allocate))).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::TooLarge);
            assert!(error.to_string().contains("refused 1000000000000 MB"), "{error}");
        }
    }

    #[test]
    #[should_panic(expected = "a bug")]
    fn other_panics_pass() {
        let _ = catch_out_of_memory::<()>(|| panic!("a bug"));
    }
}
