//! `tablebase probe`.

use std::path::PathBuf;

use clap::Args;

use super::answer::{LONGEST_LISTED, print_answer};
use super::batch;
use super::context::Context;
use super::options::{Budget, position_in};
use crate::{Request, Result};

/// Look up a position: its outcome, and every move, best first
///
/// Any table at hand that holds the position will do. Without one, a small game is solved on the
/// spot, and a larger one is searched.
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  tablebase probe chomp:8x10
  tablebase probe chomp:4x7 7,7,3 --line --metric distance
  tablebase probe cram:3x3 ..x/.../xx. --json
  tablebase probe cram:3x4 --after 'r1c2-r2c2 r3c2-r3c3' --why
  tablebase probe connect4:6x7 4453 --metric distance --time 1m
  tablebase probe knight-tour:8x8 --line --closed --no-moves
  printf '3,2\\n7,7,3\\n' | tablebase probe chomp:4x7 --batch - --no-moves"
)]
pub(super) struct Arguments {
    /// The game
    spec: String,
    /// The position, as `tablebase games` describes [default: the start]
    position: Vec<String>,
    /// Answer one position a line from FILE, or from standard input for -
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    batch: Option<PathBuf>,
    /// Play these moves first, separated by spaces
    #[arg(long, value_name = "MOVES", num_args = 1.., conflicts_with = "batch")]
    after: Vec<String>,
    /// Add the winning move, and the winning reply to each defence
    #[arg(long)]
    why: bool,
    /// Add best play to the end
    #[arg(long)]
    line: bool,
    /// Leave the moves out
    #[arg(long)]
    no_moves: bool,
    /// For knight-tour: count the tours that remain
    #[arg(long)]
    count: bool,
    /// For knight-tour: only tours that end a knight's move from their first square
    #[arg(long)]
    closed: bool,
    /// For domineering: add the exact value, in canonical form
    #[arg(long)]
    value: bool,
    #[command(flatten)]
    budget: Budget,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let Arguments { line, why, no_moves, count, closed, value, .. } = *arguments;
    let drawing = !context.json && arguments.batch.is_none();
    let request = Request {
        moves: !no_moves,
        line,
        why,
        drawing,
        count,
        closed,
        value,
        ..Request::default()
    };
    arguments.budget.apply(&arguments.spec, context);
    let prober = context.table(&arguments.spec)?.prober()?;
    if let Some(file) = &arguments.batch {
        return batch::run(file, &prober, &request, context);
    }
    let position = position_in(&arguments.position);
    let longest_position = if context.json { usize::MAX } else { LONGEST_LISTED };
    let request = Request { longest_position, ..request };
    let answer = prober.ask_after(position.as_deref(), &arguments.after.join(" "), &request)?;
    if context.json {
        context.print_json(&answer)
    } else {
        Ok(print_answer(&mut context.out, &answer)?)
    }
}
