//! Looking positions up.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::draw::Picture;
use crate::error::Result;
use crate::game::{Answer, AnyPosition, Metric, Outcome, Request, Situation, Step, Value};
use crate::probe::{GameProber, POSITIONS_SHARED_OUT, Query, find_each};
use crate::progress::Cancel;
use crate::search::Allowance;

/// Answers probes of one game. Clones share their open tables, and any thread may use them.
///
/// A position that no table at hand holds is solved on the spot if that is quick, and otherwise
/// searched for [a time](crate::Tablebase::time). After that the probe fails with
/// [`ErrorKind::NoTable`](crate::ErrorKind::NoTable). A table that is generated or mended later
/// comes into use.
///
/// ```
/// use tablebase::{Outcome, Tablebase};
///
/// let cram = Tablebase::new("tables").open("cram:2x3")?;
/// // As text, and as a bitboard of the free cells.
/// assert_eq!(cram.value("..x/..x")?.outcome, Outcome::Loss);
/// assert_eq!(cram.value(&0b011_011)?.outcome, Outcome::Loss);
///
/// let every_board: Vec<u64> = (0..1 << 6).collect();
/// assert!(cram.values(&every_board).iter().all(Result::is_ok));
/// # Ok::<(), tablebase::Error>(())
/// ```
#[derive(Clone)]
pub struct Prober {
    pub(super) prober: Arc<GameProber>,
    pub(super) metric: Metric,
    pub(super) cancel: Cancel,
}

impl Prober {
    /// The value of a position and of each move. `"start"` is the start of any game.
    pub fn probe(&self, position: &str) -> Result<Answer> {
        self.ask(position, &Request::new().moves(true))
    }

    /// Best play from a position to the end.
    pub fn line(&self, position: &str) -> Result<Vec<Step>> {
        Ok(self.ask(position, &Request::new().line(true))?.line)
    }

    /// The value of a position, and whatever else is requested.
    pub fn ask<'a>(&self, position: impl Into<Query<'a>>, request: &Request) -> Result<Answer> {
        self.prober.probe(position.into(), &Request { metric: self.metric, ..*request })
    }

    /// [Asks](Prober::ask) about each position, and gives in order what `keep` makes of the answers.
    ///
    /// A large batch is read as by [`Prober::values`], before this returns, so `keep` should drop
    /// what is not needed. Without a table, some hundreds are answered as the iterator comes to them.
    pub fn ask_each<'a, T: Send + Sync>(
        &self,
        positions: impl IntoIterator<Item: Into<Query<'a>>>,
        request: &Request,
        keep: impl Fn(Answer) -> T + Sync,
    ) -> impl Iterator<Item = Result<T>> {
        let queries: Vec<Query> = positions.into_iter().map(Into::into).collect();
        let ask = move |query: Query| self.cancel.check().and_then(|()| self.ask(query, request));
        let found = find_each(
            queries.len(),
            |visit| self.prober.in_table_order(&queries, self.metric, visit),
            |query| ask(query).ok().map(&keep),
        );
        let (mut all, asked) =
            (queries.into_iter().zip(found), Request { metric: self.metric, ..*request });
        let (mut some, mut quick) = (Vec::new().into_iter(), Vec::new().into_iter());
        std::iter::from_fn(move || {
            if some.len() == 0 {
                some = Vec::from_iter(all.by_ref().take(POSITIONS_SHARED_OUT)).into_iter();
                let rest = Vec::from_iter(
                    some.as_slice().iter().filter(|it| it.1.is_none()).map(|it| it.0),
                );
                let find = |nth: usize, limits: &_| {
                    self.cancel.check().ok()?;
                    self.prober
                        .probe_within(rest[nth], &asked, &Allowance::new(limits))
                        .ok()
                        .map(&keep)
                };
                // A longer answer could leave moves undecided that its whole time would not.
                let count = if asked.is_brief() { rest.len() } else { 0 };
                quick = self.prober.each_on_one_thread(count, &find).into_iter();
            }
            let (query, found) = some.next()?;
            Some(found.or_else(|| quick.next()?).map_or_else(|| ask(query).map(&keep), Ok))
        })
    }

    /// Plays `moves`, separated by spaces, from a position. It needs no table.
    pub fn after<'a>(&self, position: impl Into<Query<'a>>, moves: &str) -> Result<Vec<Step>> {
        self.prober.after(position.into(), moves)
    }

    /// [Asks](Prober::ask) about the position [after](Prober::after) some moves.
    ///
    /// ```
    /// let request = tablebase::Request::new().why(true);
    /// let chomp = tablebase::Tablebase::new("tables").open("chomp:3x3")?;
    /// let answer = chomp.ask_after("start", "r2c2 r1c3", &request)?;
    /// assert_eq!(answer.position, "2,1,1");
    /// assert_eq!(answer.why.unwrap().turn[0].name, "r3c1");
    /// # Ok::<(), tablebase::Error>(())
    /// ```
    pub fn ask_after<'a>(
        &self,
        position: impl Into<Query<'a>>,
        moves: &str,
        request: &Request,
    ) -> Result<Answer> {
        let first = position.into();
        let after = self.after(first, moves)?;
        let answer =
            self.ask(after.last().map_or(first, |last| (&last.position).into()), request)?;
        Ok(Answer { after, ..answer })
    }

    /// A picture of a position, which needs no table. [`Answer::picture`] marks the winning moves.
    pub fn draw<'a>(&self, position: impl Into<Query<'a>>) -> Result<Picture> {
        self.prober.draw(position.into())
    }

    /// Refuses a request that no position of this game could satisfy.
    pub fn check(&self, request: &Request) -> Result<()> {
        self.prober.check(&Request { metric: self.metric, ..*request })
    }

    /// The value alone, which is quickest. A position given as numbers is not parsed, and nothing
    /// is allocated for it.
    #[inline]
    pub fn value<'a>(&self, position: impl Into<Query<'a>>) -> Result<Value> {
        self.prober.value(position.into(), self.metric)
    }

    /// The same for a position of your own game, of the type that
    /// [`Game::Position`](crate::game::Game::Position) names.
    #[inline]
    pub fn value_of<P: Any + Send + Sync>(&self, position: &P) -> Result<Value> {
        self.value(Query::Typed(position))
    }

    /// The value of each position, in order. A large batch is read in the table's own order and
    /// on all cores, which is many times quicker than one by one.
    pub fn values<'a>(
        &self,
        positions: impl IntoIterator<Item: Into<Query<'a>>>,
    ) -> Vec<Result<Value>> {
        let queries: Vec<Query> = positions.into_iter().map(Into::into).collect();
        let values = self.prober.values(&queries, self.metric, (&self.cancel, false));
        values.into_iter().map(|value| value.expect("none is left out")).collect()
    }

    /// The same, but it stops at a failure, and names that position's index.
    pub fn all_values<'a>(
        &self,
        positions: impl IntoIterator<Item: Into<Query<'a>>>,
    ) -> Result<Vec<Value>> {
        let queries: Vec<Query> = positions.into_iter().map(Into::into).collect();
        self.values_unless(&queries, &|index| index)
    }

    /// `index_of` gives the index that an error names.
    pub(super) fn values_unless(
        &self,
        queries: &[Query],
        index_of: &dyn Fn(usize) -> usize,
    ) -> Result<Vec<Value>> {
        let values = self.prober.values(queries, self.metric, (&self.cancel, true));
        let failure = values.iter().enumerate().find_map(|(nth, value)| {
            Some(value.as_ref()?.clone().err()?.at(format_args!("at index {}", index_of(nth))))
        });
        failure.map_or_else(|| Ok(values.into_iter().filter_map(|it| it?.ok()).collect()), Err)
    }

    /// Stops [`Prober::values`] and [`Prober::ask_each`] soon after `flag` is set. The positions
    /// that are left then fail with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    #[must_use]
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Cancel(Some(flag)), ..self }
    }

    /// Whether a table at hand holds the position, so that a probe needs no solving.
    pub fn is_stored<'a>(&self, position: impl Into<Query<'a>>) -> Result<bool> {
        self.prober.is_stored(position.into(), self.metric)
    }

    /// The position's picture and legal moves, from the rules alone.
    pub fn situation<'a>(&self, position: impl Into<Query<'a>>) -> Result<Situation> {
        self.prober.situation(position.into())
    }

    /// Reads a position once, to look it up many times.
    pub fn position(&self, position: &str) -> Result<Position> {
        let parsed = self.prober.read(position.into())?.into_owned().into();
        Ok(Position { parsed, prober: self.prober.clone() })
    }

    /// The metric that it answers by.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The same game by another metric, sharing the open tables.
    pub fn with_metric(&self, metric: Metric) -> Result<Self> {
        let other = Self { metric, ..self.clone() };
        other.check(&Request::default()).map(|()| other)
    }

    /// Another size of the same game. Where one size holds the positions of another, what has been
    /// solved on the spot is shared.
    pub fn resized(&self, spec: &str) -> Result<Self> {
        Self { prober: self.prober.resized(spec)?.into(), ..self.clone() }.with_metric(self.metric)
    }
}

/// A position that has been read, tied to the [`Prober`] that read it.
pub struct Position {
    prober: Arc<GameProber>,
    parsed: Box<AnyPosition>,
}

impl Position {
    /// The outcome for the player to move.
    pub fn outcome(&self) -> Result<Outcome> {
        Ok(self.prober.value(Query::Typed(&*self.parsed), Metric::Outcome)?.outcome)
    }
}

impl fmt::Debug for Prober {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Prober").field("metric", &self.metric).finish_non_exhaustive()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Position").finish_non_exhaustive()
    }
}
