//! `tablebase info`.

use std::io::Write;

use clap::Args;
use serde_json::{Value as Json, json};

use super::context::Context;
use super::options::CreditArguments;
use super::rectangles::{print_counts, print_openings};
use crate::text::{bytes, grouped};
use crate::{Credit, Error, Info, Result};

/// Hashing a larger file would keep `info` from answering at once. `verify` hashes any.
const LARGEST_HASHED: u64 = 1 << 30;

/// Show a table's counts, size and digests, or list the tables at hand
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase info
  tablebase info chomp:16x16
  tablebase info chomp:10x14 --openings
  tablebase info chomp:14x14 --counts --csv
  tablebase info tables/cram_4x5.nimber.tb --json
  tablebase info chomp:14x14 --bibtex --author \"A. Name\" --year 2026")]
pub(super) struct Arguments {
    /// The game, or a table's file; without one, every table in the folder is listed
    spec: Option<String>,
    /// For Chomp: list the winning first bites of every rectangle in the box
    #[arg(long, requires = "spec", group = "rectangles")]
    openings: bool,
    /// For Chomp: count the positions and losses of every rectangle in the box
    #[arg(long, requires = "spec", group = "rectangles")]
    counts: bool,
    /// Print the openings or the counts as CSV
    #[arg(long, requires = "rectangles", conflicts_with = "json")]
    csv: bool,
    /// Print a BibTeX entry for the table
    #[arg(long, requires = "spec", conflicts_with_all = ["rectangles", "json"])]
    bibtex: bool,
    #[command(flatten)]
    credit: CreditArguments,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let credit = arguments.credit.credit();
    if !arguments.bibtex && credit != Credit::default() {
        return Err(Error::bad_input(
            "--author, --year and --url are for a citation; add --bibtex",
        ));
    }
    let Some(spec) = &arguments.spec else { return list(context) };
    let file = context.table_file(spec)?;
    let table = file.as_ref().map_or_else(|| context.table(spec), |file| context.table_in(file));
    if arguments.openings {
        return print_openings(&table?.openings()?, arguments.csv, context);
    }
    if arguments.counts {
        return print_counts(&table?.rectangles()?, arguments.csv, context);
    }
    let (stored, mut more) = match (table, file) {
        (Ok(table), _) => (table.stored()?, table.facts()?),
        (Err(_), Some(file)) => (file, Vec::new()),
        (Err(error), None) => return Err(error),
    };
    let info = stored.info();
    if arguments.bibtex {
        if credit.author.is_none() || credit.year.is_none() {
            context.say("for a full entry, add --author, --year and --url");
        }
        return Ok(writeln!(context.out, "{}", info.bibtex(&credit))?);
    }
    if info.bytes <= LARGEST_HASHED && context.tables.folder().is_ok() {
        more.push(("sha256", json!(stored.sha256()?)));
    }
    if !context.json {
        let text = |fact: Json| match fact {
            Json::String(text) => text,
            Json::Null => "none proved".to_owned(),
            number => number.to_string(),
        };
        let more: Vec<_> = more.into_iter().map(|(label, fact)| (label, text(fact))).collect();
        return print_info(info, &more, context);
    }
    let mut object = json!(info);
    object["bits_per_position"] = json!(info.bits_a_position());
    more.into_iter().for_each(|(field, fact)| object[field] = fact);
    context.print_json(&object)
}

pub(super) fn print_info(
    info: &Info,
    more: &[(&str, String)],
    context: &mut Context,
) -> Result<()> {
    let facts = [
        ("game", format!("{}, by {}", info.game, info.metric)),
        ("positions", grouped(info.positions)),
        ("wins", grouped(info.wins)),
        ("losses", grouped(info.losses)),
        ("draws", grouped(info.draws)),
        ("file", format!("{} (format {})", info.file, info.format_version)),
        ("size", format!("{}, {:.4} bits a position", bytes(info.bytes), info.bits_a_position())),
        ("values digest", info.values_digest.clone()),
    ];
    context.print_facts(&[&facts, more].concat())
}

fn list(context: &mut Context) -> Result<()> {
    let mut tables = Vec::new();
    for table in context.tables.list()? {
        table.map_or_else(|damage| context.complain(&damage), |it| tables.push(it.info().clone()));
    }
    if context.json {
        return context.print_json(&tables);
    }
    let Some(width) = tables.iter().map(|info| info.game.chars().count()).max() else {
        context.say(format!(
            "no tables in {}; try: tablebase generate chomp:16x16",
            context.tables.place()
        ));
        return Ok(());
    };
    let heading = ["game", "metric", "positions", "losses", "size"].map(String::from);
    let row =
        |it: Info| [it.game, it.metric, grouped(it.positions), grouped(it.losses), bytes(it.bytes)];
    for [game, metric, positions, losses, size] in
        [heading].into_iter().chain(tables.into_iter().map(row))
    {
        writeln!(
            context.out,
            "{game:width$}  {metric:8}  {positions:>17}  {losses:>15}  {size:>9}"
        )?;
    }
    Ok(())
}
