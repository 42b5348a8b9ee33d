//! `tablebase publish`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use crate::error::{Error, Result};
use crate::publish::{Changes, publish};
use crate::remote::url_in;
use crate::store::Info;

/// Write the tables at hand as a static site for any file host
///
/// Publishing again writes only what has changed, and touches no file that it did not write.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase publish site
  tablebase publish /var/www/tables --dir big-tables")]
pub(super) struct Arguments {
    /// The site's folder
    out: PathBuf,
}

pub(super) fn run(Arguments { out }: &Arguments, context: &mut Context) -> Result<()> {
    if url_in(out).is_some() {
        return Err(Error::bad_input(
            "publish writes to a folder; copy that to your host afterwards",
        ));
    }
    let announce = |info: &Info| context.say(format!("reading {} by {}", info.game, info.metric));
    let changes = publish(&context.folder()?, &context.catalogue, out, announce)?;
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
