//! The cores, and pools of threads to run on them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[cfg(not(target_family = "wasm"))]
pub(crate) use rayon::ThreadPool;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::memory::fit_allocator_to_limits;
use super::per_process::PerProcess;
use crate::error::{Error, ErrorKind, Result};

const MOST_THREADS: usize = 4096;

/// In WebAssembly no thread can be started, and none can wait or read a clock.
pub(crate) const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));

/// The calling thread, which is all that rayon's global pool has in WebAssembly.
#[cfg(target_family = "wasm")]
pub(crate) struct ThreadPool;

#[cfg(target_family = "wasm")]
impl ThreadPool {
    pub(crate) fn current_num_threads(&self) -> usize {
        1
    }

    pub(crate) fn install<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }

    pub(crate) fn in_place_scope<'a, T>(&self, work: impl FnOnce(&rayon::Scope<'a>) -> T) -> T {
        rayon::in_place_scope(work)
    }
}

/// Work of any type, to be called once. Code that moves work between threads is slow to compile,
/// and so takes this in place of a type parameter.
pub(crate) type Work<'a> = &'a mut (dyn FnMut() + Send);

/// The result of `work`, which `run` must call.
pub(crate) fn run_by<T: Send>(work: impl FnOnce() -> T + Send, run: impl FnOnce(Work)) -> T {
    let (mut work, mut result) = (Some(work), None);
    run(&mut || result = work.take().map(|work| work()));
    result.expect("the work has run")
}

/// The cores that this process may use.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The processor time that this thread has used.
#[cfg(target_os = "linux")]
pub(crate) fn thread_seconds() -> f64 {
    let mut time = libc::timespec::default();
    #[allow(unsafe_code, reason = "the standard library has no such clock")]
    // SAFETY: the call writes only to `time`.
    unsafe {
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time)
    };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// The time on the wall, which is as good for one thread on an idle machine.
#[cfg(not(target_os = "linux"))]
pub(crate) fn thread_seconds() -> f64 {
    use std::sync::LazyLock;
    use std::time::Instant;
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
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

/// `pool.install(work)`, which this compiles only once.
pub(crate) fn within_pool<T: Send>(pool: &ThreadPool, work: impl FnOnce() -> T + Send) -> T {
    run_by(work, |work| pool.install(work))
}

/// Runs `work` on the pool that this thread is of, or else on one that the process shares. All that
/// may call on rayon from outside a pool comes through here, since rayon's own shared pool has no
/// threads after a fork.
pub(crate) fn on_a_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    fn run(work: Work) {
        static SHARED: PerProcess<rayon::ThreadPool> = PerProcess::new();
        let is_outside = HAS_THREADS && rayon::current_thread_index().is_none();
        match is_outside.then(|| SHARED.get(|| rayon::ThreadPoolBuilder::new().build())) {
            Some(Ok(pool)) => pool.install(work),
            _ => work(),
        }
    }
    run_by(work, run)
}

/// The results of the tasks numbered from 0, in order, or else the first failure. They are run
/// [on a pool](on_a_pool).
///
/// Other code should come through here, since rayon's own iterators are slow to compile, and this
/// holds just one copy of them.
pub(crate) fn try_in_parallel<T: Send>(
    tasks: usize,
    task: &(dyn Fn(usize) -> Result<T> + Sync),
) -> Result<Vec<T>> {
    fn first_failure(
        tasks: usize,
        task: &(dyn Fn(usize) -> Option<Error> + Sync),
    ) -> Option<Error> {
        on_a_pool(|| (0..tasks).into_par_iter().with_max_len(1).find_map_first(task))
    }
    let results: Vec<_> = (0..tasks).map(|_| Mutex::new(None)).collect();
    let run = |number| task(number).map(|result| *results[number].lock() = Some(result)).err();
    first_failure(tasks, &run).map_or(Ok(()), Err)?;
    Ok(results.into_iter().filter_map(Mutex::into_inner).collect())
}

/// The same for tasks that cannot fail.
pub(crate) fn in_parallel<T: Send>(tasks: usize, task: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    try_in_parallel(tasks, &|number| Ok(task(number))).unwrap_or_default()
}

/// Runs `work` on this thread, and on as many others as make at `most` so many in all.
///
/// A probe may solve a small table while it holds a lock. One of rayon's threads would take up
/// other probes meanwhile, and could then wait for its own lock.
pub(crate) fn on_threads(most: usize, work: &(dyn Fn() + Sync)) {
    let threads = if most > 1 { on_a_pool(rayon::current_num_threads).min(most) } else { 1 };
    on_so_many_threads(threads, work);
}

/// The same, however few cores there are.
pub(crate) fn on_so_many_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

/// The results of the tasks numbered from 0, made [on threads](on_threads). Once one has given
/// `None`, no more are begun.
pub(crate) fn each_on_threads<T: Send>(
    most_threads: usize,
    tasks: usize,
    task: &(dyn Fn(usize) -> Option<T> + Sync),
) -> Vec<Option<T>> {
    let (results, next) =
        (Vec::from_iter((0..tasks).map(|_| Mutex::new(None))), AtomicUsize::new(0));
    on_threads(most_threads, &|| {
        while let number = next.fetch_add(1, Relaxed)
            && number < tasks
        {
            let Some(result) = task(number) else { return next.store(tasks, Relaxed) };
            *results[number].lock() = Some(result);
        }
    });
    results.into_iter().map(Mutex::into_inner).collect()
}

/// A pool of `threads` threads, or of one for each core if that is 0.
pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool> {
    #[cfg_attr(target_family = "wasm", allow(unused_variables))]
    let threads = thread_count(threads)?;
    fit_allocator_to_limits();
    #[cfg(target_family = "wasm")]
    return Ok(ThreadPool);
    #[cfg(not(target_family = "wasm"))]
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
        Error::new(
            ErrorKind::TooLarge,
            format!("cannot start {threads} threads: {cause}; try fewer"),
        )
    })
}
