//! Any game's [`Theory`] behind a pointer.

use super::lookup::{Found, Lookup, Values};
use super::theory::{Theory, Valuer};
use crate::error::Result;
use crate::game::ranking::Choose;
use crate::game::{Answer, AnyGame, AnyPosition, Request, Step};
use crate::metric::Metric;

/// For a game that has none.
impl Theory for AnyGame {}

/// What the engine calls of any game's [`Theory`].
pub(crate) trait AnyTheory: Send + Sync {
    fn value(&self, metric: Metric, position: &AnyPosition, values: &dyn Values) -> Result<Found>;
    fn answer(
        &self,
        position: &AnyPosition,
        request: &Request,
        values: &dyn Values,
    ) -> Result<Answer>;
    fn extras(&self) -> &'static [&'static str];
    fn valuer(&self) -> Option<Valuer<AnyGame>>;
    fn chosen_step(&self, position: &AnyPosition, choose: Choose) -> Result<Step>;
}

impl<G: Theory> AnyTheory for G {
    fn value(&self, metric: Metric, position: &AnyPosition, values: &dyn Values) -> Result<Found> {
        Theory::value(self, metric, position.get(), &Lookup::new(values))
    }

    fn answer(
        &self,
        position: &AnyPosition,
        request: &Request,
        values: &dyn Values,
    ) -> Result<Answer> {
        Theory::answer(self, position.get(), request, &Lookup::new(values))
    }

    fn extras(&self) -> &'static [&'static str] {
        Theory::extras(self)
    }

    fn valuer(&self) -> Option<Valuer<AnyGame>> {
        let mut valuer = Theory::valuer(self)?;
        Some(Box::new(move |position| valuer(position.get())))
    }

    fn chosen_step(&self, position: &AnyPosition, choose: Choose) -> Result<Step> {
        Theory::chosen_step(self, position.get(), choose)
    }
}
