//! The library's front door: a folder or site of tables, and the options for using it.

use std::fmt;
use std::io::Write;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::options::Options;
use super::place::Place;
use super::prober::Prober;
use super::stored_table::StoredTable;
use super::table::Table;
use crate::bits::VectorWidth;
use crate::catalogue::Catalogue;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{About, Game, Metric, Spec};
use crate::generate::Generated;
use crate::progress::{Cancel, Event};
use crate::query::Selection;
use crate::search::Limits;
use crate::solve::own_kind;
use crate::store::{Info, Mirror, list_tables};
use crate::table::{Access, TableFile};

/// A folder or a published site of tables, with the options for using it. Specs and positions are
/// written as on the command line.
#[derive(Clone)]
pub struct Tablebase {
    pub(super) catalogue: Catalogue,
    pub(super) options: Options,
}

/// Setting it up.
impl Tablebase {
    /// The tables in a folder, which is made when the first is generated, or at the URL of a
    /// published site, where they are read in place.
    pub fn new(folder_or_url: impl Into<PathBuf>) -> Self {
        let options = Options {
            place: Place::new(folder_or_url.into()),
            metric: Metric::Outcome,
            threads: 0,
            memory: None,
            time: Limits::SHORT,
            search_report: None,
            force: false,
            width: VectorWidth::widest(),
            cancel: Cancel::default(),
        };
        Self { catalogue: Catalogue::built_in(), options }
    }

    /// The tables of a [`Mirror`]. Probe them within [`Mirror::attempt`].
    pub fn mirrored(mirror: &Mirror) -> Self {
        let mut tables = Self::new("");
        tables.options.place = Place::ReadOnly(Arc::new(mirror.clone()));
        tables
    }

    /// Adds a game of your own, in place of any of the same name. A type that implements
    /// [`Rules`](crate::Rules) is a [`Game`] too.
    #[must_use]
    pub fn with_game<G: Game>(mut self) -> Self {
        const { assert!(!G::ABOUT.name.is_empty(), "the game needs `Game::ABOUT`, for its name") };
        self.catalogue.prefer(own_kind(const { &G::ABOUT }, G::from_spec));
        self
    }

    /// The same for a game that is defined at run time, as by a file of rules. `about` and `make`
    /// stand for [`Game::ABOUT`] and [`Game::from_spec`]. [`Box::leak`] makes a description last.
    #[must_use]
    pub fn with_game_from<G: Game>(
        mut self,
        about: &'static About,
        make: impl Fn(&mut Spec) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        self.catalogue.prefer(own_kind(about, make));
        self
    }

    /// Works with this metric in place of outcomes.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.options.metric = metric;
        self
    }

    /// Generates, verifies, counts and exports on so many threads. 0, the default, takes all cores.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Generates and verifies within so many bytes of memory, beyond what the process holds when
    /// the run starts. The default is a safe share of what is free.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// How long a probe may search for what no table holds: by default a second. With
    /// [`Duration::ZERO`] it does not search, and with [`Duration::MAX`] it goes on to the end. Given
    /// over a second, a long search keeps its costly results in the folder, and goes on from those.
    #[must_use]
    pub fn time(mut self, time: Duration) -> Self {
        self.options.time = time;
        self
    }

    /// Has `report` called several times a second while a probe searches, on the thread that probes.
    #[must_use]
    pub fn on_search(mut self, report: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.options.search_report = Some(Arc::new(report));
        self
    }

    /// Whether to generate or fetch a table that is there already. The old one stays until the new
    /// is whole.
    #[must_use]
    pub fn force(mut self, force: bool) -> Self {
        self.options.force = force;
        self
    }

    /// Stops long work soon after `flag` is set, with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). A table that was being generated or
    /// fetched can be resumed.
    #[must_use]
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.options.cancel = Cancel(Some(flag));
        self
    }

    /// Generates with these vector instructions, and not the widest that the processor has:
    /// `avx512`, `avx2`, `avx2-no-pext`, `neon` or `plain`. The table is the same.
    pub fn vectors(mut self, name: &str) -> Result<Self> {
        let widths = VectorWidth::available();
        let found = widths.iter().find(|width| width.name().eq_ignore_ascii_case(name));
        self.options.width = *found.ok_or_else(|| {
            let names: Vec<&str> = widths.iter().map(|width| width.name()).collect();
            Error::bad_input(format!("the vectors of this processor are {}", names.join(", ")))
        })?;
        Ok(self)
    }

    /// Whether to read tables through memory maps, which saves a probe two system calls. By default
    /// only Windows does, since it lets no program copy over a mapped file.
    ///
    /// Elsewhere, turn it on only if no table in use will be overwritten or cut short, as by `cp`:
    /// the system ends a process that reads such a map, where it would otherwise get
    /// [`ErrorKind::Damaged`]. Replacing a table by renaming, as [`Tablebase::generate`] does, is
    /// always safe.
    #[must_use]
    pub fn memory_map(mut self, is_mapped: bool) -> Self {
        if let Place::Folder(folder) = self.options.place {
            let access = if is_mapped { Access::Mapped } else { Access::Read };
            self.options.place = Place::Folder(folder.with_access(access));
        }
        self
    }

    /// Whether a spec may name a file to read, as `graph:FILE` does. Turn it off for specs that
    /// come from other people.
    #[must_use]
    pub fn read_files(mut self, may_read: bool) -> Self {
        self.catalogue.may_read_files = may_read;
        self
    }

    /// The same games and options, with this table and no other at hand.
    #[must_use]
    pub fn only(mut self, table: &StoredTable) -> Self {
        self.options.place = Place::ReadOnly(Arc::new(table.clone()));
        self.options.metric = table.metric();
        self
    }
}

/// What is at hand.
impl Tablebase {
    /// The folder's path, or the site's URL without any password.
    pub fn place(&self) -> String {
        self.options.place.name()
    }

    /// The folder, unless the tables are somewhere else.
    pub fn folder(&self) -> Result<&Path> {
        Ok(self.options.place.folder()?.path())
    }

    /// Every game, with its rules and notation.
    pub fn games(&self) -> impl Iterator<Item = &'static About> {
        self.catalogue.games()
    }

    /// The description of the game with this name or spec.
    pub fn about(&self, game: &str) -> Result<&'static About> {
        self.catalogue.about(game)
    }

    /// Every stored table in the order of the files' names, or what is wrong with it.
    pub fn list(&self) -> Result<impl Iterator<Item = Result<StoredTable>> + use<>> {
        let tables = list_tables(self.options.place.store()?)?;
        Ok(tables.map(|table| table.map(|(info, file)| StoredTable { info, file })))
    }

    /// The table in the file at this path, or else in the file of this name at hand.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<StoredTable> {
        let path = path.as_ref();
        let name = path.to_str().filter(|_| path.file_name() == Some(path.as_os_str()));
        let file = match (TableFile::open(path, Access::Read)?, name) {
            (None, Some(name)) => self.options.place.store()?.open(name)?,
            (file, _) => file,
        };
        let Some(file) = file else {
            let nor = name.map(|_| format!(", here or in {}", self.place())).unwrap_or_default();
            let message = format!("there is no file {}{nor}", path.display());
            return Err(Error::new(ErrorKind::NoTable, message));
        };
        Ok(StoredTable { info: Info::new(&file, file.header().identity.game.clone()), file })
    }

    /// The table called `file_name` whose bytes lie in these files of the folder, in order, as on a
    /// site that is published in parts.
    pub fn file_in_parts(&self, file_name: &str, parts: &[String]) -> Result<StoredTable> {
        let folder = self.folder()?;
        let parts: Vec<_> = parts.iter().map(|part| folder.join(part)).collect();
        let file = TableFile::open_parts(&parts, folder.join(file_name).display().to_string())?;
        let table =
            StoredTable { info: Info::new(&file, file.header().identity.game.clone()), file };
        if table.proper_name() != file_name {
            return Err(table.file.misnamed(file_name.to_owned()));
        }
        Ok(table)
    }

    /// The game and metric of a stored table, with that table alone at hand. `None` if the table's
    /// name does not give the rules, as for a game from a file.
    pub fn table_in(&self, stored: &StoredTable) -> Option<Table> {
        // A spec in a header may come from anyone.
        let table = self.clone().read_files(false).only(stored).table(&stored.info.game).ok();
        table.filter(|table| table.file_name() == stored.proper_name())
    }

    /// The table of a game, through which all else can be done with it.
    pub fn table(&self, spec: &str) -> Result<Table> {
        let (game, kind) = self.catalogue.find(spec)?;
        Ok(Table { game, kind, options: self.options.clone() })
    }
}

/// Short ways to what a [`Table`] does.
impl Tablebase {
    /// Solves a game and stores its table, going on from where any earlier attempt stopped.
    pub fn generate(&self, spec: &str) -> Result<Info> {
        match self.table(spec)?.generate(None, |_| ())? {
            Generated::Now(info) | Generated::Before(info) => Ok(info),
            Generated::Elsewhere => self.info(spec),
        }
    }

    /// Readies a game for probing. Its tables are opened as they are needed.
    pub fn open(&self, spec: &str) -> Result<Prober> {
        self.table(spec)?.prober()
    }

    /// The counts, size and digest of a stored table.
    pub fn info(&self, spec: &str) -> Result<Info> {
        Ok(self.table(spec)?.stored()?.info)
    }

    /// Writes a table as CSV, one row for each symmetry class.
    pub fn export(&self, spec: &str, out: impl Write) -> Result<()> {
        self.table(spec)?.rows(&Selection::default())?.write_csv(out).map(drop)
    }
}

// A panic can at worst leave a site's list of tables unread, and it is then read again.
impl UnwindSafe for Tablebase {}
impl RefUnwindSafe for Tablebase {}

impl fmt::Debug for Tablebase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Tablebase").field("folder", &self.place()).finish_non_exhaustive()
    }
}
