//! `tablebase export`.

use std::ops::RangeInclusive;

use clap::Args;

use super::context::Context;
use super::options::Threads;
use super::parsers::{one_of, parse_number, parse_range, parse_signed_range};
use crate::{Column, Error, Outcome, Result, Sampling, Selection};

/// Write a table's positions as CSV, all of them or those that meet some filters
///
/// The table is found as `probe` finds it. A range is A..B, with both ends included; one number or
/// an open end will do.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase export chomp:8x10 --only loss
  tablebase export cram:3x4 --metric nimber --all > cram.csv
  tablebase export cram:5x5 --reachable --winning-moves 1 --stage 11..15 --sample 10 --with best-move
  tablebase export domineering:4x5 --hottest")]
pub(super) struct Arguments {
    /// The game
    spec: String,
    /// A row for every position, not one for each symmetry class
    #[arg(long)]
    all: bool,
    /// Only the positions with this outcome
    #[arg(long, value_name = "OUTCOME", ignore_case = true, value_parser = one_of(&[Outcome::Win, Outcome::Loss, Outcome::Draw], Outcome::name))]
    only: Option<Outcome>,
    /// Only those at these stages, such as the free cells or the squares left
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    stage: Option<RangeInclusive<u64>>,
    /// Only those at these distances; implies --metric distance
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    distance: Option<RangeInclusive<u64>>,
    /// Only those with these nimbers; implies --metric nimber
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    nimber: Option<RangeInclusive<u64>>,
    /// Only those with these scores, such as -4..4; implies --metric score
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, value_parser = parse_signed_range)]
    score: Option<RangeInclusive<i64>>,
    /// Only those in which so many moves win
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    winning_moves: Option<RangeInclusive<u64>>,
    /// Only those that play can reach from the start
    #[arg(long)]
    reachable: bool,
    /// Of those, only the ones with the highest temperature; implies --value
    #[arg(long, conflicts_with = "sample")]
    hottest: bool,
    /// N of those at random, none twice
    #[arg(long, value_name = "N", value_parser = parse_number)]
    sample: Option<u64>,
    /// The seed of the sample, to repeat it [default: a new one]
    #[arg(long, value_name = "S", requires = "sample", value_parser = parse_number)]
    seed: Option<u64>,
    /// At most N rows
    #[arg(long, value_name = "N", value_parser = parse_number)]
    limit: Option<u64>,
    /// More columns: stage, winning-moves, best-move
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_column)]
    with: Vec<Column>,
    /// In a game that has exact values: add the value and its temperature
    #[arg(long)]
    value: bool,
    #[command(flatten)]
    threads: Threads,
}

fn parse_column(typed: &str) -> Result<Column, String> {
    Column::named(typed).ok_or_else(|| {
        let names: Vec<&str> = Column::ALL.iter().map(|column| column.name()).collect();
        format!("the columns are {}", names.join(", "))
    })
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    if context.json {
        return Err(Error::bad_input(
            "export writes CSV only; for JSON, pipe it into `tablebase probe SPEC --batch - --json`",
        ));
    }
    let Arguments { all, only, reachable, hottest, sample, limit, .. } = *arguments;
    let mut columns = arguments.with.clone();
    if arguments.value || hottest {
        columns.extend([Column::Value, Column::Temperature]);
    }
    let selection = Selection {
        all,
        only,
        stage: arguments.stage.clone(),
        distance: arguments.distance.clone(),
        nimber: arguments.nimber.clone(),
        score: arguments.score.clone(),
        winning_moves: arguments.winning_moves.clone(),
        reachable,
        hottest,
        sample,
        seed: arguments.seed.unwrap_or(Sampling::default().seed),
        limit,
        columns,
    };
    context.set_options(|tables| arguments.threads.apply(tables));
    let count = context.table(&arguments.spec)?.rows(&selection)?.write_csv(&mut context.out)?;

    let wanted = sample.into_iter().chain(limit).min();
    if count == 0 && wanted != Some(0) {
        context.say("no position meets the filters");
    } else if sample.is_some() && Some(count) < wanted {
        context.say(format!("the sample is all that meets the filters: {count}"));
    } else if sample.is_some() && arguments.seed.is_none() {
        context.say(format!("to repeat this sample, add --seed {}", selection.seed));
    }
    Ok(())
}
