//! How long a transfer is kept up: the pauses between its tries, and the least pace.

use std::thread;
use std::time::{Duration, Instant};

use super::failure::{Failure, cannot_read};
use super::url::Url;
use crate::error::Result;

/// In milliseconds: the waits before each further try that follows one with no gain.
pub(super) const PAUSES: &[u64] = &[100, 300, 1000, 2000, 4000];
/// In bytes a second. A host that trickles would otherwise never time out.
const SLOWEST_RATE: f64 = 10_000.0;
/// How often a pause asks whether the caller still wants the bytes.
const TICK: Duration = Duration::from_millis(100);

/// The bytes received lately, over all the tries of a transfer.
pub(super) struct Pace {
    window: Duration,
    since: Instant,
    bytes: usize,
}

impl Pace {
    pub(super) fn new(window: Duration) -> Self {
        Self { window, since: Instant::now(), bytes: 0 }
    }

    pub(super) fn count(&mut self, bytes: usize) {
        self.bytes += bytes;
    }

    /// Fails if a whole window has passed at less than the least rate.
    pub(super) fn check(&mut self, url: &Url) -> Result<()> {
        let elapsed = self.since.elapsed();
        if elapsed < self.window {
            return Ok(());
        }
        if (self.bytes as f64) < SLOWEST_RATE * elapsed.as_secs_f64() {
            let fault = "the host timed out, sending under 10 kB a second; try again later";
            return Err(cannot_read(url, fault));
        }
        *self = Self::new(self.window);
        Ok(())
    }

    /// Waits out a failure that may pass, for the next of `pauses` or as long as the host asked.
    /// `is_wanted` may stop the wait.
    pub(super) fn pause(
        &mut self,
        failure: Failure,
        pauses: &mut &[u64],
        mut is_wanted: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let (Some(asked), Some(&pause)) = (failure.retry_after, pauses.split_off_first()) else {
            return Err(failure.error);
        };
        // Spread out, so that requests that were refused together do not return together.
        let pause = asked + Duration::from_millis(fastrand::u64(pause..=pause + pause / 4));
        let start = Instant::now();
        while let Some(left) = pause.checked_sub(start.elapsed()) {
            is_wanted()?;
            thread::sleep(left.min(TICK));
        }
        self.since += start.elapsed();
        Ok(())
    }
}
