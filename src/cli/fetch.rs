//! `tablebase fetch`.

use clap::Args;

use super::context::Context;
use super::info::print_info;
use super::progress::Progress;
use crate::Result;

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
    /// Replace a table at hand that holds other values, or has a newer format
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    context.set_options(|tables| tables.force(arguments.force));
    let tables = arguments.specs.iter().map(|spec| context.table(spec));
    for table in tables.collect::<Result<Vec<_>>>()? {
        let progress = Progress::new(table.spec(), context.quiet);
        let is_new = table.fetch(&arguments.url, |event| progress.show(event))?;
        drop(progress);
        if !is_new {
            context.say(format!("{}: the same table is already here", table.spec()));
        }
        let stored = table.stored()?;
        if context.json {
            context.print_json(stored.info())
        } else {
            print_info(stored.info(), &[], context)
        }?;
    }
    Ok(())
}
