//! `tablebase puzzles`.

use std::io::Write;

use clap::Args;
use serde_json::json;

use super::context::Context;
use super::generate::generate_aloud;
use super::terminal::filled;
use crate::{Error, ErrorKind, Puzzle, Remedy, Result, Solution};

/// Compute the answer to each puzzle, with the winning first move and the method
///
/// Only misère 3x3x3 needs a stored table. Without it, that answer is left open.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase puzzles
  tablebase puzzles --generate
  tablebase puzzles --json")]
pub(super) struct Arguments {
    /// Generate the table of misère 3x3x3 if it is missing
    #[arg(long)]
    generate: bool,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    for puzzle in Puzzle::ALL {
        let mut solution = context.tables.solve_puzzle(puzzle);
        if let Some(Remedy::Generate { spec, metric }) =
            solution.as_ref().err().and_then(Error::remedy)
            && arguments.generate
        {
            let table = context.tables.clone().metric(*metric).table(spec)?;
            solution =
                generate_aloud(&table, context).and_then(|()| context.tables.solve_puzzle(puzzle));
        }
        match &solution {
            Ok(solution) => print_solution(puzzle, solution, context)?,
            Err(error) if error.kind() == ErrorKind::NoTable => {
                print_open(puzzle, &context.describe(error), context)?
            }
            Err(error) => context.complain(&error.clone().at(puzzle.name)),
        }
        context.out.flush()?;
    }
    Ok(())
}

fn print_solution(puzzle: &Puzzle, solution: &Solution, context: &mut Context) -> Result<()> {
    let Solution { answer, first_move, method } = solution;
    if context.json {
        return context.print_json(&json!({
            "puzzle": puzzle.name, "question": puzzle.question,
            "answer": answer, "first_move": first_move, "method": method,
        }));
    }
    writeln!(context.out, "{}", puzzle.question)?;
    for (label, text) in
        [("answer", Some(answer)), ("first move", first_move.as_ref()), ("method", Some(method))]
    {
        if let Some(text) = text {
            writeln!(context.out, "{}", filled(&format!("  {label:12}"), text))?;
        }
    }
    Ok(writeln!(context.out)?)
}

/// The command stays on one line, to be copied.
fn print_open(puzzle: &Puzzle, missing: &str, context: &mut Context) -> Result<()> {
    if context.json {
        return context.print_json(&json!({
            "puzzle": puzzle.name, "question": puzzle.question, "answer": null, "missing": missing,
        }));
    }
    let (question, offer) = (puzzle.question, "or run `tablebase puzzles --generate`");
    Ok(writeln!(context.out, "{question}\n  {:12}{missing}\n  {:12}{offer}\n", "open", "")?)
}
