//! `tablebase draw`.

use std::io::Write;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::context::Context;
use super::options::position_in;
use crate::values::Value;
use crate::{Picture, Request, Result};

/// Draw a position or a thermograph, as SVG or TikZ
///
/// No table is needed, except to mark the winning moves of a game too large to solve on the spot.
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  tablebase draw chomp:4x7 7,7,3 --marks > chomp.svg
  tablebase draw hackenbush:BRR+GB --format tikz > stalks.tex
  tablebase draw --thermograph '{3||1|0}' > hot.svg"
)]
pub(super) struct Arguments {
    /// The game
    #[arg(required_unless_present = "thermograph")]
    spec: Option<String>,
    /// The position, as `tablebase games` describes [default: the start]
    position: Vec<String>,
    /// What to write
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Mark the winning moves
    #[arg(long)]
    marks: bool,
    /// Play these moves first, separated by spaces
    #[arg(long, value_name = "MOVES", num_args = 1..)]
    after: Vec<String>,
    /// Draw the thermograph of this value instead, written as for `tablebase value`
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with_all = ["spec", "marks", "after"])]
    thermograph: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Svg,
    #[value(alias = "latex", alias = "tex")]
    Tikz,
}

/// The position's picture, and any doubts about the game's file.
fn of_position(
    spec: &str,
    arguments: &Arguments,
    context: &Context,
) -> Result<(Picture, Vec<String>)> {
    let table = context.table(spec)?;
    let prober = table.prober()?;
    let first = position_in(&arguments.position);
    let last = prober.after(first.as_deref(), &arguments.after.join(" "))?.pop();
    let position = last.map(|step| step.position).or(first);
    let picture = if arguments.marks {
        let request = Request::new().moves(true).drawing(true).longest_position(0);
        prober.ask(position.as_deref(), &request)?.picture()
    } else {
        prober.draw(position.as_deref())?
    };
    Ok((picture, table.warnings()))
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let (picture, warnings) = match &arguments.spec {
        Some(spec) => of_position(spec, arguments, context)?,
        None => {
            let value: Value = arguments.thermograph.as_deref().unwrap_or_default().parse()?;
            (Picture::thermograph(&value)?, Vec::new())
        }
    };
    let (field, text) = match arguments.format {
        Format::Svg => ("svg", picture.svg()),
        Format::Tikz => ("tikz", picture.tikz()),
    };
    if !context.json {
        return Ok(context.out.write_all(text.as_bytes())?);
    }
    let mut fields = json!({field: text});
    if !warnings.is_empty() {
        fields["warnings"] = warnings.into();
    }
    context.print_json(&fields)
}
