//! A game of any type behind a pointer, with everything that can be done with it.

use std::any::Any;
use std::io::Write;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::error::Result;
use crate::game::{About, Answer, Game, Metric, Outcome, Request, Spec};
use crate::generate::{Generated, Plan, Settings, generate};
use crate::probe::GameProber;
use crate::progress::Event;
use crate::query::{Selection, Stage, Survey, export, survey};
use crate::store::{Folder, GameTable, Store, missing_table};
use crate::table::TableFile;
use crate::verify::{Checks, Receipt, verify};

pub(crate) trait AnyGame: Send + Sync {
    fn about(&self) -> &'static About;
    fn spec(&self) -> String;
    /// What its tables are stored under.
    fn table_name(&self) -> String;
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
    fn prober(&self, store: Arc<dyn Store>) -> Box<dyn AnyProber>;
    fn verify(&self, store: &dyn Store, checks: &Checks, report: &dyn Fn(Event))
    -> Result<Receipt>;
    fn export(&self, store: &dyn Store, selection: &Selection, out: &mut dyn Write) -> Result<()>;
    fn survey(&self, store: &dyn Store, metric: Metric, stage: Stage) -> Result<Survey>;
}

/// Answers probes of one game, keeping the tables it opens.
pub(crate) trait AnyProber: Send + Sync {
    /// Reads a position, or gives the start for `None`.
    fn position(&self, text: Option<&str>) -> Result<Box<dyn Any + Send + Sync>>;
    /// `position` must come from this prober.
    fn outcome(&self, position: &dyn Any) -> Result<Outcome>;
    /// For the same game at another size, sharing the tables solved on the spot if sizes nest.
    fn resized(&self, spec: &str) -> Result<Box<dyn AnyProber>>;
    /// Refuses a request that no position of this game could satisfy.
    fn check(&self, request: &Request) -> Result<()>;
    fn probe(&self, text: Option<&str>, request: &Request) -> Result<Answer>;
    /// Whether a table at hand holds the position, so that a probe needs no solving.
    fn is_stored(&self, text: Option<&str>, metric: Metric) -> Result<bool>;
}

#[derive(Clone)]
pub(crate) struct Erased<G> {
    pub(crate) game: G,
    pub(crate) about: &'static About,
    /// Makes the same game at another size.
    pub(crate) sibling: fn(&Spec) -> Result<G>,
}

impl<G: Game> Erased<G> {
    fn open(&self, store: &dyn Store, metric: Metric) -> Result<GameTable<G>> {
        self.game.check_metric(metric)?;
        let missing = || {
            self.game
                .estimate(metric)
                .err()
                .unwrap_or_else(|| missing_table(store, &self.game.spec(), metric))
        };
        GameTable::open(&self.game, metric, store)?.ok_or_else(missing)
    }
}

impl<G: Game> AnyGame for Erased<G> {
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
        let mut plan = Plan::new(&self.game, settings)?;
        plan.positions = self.game.positions(settings.metric)?;
        Ok(plan)
    }

    fn generate(
        &self,
        folder: &Folder,
        settings: &Settings,
        report: &dyn Fn(Event),
    ) -> Result<Generated> {
        generate(&self.game, folder, settings, report)
    }

    fn table(&self, store: &dyn Store, metric: Metric) -> Result<Arc<TableFile>> {
        Ok(self.open(store, metric)?.codes.file().clone())
    }

    fn facts(&self, store: &dyn Store, metric: Metric) -> Result<Vec<(&'static str, Json)>> {
        let table = self.open(store, metric)?;
        self.game.facts(|position| table.value(position))
    }

    fn prober(&self, store: Arc<dyn Store>) -> Box<dyn AnyProber> {
        Box::new(GameProber::new(self.clone(), store))
    }

    fn verify(
        &self,
        store: &dyn Store,
        checks: &Checks,
        report: &dyn Fn(Event),
    ) -> Result<Receipt> {
        verify(&self.open(store, checks.metric)?, checks, report)
    }

    fn export(&self, store: &dyn Store, selection: &Selection, out: &mut dyn Write) -> Result<()> {
        export(&self.open(store, selection.metric)?, selection, out)
    }

    fn survey(&self, store: &dyn Store, metric: Metric, stage: Stage) -> Result<Survey> {
        survey(&self.open(store, metric)?, stage)
    }
}
