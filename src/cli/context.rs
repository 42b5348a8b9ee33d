//! What every command shares: the common options, the output, and the exit status.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::parsers::one_of;
use super::remedy::{DEFAULT_FOLDER, Invocation};
use super::terminal::visible;
use crate::{Error, ErrorKind, Metric, Result, StoredTable, Table, Tablebase};

#[derive(Args)]
pub(super) struct Common {
    /// The folder of tables, or the URL of a published site [default: $TABLEBASE_DIR, else ./tables]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// What to store or look up; each metric has a file of its own
    #[arg(long, global = true, default_value = "outcome", ignore_case = true, value_parser = one_of(Metric::ALL, Metric::name))]
    metric: Metric,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress or messages, only results and errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

/// Names a doubt on standard error. It bears on the result, so even a quiet run says it.
pub(super) fn warn(doubt: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {}", visible(&doubt.to_string()));
}

pub(super) struct Context {
    pub(super) tables: Tablebase,
    pub(super) json: bool,
    pub(super) quiet: bool,
    pub(super) out: BufWriter<Stdout>,
    invocation: Invocation,
    status: u8,
}

impl Context {
    pub(super) fn new(
        Common { dir, metric, json, quiet }: Common,
        add_games: fn(Tablebase) -> Tablebase,
        program: String,
    ) -> Self {
        let from_environment =
            || env::var_os("TABLEBASE_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let dir = dir.or_else(from_environment).unwrap_or_else(|| DEFAULT_FOLDER.into());
        let tables = add_games(Tablebase::new(dir).metric(metric));
        let folder = tables.folder().map_or_else(|_| DEFAULT_FOLDER.into(), PathBuf::from);
        let invocation = Invocation { program, folder };
        Self { tables, json, quiet, out: BufWriter::new(io::stdout()), invocation, status: 0 }
    }

    /// The table of a game, after any warnings about its file.
    pub(super) fn table(&self, spec: &str) -> Result<Table> {
        let table = self.tables.table(spec)?;
        table.warnings().iter().for_each(warn);
        Ok(table)
    }

    /// The table in a file, if that is what was typed in place of a spec.
    pub(super) fn table_file(&self, typed: &str) -> Result<Option<StoredTable>> {
        let is_file = Path::new(typed).is_file() || typed.ends_with(".tb") && !typed.contains(':');
        is_file.then(|| self.tables.file(typed)).transpose()
    }

    /// The game of a table that was given by its file.
    pub(super) fn table_in(&self, file: &StoredTable) -> Result<Table> {
        self.tables.table_in(file).ok_or_else(|| {
            Error::bad_input(format!(
                "this takes the rules of {}, which {} does not hold; give the spec that it was \
                 generated from",
                visible(&file.info().game),
                file.info().file
            ))
        })
    }

    /// Changes the options for all that follows.
    pub(super) fn set_options(&mut self, set: impl FnOnce(Tablebase) -> Tablebase) {
        self.tables = set(self.tables.clone());
    }

    /// Prints one line of JSON.
    pub(super) fn print_json(&mut self, value: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.out, value).map_err(io::Error::from)?;
        Ok(writeln!(self.out)?)
    }

    /// Prints labelled facts in two columns.
    pub(super) fn print_facts(&mut self, facts: &[(&str, String)]) -> Result<()> {
        let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        Ok(facts
            .iter()
            .try_for_each(|(label, fact)| writeln!(self.out, "{label:width$}  {fact}"))?)
    }

    /// Says something on standard error, unless asked to be quiet.
    pub(super) fn say(&self, message: impl Display) {
        if !self.quiet {
            let _ = writeln!(io::stderr(), "{message}");
        }
    }

    /// An error in full, with its remedy as what to type.
    pub(super) fn describe(&self, error: &Error) -> String {
        self.invocation.describe(error)
    }

    /// Lets an error set the exit status, in which a failure outranks bad input.
    pub(super) fn count_error(&mut self, error: &Error) {
        self.status = if error.kind() == ErrorKind::BadInput && self.status != 1 { 2 } else { 1 };
    }

    pub(super) fn status(&self) -> u8 {
        self.status
    }

    /// Reports an error after which the command goes on.
    pub(super) fn complain(&mut self, error: &Error) {
        let _ = self.out.flush();
        let _ = writeln!(io::stderr(), "error: {}", self.describe(error));
        self.count_error(error);
    }

    pub(super) fn finish(&mut self, result: Result<()>) -> u8 {
        match result.and_then(|()| Ok(self.out.flush()?)) {
            Err(error) if error.kind() != ErrorKind::ClosedPipe => self.complain(&error),
            _ => {}
        }
        self.status
    }
}
