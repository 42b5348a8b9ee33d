//! Searching for a value that no table holds, and the tables that the search ends in.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::tables::Tables;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{AnyPosition, Game, Metric, Source, Value};
use crate::model::{Found, Model, Values};
use crate::search::{Allowance, Leaves, Limits, Scale, Search};
use crate::store::{Candidate, GameTable, gathered};
use crate::table::Decoded;
use crate::text::{duration, rounded};

/// Without a search of its own, a game with a longer position has too many moves to hold.
const LONGEST_POSITION: usize = 400;
/// Such a game, or one with cycles, gets one part in so many of the time if its table can be made.
const SHARE_BEFORE_A_TABLE: u32 = 40;
/// A site's tables are fetched whole before a search, up to so much for its budget and in all.
const FETCHED_BYTES_A_SECOND: f64 = 1.25e6;
const MOST_FETCHED_BYTES: u64 = 31 << 20;

/// What a prober's searches have proved. Only the latest game's is kept, so that one cap holds.
pub(super) struct Searches {
    pub(super) limits: Limits,
    latest: Mutex<Option<Arc<Searcher>>>,
}

struct Searcher {
    game: Arc<Model>,
    search: Search,
    /// Largest first, as the store had them at the first search.
    tables: Vec<(GameTable, Decoded)>,
    are_quick: bool,
}

impl Searches {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, latest: Mutex::default() }
    }

    fn searcher(
        &self,
        tables: &Tables,
        game: &Arc<Model>,
        (scale, time): (Scale, Duration),
        first: &AnyPosition,
    ) -> Result<Arc<Searcher>> {
        let mut latest = self.latest.lock();
        latest.take_if(|it| (&it.game.table_name, it.search.scale) != (&game.table_name, scale));
        if let Some(searcher) = &*latest {
            return Ok(searcher.clone());
        }
        let longest = Limits { time: time.max(self.limits.time), ..self.limits.clone() };
        let (mut bytes, mut are_quick) = (longest.bytes(), true);
        let mut decode = |table: GameTable| {
            let whole = Decoded::whole_bytes(&table.codes);
            let room = if whole <= bytes / 2 { whole } else { bytes / 16 };
            (bytes, are_quick) = (bytes - room, are_quick && room == whole);
            let decoded = Decoded::new(&table.codes, room);
            (table, decoded)
        };
        let opened = tables_to_end_in(tables, game, longest.time)?;
        let folder = tables.store().folder().filter(|_| self.limits.time > Limits::SHORT);
        let tables = opened.into_iter().map(&mut decode).collect();
        let search = game.new_search(scale, first, bytes.min(self.limits.bytes()), folder)?;
        Ok(latest
            .insert(Arc::new(Searcher { game: game.clone(), search, tables, are_quick }))
            .clone())
    }
}

/// For a search of `game` that has so much `time`, the largest first.
fn tables_to_end_in(tables: &Tables, game: &Arc<Model>, time: Duration) -> Result<Vec<GameTable>> {
    let mut fetchable =
        MOST_FETCHED_BYTES.min((FETCHED_BYTES_A_SECOND * time.as_secs_f64()) as u64);
    let mut opened: Vec<GameTable> = Vec::new();
    let mut add = |candidate: Candidate| {
        let table = GameTable::open(&candidate.game, candidate.metric, tables.store())?;
        let Some(table) = table else { return Ok(()) };
        let (file, last) = (table.codes.file(), opened.last().map(|it| it.codes.file().name()));
        let to_fetch = if file.path().is_none() { file.header().bytes } else { 0 };
        if last != Some(file.name()) && to_fetch <= fetchable {
            file.stream_part(0..to_fetch, |_| Ok(()))?;
            fetchable -= to_fetch;
            opened.push(table);
        }
        Ok::<(), Error>(())
    };
    let own = Metric::ALL.iter().map(|&metric| Candidate::new(game.clone(), metric));
    for candidate in own.chain(tables.list_others()?.into_iter().rev()) {
        // The positions of a book come before any that is searched, and a table that cannot be read
        // only leaves more to search.
        if candidate.game.refusal(candidate.metric).is_none()
            && candidate.game.book_of.is_none()
            && let Err(error) = add(candidate)
            && error.kind() == ErrorKind::Lacking
        {
            return Err(error);
        }
    }
    Ok(opened)
}

impl Searcher {
    fn stored(&self, position: &AnyPosition) -> Option<Value> {
        self.tables.iter().find_map(|(table, decoded)| {
            let fitted = self.game.fit(position, &table.game)?;
            let code = table.index.look_up(table.stored_metric, &fitted, &|slot| decoded.get(slot));
            Some(table.decode(&fitted, code.ok()?))
        })
    }
}

/// One probe's means of valuing positions. Its searches share one allowance of time.
pub(super) struct Means<'a> {
    pub(super) tables: &'a Tables,
    pub(super) searches: &'a Searches,
    pub(super) allowance: &'a Allowance<'a>,
}

impl Means<'_> {
    /// The game to search in, and the position there. A smaller board may have a search of its own.
    fn host(&self, position: &AnyPosition) -> (Arc<Model>, AnyPosition) {
        let game = &self.tables.game;
        let smaller = game.tree.is_none().then(|| self.tables.smallest_holding(position));
        let fitted = |host: Arc<Model>| game.fit(position, &host).map(|fitted| (host, fitted));
        smaller
            .filter(|it| it.tree.is_some())
            .and_then(fitted)
            .unwrap_or_else(|| (game.clone(), position.clone()))
    }
}

impl Values for Means<'_> {
    #[inline]
    fn stored(&self, metric: Metric, position: &AnyPosition) -> Result<Option<Found>> {
        self.tables.stored(metric, position)
    }

    fn solved(&self, metric: Metric, position: &AnyPosition) -> Result<Option<Found>> {
        self.tables.solved(metric, position)
    }

    fn missing(&self, metric: Metric, position: &AnyPosition) -> Error {
        self.tables.missing(metric, position)
    }

    fn searched(
        &self,
        metric: Metric,
        position: &AnyPosition,
        missing: &dyn Fn() -> Error,
    ) -> Result<Found> {
        let (Self { searches, allowance, .. }, (game, position)) = (self, self.host(position));
        let is_too_long =
            || game.tree.is_none() && game.rules.write(&position).len() > LONGEST_POSITION;
        if allowance.limits.time == Duration::ZERO || is_too_long() {
            return Err(missing());
        }
        let has_table = |missing: &Error| matches!(missing.remedy(), Some(Remedy::Generate { .. }));
        let is_brief = (game.tree.is_none() || game.may_repeat()) && has_table(&missing());
        if is_brief {
            allowance.time.set(allowance.limits.time / SHARE_BEFORE_A_TABLE);
        }
        let (scale, asked) = game.search_aim(metric, &position);
        let searcher =
            searches.searcher(self.tables, &game, (scale, allowance.limits.time), &position)?;
        let leaves =
            Leaves { value: &|position| searcher.stored(position), are_quick: searcher.are_quick };
        let leaves = (!searcher.tables.is_empty()).then_some(leaves);
        let proved = match searcher.search.value(
            &position,
            (asked, game.may_repeat()),
            allowance,
            leaves,
        )? {
            Ok(value) => return Ok((value, Source::Solved)),
            Err(_) if is_brief => return Err(missing()),
            Err(proved) => proved,
        };
        let (time, positions) =
            (duration(allowance.spent().as_secs_f64()), rounded(allowance.searched.get() as f64));
        let kept = match &*searcher.search.failure_to_keep.lock() {
            Some(failure) => format!(". Its results are not kept: {failure}"),
            None if searcher.search.is_kept() => ". Another will go on from there".to_owned(),
            None => String::new(),
        };
        // A size that was typed with the columns first may be why no table or book has helped.
        let board = game.rules.diagram(&position).map(|diagram| diagram.board);
        let size = board
            .filter(|it| it.rows != it.columns)
            .filter(|it| game.spec.contains(&format!(":{}x{}", it.rows, it.columns)))
            .map(|it| format!(", on {} rows and {} columns,", it.rows, it.columns))
            .unwrap_or_default();
        let search =
            format!("A search of {positions} positions in {time}{size} has proved {proved}");
        let missing = missing().reworded(|reason| format!("{reason}. {search}{kept}"));
        let remedy = missing.remedy().cloned().unwrap_or(Remedy::AllowTime);
        Err(missing.with_remedy(remedy).of_kind(ErrorKind::NoTable))
    }

    fn gathered(&self, look: &dyn Fn() -> Result<()>) -> Result<()> {
        gathered(self.tables.store(), look)
    }

    fn stored_metric(&self, metric: Metric) -> Metric {
        self.tables.game.stored_metric(metric)
    }
}
