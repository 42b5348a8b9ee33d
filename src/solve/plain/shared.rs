//! What the three ways of numbering a game's positions have in common.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Game, at_position, stored_form};
use crate::metric::Metric;
use crate::model::Audit;
use crate::solve::tiers::MOST_OPEN_SLOTS;
use crate::text::quote;

/// A game that is to be solved from its rules alone.
pub(crate) struct Plain<G> {
    pub(super) game: Arc<G>,
    pub(super) spec: String,
    pub(super) audit: Option<Arc<dyn Audit>>,
}

impl<G> Clone for Plain<G> {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), spec: self.spec.clone(), audit: self.audit.clone() }
    }
}

impl<G: Game> Plain<G> {
    pub(crate) fn new(game: G, spec: String) -> Self {
        Self { game: Arc::new(game), spec, audit: None }
    }

    pub(super) fn stored_metric(&self, metric: Metric) -> Metric {
        if self.game.longest_play().is_some() { metric } else { metric.in_cycles() }
    }

    pub(super) fn name(&self, position: &G::Position) -> String {
        quote(&self.game.write(position))
    }

    /// A position outside the table is refused, since play from it may never come in.
    #[cold]
    pub(super) fn outside(&self, position: &G::Position) -> Error {
        Error::bad_input(format!(
            "{} cannot be reached from the start of {}; choose a start that leads to it",
            self.name(position),
            self.spec
        ))
    }
}

/// Room for a position's text and value.
pub(super) const TEXT_AND_VALUE_BYTES: u64 = 10;

/// Appends the canonical image of each position one move away.
pub(super) fn canonical_children<G: Game>(
    game: &G,
    position: &G::Position,
    found: &mut Vec<G::Position>,
) {
    let _ = at_position(game, position, || {
        game.moves(position, |_, child: &_| {
            found.push(stored_form(game, child));
            ControlFlow::Continue(())
        })
    });
}

pub(super) fn check_count(positions: u64) -> Result<()> {
    if positions <= MOST_OPEN_SLOTS {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "a game without tiers is limited to {MOST_OPEN_SLOTS} positions; give it tiers, or choose \
         a smaller one"
    )))
}
