//! `tablebase fetch`.

use clap::Args;

use super::context::Context;
use super::info::print_info;
use super::progress::Progress;
use crate::error::Result;
use crate::remote::{Fetched, Site};
use crate::store::Info;

/// Download tables from a published site, and check their digests
///
/// A download that was cut short goes on from where it stopped.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase fetch https://example.org/tables chomp:18x18
  tablebase fetch https://example.org/tables cram:5x5 --metric nimber")]
pub(super) struct Arguments {
    /// The site
    url: String,
    /// The games
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<String>,
    /// Replace a table at hand that holds other values
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let (site, folder, metric) = (Site::new(&arguments.url)?, context.folder()?, context.metric);
    let games = arguments.specs.iter().map(|spec| context.catalogue.find(spec));
    for game in games.collect::<Result<Vec<_>>>()? {
        let progress = Progress::new(game.spec(), context.quiet);
        let fetched =
            site.fetch((&*game, metric), &folder, arguments.force, &|it| progress.show(it))?;
        drop(progress);
        if fetched == Fetched::Before {
            context.say(format!("{}: the same table is already here", game.spec()));
        }
        let info = Info::new(&*game.table(&folder, metric)?, game.spec());
        if context.json { context.print_json(&info) } else { print_info(&info, &[], context) }?;
    }
    Ok(())
}
