//! The knight game and knight's tours: a table where there is one, else a matching or a search.

mod matching;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod tours;

use std::sync::Arc;

pub(crate) use self::rules::Knight;
use crate::error::Result;
use crate::game::{About, Answer, AnyGame, Game, Metric, Outcome, Request, Source, Step, Value};
use crate::kernels::subset::{self, Field, Play, SubsetIndex, SubsetKernel};
use crate::metric::Reason;
use crate::model::{
    AnyIndex, BulkCheck, Census, CountParts, Found, FullCheck, Goal, Holder, IndexOf, Lookup,
    Parts, Tabulation, Tally, Theory, Tuned, any_index, best_line, standard_answer,
};
use crate::slabs::{Estimate, Solver};

impl Knight {
    /// A maximum matching gives outcomes, and only under normal play.
    fn can_match(&self, metric: Metric) -> bool {
        metric == Metric::Outcome && self.scheme.play == Play::Knight && !self.is_misere()
    }

    fn uses_matching(&self, metric: Metric, field: &Field, lookup: &Lookup<Self>) -> Result<bool> {
        Ok(self.can_match(metric) && lookup.stored(metric, field)?.is_none())
    }
}

impl Tuned for Knight {
    const VARIANTS: &[About] = &[About::new("knight-tour:3x4", "N.../..../....")
        .spec("knight-tour:RxC")
        .aliases(&["knights-tour", "knight-tours", "tour"])
        .rules(
            "A lone player puts a knight on any square, and then makes knight's moves to squares \
             not yet visited. A win means that all remaining squares can still be visited.",
        )
        .notation(
            "Rows joined by /, with . for a free square, x for a visited one and N for the \
             knight. A move is the square reached, such as r3c2. --line prints a tour and --count \
             counts them. With --closed a tour must end a knight's move from where it starts: the \
             knight's square, or the one it is placed on.",
        )
        .limits(
            "Tables and counts up to 30 squares. On boards up to 64x64 a tour is found by a \
             search, which may give up.",
        )
        .stage("squares not yet visited")
        .solitaire()
        .compared_by_size()];

    fn spec(&self) -> String {
        self.standard_spec()
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory().census().bulk_check()
    }
}

impl Tabulation for Knight {
    fn refusal(&self, metric: Metric, _: &AnyGame) -> Option<Reason> {
        (self.is_tour() && metric != Metric::Outcome).then_some("it has only one player")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        Ok(SubsetIndex::new(self.scheme)?.estimate(metric))
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), SubsetIndex::new(self.scheme)?.into())
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(SubsetKernel::new(index.get(), metric))
    }
}

impl Theory for Knight {
    #[inline]
    fn value(&self, metric: Metric, field: &Field, lookup: &Lookup<Self>) -> Result<Found> {
        match lookup.stored(metric, field)? {
            Some(found) => Ok(found),
            None if self.is_tour() => self.tour_value(field),
            None if self.can_match(metric) => {
                let wins = self.winning_move(field).is_some();
                Ok((if wins { Outcome::Win } else { Outcome::Loss }.into(), Source::Theory))
            }
            None => lookup.solved_or_searched(metric, field),
        }
    }

    fn child_values(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &Lookup<Self>,
    ) -> Result<impl FnMut(&usize, &Field) -> Result<Value>> {
        let winning =
            self.uses_matching(metric, field, lookup)?.then(|| self.winning_squares(field));
        Ok(move |&square: &usize, child: &Field| match &winning {
            Some(winning) if winning.has(square) => Ok(Outcome::Loss.into()),
            Some(_) => Ok(Outcome::Win.into()),
            None => Ok(self.value(metric, child, lookup)?.0),
        })
    }

    fn line(&self, field: &Field, request: &Request, lookup: &Lookup<Self>) -> Result<Vec<Step>> {
        if self.uses_matching(request.metric, field, lookup)? {
            self.matched_line(field, request)
        } else {
            best_line(self, field, request, lookup)
        }
    }

    fn answer(&self, field: &Field, request: &Request, lookup: &Lookup<Self>) -> Result<Answer> {
        if self.is_tour() {
            self.tour_answer(field, request, lookup)
        } else {
            standard_answer(self, field, request, lookup)
        }
    }

    fn extras(&self) -> &'static [&'static str] {
        if self.is_tour() { &["count", "closed"] } else { &[] }
    }
}

impl Census for Knight {
    fn tally(&self, table: Holder, count_parts: CountParts) -> Option<Result<Tally>> {
        table.is_own.then(|| {
            let (mut tally, empty) = (subset::tally(table, count_parts)?, table.rules.start());
            let value = table.metric.decode(table.code(&empty, &|slot| table.codes.get(slot))?);
            tally.add(table.rules.stage(&empty), value, 1, table.index.slot(&empty)?);
            Ok(tally)
        })
    }
}

impl BulkCheck for Knight {
    fn check<'a>(&'a self, table: Holder<'a>) -> Result<Box<dyn FullCheck + 'a>> {
        subset::bulk_check(table)
    }
}
