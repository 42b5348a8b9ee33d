//! How a game's theory asks for values from tables, without knowing where those are kept.

use std::cell::Cell;
use std::marker::PhantomData;

use crate::error::{Error, Result};
use crate::game::{AnyPosition, Game, Source};
use crate::metric::{Metric, Value};

/// A value, and where it came from.
pub(crate) type Found = (Value, Source);

/// The means of valuing the positions of one game.
pub(crate) trait Values {
    /// From a table at hand that holds the position.
    fn stored(&self, metric: Metric, position: &AnyPosition) -> Result<Option<Found>>;
    /// From a table solved on the spot, if a small enough one holds the position.
    fn solved(&self, metric: Metric, position: &AnyPosition) -> Result<Option<Found>>;
    /// The error for a position that has neither, with the table to generate as its remedy.
    fn missing(&self, metric: Metric, position: &AnyPosition) -> Error;
    /// By search. If that does not end in time, the error is `missing`'s with what it has proved.
    fn searched(
        &self,
        metric: Metric,
        position: &AnyPosition,
        missing: &dyn Fn() -> Error,
    ) -> Result<Found>;
    /// Runs `look`, perhaps many times, so that its reads of a site are fetched together.
    fn gathered(&self, look: &dyn Fn() -> Result<()>) -> Result<()>;
    /// What moves are ranked by, which may be more than is asked for.
    fn stored_metric(&self, metric: Metric) -> Metric;
}

/// [`Values`], for the positions of `G`.
pub(crate) struct Lookup<'a, G>(pub(super) &'a dyn Values, PhantomData<G>);

impl<'a, G: Game> Lookup<'a, G> {
    pub(crate) fn new(values: &'a dyn Values) -> Self {
        Self(values, PhantomData)
    }

    #[inline]
    pub(crate) fn stored(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>> {
        self.0.stored(metric, &AnyPosition::of(position))
    }

    pub(crate) fn solved(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>> {
        self.0.solved(metric, &AnyPosition::of(position))
    }

    pub(crate) fn missing(&self, metric: Metric, position: &G::Position) -> Error {
        self.0.missing(metric, &AnyPosition::of(position))
    }

    #[inline]
    pub(crate) fn stored_or_solved(
        &self,
        metric: Metric,
        position: &G::Position,
    ) -> Result<Option<Found>> {
        match self.stored(metric, position)? {
            None => self.solved(metric, position),
            found => Ok(found),
        }
    }

    pub(crate) fn searched(
        &self,
        metric: Metric,
        position: &G::Position,
        missing: impl Fn() -> Error,
    ) -> Result<Found> {
        self.0.searched(metric, &AnyPosition::of(position), &missing)
    }

    /// For a position that no table at hand holds.
    pub(crate) fn solved_or_searched(
        &self,
        metric: Metric,
        position: &G::Position,
    ) -> Result<Found> {
        match self.solved(metric, position)? {
            Some(found) => Ok(found),
            None => self.searched(metric, position, || self.missing(metric, position)),
        }
    }

    pub(super) fn gathered<T>(&self, look: impl Fn() -> Result<Option<T>>) -> Result<Option<T>> {
        let found = Cell::new(None);
        self.0.gathered(&|| look().map(|it| found.set(it)))?;
        Ok(found.take())
    }
}
