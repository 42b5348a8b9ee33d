//! `tablebase draw`.

use std::io::Write;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::context::Context;
use crate::{Picture, Request, Result};

/// Draw a position as SVG or TikZ
///
/// No table is needed, except to mark the winning moves of a game too large to solve on the spot.
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  tablebase draw chomp:4x7 7,7,3 --marks > chomp.svg
  tablebase draw hackenbush:BRR+GB --format tikz > stalks.tex"
)]
pub(super) struct Arguments {
    /// The game
    spec: String,
    /// The position, as `tablebase games` describes [default: the start]
    position: Vec<String>,
    /// What to write
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Mark the winning moves
    #[arg(long)]
    marks: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Svg,
    #[value(alias = "latex", alias = "tex")]
    Tikz,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let table = context.table(&arguments.spec)?;
    let position = (!arguments.position.is_empty()).then(|| arguments.position.join(" "));
    let picture: Picture = if arguments.marks {
        let request =
            Request { moves: true, drawing: true, longest_position: 0, ..Request::default() };
        table.prober()?.ask(position.as_deref(), &request)?.picture()
    } else {
        table.prober()?.draw(position.as_deref())?
    };
    let (field, text) = match arguments.format {
        Format::Svg => ("svg", picture.svg()),
        Format::Tikz => ("tikz", picture.tikz()),
    };
    if !context.json {
        return Ok(context.out.write_all(text.as_bytes())?);
    }
    let mut fields = json!({field: text});
    if !table.warnings().is_empty() {
        fields["warnings"] = table.warnings().into();
    }
    context.print_json(&fields)
}
