//! The table of one game by one metric, and all that can be done with it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::cluster::Cluster;
use super::options::Options;
use super::prober::Prober;
use super::stored_table::StoredTable;
use crate::error::{Error, Result};
use crate::game::{About, Board, Game, Metric, Rectangle};
use crate::generate::{Generated, Plan, Settings, advise_on_missing, generate};
use crate::model::{Kind, Model};
use crate::probe::GameProber;
use crate::progress::Event;
use crate::query::{
    MOST_SLOTS_IN_SECONDS, Opening, Positions, Rows, Selection, Stats, Workers, openings, stats,
};
use crate::search::Limits;
use crate::store::{GameTable, Info, Store, file_name};
use crate::sys::HAS_THREADS;

/// The table of one game by one metric, which need not have been generated yet.
///
/// It comes from [`Tablebase::table`](crate::Tablebase::table), and keeps the options set there.
/// A game from a file is read only once for all that is done through it.
#[derive(Clone)]
pub struct Table {
    pub(super) game: Arc<Model>,
    pub(super) kind: Kind,
    pub(super) options: Options,
}

impl Table {
    /// The spec, in its standard spelling.
    pub fn spec(&self) -> String {
        self.game.spec.clone()
    }

    /// The game's description.
    pub fn about(&self) -> &'static About {
        self.kind.about
    }

    /// What it says of each position.
    pub fn metric(&self) -> Metric {
        self.options.metric
    }

    /// The same game's table by another metric.
    #[must_use]
    pub fn with_metric(&self, metric: Metric) -> Self {
        Self { options: Options { metric, ..self.options.clone() }, ..self.clone() }
    }

    /// The name of its file, in any folder or site.
    pub fn file_name(&self) -> String {
        file_name(&self.game.table_name, self.metric())
    }

    /// Signs of a slip in the game's file that leave no value in doubt.
    pub fn warnings(&self) -> Vec<String> {
        self.game.warnings.clone()
    }

    /// Whether one player makes all the moves.
    pub fn is_solitaire(&self) -> bool {
        self.about().is_solitaire
    }

    /// Whether the game is won on points, and so has [scores](Metric::Score).
    pub fn is_scored(&self) -> bool {
        self.game.rules.is_scored()
    }

    /// Whether play [may go round a cycle](crate::game::Situation::may_repeat).
    pub fn may_repeat(&self) -> bool {
        self.game.may_repeat()
    }

    /// The same, with so much [time](crate::Tablebase::time) for a probe's search.
    #[must_use]
    pub fn with_time(&self, time: Duration) -> Self {
        Self { options: Options { time, ..self.options.clone() }, ..self.clone() }
    }

    /// Readies the game for probing. Its tables are opened as they are needed.
    pub fn prober(&self) -> Result<Prober> {
        self.game.check_metric(self.metric())?;
        // A book is one of its game's tables.
        let game = self.game.book_of.as_ref().unwrap_or(&self.game);
        let (prober, cancel) =
            (Arc::new(self.prober_of(game, self.options.time)?), self.options.cancel.clone());
        Ok(Prober { prober, metric: self.metric(), cancel })
    }

    /// What generating it would take, in this process or as one of a cluster.
    pub fn plan(&self, cluster: Option<&Cluster>) -> Result<Plan> {
        refuse_in_a_browser()?;
        let mut plan = Plan::new(&self.game, &self.settings(cluster))?;
        plan.positions = self.game.census.positions()?.unwrap_or(plan.positions);
        plan.refusal = plan.check(self.options.place.folder()?.path(), 0).err();
        plan.warnings = self.warnings();
        Ok(plan)
    }

    /// Solves the game and stores its table, going on from where any earlier attempt stopped.
    /// `report` is called on this thread, several times a second.
    pub fn generate(&self, cluster: Option<&Cluster>, report: impl Fn(Event)) -> Result<Generated> {
        refuse_in_a_browser()?;
        let folder = self.options.place.folder()?;
        Ok(match generate(&self.game, &self.kind, folder, &self.settings(cluster), &report)? {
            Generated::Now(info) => Generated::Now(self.with_warnings(info)),
            Generated::Before(info) => Generated::Before(self.with_warnings(info)),
            Generated::Elsewhere => Generated::Elsewhere,
        })
    }

    /// Downloads it from a published site and checks its digest, going on from where any earlier
    /// attempt stopped. Returns `false` if the same file was there already.
    #[cfg(feature = "remote")]
    pub fn fetch(&self, url: &str, report: impl Fn(Event)) -> Result<bool> {
        self.game.check_metric(self.metric())?;
        let Options { place, force, cancel, metric, .. } = &self.options;
        let wanted = format!("{} by {metric}", self.spec());
        let report = |event| cancel.check().map(|()| report(event));
        let site = crate::remote::Site::new(url)?;
        site.fetch((&self.file_name(), &wanted), place.folder()?, *force, &report)
    }

    /// The file, which must be there.
    pub fn stored(&self) -> Result<StoredTable> {
        let file = self.open(&*self.options.place.store()?)?.codes.file().clone();
        Ok(StoredTable { info: self.with_warnings(Info::new(&file, self.spec())), file })
    }

    /// What the stored table shows beyond its header, such as the period of a heap game.
    pub fn facts(&self) -> Result<Vec<(&'static str, serde_json::Value)>> {
        refuse_in_a_browser()?;
        let table = self.open(&*self.options.place.store()?)?;
        self.game.census.facts(&|position| table.value(&position))
    }

    /// The rows that meet a selection, as data or [as CSV](Rows::write_csv).
    ///
    /// Like a probe, this needs no stored table if the game is quick to solve or a larger table
    /// holds it. Nor do [`Table::stats`], [`Table::openings`] and [`Table::rectangles`].
    pub fn rows(&self, selection: &Selection) -> Result<Rows> {
        Rows::check(selection)?;
        let metric = selection.metric(self.metric())?;
        let positions = self.positions(metric)?;
        Rows::new(positions, selection.clone(), self.workers()?)
    }

    /// Exact counts by value, each with an example, and by stage of the game. `report` is called on
    /// this thread.
    pub fn stats(&self, report: impl Fn(Event)) -> Result<Stats> {
        self.count(self.metric(), u64::MAX, &report)
    }

    /// The same by outcome alone, within seconds: exact if that allows, and otherwise estimated
    /// from a [sample](Stats::sample).
    pub fn quick_stats(&self) -> Result<Stats> {
        self.count(Metric::Outcome, MOST_SLOTS_IN_SECONDS, &|_| ())
    }

    /// For a game such as Chomp: the winning first moves of every rectangle within its board.
    pub fn openings(&self) -> Result<Vec<Opening>> {
        openings(&self.game_prober()?, self.outer_rectangle()?, &|size| {
            let smaller = self.kind.sized(&format!("{}:{size}", self.about().name))?;
            Ok(smaller.rules.write(&smaller.rules.start()))
        })
    }

    /// For the same games: the counts of every rectangle.
    pub fn rectangles(&self) -> Result<Vec<Rectangle>> {
        self.outer_rectangle()?;
        let table = self.game_prober()?.whole_table(Metric::Outcome)?;
        self.game.census.rectangles(table.holder_of(&self.game))
    }

    /// Whether the game has [`Table::openings`] and [`Table::rectangles`].
    pub fn has_rectangles(&self) -> bool {
        self.outer_rectangle().is_ok()
    }

    fn outer_rectangle(&self) -> Result<Board> {
        refuse_in_a_browser()?;
        self.game.census.outer_rectangle().ok_or_else(|| {
            Error::bad_input(format!(
                "{} has no openings or counts by rectangle; those are for a game such as Chomp on \
                 a flat bar",
                self.game.spec
            ))
        })
    }

    /// The table of exactly this game and metric.
    pub(super) fn open(&self, store: &dyn Store) -> Result<GameTable> {
        self.game.check_metric(self.metric())?;
        let missing = || advise_on_missing(store, &self.game, self.metric());
        GameTable::open(&self.game, self.metric(), store)?.ok_or_else(missing)
    }

    fn game_prober(&self) -> Result<GameProber> {
        self.prober_of(&self.game, Duration::ZERO)
    }

    fn prober_of(&self, game: &Arc<Model>, time: Duration) -> Result<GameProber> {
        let Options { place, threads, memory, cancel, search_report: report, .. } =
            self.options.clone();
        let limits = Limits { time, threads, memory, cancel, report };
        Ok(GameProber::new(game.clone(), self.kind.clone(), place.store()?, limits))
    }

    fn positions(&self, metric: Metric) -> Result<Positions> {
        refuse_in_a_browser()?;
        let prober = self.game_prober()?;
        Positions::new(self.game.clone(), metric, prober.whole_table(metric)?, prober)
    }

    fn workers(&self) -> Result<Workers> {
        Workers::new(self.options.threads, self.options.cancel.clone())
    }

    fn count(&self, metric: Metric, most_counted: u64, report: &dyn Fn(Event)) -> Result<Stats> {
        let positions = self.positions(metric)?;
        let stats = stats(&positions, most_counted, &self.workers()?, report)?;
        Ok(Stats { warnings: self.warnings(), ..stats })
    }

    pub(super) fn settings<'a>(&self, cluster: Option<&'a Cluster>) -> Settings<'a> {
        let Options { metric, threads, memory, force, width, .. } = self.options;
        let cancel = self.options.cancel.clone();
        let alone =
            Settings { metric, threads, memory, force, width, cancel, ..Settings::default() };
        match cluster {
            Some(cluster) => Settings { processes: &*cluster.0, caps_whole_process: true, ..alone },
            None => alone,
        }
    }

    pub(super) fn with_warnings(&self, info: Info) -> Info {
        Info { warnings: self.warnings(), ..info }
    }
}

fn refuse_in_a_browser() -> Result<()> {
    if HAS_THREADS {
        return Ok(());
    }
    Err(Error::bad_input("in WebAssembly a table can only be probed; use a native build"))
}

impl fmt::Debug for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Table({} by {})", self.spec(), self.metric())
    }
}
