//! `tablebase stalk`.

use std::io::Write;

use clap::Args;
use serde_json::json;

use super::context::Context;
use super::value::Expression;
use crate::Result;
use crate::values::stalk_for;

/// Print the red-blue Hackenbush stalk that has a given value
///
/// The letters run from the ground up. The value must be a fraction whose denominator is a power
/// of 2.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase stalk -5/4
  tablebase stalk 0.375
  tablebase stalk 1 1/4")]
pub(super) struct Arguments {
    #[command(flatten)]
    value: Expression,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let stalk = stalk_for(&arguments.value.text())?;
    if context.json {
        context.print_json(&json!({"stalk": stalk}))
    } else {
        Ok(writeln!(context.out, "{stalk}")?)
    }
}
