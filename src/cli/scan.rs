//! `tablebase scan`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use clap::Args;

use super::context::{Context, warn};
use super::generate::generate_aloud;
use super::options::Budget;
use super::parsers::parse_range;
use super::progress::Progress;
use super::sheet::{Cell, Format, Sheet};
use crate::text::Pattern;
use crate::values::Value;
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
  tablebase scan cram:NxN --n 1..5 --format latex
  tablebase scan domineering:2x1..8 --value
  tablebase scan chomp:3x1..20 --json")]
pub(super) struct Arguments {
    /// A spec with one or two ranges, each written FIRST..LAST, or with N in place of numbers
    pattern: String,
    /// The numbers that N takes, as in the diagonal cram:NxN
    #[arg(long, value_name = "FIRST..LAST", value_parser = parse_range)]
    n: Option<RangeInclusive<u64>>,
    /// How to print the results
    #[arg(long, ignore_case = true, default_value = "text", conflicts_with_all = ["json", "b_file"])]
    format: Format,
    /// In a game that has exact values: give the value and, in a list, its temperature
    #[arg(long, conflicts_with = "b_file")]
    value: bool,
    /// Print `size value` lines, as the OEIS takes them
    #[arg(long)]
    b_file: bool,
    /// With --json, leave the moves out
    #[arg(long)]
    no_moves: bool,
    /// Generate and store the tables that are too large to solve on the spot
    #[arg(long)]
    generate: bool,
    #[command(flatten)]
    budget: Budget,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let pattern = match arguments.n.clone() {
        Some(numbers) => Pattern::diagonal(&arguments.pattern, numbers)?,
        None => Pattern::parse(&arguments.pattern)?,
    };
    if arguments.b_file && (context.json || pattern.ranges.len() > 1) {
        return Err(Error::bad_input(
            "a b-file has one range and no JSON; try coins:2..64 --b-file",
        ));
    }
    arguments.budget.apply(&arguments.pattern, context);
    let sizes = pattern.sizes();
    let (smallest, largest) = (&sizes[0], &sizes[sizes.len() - 1]);
    context.tables.table(&pattern.spec(smallest))?;
    let prober = context.tables.open(&pattern.spec(largest))?;
    let request = Request::new().value(arguments.value);
    prober.check(&request)?;
    let mut results = Results::new(&pattern, prober.metric(), arguments);
    let scan = Scan { pattern, prober, generate: arguments.generate };
    // The largest goes first, since its table may hold the others.
    let mut failure = scan.answer(largest, &request, context).err();

    let request = request.moves(context.json && !arguments.no_moves);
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
        for doubt in answer.iter().flat_map(|answer| &answer.warnings) {
            warn(format_args!("{}: {doubt}", scan.pattern.spec(size)));
        }
        match (answer, &size[..]) {
            (Some(answer), _) if context.json => context.print_json(&answer)?,
            (None, _) if context.json => {}
            (None, _) if arguments.b_file => break,
            (Some(answer), [size]) if arguments.b_file => {
                writeln!(context.out, "{size} {}", term(&answer, scan.prober.metric()))?;
            }
            (answer, _) => results.push(size, answer.as_ref()),
        }
        if printed.elapsed() > PAUSE {
            let progress = progress.get_or_insert_with(|| {
                let progress = Progress::new(arguments.pattern.clone(), context.quiet);
                progress.show(event(0));
                progress
            });
            progress.suspend(|| results.sheet.flush(&mut context.out))?;
            progress.show(event(done));
            printed = Instant::now();
        }
    }
    drop(progress);
    if !context.json && !arguments.b_file {
        results.sheet.finish(&mut context.out)?;
    }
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
        let mut answer = match prober.ask(Query::Start, request) {
            Err(error) if self.generate && error.kind() == ErrorKind::NoTable => {
                generate_aloud(&context.tables.table(&spec)?, context)?;
                prober.ask(Query::Start, request)
            }
            answer => answer,
        }?;
        if let Some(value) = field(&answer, "value").filter(|_| request.value) {
            let temperature = value.parse::<Value>()?.temperature().to_string();
            answer.extra.insert("temperature".into(), temperature.into());
        }
        Ok(answer)
    }
}

fn field<'a>(answer: &'a Answer, name: &str) -> Option<&'a str> {
    answer.extra.get(name)?.as_str()
}

fn term(answer: &Answer, metric: Metric) -> i128 {
    match (metric, answer.outcome) {
        (Metric::Outcome, Outcome::Loss) => 0,
        (Metric::Outcome, Outcome::Win) => 1,
        (Metric::Outcome, Outcome::Draw) => 2,
        _ => answer.value().number().unwrap_or(-1),
    }
}

/// The first range runs down the page, and any second one across it.
struct Results {
    sheet: Sheet,
    /// What is shown of each size.
    facts: Vec<Fact>,
    /// The row so far, and how long it is to be.
    row: Vec<Cell>,
    columns: usize,
}

#[derive(Clone, Copy)]
enum Fact {
    /// All that the metric says, in one cell.
    Summary,
    Outcome,
    Number,
    /// A field that comes with `--value`.
    Exact(&'static str),
}

impl Results {
    fn new(pattern: &Pattern, metric: Metric, arguments: &Arguments) -> Self {
        let Arguments { format, value, .. } = *arguments;
        let (mut facts, mut headings) = (Vec::new(), vec![Cell::plain("size")]);
        if let Some(columns) = pattern.ranges.get(1) {
            facts.push(if value { Fact::Exact("value") } else { Fact::Summary });
            headings.extend(columns.clone().map(Cell::plain));
            if format == Format::Text {
                headings[0] = Cell::plain("");
            }
        } else {
            let mut add = |heading: &str, fact| {
                headings.push(Cell::plain(heading));
                facts.push(fact);
            };
            if format == Format::Text || metric == Metric::Outcome {
                add(metric.name(), Fact::Summary);
            } else {
                add("outcome", Fact::Outcome);
                add(metric.name(), Fact::Number);
            }
            if value {
                ["value", "temperature"].into_iter().for_each(|name| add(name, Fact::Exact(name)));
            }
        }
        let margin = pattern.ranges[0].end().to_string().len();
        let sheet = Sheet::new(format, &headings).with_margin(margin);
        let sheet = if pattern.ranges.len() > 1 && !value { sheet.grid() } else { sheet };
        Self { sheet, facts, row: Vec::new(), columns: headings.len() }
    }

    fn push(&mut self, size: &[u64], answer: Option<&Answer>) {
        if self.row.is_empty() {
            self.row.push(Cell::plain(size[0]));
        }
        let cell = |fact: &Fact| answer.and_then(|it| fact.of(it)).unwrap_or(Cell::plain("?"));
        self.row.extend(self.facts.iter().map(cell));
        if self.row.len() == self.columns {
            self.sheet.push(&std::mem::take(&mut self.row));
        }
    }
}

impl Fact {
    fn of(self, answer: &Answer) -> Option<Cell> {
        Some(match (self, answer.value().number()) {
            (Self::Exact(name), _) => Cell::Value(field(answer, name)?.to_owned()),
            (Self::Number, number) => Cell::number(number),
            (Self::Summary, Some(distance)) if answer.distance.is_some() => {
                Cell::plain(format!("{} {distance}", answer.outcome))
            }
            (Self::Summary, Some(number)) => Cell::plain(number),
            _ => Cell::plain(answer.outcome),
        })
    }
}
