//! A game's parts, and how a built-in game lists those that it has.

use std::sync::{Arc, OnceLock};

use super::any_index::AnyIndex;
use super::any_theory::AnyTheory;
use super::audit::Audit;
use super::census::Census;
use super::full_check::BulkCheck;
use super::tabulation::{Goal, IndexOf, Smaller, Tabulation};
use super::theory::Theory;
use crate::error::Result;
use crate::game::{About, AnyGame, AnyPosition, Game, has_no, stored_name};
use crate::metric::{Metric, Reason};
use crate::search::Tree;
use crate::slabs::{Estimate, Solver, Task};
use crate::sys::HAS_THREADS;

/// One game at one size.
pub(crate) struct Model {
    pub(crate) rules: AnyGame,
    /// In its standard spelling.
    pub(crate) spec: String,
    /// What its tables are stored under.
    pub(crate) table_name: String,
    /// Signs of a slip in the game's file that leave no value in doubt.
    pub(crate) warnings: Vec<String>,
    pub(crate) tabulation: Arc<dyn Tabulation>,
    pub(crate) theory: Arc<dyn AnyTheory>,
    pub(crate) census: Arc<dyn Census>,
    pub(crate) bulk_check: Option<Arc<dyn BulkCheck>>,
    /// A search that is compiled for the game. Any other is searched by its plain rules.
    pub(crate) tree: Option<Arc<dyn Tree>>,
    /// For an opening book: the game itself.
    pub(crate) book_of: Option<Arc<Model>>,
    pub(crate) audit: Option<Arc<dyn Audit>>,
    /// By metric. A sample takes too long to repeat for every probe that finds no table.
    estimates: [OnceLock<Estimate>; Metric::ALL.len()],
}

impl Model {
    pub(crate) fn new(rules: AnyGame, spec: String, tabulation: Arc<dyn Tabulation>) -> Self {
        Self {
            table_name: stored_name(spec.clone()),
            theory: Arc::new(rules.clone()),
            census: Arc::new(()),
            warnings: Vec::new(),
            bulk_check: None,
            tree: None,
            book_of: None,
            audit: None,
            estimates: Default::default(),
            rules,
            spec,
            tabulation,
        }
    }

    pub(crate) fn tuned<G: Tuned>(game: G) -> Self {
        let game = Arc::new(game);
        let model = Self::new(AnyGame::new(game.clone()), game.spec(), game.clone());
        let table_name = game.table_name().unwrap_or(model.table_name);
        let model = Self { table_name, warnings: game.warnings(), ..model };
        G::add_parts(Parts { game, model }).model
    }

    /// Why the game has no values by this metric, if that is known before it is solved.
    pub(crate) fn refusal(&self, metric: Metric) -> Option<Reason> {
        match metric {
            Metric::Score if !self.rules.is_scored() => Some("it is not won on points"),
            Metric::DelayedScore => Some("those are asked for as `Metric::Score`"),
            _ => self.tabulation.refusal(metric, &self.rules),
        }
    }

    pub(crate) fn check_metric(&self, metric: Metric) -> Result<()> {
        self.refusal(metric).map_or(Ok(()), |reason| Err(has_no(&self.spec, metric, reason)))
    }

    pub(crate) fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let known = &self.estimates[metric as usize];
        // It is made outside the lock, since a rayon thread may take on another probe meanwhile.
        let estimate =
            known.get().map_or_else(|| self.tabulation.estimate(metric), |it| Ok(*it))?;
        Ok(*known.get_or_init(|| estimate))
    }

    pub(crate) fn new_index(&self, task: &Task, metric: Metric) -> Result<Arc<dyn AnyIndex>> {
        self.tabulation.clone().table_index(IndexOf::New(task, metric))
    }

    pub(crate) fn solver<'a>(
        &'a self,
        index: &'a dyn AnyIndex,
        metric: Metric,
        smaller: Smaller<'a>,
    ) -> Box<dyn Solver + 'a> {
        self.tabulation.solver(Goal {
            index,
            metric: self.stored_metric(metric),
            asked: metric,
            smaller,
        })
    }

    /// See [`Tabulation::stored_metric`].
    pub(crate) fn stored_metric(&self, metric: Metric) -> Metric {
        self.tabulation.stored_metric(if self.rules.is_scored() { Metric::Score } else { metric })
    }

    /// Whether a table of outcomes may hold the same codes as one by `metric`, and so serve for that.
    pub(crate) fn has_in_outcomes(&self, metric: Metric) -> bool {
        self.stored_metric(Metric::Outcome) == self.stored_metric(metric)
            && self.refusal(metric).is_none()
    }

    /// The position as the table of `host` has it, if it does.
    #[inline]
    pub(crate) fn fit(&self, position: &AnyPosition, host: &Self) -> Option<AnyPosition> {
        match self.rules.table_size() {
            // A book's own index tells whether it holds the position.
            _ if host.book_of.is_some() => Some(position.clone()),
            Some(_) => self.rules.fit(position, &host.rules),
            None => (host.table_name == self.table_name).then(|| position.clone()),
        }
    }
}

/// A built-in game that has a [`Tabulation`] of its own.
pub(crate) trait Tuned: Game + Tabulation {
    /// The other games that this type plays, beside that of [`Game::ABOUT`].
    const VARIANTS: &'static [About] = &[];

    /// In its standard spelling.
    fn spec(&self) -> String;

    /// What the table is stored under if not its spec, in at most 200 bytes. A game read from a file
    /// gives `name:DIGEST` here, which ties the table to the content.
    fn table_name(&self) -> Option<String> {
        None
    }

    /// Signs of a slip in the game's file that leave no value in doubt.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Names each other part that it implements, as in `parts.theory().census()`.
    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts
    }
}

pub(crate) struct Parts<G> {
    game: Arc<G>,
    model: Model,
}

impl<G: Tuned> Parts<G> {
    pub(crate) fn theory(mut self) -> Self
    where
        G: Theory,
    {
        self.model.theory = self.game.clone();
        self
    }

    pub(crate) fn tree(mut self, tree: impl FnOnce(&Arc<G>) -> Option<Arc<dyn Tree>>) -> Self {
        self.model.tree = tree(&self.game);
        self
    }

    /// A browser only probes, and its module is smaller without this part and the next.
    pub(crate) fn census(mut self) -> Self
    where
        G: Census,
    {
        if HAS_THREADS {
            self.model.census = self.game.clone();
        }
        self
    }

    pub(crate) fn bulk_check(mut self) -> Self
    where
        G: BulkCheck,
    {
        if HAS_THREADS {
            self.model.bulk_check = Some(self.game.clone());
        }
        self
    }
}
