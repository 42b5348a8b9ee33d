//! The site's pages, and the files that they show or link to.

use askama::Template;

use super::figure::{Figure, csv};
use super::manifest::Entry;
use super::output::File;
use super::summary::{Reader, Summary};
use super::{sizes, stages};
use crate::text::{self, link, shell_word};
use crate::{About, Answer, Credit, Result, Table, Tablebase};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MOST_MOVES_NAMED: usize = 24;
const UNKNOWN_SITE: &str = "URL";

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'a> {
    rows: Vec<(&'a Entry, &'a Summary)>,
    site: &'a str,
}

impl Index<'_> {
    fn has_explorer(&self) -> bool {
        self.rows.iter().any(|(_, summary)| summary.is_explored())
    }
}

#[derive(Template)]
#[template(path = "table.html")]
struct Page<'a> {
    entry: &'a Entry,
    about: Option<&'static About>,
    summary: Summary,
    figures: Vec<Figure>,
    bibtex: String,
    credit: &'a Credit,
    site: &'a str,
}

/// The address of the site's folder, as far as it is known.
fn site_of(credit: &Credit) -> &str {
    let url = credit.url.as_deref().map(str::trim).filter(|url| url.starts_with("http"));
    let url = url.filter(|url| !url.contains(['"', '?', '#']));
    url.map_or(UNKNOWN_SITE, |url| url.trim_end_matches("index.html").trim_end_matches('/'))
}

/// An order of specs in which 4x7 comes before 12x12.
fn by_numbers(spec: &str) -> Vec<(usize, &[u8])> {
    let runs = spec.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run)).collect()
}

fn render(template: &impl Template) -> Result<String> {
    Ok(template.render().map_err(askama::Error::into_io_error)? + "\n")
}

/// What the templates show of a table.
impl Entry {
    fn size(&self) -> String {
        text::bytes(self.bytes)
    }

    fn counts(&self) -> [String; 4] {
        [self.positions, self.wins, self.losses, self.draws].map(text::grouped)
    }

    fn bits_a_position(&self) -> String {
        format!("{:.4}", self.info.bits_a_position())
    }
}

/// Leaves out the sentences that speak of the command line.
fn without_flags(text: &str) -> String {
    let has_flag = |sentence: &str| sentence.split(' ').any(|word| word.starts_with("--"));
    text.split_inclusive(". ").filter(|sentence| !has_flag(sentence)).collect()
}

/// The moves that keep the start's outcome, by name.
fn best_moves(start: &Answer) -> String {
    let best = start.moves.iter().filter(|step| step.outcome == start.outcome);
    let names: Vec<&str> = best.map(|step| &*step.name).collect();
    match names.len() {
        0 => "none".to_owned(),
        count if count == start.moves.len() && count > 1 => format!("all {count}"),
        count if count > MOST_MOVES_NAMED => format!("{count} of {}", start.moves.len()),
        _ => names.join(", "),
    }
}

/// A table's page, after the pictures and CSV files that it needs.
pub(super) fn of_table(
    entry: &Entry,
    tables: &Tablebase,
    table: Option<Table>,
    credit: &Credit,
) -> Result<(Vec<File>, Summary)> {
    let about = tables.about(&entry.game).ok();
    let (summary, mut figures) = (Summary::new(entry, about, table.as_ref())?, Vec::new());
    if let Some(table) = table {
        figures.push(stages::figure(&table)?);
        figures.extend(sizes::figures(&table)?);
    }
    let bibtex = entry.info.bibtex(credit);
    let page = Page { entry, about, summary, figures, bibtex, credit, site: site_of(credit) };
    let (stem, mut files) = (entry.stem(), Vec::new());
    for Figure { name, picture, csv, .. } in &page.figures {
        files.push(File::text(format!("{stem}.{name}.svg"), picture.svg()));
        files.push(File::text(format!("{stem}.{name}.csv"), csv.clone()));
    }
    files.push(File::text(format!("{stem}.html"), render(&page)?));
    Ok((files, page.summary))
}

/// The list of tables, as CSV and as the front page.
pub(super) fn of_site(
    entries: &[Entry],
    summaries: &[Summary],
    credit: &Credit,
) -> Result<[File; 2]> {
    let row = |entry: &Entry| {
        // A table in parts has no file of its own on the site.
        let file = if entry.layout.parts.is_empty() { &*entry.file } else { "" };
        let mut row = vec![entry.game.clone(), entry.metric.clone(), file.to_owned()];
        let numbers = [entry.bytes, entry.positions, entry.wins, entry.losses, entry.draws];
        row.extend(numbers.iter().map(u64::to_string));
        row.extend([
            entry.values_digest.clone(),
            entry.sha256.clone(),
            entry.layout.parts.join(" "),
        ]);
        row
    };
    #[rustfmt::skip]
    let header = [
        "game", "metric", "file", "bytes", "positions", "wins", "losses", "draws", "values_digest",
        "sha256", "parts",
    ];
    let mut listed = Vec::from_iter(entries.iter().zip(summaries));
    listed.sort_by_cached_key(|(entry, _)| by_numbers(&entry.game));
    Ok([
        File::text("tables.csv", csv(&header, &Vec::from_iter(entries.iter().map(row)))?),
        File::text("index.html", render(&Index { rows: listed, site: site_of(credit) })?),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_a_header_stays_text() {
        let site = tempfile::tempdir().unwrap();
        let tables = Tablebase::new(site.path().join("tables"));
        let mut info = tables.generate("chomp:2x2").unwrap();
        (info.game, info.file) = ("=<script>\"".to_owned(), "a.tb".to_owned());
        let entry = Entry {
            info,
            sha256: "0123456789".to_owned(),
            layout: Default::default(),
            other_fields: Default::default(),
        };
        let (mut files, summary) = of_table(&entry, &tables, None, &Credit::default()).unwrap();
        files.extend(of_site(&[entry], &[summary], &Credit::default()).unwrap());
        crate::publish::output::update(site.path(), &files, |_| false).unwrap();
        let text = |name| std::fs::read_to_string(site.path().join(name)).unwrap();
        for page in ["a.html", "index.html"].map(text) {
            assert!(page.contains("script") && !page.contains("<script"), "{page}");
        }
        assert!(text("tables.csv").contains("\n\"'=<script>\"\"\","));
    }
}
