//! The options of `info --bibtex` and `publish` that go into a BibTeX entry.

use clap::Args;

use crate::Credit;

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
