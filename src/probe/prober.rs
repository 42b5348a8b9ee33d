//! The probes of one game, in every form that a position can take, singly and in batches.

use std::any::{Any, type_name};
use std::borrow::Cow;
use std::sync::Arc;

use arc_swap::ArcSwap;
use rayon::prelude::*;

use super::tables::Tables;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{About, Answer, Lookup, Metric, Request, Source, Spec, TableIndex, Tuned, Value};
use crate::store::{GameTable, Store};
use crate::text::quote;

const LONGEST_POSITION: usize = 1 << 20;
/// A smaller batch gains nothing from sorting or from threads.
const SMALLEST_SORTED_BATCH: usize = 256;
/// The positions of a batch that are held at once.
const LARGEST_SORTED_BATCH: usize = 1 << 21;

/// A position, in one of the forms that a probe takes.
#[derive(Clone, Copy)]
pub(crate) enum Query<'a> {
    Start,
    Text(&'a str),
    Numbers(&'a [u64]),
    /// Of the game's own type.
    Typed(&'a dyn Any),
}

/// A [`GameProber`] of any game, behind a pointer.
pub(crate) trait AnyProber: Send + Sync {
    /// The position in the game's own type.
    fn position(&self, query: Query) -> Result<Box<dyn Any + Send + Sync>>;
    fn value(&self, query: Query, metric: Metric) -> Result<Value>;
    /// The value of each of `count` queries.
    fn values<'a>(
        &self,
        count: usize,
        query: &(dyn Fn(usize) -> Query<'a> + Sync),
        metric: Metric,
    ) -> Vec<Result<Value>>;
    /// Refuses a request that no position of this game could satisfy.
    fn check(&self, request: &Request) -> Result<()>;
    fn probe(&self, query: Query, request: &Request) -> Result<Answer>;
    /// Whether a table at hand holds the position, so that a probe needs no solving.
    fn is_stored(&self, query: Query, metric: Metric) -> Result<bool>;
    /// For the same game at another size, sharing the tables solved on the spot if sizes nest.
    fn resized(&self, spec: &str) -> Result<Arc<dyn AnyProber>>;
}

pub(crate) struct GameProber<G: Tuned> {
    game: G,
    about: &'static About,
    spec: String,
    warnings: Vec<String>,
    /// Replaced whenever what it has learned of the store may be out of date.
    tables: ArcSwap<Tables<G>>,
}

impl<G: Tuned> GameProber<G> {
    pub(crate) fn new(game: G, about: &'static About, store: Arc<dyn Store>) -> Self {
        Self::of(Tables::new(game, about, store), about)
    }

    fn of(tables: Tables<G>, about: &'static About) -> Self {
        let game = tables.game.clone();
        let (spec, warnings) = (game.spec(), game.warnings());
        Self { game, about, spec, warnings, tables: ArcSwap::from_pointee(tables) }
    }

    /// Runs `look`, and once more with the store looked at afresh if it fails for want of a sound
    /// table. So a table that is made or mended later comes into use.
    #[inline]
    fn with_tables<T>(&self, look: impl Fn(&Tables<G>) -> Result<T>) -> Result<T> {
        let tables = self.tables.load();
        let was_used = tables.is_used();
        match look(&tables) {
            Err(error) if was_used && error.kind() != ErrorKind::BadInput => look(&self.reopen()),
            result => result,
        }
    }

    #[cold]
    fn reopen(&self) -> Arc<Tables<G>> {
        let fresh = Arc::new(self.tables.load().for_size(self.game.clone()));
        self.tables.store(fresh.clone());
        fresh
    }

    /// Takes in any table that has appeared in the store. An answer found without it would be
    /// right too, but slower, so the quickest lookups do not ask.
    fn keep_up(&self) {
        if self.tables.load().is_outdated() {
            self.reopen();
        }
    }

    #[inline]
    fn read<'a>(&self, query: Query<'a>) -> Result<Cow<'a, G::Position>> {
        match query {
            Query::Start => Ok(Cow::Owned(self.game.start())),
            Query::Text(text) => self.parse(text).map(Cow::Owned),
            Query::Numbers(numbers) => match self.game.parse_numbers(numbers) {
                Ok(position) => Ok(Cow::Owned(position)),
                Err(error) => Err(error.at(format_args!("bad position {numbers:?}"))),
            },
            Query::Typed(position) => position.downcast_ref().map(Cow::Borrowed).ok_or_else(|| {
                let (name, expected) = (self.about.name, type_name::<G::Position>());
                Error::bad_input(format!(
                    "a position of {name} has the type {expected}; pass one of those"
                ))
            }),
        }
    }

    fn parse(&self, text: &str) -> Result<G::Position> {
        let parsed = if text.len() > LONGEST_POSITION {
            Err(Error::bad_input(format!("a position is limited to {LONGEST_POSITION} bytes")))
        } else {
            self.game.parse(text)
        };
        match parsed {
            Err(_) if text.trim().eq_ignore_ascii_case("start") => Ok(self.game.start()),
            Err(error) if error.kind() == ErrorKind::BadInput => {
                let (start, About { example_spec, example_position, .. }) =
                    (self.game.write(&self.game.start()), self.about);
                let example = if start.len() <= 80 {
                    start
                } else {
                    format!("{example_position} in {example_spec}")
                };
                Err(error.reworded(|cause| {
                    format!("bad position {}: {cause}. A good one is {example}", quote(text))
                }))
            }
            parsed => parsed,
        }
    }

    /// Reads from one table on all cores, in slot order so that each block is decoded once.
    fn read_sorted<'a>(
        &self,
        table: &GameTable<G>,
        queries: std::ops::Range<usize>,
        query: &(dyn Fn(usize) -> Query<'a> + Sync),
    ) -> Vec<(usize, Value)> {
        let read = |number| self.read(query(number)).ok();
        let positions: Vec<_> = queries.clone().into_par_iter().map(read).collect();
        let slot = |(place, position): (usize, &Option<Cow<G::Position>>)| {
            Some((table.index.slot(position.as_ref()?).ok()?, place))
        };
        let mut order: Vec<_> = positions.par_iter().enumerate().filter_map(slot).collect();
        order.par_sort_unstable();
        let value = |(_, place): (_, usize)| {
            Some((queries.start + place, table.value(positions[place].as_ref()?).ok()?))
        };
        order.into_par_iter().with_min_len(SMALLEST_SORTED_BATCH).filter_map(value).collect()
    }
}

impl<G: Tuned> AnyProber for GameProber<G> {
    fn position(&self, query: Query) -> Result<Box<dyn Any + Send + Sync>> {
        Ok(Box::new(self.read(query)?.into_owned()))
    }

    fn value(&self, query: Query, metric: Metric) -> Result<Value> {
        let position = self.read(query)?;
        self.with_tables(|tables| Ok(self.game.value(metric, &position, tables)?.0.only(metric)))
    }

    fn values<'a>(
        &self,
        count: usize,
        query: &(dyn Fn(usize) -> Query<'a> + Sync),
        metric: Metric,
    ) -> Vec<Result<Value>> {
        self.keep_up();
        let (tables, mut values) = (self.tables.load_full(), vec![None; count]);
        if let Some(table) = tables.own_table(metric).filter(|_| count >= SMALLEST_SORTED_BATCH) {
            for first in (0..count).step_by(LARGEST_SORTED_BATCH) {
                let queries = first..count.min(first + LARGEST_SORTED_BATCH);
                for (number, value) in self.read_sorted(table, queries, query) {
                    values[number] = Some(value.only(metric));
                }
            }
        }
        // The rest need theory or solving, or have an error to report.
        let finish = |(number, value): (usize, Option<Value>)| {
            value.map_or_else(|| self.value(query(number), metric), Ok)
        };
        values.into_iter().enumerate().map(finish).collect()
    }

    fn check(&self, request: &Request) -> Result<()> {
        match request.extras().find(|extra| !self.game.extras().contains(extra)) {
            Some(extra) => {
                let message = format!("`{extra}` does not apply to {}", self.about.name);
                Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut(extra)))
            }
            None => self.game.check_metric(request.metric),
        }
    }

    fn probe(&self, query: Query, request: &Request) -> Result<Answer> {
        self.check(request)?;
        let position = self.read(query)?;
        let answer = || self.with_tables(|tables| self.game.answer(&position, request, tables));
        let mut found = answer()?;
        if found.source != Source::Table && self.tables.load().is_outdated() {
            self.reopen();
            found = answer()?;
        }
        let drawing = if request.drawing { self.game.draw(&position) } else { String::new() };
        Ok(Answer { game: self.spec.clone(), warnings: self.warnings.clone(), drawing, ..found })
    }

    fn is_stored(&self, query: Query, metric: Metric) -> Result<bool> {
        let position = self.read(query)?;
        self.keep_up();
        self.with_tables(|tables| Ok(tables.stored(metric, &position)?.is_some()))
    }

    fn resized(&self, spec: &str) -> Result<Arc<dyn AnyProber>> {
        let game = Spec::of_game(spec, self.about)?.read(G::from_spec)?;
        self.keep_up();
        Ok(Arc::new(Self::of(self.tables.load().for_size(game), self.about)))
    }
}
