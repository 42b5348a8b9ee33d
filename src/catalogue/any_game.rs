//! A game of any type behind a pointer, with everything that can be done with it.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::error::{Error, Result};
use crate::game::{About, Board, Metric, Rectangle, Spec, Tuned};
use crate::generate::{Generated, Plan, Settings, advise_on_missing, generate};
use crate::probe::{AnyProber, GameProber};
use crate::progress::Event;
use crate::query::{GamePositions, Opening, Positions, openings};
use crate::store::{Folder, GameTable, Store};
use crate::sys::HAS_THREADS;
use crate::table::TableFile;
#[cfg(feature = "verify")]
use crate::verify::{Checks, Receipt, verify};

pub(crate) trait AnyGame: Send + Sync {
    fn about(&self) -> &'static About;
    fn spec(&self) -> String;
    /// What its tables are stored under.
    fn table_name(&self) -> String;
    fn warnings(&self) -> Vec<String>;
    fn check_metric(&self, metric: Metric) -> Result<()>;
    /// What generating would take, whether or not the machine has it.
    fn plan(&self, settings: &Settings) -> Result<Plan>;
    fn generate(
        &self,
        folder: &Folder,
        settings: &Settings,
        report: &dyn Fn(Event),
    ) -> Result<Generated>;
    /// The table of exactly this game and metric, with its header checked.
    fn table(&self, store: &dyn Store, metric: Metric) -> Result<Arc<TableFile>>;
    /// What that table shows beyond its header, such as a period.
    fn facts(&self, store: &dyn Store, metric: Metric) -> Result<Vec<(&'static str, Json)>>;
    fn prober(&self, store: Arc<dyn Store>) -> Arc<dyn AnyProber>;
    #[cfg(feature = "verify")]
    fn verify(
        &self,
        store: &dyn Store,
        checks: &Checks,
        report: &dyn Fn(Event),
    ) -> Result<Option<Receipt>>;
    /// Every position with its value, from a table that is found as a probe would find it.
    fn positions(&self, store: Arc<dyn Store>, metric: Metric) -> Result<Box<dyn Positions>>;
    fn openings(&self, store: Arc<dyn Store>) -> Result<Vec<Opening>>;
    fn rectangles(&self, store: Arc<dyn Store>) -> Result<Vec<Rectangle>>;
    fn has_rectangles(&self) -> bool;
}

pub(super) struct Erased<G> {
    pub(super) game: G,
    pub(super) about: &'static About,
}

/// Refuses work on a whole table in WebAssembly. The linker can then drop that code, which every
/// visitor to a site would otherwise download for each game.
#[inline(always)]
fn refuse_in_a_browser() -> Result<()> {
    if HAS_THREADS {
        return Ok(());
    }
    Err(Error::bad_input("in WebAssembly a table can only be probed; use a native build"))
}

impl<G: Tuned> Erased<G> {
    fn outer_rectangle(&self) -> Result<Board> {
        self.game.outer_rectangle().ok_or_else(|| {
            Error::bad_input(format!(
                "{} has no openings or counts by rectangle; those are for a game such as Chomp on \
                 a flat bar",
                self.game.spec()
            ))
        })
    }

    fn game_prober(&self, store: Arc<dyn Store>) -> GameProber<G> {
        GameProber::new(self.game.clone(), self.about, store)
    }

    fn open(&self, store: &dyn Store, metric: Metric) -> Result<GameTable<G>> {
        self.game.check_metric(metric)?;
        let missing = || advise_on_missing(store, &self.game, metric);
        GameTable::open(&self.game, metric, store)?.ok_or_else(missing)
    }
}

impl<G: Tuned> AnyGame for Erased<G> {
    fn about(&self) -> &'static About {
        self.about
    }

    fn spec(&self) -> String {
        self.game.spec()
    }

    fn table_name(&self) -> String {
        self.game.table_name()
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        self.game.check_metric(metric)
    }

    fn plan(&self, settings: &Settings) -> Result<Plan> {
        refuse_in_a_browser()?;
        let mut plan = Plan::new(&self.game, settings)?;
        plan.positions = self.game.positions(plan.positions)?;
        Ok(plan)
    }

    fn generate(
        &self,
        folder: &Folder,
        settings: &Settings,
        report: &dyn Fn(Event),
    ) -> Result<Generated> {
        refuse_in_a_browser()?;
        generate(&self.game, folder, settings, report)
    }

    fn table(&self, store: &dyn Store, metric: Metric) -> Result<Arc<TableFile>> {
        Ok(self.open(store, metric)?.codes.file().clone())
    }

    fn facts(&self, store: &dyn Store, metric: Metric) -> Result<Vec<(&'static str, Json)>> {
        refuse_in_a_browser()?;
        let table = self.open(store, metric)?;
        self.game.facts(|position| table.value(position))
    }

    fn prober(&self, store: Arc<dyn Store>) -> Arc<dyn AnyProber> {
        Arc::new(self.game_prober(store))
    }

    #[cfg(feature = "verify")]
    fn verify(
        &self,
        store: &dyn Store,
        checks: &Checks,
        report: &dyn Fn(Event),
    ) -> Result<Option<Receipt>> {
        verify(&self.open(store, checks.settings.metric)?, checks, report)
    }

    fn positions(&self, store: Arc<dyn Store>, metric: Metric) -> Result<Box<dyn Positions>> {
        refuse_in_a_browser()?;
        let prober = self.game_prober(store);
        let table = prober.whole_table(metric)?;
        Ok(Box::new(GamePositions::new(self.game.clone(), metric, table, prober)?))
    }

    fn warnings(&self) -> Vec<String> {
        self.game.warnings()
    }

    fn openings(&self, store: Arc<dyn Store>) -> Result<Vec<Opening>> {
        openings(&*self.prober(store), self.outer_rectangle()?, &|size| {
            let spec = Spec::of_game(&format!("{}:{size}", self.about.name), self.about)?;
            spec.read(G::from_spec).map(|smaller| smaller.write(&smaller.start()))
        })
    }

    fn rectangles(&self, store: Arc<dyn Store>) -> Result<Vec<Rectangle>> {
        refuse_in_a_browser()?;
        self.outer_rectangle()?;
        self.game.rectangles(self.game_prober(store).whole_table(Metric::Outcome)?.holder())
    }

    fn has_rectangles(&self) -> bool {
        self.game.outer_rectangle().is_some()
    }
}
