//! The command line. Each command parses its arguments, calls the public API and prints.

mod answer;
mod arrivals;
mod batch;
mod cluster;
mod context;
mod draw;
mod export;
mod fetch;
mod games;
mod generate;
mod info;
mod options;
mod parsers;
mod play;
mod probe;
mod progress;
mod prove;
mod publish;
mod puzzles;
mod rectangles;
mod remedy;
mod scan;
mod serve;
mod sheet;
mod stalk;
mod stats;
mod terminal;
mod value;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;
use std::{env, iter};

use clap::{Parser, Subcommand};

use self::context::{Common, Context};
use crate::Tablebase;
use crate::game::Game;

/// Solves bounded games exhaustively and answers lookups from compressed tables.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tablebase games
  tablebase generate chomp:18x18
  tablebase probe chomp:18x18 18,18,7,3

Exit status: 0 done, 1 failed, 2 bad usage or input."
)]
struct Program {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Arguments),
    Probe(probe::Arguments),
    Info(info::Arguments),
    Verify(verify::Arguments),
    Stats(stats::Arguments),
    Export(export::Arguments),
    Scan(scan::Arguments),
    Draw(draw::Arguments),
    Games(games::Arguments),
    Value(value::Arguments),
    Stalk(stalk::Arguments),
    Prove(prove::Arguments),
    Puzzles(puzzles::Arguments),
    Play(play::Arguments),
    Serve(serve::Arguments),
    Publish(publish::Arguments),
    Fetch(fetch::Arguments),
}

/// Runs the `tablebase` program. Not part of the library's interface.
pub fn main() -> ExitCode {
    run_with(|tables| tables, "tablebase".to_owned(), env::args_os()).into()
}

/// Runs the `tablebase` command line for a host such as Python, and returns its exit status.
/// `arguments` are those that follow the program's name.
#[must_use]
pub fn run_with_arguments(arguments: impl IntoIterator<Item: Into<OsString>>) -> u8 {
    let words = iter::once("tablebase".into()).chain(arguments.into_iter().map(Into::into));
    run_with(|tables| tables, "tablebase".to_owned(), words)
}

/// Runs the whole `tablebase` command line with your game added. Return its result from `main`.
#[must_use]
pub fn run<G: Game>() -> ExitCode {
    let program = env::args_os().next().unwrap_or_default();
    run_with(Tablebase::with_game::<G>, program.to_string_lossy().into_owned(), env::args_os())
        .into()
}

fn run_with(
    add_games: fn(Tablebase) -> Tablebase,
    program: String,
    words: impl Iterator<Item = OsString>,
) -> u8 {
    let Program { command, common } = match Program::try_parse_from(words) {
        Ok(parsed) => parsed,
        Err(help_or_fault) => {
            let _ = help_or_fault.print();
            return help_or_fault.exit_code() as u8;
        }
    };
    let context = &mut Context::new(common, add_games, program);
    let result = match command {
        Command::Generate(arguments) => generate::run(&arguments, context),
        Command::Probe(arguments) => probe::run(&arguments, context),
        Command::Info(arguments) => info::run(&arguments, context),
        Command::Verify(arguments) => verify::run(&arguments, context),
        Command::Stats(arguments) => stats::run(&arguments, context),
        Command::Export(arguments) => export::run(&arguments, context),
        Command::Scan(arguments) => scan::run(&arguments, context),
        Command::Draw(arguments) => draw::run(&arguments, context),
        Command::Games(arguments) => games::run(&arguments, context),
        Command::Value(arguments) => value::run(&arguments, context),
        Command::Stalk(arguments) => stalk::run(&arguments, context),
        Command::Prove(arguments) => prove::run(&arguments, context),
        Command::Puzzles(arguments) => puzzles::run(&arguments, context),
        Command::Play(arguments) => play::run(&arguments, context),
        Command::Serve(arguments) => serve::run(&arguments, context),
        Command::Publish(arguments) => publish::run(&arguments, context),
        Command::Fetch(arguments) => fetch::run(&arguments, context),
    };
    context.finish(result)
}
