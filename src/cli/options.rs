//! The options that several commands take, but not all.

use std::time::Duration;

use clap::Args;
use parking_lot::Mutex;

use super::context::Context;
use super::parsers::{parse_bytes, parse_time};
use super::progress::SearchProgress;
use crate::{Credit, Tablebase};

#[derive(Args)]
pub(super) struct Threads {
    /// How many threads to use; 0 takes all cores
    #[arg(long, default_value_t = 0, value_name = "N")]
    threads: usize,
}

impl Threads {
    pub(super) fn apply(&self, tables: Tablebase) -> Tablebase {
        tables.threads(self.threads)
    }
}

#[derive(Args)]
pub(super) struct Resources {
    #[command(flatten)]
    threads: Threads,
    /// A cap on resident memory, such as 512M or 2G [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,
}

impl Resources {
    pub(super) fn apply(&self, tables: Tablebase) -> Tablebase {
        self.memory.into_iter().fold(self.threads.apply(tables), Tablebase::memory)
    }
}

/// The limits of a search, for the commands that probe.
#[derive(Args)]
pub(super) struct Budget {
    /// How long to search for each position that no table holds: 500ms, 30s, 10m, 2h or none
    #[arg(long, default_value = "10s", value_parser = parse_time)]
    time: Duration,
    #[command(flatten)]
    threads: Threads,
    /// A cap on a search's memory, such as 512M or 2G [default: 100M for each second of --time]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,
}

impl Budget {
    /// Sets the limits, and shows the progress of a search under this `title`.
    pub(super) fn apply(&self, title: &str, context: &mut Context) {
        let progress = Mutex::new(SearchProgress::new(title.to_owned(), context.quiet));
        let report = move |event| progress.lock().show(event);
        context.set_options(|tables| {
            let tables =
                self.memory.into_iter().fold(self.threads.apply(tables), Tablebase::memory);
            tables.time(self.time).on_search(report)
        });
    }
}

/// A position that the shell may have split at its spaces, or `None` for the start.
pub(super) fn position_in(words: &[String]) -> Option<String> {
    (!words.is_empty()).then(|| words.join(" "))
}

#[derive(Args)]
pub(super) struct CreditArguments {
    /// For BibTeX: who made the table; join several names with "and"
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// For BibTeX: when
    #[arg(long, value_parser = clap::value_parser!(u16).range(1000..=9999))]
    year: Option<u16>,
    /// For BibTeX: where it can be found
    #[arg(long)]
    url: Option<String>,
}

impl CreditArguments {
    pub(super) fn credit(&self) -> Credit {
        Credit { author: self.author.clone(), year: self.year, url: self.url.clone() }
    }
}
