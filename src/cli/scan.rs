//! `tablebase scan`.

use std::io::Write;
use std::time::{Duration, Instant};

use clap::Args;

use super::context::Context;
use super::generate::generate_aloud;
use super::progress::Progress;
use crate::text::Pattern;
use crate::{Answer, Error, ErrorKind, Event, Metric, Outcome, Prober, Query, Request, Result};

/// Rows are printed this often. A scan that ends sooner shows no progress, and has its columns
/// aligned from first to last.
const PAUSE: Duration = Duration::from_millis(250);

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
    context.tables.table(&pattern.spec(smallest))?;
    let prober = context.tables.open(&pattern.spec(largest))?;
    let mut grid = Grid::new(&pattern, prober.metric());
    let scan = Scan { pattern, prober, generate: arguments.generate };
    // The largest goes first, since its table may hold the others.
    let mut failure = scan.answer(largest, &Request::default(), context).err();

    let request = Request { moves: context.json && !arguments.no_moves, ..Request::default() };
    let (mut progress, mut printed) = (None, Instant::now());
    let event = |done| Event::Progress {
        stage: "scanning",
        unit: "sizes",
        done,
        total: sizes.len() as u64,
    };
    for (done, size) in (1..).zip(&sizes) {
        let answer = scan.answer(size, &request, context);
        let answer = answer.map_err(|error| failure.get_or_insert(error)).ok();
        match (answer, &size[..]) {
            (Some(answer), _) if context.json => context.print_json(&answer)?,
            (None, _) if context.json => {}
            (None, _) if arguments.b_file => break,
            (Some(answer), [size]) if arguments.b_file => {
                writeln!(context.out, "{size} {}", term(&answer, scan.prober.metric()))?;
            }
            (answer, _) => grid.cells.push(answer.as_ref().map_or("?".to_owned(), cell)),
        }
        if printed.elapsed() > PAUSE {
            let progress = progress.get_or_insert_with(|| {
                let progress = Progress::new(arguments.pattern.clone(), context.quiet);
                progress.show(event(0));
                progress
            });
            progress.suspend(|| grid.print_whole_rows(&mut context.out))?;
            progress.show(event(done));
            printed = Instant::now();
        }
    }
    drop(progress);
    grid.print_whole_rows(&mut context.out)?;
    failure.map_or(Ok(()), Err)
}

struct Scan {
    pattern: Pattern,
    prober: Prober,
    generate: bool,
}

impl Scan {
    fn answer(&self, size: &[u64], request: &Request, context: &Context) -> Result<Answer> {
        let spec = self.pattern.spec(size);
        let prober = self.prober.resized(&spec).map_err(|cause| cause.at(&spec))?;
        match prober.ask(Query::Start, request) {
            Err(error) if self.generate && error.kind() == ErrorKind::NoTable => {
                generate_aloud(&context.tables.table(&spec)?, context)?;
                prober.ask(Query::Start, request)
            }
            answer => answer,
        }
    }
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

/// The results as text. The first range runs down the page, and any second one across it.
struct Grid {
    /// Until they are printed: the headings, with the one above the rows' labels.
    headings: Option<(&'static str, Vec<String>)>,
    /// Not yet printed.
    cells: Vec<String>,
    next_label: u64,
    columns: usize,
    margin: usize,
    width: usize,
}

impl Grid {
    fn new(pattern: &Pattern, metric: Metric) -> Self {
        let (corner, headings): (_, Vec<String>) = match pattern.ranges.get(1) {
            Some(columns) => ("", columns.clone().map(|size| size.to_string()).collect()),
            None => ("size", vec![metric.to_string()]),
        };
        Self {
            cells: Vec::new(),
            next_label: *pattern.ranges[0].start(),
            columns: headings.len(),
            margin: pattern.ranges[0].end().to_string().len().max(corner.len()),
            width: headings.iter().map(String::len).max().unwrap_or(0),
            headings: Some((corner, headings)),
        }
    }

    fn print_whole_rows(&mut self, out: &mut impl Write) -> Result<()> {
        self.width = self.cells.iter().map(String::len).fold(self.width, usize::max);
        let Self { margin, width, columns, .. } = *self;
        let mut print = |label: &str, row: &[String]| {
            let row: String = row.iter().map(|cell| format!("  {cell:>width$}")).collect();
            writeln!(out, "{label:>margin$}{row}")
        };
        let whole: Vec<String> = self.cells.drain(..self.cells.len() / columns * columns).collect();
        for row in whole.chunks(columns) {
            if let Some((corner, headings)) = self.headings.take() {
                print(corner, &headings)?;
            }
            print(&self.next_label.to_string(), row)?;
            self.next_label = self.next_label.saturating_add(1);
        }
        Ok(out.flush()?)
    }
}
