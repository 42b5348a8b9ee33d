//! The options that several commands take, but not all.

use clap::Args;

use super::parsers::parse_bytes;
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
