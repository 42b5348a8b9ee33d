//! `tablebase export`.

use clap::Args;

use super::context::{Context, one_of};
use crate::{Error, Outcome, Result, Selection};

/// Write a table as CSV, in slot order
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase export chomp:8x10 --only loss
  tablebase export cram:3x4 --metric nimber --all > cram.csv")]
pub(super) struct Arguments {
    /// The game
    spec: String,
    /// A row for every position, not one for each symmetry class
    #[arg(long)]
    all: bool,
    /// Only the positions with this outcome
    #[arg(long, value_name = "OUTCOME", ignore_case = true, value_parser = one_of(&[Outcome::Win, Outcome::Loss, Outcome::Draw], Outcome::name))]
    only: Option<Outcome>,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    if context.json {
        return Err(Error::bad_input(
            "export writes CSV only; for JSON, pipe it into `tablebase probe SPEC --batch - --json`",
        ));
    }
    let selection = Selection { all: arguments.all, only: arguments.only, ..Selection::default() };
    context.table(&arguments.spec)?.rows(&selection)?.write_csv(&mut context.out).map(drop)
}
