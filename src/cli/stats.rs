//! `tablebase stats`.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::context::Context;
use super::options::Threads;
use super::progress::Progress;
use super::sheet::{Cell, Format, Sheet};
use crate::text::grouped;
use crate::{Metric, Result, Stats};

/// Count the positions by value, each with an example, and by stage of the game
///
/// The counts are exact, and include symmetric copies. The table is found as `probe` finds it.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase stats chomp:8x10 --metric distance
  tablebase stats cram:5x5 --metric nimber --by value --format latex
  tablebase stats cram:6x6 --by stage --format csv")]
pub(super) struct Arguments {
    /// The game
    spec: String,
    /// Print only this list [default: both, or in CSV the first]
    #[arg(long, ignore_case = true, conflicts_with = "json")]
    by: Option<List>,
    /// How to print them
    #[arg(long, ignore_case = true, default_value = "text", conflicts_with = "json")]
    format: Format,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum List {
    Value,
    Stage,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let Arguments { by, format, .. } = *arguments;
    context.set_options(|tables| arguments.threads.apply(tables));
    let table = context.table(&arguments.spec)?;
    let progress = Progress::new(table.spec(), context.quiet);
    let stats = table.stats(|event| progress.show(event))?;
    drop(progress);
    if context.json {
        return context.print_json(&stats);
    }
    let lists = match (by, format) {
        (Some(list), _) => vec![list],
        (None, Format::Csv) => {
            context.say("these are the counts by value; --by stage gives those by stage");
            vec![List::Value]
        }
        (None, _) => vec![List::Value, List::Stage],
    };
    for (place, list) in lists.into_iter().enumerate() {
        if place > 0 {
            writeln!(context.out)?;
        }
        if list == List::Stage && stats.stage_width > 1 {
            let width = grouped(stats.stage_width);
            context.say(format!("each row counts {width} stages, from the one that it names"));
        }
        let sheet = match list {
            List::Value => by_value(&stats, format),
            List::Stage if format == Format::Csv => by_stage(&stats, "stage", format),
            List::Stage => by_stage(&stats, table.about().stage, format),
        };
        sheet.finish(&mut context.out)?;
    }
    Ok(())
}

fn by_value(stats: &Stats, format: Format) -> Sheet {
    let row = |outcome: &str, number: Cell, positions: Cell, example: &str| {
        let number = (stats.metric != Metric::Outcome).then_some(number);
        let rest = [positions, Cell::Name(example.to_owned())];
        [Cell::Name(outcome.to_owned())].into_iter().chain(number).chain(rest).collect::<Vec<_>>()
    };
    let headings = row("outcome", Cell::plain(stats.metric), Cell::plain("positions"), "example");
    let mut sheet = Sheet::new(format, &headings);
    for value in &stats.values {
        let number = Cell::number(value.value().number());
        sheet.push(&row(
            value.outcome.name(),
            number,
            Cell::Count(value.positions),
            &value.example,
        ));
    }
    sheet
}

fn by_stage(stats: &Stats, measure: &str, format: Format) -> Sheet {
    let headings = [measure, "positions", "wins", "losses", "draws"].map(Cell::plain);
    let mut sheet = Sheet::new(format, &headings);
    for it in &stats.stages {
        sheet.push(&[it.stage, it.positions, it.wins, it.losses, it.draws].map(Cell::Count));
    }
    sheet
}
