//! How a game's theory asks for values from tables, without knowing where those are kept.

use super::answer::Source;
use super::definition::Game;
use super::value::Value;
use crate::error::{Error, Result};
use crate::metric::Metric;

/// A value, and where it came from.
pub(crate) type Found = (Value, Source);

/// The means of valuing positions of one game.
pub(crate) trait Lookup<G: Game> {
    /// From a table at hand that holds the position.
    fn stored(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>>;
    /// From a table solved on the spot, if a small enough one holds the position.
    fn solved(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>>;
    /// The error for a position that has neither, with the table to generate as its remedy.
    fn missing(&self, metric: Metric, position: &G::Position) -> Error;

    /// The result of `look`, whose reads of a site are fetched together. It may be run many times.
    fn gathered<T>(&self, look: &dyn Fn() -> Result<T>) -> Result<T>;

    fn stored_or_solved(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>> {
        match self.stored(metric, position)? {
            None => self.solved(metric, position),
            found => Ok(found),
        }
    }
}
