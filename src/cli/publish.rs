//! `tablebase publish`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::options::CreditArguments;
use super::parsers::parse_bytes;
use crate::{Changes, Info, Result};

/// Write the tables at hand as a static site for any file host
///
/// Publishing again writes only what has changed, and touches no file that it did not write.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase publish site
  tablebase publish site --author \"A. Name\" --year 2026 --url https://example.org/tables
  tablebase publish site --part-size 25M
  tablebase publish /var/www/tables --dir big-tables")]
pub(super) struct Arguments {
    /// The site's folder
    out: PathBuf,
    /// Cut tables so that no file is larger, and use names that no host changes: 25M for
    /// Cloudflare Pages, 100M for GitHub
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    part_size: Option<u64>,
    #[command(flatten)]
    credit: CreditArguments,
}

pub(super) fn run(
    Arguments { out, part_size, credit }: &Arguments,
    context: &mut Context,
) -> Result<()> {
    let announce = |info: &Info| context.say(format!("reading {} by {}", info.game, info.metric));
    let changes = match *part_size {
        Some(bytes) => context.tables.publish_in_parts(out, bytes, &credit.credit(), announce),
        None => context.tables.publish(out, &credit.credit(), announce),
    }?;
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
