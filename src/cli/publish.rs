//! `tablebase publish`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::options::CreditArguments;
use super::parsers::parse_bytes;
use crate::{Changes, Info, Publishing, Result};

/// Write the tables at hand as a static site for any file host
///
/// Publishing again writes only what has changed, and touches no file that it did not write. The
/// site's other tables stay, and stay listed.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase publish site
  tablebase publish site --author \"A. Name\" --year 2026 --url https://example.org/tables
  tablebase publish site --part-size 25M
  tablebase publish /var/www/tables --dir big-tables --prune")]
pub(super) struct Arguments {
    /// The site's folder
    out: PathBuf,
    /// Cut tables so that no file is larger, and use names that no host changes: 25M for
    /// Cloudflare Pages, 100M for GitHub
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    part_size: Option<u64>,
    /// Remove from the site the tables that are not in --dir
    #[arg(long)]
    prune: bool,
    /// Replace a table of the site that has other values or a newer format
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    credit: CreditArguments,
}

pub(super) fn run(
    &Arguments { ref out, part_size, prune, force, ref credit }: &Arguments,
    context: &mut Context,
) -> Result<()> {
    let announce = |info: &Info| context.say(format!("reading {} by {}", info.game, info.metric));
    let how = Publishing { credit: credit.credit(), part_bytes: part_size, prune, force };
    let changes = context.tables.publish_with(out, &how, announce)?;
    if context.json {
        return context.print_json(&changes);
    }
    let (Changes { written, unchanged, removed }, index) = (changes, out.join("index.html"));
    Ok(writeln!(
        context.out,
        "published {}: {written} files written, {unchanged} unchanged, {removed} removed",
        index.display()
    )?)
}
