//! The library's front door: a folder of tables, and what can be asked of it.

use std::any::Any;
use std::fmt;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::game::{About, Answer, Metric, Outcome, Request, Step};
use crate::generate::{Generated, Settings};
use crate::probe::{AnyProber, Query};
use crate::progress::Event;
use crate::query::Selection;
use crate::store::{Folder, Info};
use crate::verify::{Checks, Receipt};

/// A folder of tables, with the options for using it. Specs and positions are written as on the
/// command line.
#[derive(Clone)]
pub struct Tablebase {
    pub(crate) folder: Folder,
    pub(crate) catalogue: Catalogue,
    metric: Metric,
    threads: usize,
    memory: Option<u64>,
    force: bool,
}

impl Tablebase {
    /// The tables in `folder`, which is made when the first is generated.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (folder, catalogue) = (Folder::new(folder), Catalogue::built_in());
        Self { folder, catalogue, metric: Metric::Outcome, threads: 0, memory: None, force: false }
    }

    /// Works with this metric in place of outcomes.
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Generates and verifies on so many threads. 0, the default, takes all cores.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Generates within so many bytes of memory, beyond what the process holds when the run starts.
    /// The default is a safe share of what is free.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether to generate a table that is there already. The old one stays until the new is whole.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether to read tables through memory maps, which is the default and the fastest.
    ///
    /// Turn it off if another program may overwrite or truncate a table that is in use, as `cp`
    /// does: the system ends a process that reads such a map. Each open table then holds a file
    /// descriptor. Replacing a table by renaming, as [`Tablebase::generate`] does, is always safe.
    #[must_use]
    pub fn memory_map(self, is_mapped: bool) -> Self {
        Self { folder: self.folder.mapped(is_mapped), ..self }
    }

    /// Every game, with its rules and notation.
    pub fn games(&self) -> impl Iterator<Item = &'static About> {
        self.catalogue.games()
    }

    /// Solves a game and stores its table, going on from where any earlier attempt stopped.
    pub fn generate(&self, spec: &str) -> Result<Info> {
        self.generate_with_progress(spec, |_, _| ())
    }

    /// Like [`Tablebase::generate`], calling `progress` now and then with the positions solved and
    /// the positions in all.
    pub fn generate_with_progress(&self, spec: &str, progress: impl Fn(u64, u64)) -> Result<Info> {
        let Self { metric, threads, memory, force, .. } = *self;
        let settings = Settings { metric, threads, memory, force, ..Settings::default() };
        let report = |event| {
            if let Event::Progress { stage: "solving", done, total, .. } = event {
                progress(done, total);
            }
        };
        match self.catalogue.find(spec)?.generate(&self.folder, &settings, &report)? {
            Generated::Now(info) | Generated::Before(info) => Ok(info),
            Generated::Elsewhere => self.info(spec),
        }
    }

    /// Readies a game for probing. Its tables are opened as they are needed.
    pub fn open(&self, spec: &str) -> Result<Prober> {
        let game = self.catalogue.find(spec)?;
        game.check_metric(self.metric)?;
        Ok(Prober { prober: game.prober(Arc::new(self.folder.clone())), metric: self.metric })
    }

    /// The counts, size and digest of a stored table.
    pub fn info(&self, spec: &str) -> Result<Info> {
        let game = self.catalogue.find(spec)?;
        Ok(Info::new(&*game.table(&self.folder, self.metric)?, game.spec()))
    }

    /// Checks every checksum of a stored table, and every value against the plain rules.
    pub fn verify(&self, spec: &str) -> Result<Receipt> {
        self.check(spec, None, fastrand::u32(..).into())
    }

    /// Like [`Tablebase::verify`], for so many random positions in place of all.
    pub fn verify_sample(&self, spec: &str, positions: u64, seed: u64) -> Result<Receipt> {
        self.check(spec, Some(positions), seed)
    }

    fn check(&self, spec: &str, sample: Option<u64>, seed: u64) -> Result<Receipt> {
        let checks = Checks {
            metric: self.metric,
            sample,
            seed,
            threads: self.threads,
            ..Checks::default()
        };
        self.catalogue.find(spec)?.verify(&self.folder, &checks, &|_| ())
    }

    /// Writes a stored table as CSV, one row for each symmetry class.
    pub fn export(&self, spec: &str, mut out: impl Write) -> Result<()> {
        let selection = Selection { metric: self.metric, ..Selection::default() };
        self.catalogue.find(spec)?.export(&self.folder, &selection, &mut out)
    }
}

/// Answers probes of one game. Clones share their open tables, and any thread may use them.
///
/// A position that no table in the folder holds is solved on the spot if that is quick; otherwise
/// the probe fails with [`ErrorKind::NoTable`](crate::ErrorKind::NoTable).
#[derive(Clone)]
pub struct Prober {
    prober: Arc<dyn AnyProber>,
    metric: Metric,
}

impl Prober {
    /// The value of a position and of each move. `"start"` is the start of any game.
    pub fn probe(&self, position: &str) -> Result<Answer> {
        self.prober.probe(
            Query::Text(position),
            &Request { metric: self.metric, moves: true, ..Request::default() },
        )
    }

    /// Best play from a position to the end.
    pub fn line(&self, position: &str) -> Result<Vec<Step>> {
        let request = Request { metric: self.metric, line: true, ..Request::default() };
        Ok(self.prober.probe(Query::Text(position), &request)?.line)
    }

    /// Reads a position once, for the quickest lookups.
    pub fn position(&self, position: &str) -> Result<Position> {
        Ok(Position {
            parsed: self.prober.position(Query::Text(position))?,
            prober: self.prober.clone(),
        })
    }
}

/// A position that has been read, tied to the [`Prober`] that read it.
pub struct Position {
    prober: Arc<dyn AnyProber>,
    parsed: Box<dyn Any + Send + Sync>,
}

impl Position {
    /// The outcome for the player to move.
    pub fn outcome(&self) -> Result<Outcome> {
        Ok(self.prober.value(Query::Typed(&*self.parsed), Metric::Outcome)?.outcome)
    }
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Tablebase").field("folder", &self.folder.path()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Prober {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Prober").field("metric", &self.metric).finish_non_exhaustive()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Position").finish_non_exhaustive()
    }
}
