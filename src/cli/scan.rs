//! `tablebase scan`.

use std::io::Write;

use clap::Args;

use super::context::Context;
use super::progress::Progress;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Answer, Metric, Outcome, Request};
use crate::generate::Settings;
use crate::probe::{AnyProber, Query};
use crate::text::Pattern;
use std::sync::Arc;

/// The start's value for each size in a range
///
/// Where one table holds the smaller sizes too, only that one is solved or read. In a b-file a loss
/// is 0, a win 1 and a draw 2, and the distance of a draw is -1.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase scan coins:2..64
  tablebase scan cram:1..4x1..5 --metric nimber
  tablebase scan octal:0..1000,code=0.77 --metric nimber --b-file
  tablebase scan chomp:3x1..20 --json")]
pub(super) struct Arguments {
    /// A spec with one or two ranges, each written FIRST..LAST
    pattern: String,
    /// Print `size value` lines, as the OEIS takes them
    #[arg(long)]
    b_file: bool,
    /// With --json, leave the moves out
    #[arg(long)]
    no_moves: bool,
    /// Generate and store the tables that are too large to solve on the spot
    #[arg(long)]
    generate: bool,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let pattern = Pattern::parse(&arguments.pattern)?;
    if arguments.b_file && (context.json || pattern.ranges.len() > 1) {
        return Err(Error::bad_input(
            "a b-file has one range and no JSON; try coins:2..64 --b-file",
        ));
    }
    let sizes = pattern.sizes();
    let (smallest, largest) = (&sizes[0], &sizes[sizes.len() - 1]);
    context.catalogue.find(&pattern.spec(smallest))?;
    let prober = context.catalogue.find(&pattern.spec(largest))?.prober(context.store()?);
    let scan = Scan { pattern, prober, generate: arguments.generate };
    let value_only = Request { metric: context.metric, ..Request::default() };
    scan.prober.check(&value_only)?;
    // The largest goes first, since its table may hold the others.
    let mut failure = scan.answer(largest, &value_only, context).err();

    let request = Request { moves: context.json && !arguments.no_moves, ..value_only };
    let mut cells = Vec::new();
    for size in &sizes {
        let answer = scan.answer(size, &request, context);
        let answer = answer.map_err(|error| failure.get_or_insert(error)).ok();
        match (answer, &size[..]) {
            (Some(answer), _) if context.json => context.print_json(&answer)?,
            (None, _) if context.json => {}
            (None, _) if arguments.b_file => break,
            (Some(answer), [size]) if arguments.b_file => {
                writeln!(context.out, "{size} {}", term(&answer, request.metric))?;
            }
            (answer, _) => cells.push(answer.as_ref().map_or("?".to_owned(), cell)),
        }
    }
    print_cells(&scan.pattern, &cells, context)?;
    failure.map_or(Ok(()), Err)
}

struct Scan {
    pattern: Pattern,
    prober: Arc<dyn AnyProber>,
    generate: bool,
}

impl Scan {
    fn answer(&self, size: &[u64], request: &Request, context: &Context) -> Result<Answer> {
        let spec = self.pattern.spec(size);
        let probe = || {
            self.prober
                .resized(&spec)
                .map_err(|cause| cause.at(&spec))?
                .probe(Query::Start, request)
        };
        match probe() {
            Err(error) if self.generate && error.kind() == ErrorKind::NoTable => {
                generate_aloud(&spec, request.metric, context)?;
                probe()
            }
            answer => answer,
        }
    }
}

/// Generates a table that another command needs, with progress but no summary.
pub(super) fn generate_aloud(spec: &str, metric: Metric, context: &Context) -> Result<()> {
    let (game, settings) =
        (context.catalogue.find(spec)?, Settings { metric, ..Settings::default() });
    let progress = Progress::new(game.spec(), context.quiet);
    game.generate(&context.folder()?, &settings, &|event| progress.show(event)).map(drop)
}

fn cell(answer: &Answer) -> String {
    match (answer.nimber, answer.distance) {
        (Some(nimber), _) => nimber.to_string(),
        (_, Some(distance)) => format!("{} {distance}", answer.outcome),
        _ => answer.outcome.to_string(),
    }
}

fn term(answer: &Answer, metric: Metric) -> i64 {
    match (metric, answer.outcome) {
        (Metric::Outcome, Outcome::Loss) => 0,
        (Metric::Outcome, Outcome::Win) => 1,
        (Metric::Outcome, Outcome::Draw) => 2,
        _ => answer.nimber.or(answer.distance).map_or(-1, |number| number as i64),
    }
}

/// The first range runs down the page, and any second one across it.
fn print_cells(pattern: &Pattern, cells: &[String], context: &mut Context) -> Result<()> {
    let (corner, headings) = match pattern.ranges.get(1) {
        Some(columns) => ("", columns.clone().map(|size| size.to_string()).collect()),
        None => ("size", vec![context.metric.to_string()]),
    };
    let Some(width) = cells.iter().map(String::len).max() else { return Ok(()) };
    let width = headings.iter().map(String::len).fold(width, usize::max);
    let margin = pattern.ranges[0].end().to_string().len().max(corner.len());
    let labels =
        [corner.to_owned()].into_iter().chain(pattern.ranges[0].clone().map(|it| it.to_string()));
    for (label, row) in labels.zip([&headings[..]].into_iter().chain(cells.chunks(headings.len())))
    {
        let row: String = row.iter().map(|cell| format!("  {cell:>width$}")).collect();
        writeln!(context.out, "{label:>margin$}{row}")?;
    }
    Ok(())
}
