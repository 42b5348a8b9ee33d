//! Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::visible;
use crate::Event;
use crate::text::{duration, rounded};

/// The wait between plain lines doubles from the first of these to the second.
const LINE_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];
const BAR_STEPS: u64 = 1000;

pub(super) struct Progress {
    title: String,
    quiet: bool,
    bar: Option<ProgressBar>,
    stage: RefCell<Option<Stage>>,
    started: Instant,
    next_search_line: Cell<Duration>,
}

struct Stage {
    name: &'static str,
    started: Instant,
    done_at_start: u64,
    next_line: Duration,
}

impl Progress {
    pub(super) fn new(title: String, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}");
        let bar = style.ok().filter(|_| !quiet && io::stderr().is_terminal());
        let bar = bar.map(|style| ProgressBar::new(BAR_STEPS).with_style(style));
        Self {
            title,
            quiet,
            bar,
            stage: RefCell::default(),
            started: Instant::now(),
            next_search_line: LINE_PAUSES[0].into(),
        }
    }

    /// Takes the bar off the terminal while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn say(&self, message: &str) {
        if !self.quiet {
            self.suspend(|| _ = writeln!(io::stderr(), "{}: {message}", self.title));
        }
    }

    pub(super) fn show(&self, event: Event) {
        match event {
            Event::Waiting => self.say("another run is working on this table; waiting for it"),
            Event::Searching { found } => self.show_search(found),
            Event::Proving { .. } => {}
            Event::Progress { stage, unit, done, total } => {
                self.show_stage(stage, unit, done, total)
            }
        }
    }

    fn show_search(&self, found: u64) {
        let status = format!("{} found so far", rounded(found as f64));
        let elapsed = self.started.elapsed();
        if let Some(bar) = &self.bar {
            bar.set_prefix(format!("{}: searching", self.title));
            bar.set_message(status);
        } else if elapsed >= self.next_search_line.get() {
            self.next_search_line.set(elapsed + elapsed.min(LINE_PAUSES[1]));
            self.say(&format!("searching, {status}"));
        }
    }

    fn show_stage(&self, name: &'static str, unit: &str, done: u64, total: u64) {
        let share = done as f64 / total.max(1) as f64;
        let mut current = self.stage.borrow_mut();
        if current.is_none() && done > 0 {
            self.say(&format!("resuming at {:.1}%", share * 100.0));
        } else if current.is_none() && self.bar.is_none() {
            self.say(&format!("{name} {} {unit}", rounded(total as f64)));
        }
        current.take_if(|stage| stage.name != name);
        let started = || Stage {
            name,
            started: Instant::now(),
            done_at_start: done,
            next_line: LINE_PAUSES[0],
        };
        let stage = current.get_or_insert_with(started);

        let elapsed = stage.started.elapsed();
        let rate = done.saturating_sub(stage.done_at_start) as f64 / elapsed.as_secs_f64();
        let mut status = format!("{:3.0}%", share * 100.0);
        if rate > 0.0 {
            let left = duration(total.saturating_sub(done) as f64 / rate);
            status += &format!(", {} {unit}/s, {left} left", rounded(rate));
        }
        if let Some(bar) = &self.bar {
            bar.set_position((share * BAR_STEPS as f64) as u64);
            bar.set_prefix(format!("{}: {name}", self.title));
            bar.set_message(status);
        } else if elapsed >= stage.next_line {
            stage.next_line = elapsed + elapsed.min(LINE_PAUSES[1]);
            self.say(&format!("{name} {}", status.trim_start()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Plain lines at ever longer pauses, since answers are printed between one search and the next.
pub(super) struct SearchProgress {
    title: String,
    quiet: bool,
    /// When the search under way was first heard of, its positions so far, and its next line.
    search: (Instant, u64, Duration),
}

impl SearchProgress {
    pub(super) fn new(title: String, quiet: bool) -> Self {
        Self { title, quiet, search: (Instant::now(), u64::MAX, Duration::ZERO) }
    }

    pub(super) fn show(&mut self, event: Event) {
        let Event::Proving { positions } = event else { return };
        if positions < self.search.1 {
            self.search = (Instant::now(), 0, LINE_PAUSES[0]);
        }
        let (started, so_far, next_line) = &mut self.search;
        let elapsed = started.elapsed();
        *so_far = positions;
        if elapsed >= *next_line && !self.quiet {
            *next_line = elapsed + elapsed.min(LINE_PAUSES[1]);
            let (positions, time) = (rounded(positions as f64), duration(elapsed.as_secs_f64()));
            let _ = writeln!(
                io::stderr(),
                "{}: searching, {positions} positions in {time}",
                visible(&self.title)
            );
        }
    }
}
