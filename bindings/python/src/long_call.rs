//! Runs long work on other threads, while the calling one lets go of the GIL, shows progress and
//! watches for Ctrl-C.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tablebase::Event;

use crate::errors::{TooLarge, exception};
use crate::words::Object;

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Work that has not stopped this long after being asked is left to end in the background.
const PATIENCE: Duration = Duration::from_secs(3);

/// The work's link to its caller.
pub(crate) struct Call {
    pub(crate) cancel: Arc<AtomicBool>,
    events: Sender<Event>,
}

impl Call {
    pub(crate) fn report(&self, event: Event) {
        let _ = self.events.send(event);
    }
}

/// `progress` is called as `progress(stage, done, total)`. An exception from it, or from a signal's
/// handler, cancels the work and is raised. `threads` is 0 for all cores.
pub(crate) fn long_call<T: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    progress: Option<&Object>,
    work: impl FnOnce(&Call) -> tablebase::Result<T> + Send + 'static,
) -> PyResult<T> {
    long_call_cancelled_by(py, Arc::default(), threads, progress, work)
}

/// The same, for work that heeds a flag from an earlier call.
pub(crate) fn long_call_cancelled_by<T: Send + 'static>(
    py: Python<'_>,
    cancel: Arc<AtomicBool>,
    threads: usize,
    progress: Option<&Object>,
    work: impl FnOnce(&Call) -> tablebase::Result<T> + Send + 'static,
) -> PyResult<T> {
    // Rayon's shared pool would have no threads in a process that `multiprocessing` has forked.
    let threads = threads.min(thread::available_parallelism().map_or(1, usize::from));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| TooLarge::new_err(format!("cannot start threads: {cause}")))?;
    let (sender, events) = mpsc::channel();
    let call = Call { cancel: cancel.clone(), events: sender };
    let worker = thread::Builder::new().spawn(move || pool.install(|| work(&call)))?;

    let progress = progress.map(Bound::as_unbound);
    py.detach(move || {
        if let Err(interruption) = follow(&events, progress) {
            cancel.store(true, Relaxed);
            let deadline = Instant::now() + PATIENCE;
            let left = || deadline.checked_duration_since(Instant::now());
            while left().is_some_and(|left| events.recv_timeout(left).is_ok()) {}
            return Err(interruption);
        }
        worker.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception)
    })
}

/// Returns when the work ends, and so drops its end of the channel.
fn follow(events: &Receiver<Event>, progress: Option<&Py<PyAny>>) -> PyResult<()> {
    loop {
        let news = match events.recv_timeout(LOOK_EVERY) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Ok(Event::Progress { stage, done, total, .. }) => Some((stage, done, total)),
            Ok(Event::Waiting) => Some(("waiting", 0, 0)),
            _ => None,
        };
        // An interpreter that is shutting down has nobody left to tell.
        let tell = |py: Python<'_>| {
            py.check_signals()?;
            progress.zip(news).map_or(Ok(()), |(progress, news)| progress.call1(py, news).map(drop))
        };
        Python::try_attach(tell).transpose()?;
    }
}
