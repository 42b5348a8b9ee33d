//! Finding a position's value: in the game's own table, else in the smallest other table that holds
//! the position, else by solving a small table on the spot.
//!
//! A damaged table is passed over for a sound one. It is reported if there is none, rather than
//! hidden by solving.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::error::{Error, ErrorKind, Result};
use crate::game::ranking::MOST_MOVES_A_ROUND;
use crate::game::{AnyPosition, Game, Metric, Source, Value, lead};
use crate::generate::{advise_on_missing, solve_in_memory};
use crate::model::{Found, Kind, Model, back_up};
use crate::slabs::Estimate;
use crate::store::{Candidate, GameTable, Store};

/// The most that is solved on the spot, on one core.
const SPOT_SECONDS: f64 = 1.5;
const SPOT_BYTES: u64 = 512 << 20;
/// How many tables solved on the spot are kept for later probes.
const SPOT_TABLES: usize = 16;

/// What solving the game takes, if that is little enough to do on the spot.
fn spot_estimate(game: &Arc<Model>, metric: Metric) -> Option<Estimate> {
    game.estimate(metric).ok().filter(|it| {
        !it.is_sampled
            && it.seconds <= SPOT_SECONDS
            && it.fixed_bytes + it.cache_bytes <= SPOT_BYTES
    })
}

/// The tables that have been solved on the spot.
#[derive(Default)]
struct SolvedTables {
    tables: Mutex<Vec<Arc<GameTable>>>,
    /// Held while solving, so that no table is solved twice at once. Slow solves take the first and
    /// quick ones the second, so that those never wait long.
    turns: [Mutex<()>; 2],
}

impl SolvedTables {
    fn add(&self, table: GameTable) -> Arc<GameTable> {
        let (table, mut tables) = (Arc::new(table), self.tables.lock());
        // The largest are the dearest to solve again, and hold the most positions.
        tables.push(table.clone());
        tables.sort_by_key(|table| std::cmp::Reverse(table.game.rules.table_size()));
        tables.truncate(SPOT_TABLES);
        table
    }
}

/// The tables that can answer for one game, as the store had them when each was first needed.
pub(super) struct Tables {
    pub(super) game: Arc<Model>,
    pub(super) kind: Kind,
    store: Arc<dyn Store>,
    revision: u64,
    own: Vec<Candidate>,
    /// Tables of other sizes, smallest first. Listed only if the game's own do not answer.
    others: OnceLock<Result<Vec<Candidate>>>,
    solved: Arc<SolvedTables>,
}

impl Tables {
    pub(super) fn new(game: Arc<Model>, kind: Kind, store: Arc<dyn Store>) -> Self {
        let (own, revision, others) = (Candidate::own(&game), store.revision(), OnceLock::new());
        Self { game, kind, store, revision, own, others, solved: Arc::default() }
    }

    /// For this game or another size of it, with nothing opened yet. What has been solved on the
    /// spot is shared, if it can be of use.
    pub(super) fn for_size(&self, game: Arc<Model>) -> Self {
        let is_useful =
            game.rules.table_size().is_some() || game.table_name == self.game.table_name;
        let fresh = Self::new(game, self.kind.clone(), self.store.clone());
        if is_useful { Self { solved: self.solved.clone(), ..fresh } } else { fresh }
    }

    /// Whether the store has been asked for any table.
    #[inline]
    pub(super) fn is_used(&self) -> bool {
        self.own.iter().any(|own| own.table.get().is_some())
    }

    /// Whether the store has been asked for a table, and had none of the game's own for `metric`.
    #[inline]
    pub(super) fn lacks_own(&self, metric: Metric) -> bool {
        let is_open = |own: &Candidate| matches!(own.table.get(), Some(Ok(Some(_))));
        self.is_used() && !self.own.iter().any(|own| own.metric.serves(metric) && is_open(own))
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.store.revision() != self.revision
    }

    /// The game's own table, if the store has one that answers for `metric`.
    pub(super) fn own_table(&self, metric: Metric) -> Option<&GameTable> {
        let mut own = self.own.iter().filter(|own| own.metric.serves(metric));
        own.find_map(|own| own.open(&*self.store).ok()?)
    }

    /// One table for all of the game's positions. Its own comes first, even if that must be solved,
    /// since it is far quicker to read through than a larger one.
    pub(super) fn whole(&self, metric: Metric) -> Result<Arc<GameTable>> {
        let open = |it: &Candidate| GameTable::open(&it.game, it.metric, &*self.store);
        let mut own = self.own.iter().filter(|own| own.metric.serves(metric));
        if let Some(table) = own.find_map(|own| open(own).transpose()) {
            return table.map(Arc::new);
        }
        if spot_estimate(&self.game, metric).is_some() {
            return Ok(self.solved.add(solve_in_memory(&self.game, metric)?));
        }
        let start = self.game.rules.start();
        for other in self.list_others()? {
            if other.metric.serves(metric)
                && other.game.book_of.is_none()
                && other.game.rules.table_size() >= self.game.rules.table_size()
                && self.game.fit(&start, &other.game).is_some()
                && let Some(table) = open(&other)?
            {
                return Ok(Arc::new(table));
            }
        }
        Err(advise_on_missing(&*self.store, &self.game, metric))
    }

    /// Reads the value of each position one move away, so that a site hears of all the bytes that
    /// they lack along with those of the position itself.
    #[cold]
    pub(super) fn read_ahead(&self, metric: Metric, position: &AnyPosition) {
        let mut left = MOST_MOVES_A_ROUND;
        let _ = self.game.rules.moves(position, |_, reached: &AnyPosition| {
            let _ = self.stored(metric, reached);
            left -= 1;
            if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    pub(super) fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub(super) fn list_others(&self) -> Result<Vec<Candidate>> {
        Candidate::others(&self.game, &self.kind, &*self.store)
    }

    pub(super) fn smallest_holding(&self, position: &AnyPosition) -> Arc<Model> {
        let spec = self.game.rules.smallest_table(position);
        spec.and_then(|spec| self.kind.named(&spec).ok()).unwrap_or_else(|| self.game.clone())
    }

    /// For a position that the game's own table has refused. It may hold another that is worth
    /// the same, or be an endgame's and rightly lack it.
    #[cold]
    fn refitted(&self, own: &Candidate, position: &AnyPosition) -> Result<Option<Value>> {
        self.game.fit(position, &self.game).map_or(Ok(None), |it| own.value(&*self.store, &it))
    }

    #[cold]
    fn stored_elsewhere(
        &self,
        metric: Metric,
        position: &AnyPosition,
        mut damage: Option<Error>,
    ) -> Result<Option<Found>> {
        let others =
            self.others.get_or_init(|| self.list_others()).as_ref().map_err(Error::clone)?;
        for other in others.iter().filter(|other| other.metric.serves(metric)) {
            let Some(fitted) = self.game.fit(position, &other.game) else { continue };
            match other.value(&*self.store, &fitted) {
                Ok(Some(value)) => return Ok(Some((value, Source::Table))),
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::Lacking => return Err(error),
                Err(error) => damage = damage.or(Some(error)),
            }
        }
        damage.map_or(Ok(None), Err)
    }

    #[inline]
    pub(super) fn stored(&self, metric: Metric, position: &AnyPosition) -> Result<Option<Found>> {
        let mut damage = None;
        for own in self.own.iter().filter(|own| own.metric.serves(metric)) {
            let value = own.value(&*self.store, position).or_else(|error| match error.kind() {
                ErrorKind::BadInput => self.refitted(own, position),
                _ => Err(error),
            });
            match value {
                Ok(Some(value)) => return Ok(Some((value, Source::Table))),
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::Lacking => return Err(error),
                Err(error) => damage = damage.or(Some(error)),
            }
        }
        self.stored_elsewhere(metric, position, damage)
    }

    pub(super) fn solved(&self, metric: Metric, position: &AnyPosition) -> Result<Option<Found>> {
        if self.game.rules.is_finished(position) {
            let stored = self.game.stored_metric(metric);
            let code = back_up(&self.game.rules, stored, position, |_| Ok(0))?;
            let value = stored.decode(code).gaining(lead(&self.game.rules, position));
            return Ok(Some((Value { distance: Some(0), ..value }, Source::Solved)));
        }
        let held = || {
            let tables = self.solved.tables.lock();
            let mut suitable = tables.iter().filter(|table| table.metric.serves(metric));
            suitable.find_map(|table| Some((table.clone(), self.game.fit(position, &table.game)?)))
        };
        let (table, fitted) = match held() {
            Some(found) => found,
            None => {
                let game = self.smallest_holding(position);
                let small = spot_estimate(&game, metric);
                let Some((estimate, fitted)) = small.zip(self.game.fit(position, &game)) else {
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

    pub(super) fn missing(&self, metric: Metric, position: &AnyPosition) -> Error {
        let smallest = self.smallest_holding(position);
        advise_on_missing(&*self.store, &smallest, metric)
    }
}
