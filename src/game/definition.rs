//! What a game provides beyond its rules, and what it may ask of the tables at hand.

use std::sync::Arc;

use serde::Serialize;

use super::answer::{Answer, Request, Source, Step, best_line, option_values, standard_answer};
use super::rules::{Index, Rules};
use super::spec::Spec;
use super::value::{Metric, Value};
use crate::error::{Error, Result};
use crate::slabs::{Estimate, Solver};
use crate::solve::{General, Task};
use crate::table::TableFile;

/// A game as `tablebase games` describes it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct About {
    /// What a spec has before the colon.
    pub name: &'static str,
    /// Other names that are understood.
    pub aliases: &'static [&'static str],
    /// The form of its specs.
    pub spec: &'static str,
    /// How it is played.
    pub rules: &'static str,
    /// How positions and moves are written.
    pub notation: &'static str,
    /// The sizes that are accepted.
    pub limits: &'static str,
    /// A spec.
    pub example_spec: &'static str,
    /// A position of that spec.
    pub example_position: &'static str,
}

/// A game that the catalogue can list and make from a spec.
pub(crate) trait Listed: Game {
    /// One entry for each name that this type plays under.
    const ABOUT: &'static [About];

    /// An error need only name the fault; the catalogue adds an example.
    fn from_spec(spec: &Spec) -> Result<Self>;
}

/// How positions and moves are written.
pub(crate) trait Notation: Rules {
    /// Reads a position as typed. An error need only name the fault; the caller adds an example.
    fn parse(&self, text: &str) -> Result<Self::Position>;
    fn write(&self, position: &Self::Position) -> String;
    fn write_move(&self, step: &Self::Move) -> String;

    /// A picture in whole lines, or nothing where the text says it all.
    fn draw(&self, _position: &Self::Position) -> String {
        String::new()
    }

    /// Where the sides differ: the name of the one to move, and of the other.
    fn sides(&self, _position: &Self::Position) -> Option<[&'static str; 2]> {
        None
    }
}

/// A value, and where it came from.
pub(crate) type Found = (Value, Source);

/// The means of valuing positions of one game.
pub(crate) trait Lookup<G: Game> {
    /// From a table at hand that holds the position.
    fn stored(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>>;
    /// From a table solved on the spot, if a small enough one holds the position.
    fn solved(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>>;
    /// The error for a position that has neither, with the command that would make its table.
    fn missing(&self, metric: Metric, position: &G::Position) -> Error;

    fn stored_or_solved(&self, metric: Metric, position: &G::Position) -> Result<Option<Found>> {
        match self.stored(metric, position)? {
            None => self.solved(metric, position),
            found => Ok(found),
        }
    }
}

/// One game at one size. Cloning must be cheap.
pub(crate) trait Game: Notation + Clone {
    type Index: Index<Position = Self::Position>;

    /// The spec in its standard spelling.
    fn spec(&self) -> String;

    /// What the table is stored under, in at most 200 bytes. A game read from a file gives
    /// `name:DIGEST` here, which ties the table to the content.
    fn table_name(&self) -> String {
        self.spec()
    }

    /// Refuses a metric that does not apply, by way of [`refuse_metric`].
    fn check_metric(&self, _metric: Metric) -> Result<()> {
        Ok(())
    }

    /// What generating takes, or why this size can have no table. Called before [`Game::index`].
    fn estimate(&self, metric: Metric) -> Result<Estimate>;

    /// The number of positions, for a game whose estimate gives it only roughly.
    fn positions(&self, metric: Metric) -> Result<u64> {
        Ok(self.estimate(metric)?.positions)
    }

    /// The index of a new table, or of a `stored` one, whose sections it may read.
    fn index(&self, stored: Option<&Arc<TableFile>>) -> Result<Self::Index>;

    /// The index of a new table, for a game that must search for it within the task's limits.
    fn index_within(&self, _task: &Task) -> Result<Self::Index> {
        self.index(None)
    }

    /// What `info` adds for this game, given a way to read its table.
    fn facts(
        &self,
        _value_of: impl Fn(&Self::Position) -> Result<Value>,
    ) -> Result<Vec<(&'static str, serde_json::Value)>> {
        Ok(Vec::new())
    }

    /// A bound on the stored codes; see [`Metric::largest_code`].
    fn largest_code(&self, metric: Metric) -> u64;

    fn solver<'a>(&'a self, index: &'a Self::Index, metric: Metric) -> Box<dyn Solver + 'a> {
        self.general_solver(index, metric)
    }

    fn general_solver<'a>(
        &'a self,
        index: &'a Self::Index,
        metric: Metric,
    ) -> Box<dyn Solver + 'a> {
        Box::new(General::new(self, index, metric, self.largest_code(metric)))
    }

    /// For a game whose positions keep their value on other boards: a measure of this board, by
    /// which the smallest table that will do is chosen.
    fn nesting_size(&self) -> Option<u64> {
        None
    }

    /// A position of `host` that is worth the same, if it has one.
    fn fit(&self, _position: &Self::Position, _host: &Self) -> Option<Self::Position> {
        None
    }

    /// The smallest game that the position [fits](Game::fit).
    fn smallest_holding(&self, _position: &Self::Position) -> Self {
        self.clone()
    }

    /// A position's value. A game with theory adds it here.
    #[inline]
    fn value(
        &self,
        metric: Metric,
        position: &Self::Position,
        lookup: &impl Lookup<Self>,
    ) -> Result<Found> {
        lookup.stored_or_solved(metric, position)?.ok_or_else(|| lookup.missing(metric, position))
    }

    /// The values of all of a position's options, for a game that finds them faster together.
    fn option_values(
        &self,
        metric: Metric,
        _position: &Self::Position,
        options: &[(Self::Move, Self::Position)],
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Value>> {
        option_values(self, metric, options, lookup)
    }

    /// Best play to the end.
    fn line(
        &self,
        metric: Metric,
        position: &Self::Position,
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Step>> {
        best_line(self, metric, position, lookup)
    }

    /// All that a probe says. A game with more to say adds to [`standard_answer`].
    fn answer(
        &self,
        position: &Self::Position,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        standard_answer(self, position, request, lookup)
    }

    /// The flags of `probe` that only some games take, and that this one does.
    fn probe_flags(&self) -> &'static [&'static str] {
        &[]
    }
}

/// Fails if `metric` is the `refused` one. `reason` follows "because".
pub(crate) fn refuse_metric(
    metric: Metric,
    refused: Metric,
    spec: &str,
    reason: &str,
) -> Result<()> {
    if metric != refused {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "{spec} has no {metric}s, because {reason}; use --metric outcome"
    )))
}
