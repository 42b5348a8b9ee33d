//! What every command shares: the common options, the output, and the exit status.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::remedy::{DEFAULT_FOLDER, Invocation};
use crate::catalogue::Catalogue;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;
use crate::remote::{Site, url_in, without_password};
use crate::store::{Folder, Store};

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

/// A parser for the names of `choices`, in any letter case.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |typed| {
        choices
            .iter()
            .copied()
            .find(|&choice| name(choice).eq_ignore_ascii_case(&typed))
            .ok_or("no such choice")
    })
}

pub(super) struct Context {
    pub(super) catalogue: Catalogue,
    pub(super) metric: Metric,
    pub(super) json: bool,
    pub(super) quiet: bool,
    pub(super) out: BufWriter<Stdout>,
    invocation: Invocation,
    dir: PathBuf,
    status: u8,
}

impl Context {
    pub(super) fn new(
        Common { dir, metric, json, quiet }: Common,
        catalogue: Catalogue,
        program: String,
    ) -> Self {
        let from_environment =
            || env::var_os("TABLEBASE_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let dir = dir.or_else(from_environment).unwrap_or_else(|| DEFAULT_FOLDER.into());
        let folder = if url_in(&dir).is_some() { DEFAULT_FOLDER.into() } else { dir.clone() };
        let invocation = Invocation { program, folder };
        Self {
            invocation,
            catalogue,
            metric,
            json,
            quiet,
            out: BufWriter::new(io::stdout()),
            dir,
            status: 0,
        }
    }

    /// Where tables are read from.
    pub(super) fn store(&self) -> Result<Arc<dyn Store>> {
        match url_in(&self.dir) {
            Some(url) => Ok(Arc::new(Site::new(url)?)),
            None => Ok(Arc::new(self.folder()?)),
        }
    }

    /// The same for a command that runs until it is stopped, while tables may be overwritten.
    pub(super) fn lasting_store(&self) -> Result<Arc<dyn Store>> {
        match url_in(&self.dir) {
            Some(_) => self.store(),
            None => Ok(Arc::new(self.folder()?.mapped(false))),
        }
    }

    /// Where tables are written to.
    pub(super) fn folder(&self) -> Result<Folder> {
        match url_in(&self.dir) {
            Some(url) => Err(Error::bad_input(format!(
                "this command needs a folder, and {} is a URL; name one with --dir",
                without_password(url)
            ))),
            None => Ok(Folder::new(self.dir.clone())),
        }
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

    pub(super) fn finish(&mut self, result: Result<()>) -> ExitCode {
        match result.and_then(|()| Ok(self.out.flush()?)) {
            Err(error) if error.kind() != ErrorKind::ClosedPipe => self.complain(&error),
            _ => {}
        }
        self.status.into()
    }
}
