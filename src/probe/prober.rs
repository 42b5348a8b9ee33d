//! The probes of one game, in every form that a position can take, singly and in batches.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwap;

use super::batch::{VisitRun, find_each, visit_sorted};
use super::query::Query;
use super::searches::{Means, Searches};
use super::tables::Tables;
use super::{after, why};
use crate::draw::{Picture, Scene};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{
    About, Answer, AnyPosition, Encoding, Game, Metric, Request, Situation, Step, Value,
};
use crate::generate::advise_on_missing;
use crate::model::{Kind, Model};
use crate::progress::Cancel;
use crate::search::{Allowance, Limits};
use crate::store::{GameTable, Store, gathered};
use crate::sys::{each_on_threads, thread_count};
use crate::text::quote;

/// Of a batch's positions that no table holds, so many are given a thread each at a time.
pub(crate) const POSITIONS_SHARED_OUT: usize = 256;
const FEWEST_SHARED_OUT: usize = 16;
const LONGEST_POSITION: usize = 1 << 20;
/// How many positions of a batch have their bytes fetched from a site together.
const POSITIONS_GATHERED: usize = 1024;
/// A batch with a position for every so many bytes of its table gains from reading ahead on disk.
const BYTES_READ_AHEAD: u64 = 64 << 10;

pub(crate) struct GameProber {
    pub(crate) game: Arc<Model>,
    about: &'static About,
    /// Replaced whenever what it has learned of the store may be out of date.
    tables: ArcSwap<Tables>,
    searches: Arc<Searches>,
    encoding: OnceLock<Result<Encoding>>,
}

impl GameProber {
    pub(crate) fn new(game: Arc<Model>, kind: Kind, store: Arc<dyn Store>, limits: Limits) -> Self {
        Self::of(Tables::new(game, kind, store), Searches::new(limits).into())
    }

    fn of(tables: Tables, searches: Arc<Searches>) -> Self {
        let (game, about) = (tables.game.clone(), tables.kind.about);
        Self {
            game,
            about,
            tables: ArcSwap::from_pointee(tables),
            searches,
            encoding: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn encoding(&self) -> Result<&Encoding> {
        self.encoding.get_or_init(|| Encoding::of(&self.game.rules)).as_ref().map_err(Error::clone)
    }

    /// One table for all of the game's positions: its own, stored or solved on the spot, or that of
    /// a larger size.
    pub(crate) fn whole_table(&self, metric: Metric) -> Result<Arc<GameTable>> {
        self.game.check_metric(metric)?;
        self.tables.load().whole(metric)
    }

    pub(crate) fn missing_table(&self, metric: Metric) -> Error {
        advise_on_missing(self.tables.load().store(), &self.game, metric)
    }

    /// Runs `look`, and once more with the store looked at afresh if it fails for want of a sound
    /// table. So a table that is made or mended later comes into use.
    #[inline]
    fn with_tables<T>(&self, look: impl Fn(&Tables) -> Result<T>) -> Result<T> {
        let tables = self.tables.load();
        let was_used = tables.is_used();
        match look(&tables) {
            Err(error) if was_used && (is_of_a_table(&error) || tables.is_outdated()) => {
                if error.kind() == ErrorKind::Damaged {
                    tables.store().distrust_copies();
                }
                look(&self.reopen())
            }
            result => result,
        }
    }

    #[cold]
    fn reopen(&self) -> Arc<Tables> {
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
    pub(crate) fn read<'a>(&self, query: Query<'a>) -> Result<Cow<'a, AnyPosition>> {
        match query {
            Query::Start => Ok(Cow::Owned(self.game.rules.start())),
            Query::Text(text) => self.parse(text).map(Cow::Owned),
            Query::Numbers(numbers) => match self.game.rules.parse_numbers(numbers) {
                Ok(position) => Ok(Cow::Owned(position)),
                Err(error) => Err(error.at(format_args!("bad position {numbers:?}"))),
            },
            Query::Cells(cells, side) => match self.encoding()?.read(&self.game.rules, cells, side)
            {
                Ok(position) => Ok(Cow::Owned(position)),
                Err(error) => Err(error.at("bad board")),
            },
            Query::Typed(position) => self.game.rules.adopt(position).map_err(|expected| {
                let name = self.about.name;
                Error::bad_input(format!(
                    "a position of {name} has the type {expected}; pass one of those"
                ))
            }),
        }
    }

    fn parse(&self, text: &str) -> Result<AnyPosition> {
        let parsed = if text.len() > LONGEST_POSITION {
            Err(Error::bad_input(format!("a position is limited to {LONGEST_POSITION} bytes")))
        } else {
            self.game.rules.parse(text)
        };
        match parsed {
            Err(_) if text.trim().eq_ignore_ascii_case("start") => Ok(self.game.rules.start()),
            Err(error) if error.kind() == ErrorKind::BadInput => {
                let (start, About { example_spec, example_position, .. }) =
                    (self.game.rules.write(&self.game.rules.start()), self.about);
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

    pub(crate) fn value(&self, query: Query, metric: Metric) -> Result<Value> {
        self.value_within(query, metric, &self.searches.limits)
    }

    #[inline]
    fn value_within(&self, query: Query, metric: Metric, limits: &Limits) -> Result<Value> {
        let position = self.read(query)?;
        let (searches, allowance) = (&*self.searches, &Allowance::new(limits));
        self.with_tables(|tables| {
            let means = Means { tables, searches, allowance };
            Ok(self.game.theory.value(metric, &position, &means)?.0.only(metric))
        })
    }

    /// If it `stops_early`, some are `None` once one has failed.
    pub(crate) fn values(
        &self,
        queries: &[Query],
        metric: Metric,
        (cancel, stops_early): (&Cancel, bool),
    ) -> Vec<Option<Result<Value>>> {
        self.keep_up();
        let tables = self.tables.load_full();
        if tables.store().fetches() {
            let of_some = |queries: &[Query]| {
                let each = || Ok(queries.iter().map(|&query| self.value(query, metric)).collect());
                gathered(tables.store(), &each)
                    .unwrap_or_else(|error| vec![Err(error); queries.len()])
            };
            return queries.chunks(POSITIONS_GATHERED).flat_map(of_some).map(Some).collect();
        }
        let table = tables.own_table(metric);
        let look_up = |query: Query| {
            cancel.check().ok()?;
            Some(Ok(table?.value(&*self.read(query).ok()?).ok()?.only(metric)))
        };
        let mut found =
            find_each(queries.len(), |it| self.in_table_order(queries, metric, it), look_up);

        // The rest are few, or need theory or a search, or have an error to report.
        let mut rest = Vec::from_iter(queries.iter().zip(&mut found).filter(|it| it.1.is_none()));
        let unread = || rest.iter().position(|(query, _)| self.read(**query).is_err());
        if let Some(first) = stops_early.then(unread).flatten() {
            rest.drain(..first);
            rest.truncate(1);
        }
        let value = |query, limits: &Limits| {
            cancel.check().and_then(|()| self.value_within(query, metric, limits))
        };
        let limits = Limits { cancel: cancel.clone(), ..self.searches.limits.clone() };
        'rest: for some in rest.chunks_mut(POSITIONS_SHARED_OUT) {
            let quick = self
                .each_on_one_thread(some.len(), &|nth, limits| value(*some[nth].0, limits).ok());
            for ((query, found), quick) in some.iter_mut().zip(quick) {
                let value = found.insert(quick.map_or_else(|| value(**query, &limits), Ok));
                if value.is_err() && stops_early {
                    break 'rest;
                }
            }
        }
        found
    }

    /// What `find` makes of each of some positions that no table holds, within a part of its time. Small
    /// searches gain more from a thread each than from sharing all, and the others can then do that.
    /// It gives up at the first that fails, and tries none if there are few.
    pub(crate) fn each_on_one_thread<T: Send>(
        &self,
        count: usize,
        find: &(dyn Fn(usize, &Limits) -> Option<T> + Sync),
    ) -> Vec<Option<T>> {
        if count < FEWEST_SHARED_OUT || self.tables.load().store().fetches() {
            return (0..count).map(|_| None).collect();
        }
        let own = &self.searches.limits;
        let limits = Limits { threads: 1, time: own.time / 4, report: None, ..own.clone() };
        each_on_threads(thread_count(own.threads).unwrap_or(1), count, &|nth| find(nth, &limits))
    }

    /// Visits the queries on all cores, in the order of the game's own table. It passes over those that
    /// are no position, and over all of them unless that table is at hand.
    pub(crate) fn in_table_order(&self, queries: &[Query], metric: Metric, visit: &VisitRun) {
        if self.tables.load().store().fetches() {
            return;
        }
        self.keep_up();
        let tables = self.tables.load_full();
        let Some(table) = tables.own_table(metric) else { return };
        if queries.len() as u64 >= table.codes.file().header().bytes / BYTES_READ_AHEAD {
            table.codes.file().expect_scan();
        }
        let locate = |query: Query| {
            let position = self.read(query).ok()?.into_owned();
            // A position that is not stored is answered from its children, which lie near its slot.
            let slot = table.index.stored_slot(&position).ok()?;
            Some((slot.or_else(|| table.index.slot(&position).ok()?).unwrap_or(0), position))
        };
        visit_sorted(&self.game.rules, queries, &locate, visit);
    }

    /// Refuses a request that no position of this game could satisfy.
    pub(crate) fn check(&self, request: &Request) -> Result<()> {
        let has_no_defender = request.why && self.about.is_solitaire;
        let unheeded = request.extras().find(|extra| !self.game.theory.extras().contains(extra));
        match unheeded.or(has_no_defender.then_some("why")) {
            Some(extra) => {
                let message = format!("an option does not apply to {}", quote(&self.game.spec));
                Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut(extra)))
            }
            None => self.game.check_metric(request.metric),
        }
    }

    pub(crate) fn probe(&self, query: Query, request: &Request) -> Result<Answer> {
        let own = &self.searches.limits;
        let limits = request.time.map(|time| Limits { time, ..own.clone() });
        self.probe_within(query, request, &Allowance::new(limits.as_ref().unwrap_or(own)))
    }

    pub(crate) fn probe_within(
        &self,
        query: Query,
        request: &Request,
        allowance: &Allowance,
    ) -> Result<Answer> {
        self.check(request)?;
        let position = self.read(query)?;
        let attempt = |tables: &Tables| {
            let means = Means { tables, searches: &self.searches, allowance };
            self.game.theory.answer(&position, request, &means).inspect_err(|error| {
                if error.kind() == ErrorKind::Lacking && (request.moves || request.line) {
                    tables.read_ahead(request.metric, &position);
                }
            })
        };
        if self.tables.load().lacks_own(request.metric) {
            self.keep_up();
        }
        let mut found = self.with_tables(|tables| gathered(tables.store(), &|| attempt(tables)))?;
        if request.why {
            found.why = Some(why::explain(&found, &|text, request| {
                self.probe_within(text.into(), request, allowance)
            })?);
        }
        Ok(Answer { game: self.game.spec.clone(), warnings: self.game.warnings.clone(), ..found })
    }

    pub(crate) fn draw(&self, query: Query) -> Result<Picture> {
        let (game, position) = (&self.game, self.read(query)?);
        let sides = game.rules.sides(&position).filter(|_| !game.rules.is_finished(&position));
        let (text, diagram) = (game.rules.write(&position), game.rules.diagram(&position));
        let to_move = sides.map(|[mover, _]| mover);
        let scene = Scene {
            game: &self.game.spec,
            position: &text,
            diagram: diagram.as_ref(),
            to_move,
            moves: None,
        };
        Ok(scene.picture())
    }

    /// Plays moves that are given by their names.
    pub(crate) fn after(&self, query: Query, moves: &str) -> Result<Vec<Step>> {
        let first = self.read(query)?;
        after::play(moves, &|last, choose| match last {
            Some(last) => self.game.theory.chosen_step(&self.parse(&last.position)?, choose),
            None => self.game.theory.chosen_step(&first, choose),
        })
    }

    /// Whether a table at hand holds the position, so that a probe needs no solving.
    pub(crate) fn is_stored(&self, query: Query, metric: Metric) -> Result<bool> {
        let position = self.read(query)?;
        self.keep_up();
        self.with_tables(|tables| Ok(tables.stored(metric, &position)?.is_some()))
    }

    pub(crate) fn situation(&self, query: Query) -> Result<Situation> {
        Situation::new(
            &self.game.rules,
            &*self.read(query)?,
            &self.game.spec,
            (self.about.is_solitaire, self.game.may_repeat()),
        )
    }

    /// For the same game at another size, sharing the tables solved on the spot if sizes nest.
    pub(crate) fn resized(&self, spec: &str) -> Result<Self> {
        self.keep_up();
        let tables = self.tables.load();
        Ok(Self::of(tables.for_size(tables.kind.sized(spec)?), self.searches.clone()))
    }
}

fn is_of_a_table(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::NoTable | ErrorKind::Damaged | ErrorKind::Io)
}
