//! Searching for a value that no table holds, and the tables that the search ends in.

use std::cmp::Reverse;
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
use crate::text::{counted, duration, rounded};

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
    /// Where a table [lacks distances](GameTable::lacks_distances): whether the search is for
    /// outcomes alone. It then takes that table's wins for immediate, so its distances mean nothing.
    is_for_outcomes: Option<bool>,
}

impl Searches {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, latest: Mutex::default() }
    }

    fn searcher(
        &self,
        tables: &Tables,
        game: &Arc<Model>,
        (scale, metric, time): (Scale, Metric, Duration),
        first: &AnyPosition,
    ) -> Result<Arc<Searcher>> {
        let (mut latest, wants_outcome) = (self.latest.lock(), metric == Metric::Outcome);
        latest.take_if(|it| {
            (&it.game.table_name, it.search.scale) != (&game.table_name, scale)
                || it.is_for_outcomes == Some(!wants_outcome)
        });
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
        let is_for_outcomes =
            opened.iter().any(GameTable::lacks_distances).then_some(wants_outcome);
        let is_kept = self.limits.time > Limits::SHORT && is_for_outcomes != Some(true);
        let folder = tables.store().folder().filter(|_| is_kept);
        let tables = opened.into_iter().map(&mut decode).collect();
        let search = game.new_search(scale, first, bytes.min(self.limits.bytes()), folder)?;
        let searcher = Searcher { game: game.clone(), search, tables, are_quick, is_for_outcomes };
        Ok(latest.insert(searcher.into()).clone())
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
        let file = table.codes.file();
        let is_needless = opened.last().is_some_and(|last| {
            last.game.table_name == table.game.table_name
                && last.stored_metric.serves(table.stored_metric)
        });
        let to_fetch = if file.path().is_none() { file.header().bytes } else { 0 };
        if !is_needless && to_fetch <= fetchable {
            file.stream_part(0..to_fetch, |_| Ok(()))?;
            fetchable -= to_fetch;
            opened.push(table);
        }
        Ok::<(), Error>(())
    };
    let mut others = tables.list_others()?;
    others.sort_by_key(|other| Reverse((other.game.rules.table_size(), other.metric as u8)));
    for candidate in Candidate::own(game).into_iter().chain(others) {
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
            let code = table.holder().code(&fitted, &|slot| decoded.get(slot));
            let value = table.decode(&fitted, code.ok()?);
            Some(if self.is_for_outcomes == Some(true) { value.outcome.after(0) } else { value })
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
        let searcher = searches.searcher(
            self.tables,
            &game,
            (scale, metric, allowance.limits.time),
            &position,
        )?;
        let is_for_outcomes = searcher.is_for_outcomes == Some(true);
        let asked = if is_for_outcomes { metric } else { asked };
        let leaves =
            Leaves { value: &|position| searcher.stored(position), are_quick: searcher.are_quick };
        let leaves = (!searcher.tables.is_empty()).then_some(leaves);
        let proved = match searcher.search.value(
            &position,
            (asked, game.may_repeat()),
            allowance,
            leaves,
        )? {
            Ok(value) if is_for_outcomes => return Ok((value.only(metric), Source::Solved)),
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
            .map(|it| {
                format!(", on {} and {},", counted(it.rows, "row"), counted(it.columns, "column"))
            })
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
