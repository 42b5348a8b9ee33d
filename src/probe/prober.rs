//! Finding a position's value: in the game's own table, else in the smallest other table that holds
//! the position, else by solving a small table on the spot.
//!
//! A damaged table is passed over for a sound one. It is reported if there is none, rather than
//! hidden by solving.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::api::{AnyProber, Erased};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{
    About, Answer, Found, Game, Lookup, Metric, Outcome, Request, Source, Spec, Value,
};
use crate::generate::solve_in_memory;
use crate::store::{GameTable, Store, missing_table, table_of};
use crate::text::quote;

/// The most that is solved on the spot, on one core.
const SPOT_SECONDS: f64 = 1.5;
const SPOT_BYTES: u64 = 512 << 20;
/// How many tables solved on the spot are kept for later probes.
const SPOT_TABLES: usize = 16;
const LONGEST_POSITION: usize = 1 << 20;

/// A table that may be in the store, opened when it is first needed.
struct Candidate<G: Game> {
    game: G,
    metric: Metric,
    host: OnceLock<Result<Option<GameTable<G>>>>,
}

impl<G: Game> Candidate<G> {
    fn new(game: G, metric: Metric) -> Self {
        Self { game, metric, host: OnceLock::new() }
    }

    #[inline]
    fn value(&self, store: &dyn Store, position: &G::Position) -> Result<Option<Value>> {
        match self.host.get_or_init(|| GameTable::open(&self.game, self.metric, store)) {
            Ok(host) => host.as_ref().map(|host| host.value(position)).transpose(),
            Err(error) => Err(error.clone()),
        }
    }
}

/// The tables that have been solved on the spot.
struct SolvedTables<G: Game> {
    tables: Mutex<Vec<Arc<GameTable<G>>>>,
    /// Held while solving, so that no table is solved twice at once. Slow solves take the first and
    /// quick ones the second, so that those never wait long.
    turns: [Mutex<()>; 2],
}

impl<G: Game> Default for SolvedTables<G> {
    fn default() -> Self {
        Self { tables: Mutex::default(), turns: Default::default() }
    }
}

impl<G: Game> SolvedTables<G> {
    fn add(&self, table: GameTable<G>) -> Arc<GameTable<G>> {
        let (table, mut tables) = (Arc::new(table), self.tables.lock());
        // The largest are the dearest to solve again, and hold the most positions.
        tables.push(table.clone());
        tables.sort_by_key(|table| std::cmp::Reverse(table.game.nesting_size()));
        tables.truncate(SPOT_TABLES);
        table
    }
}

/// Whether a table of metric `stored` can answer a probe for `asked`.
fn serves(stored: Metric, asked: Metric) -> bool {
    stored == asked || asked == Metric::Outcome
}

pub(crate) struct GameProber<G: Game> {
    game: G,
    about: &'static About,
    sibling: fn(&Spec) -> Result<G>,
    store: Arc<dyn Store>,
    own: Vec<Candidate<G>>,
    /// Tables of other sizes, smallest first. Listed only if the game's own do not answer.
    others: OnceLock<Result<Vec<Candidate<G>>>>,
    solved: Arc<SolvedTables<G>>,
}

impl<G: Game> GameProber<G> {
    pub(crate) fn new(Erased { game, about, sibling }: Erased<G>, store: Arc<dyn Store>) -> Self {
        let metrics = Metric::ALL.into_iter().filter(|&metric| game.check_metric(metric).is_ok());
        let own = metrics.map(|metric| Candidate::new(game.clone(), metric)).collect();
        Self { game, about, sibling, store, own, others: OnceLock::new(), solved: Arc::default() }
    }

    fn list_others(&self) -> Result<Vec<Candidate<G>>> {
        if self.game.nesting_size().is_none() {
            return Ok(Vec::new());
        }
        let (prefix, own_name) = (format!("{}_", self.about.name), self.game.table_name());
        let candidate = |file_name: &String| {
            let (name, metric) = table_of(file_name).filter(|(name, _)| *name != own_name)?;
            let spec = Spec { name: self.about.name.to_owned(), ..Spec::parse(&name).ok()? };
            Some(Candidate::new((self.sibling)(&spec).ok()?, metric))
        };
        let files = self.store.file_names()?;
        let mut others: Vec<_> =
            files.iter().filter(|name| name.starts_with(&prefix)).filter_map(candidate).collect();
        others.sort_by_cached_key(|other| (other.game.nesting_size(), other.metric as u8));
        Ok(others)
    }

    /// The position as `host` has it, if it does.
    fn fit(&self, position: &G::Position, host: &G) -> Option<G::Position> {
        let is_own = || host.table_name() == self.game.table_name();
        self.game.fit(position, host).or_else(|| is_own().then(|| position.clone()))
    }

    #[cold]
    fn stored_elsewhere(
        &self,
        metric: Metric,
        position: &G::Position,
        mut damage: Option<Error>,
    ) -> Result<Option<Found>> {
        let others =
            self.others.get_or_init(|| self.list_others()).as_ref().map_err(Error::clone)?;
        for other in others.iter().filter(|other| serves(other.metric, metric)) {
            let Some(fitted) = self.game.fit(position, &other.game) else { continue };
            match other.value(&*self.store, &fitted) {
                Ok(Some(value)) => return Ok(Some((value, Source::Table))),
                Ok(None) => {}
                Err(error) => damage = damage.or(Some(error)),
            }
        }
        damage.map_or(Ok(None), Err)
    }

    fn parse(&self, text: Option<&str>) -> Result<G::Position> {
        let Some(text) = text else { return Ok(self.game.start()) };
        let parsed = if text.len() > LONGEST_POSITION {
            Err(Error::bad_input(format!("a position is limited to {LONGEST_POSITION} bytes")))
        } else {
            self.game.parse(text)
        };
        match parsed {
            Err(_) if text.trim().eq_ignore_ascii_case("start") => Ok(self.game.start()),
            Err(cause) if cause.kind() == ErrorKind::BadInput => {
                let (start, About { example_spec, example_position, .. }) =
                    (self.game.write(&self.game.start()), self.about);
                let example = if start.len() <= 80 {
                    start
                } else {
                    format!("{example_position} in {example_spec}")
                };
                Err(Error::bad_input(format!(
                    "bad position {}: {cause}. A good one is {example}",
                    quote(text)
                )))
            }
            parsed => parsed,
        }
    }
}

impl<G: Game> Lookup<G> for GameProber<G> {
    #[inline]
    fn stored(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>> {
        let mut damage = None;
        for own in self.own.iter().filter(|own| serves(own.metric, metric)) {
            match own.value(&*self.store, position) {
                Ok(Some(value)) => return Ok(Some((value, Source::Table))),
                Ok(None) => {}
                Err(error) => damage = damage.or(Some(error)),
            }
        }
        self.stored_elsewhere(metric, position, damage)
    }

    fn solved(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>> {
        if self.game.is_finished(position) {
            let code = self.game.back_up(metric, position, |_| Ok(0))?;
            return Ok(Some((self.game.read(metric, position, code), Source::Solved)));
        }
        let held = || {
            let tables = self.solved.tables.lock();
            let mut suitable = tables.iter().filter(|table| serves(table.metric, metric));
            suitable.find_map(|table| Some((table.clone(), self.fit(position, &table.game)?)))
        };
        let (table, fitted) = match held() {
            Some(found) => found,
            None => {
                let game = self.game.smallest_holding(position);
                let small = game.estimate(metric).ok().filter(|it| {
                    !it.is_lower_bound
                        && it.seconds <= SPOT_SECONDS
                        && it.fixed_bytes + it.cache_bytes <= SPOT_BYTES
                });
                let Some((estimate, fitted)) = small.zip(self.fit(position, &game)) else {
                    return Ok(None);
                };
                let _turn = self.solved.turns[usize::from(estimate.is_quick())].lock();
                match held() {
                    Some(solved_meanwhile) => solved_meanwhile,
                    None => (self.solved.add(solve_in_memory(&game, metric)?), fitted),
                }
            }
        };
        Ok(Some((table.value(&fitted)?, Source::Solved)))
    }

    fn missing(&self, metric: Metric, position: &G::Position) -> Error {
        let smallest = self.game.smallest_holding(position);
        smallest
            .estimate(metric)
            .err()
            .unwrap_or_else(|| missing_table(&*self.store, &smallest.spec(), metric))
    }
}

impl<G: Game> AnyProber for GameProber<G> {
    fn position(&self, text: Option<&str>) -> Result<Box<dyn Any + Send + Sync>> {
        Ok(Box::new(self.parse(text)?))
    }

    fn outcome(&self, position: &dyn Any) -> Result<Outcome> {
        let position = position.downcast_ref().expect("the position comes from this prober");
        Ok(self.game.value(Metric::Outcome, position, self)?.0.outcome)
    }

    fn resized(&self, spec: &str) -> Result<Box<dyn AnyProber>> {
        let Self { about, sibling, .. } = *self;
        let game = sibling(&Spec { name: about.name.to_owned(), ..Spec::parse(spec)? })?;
        let mut prober = Self::new(Erased { game, about, sibling }, self.store.clone());
        if prober.game.nesting_size().is_some() {
            prober.solved = self.solved.clone();
        }
        Ok(Box::new(prober))
    }

    fn check(&self, request: &Request) -> Result<()> {
        match request.special_flags().find(|flag| !self.game.probe_flags().contains(flag)) {
            Some(flag) => Err(Error::bad_input(format!(
                "{flag} does not apply to {}; `tablebase probe --help` says where it does",
                self.about.name
            ))),
            None => self.game.check_metric(request.metric),
        }
    }

    fn probe(&self, text: Option<&str>, request: &Request) -> Result<Answer> {
        self.check(request)?;
        self.game.answer(&self.parse(text)?, request, self)
    }

    fn is_stored(&self, text: Option<&str>, metric: Metric) -> Result<bool> {
        Ok(self.stored(metric, &self.parse(text)?)?.is_some())
    }
}
