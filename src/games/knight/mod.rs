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
use crate::game::grid::Cells;
use crate::game::{
    About, Answer, CountParts, Found, Game, Holder, Lookup, Metric, Outcome, Request, Source, Step,
    TableIndex, Tally, Tuned, Value, best_line, misere_option, refuse_metric, standard_answer,
};
use crate::kernels::subset::{self, Field, Play, SubsetIndex, SubsetKernel};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;

impl Knight {
    /// A maximum matching gives outcomes, and only under normal play.
    fn can_match(&self, metric: Metric) -> bool {
        metric == Metric::Outcome && self.scheme.play == Play::Knight && !self.is_misere()
    }

    fn uses_matching(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &impl Lookup<Self>,
    ) -> Result<bool> {
        Ok(self.can_match(metric) && lookup.stored(metric, field)?.is_none())
    }
}

impl Tuned for Knight {
    type Index = SubsetIndex;

    const VARIANTS: &[About] = &[About::new("knight-tour:3x4", "N.../..../....")
        .spec("knight-tour:RxC")
        .aliases(&["knights-tour", "knight-tours", "tour"])
        .rules(
            "The same moves, for one player. A win means that all remaining squares can still be \
             visited.",
        )
        .notation(
            "As for the knight game. --line prints a tour and --count counts them. With --closed \
             a tour must end a knight's move from where it starts: the knight's square, or the \
             one it is placed on.",
        )
        .limits(
            "Tables and counts up to 30 squares. On boards up to 64x64 a tour is found by a \
             search, which may give up.",
        )
        .stage("squares not yet visited")
        .solitaire()
        .compared_by_size()];

    fn spec(&self) -> String {
        let about = if self.is_tour() { &Self::VARIANTS[0] } else { &Self::ABOUT };
        format!("{}:{}{}", about.name, self.board(), misere_option(self.is_misere()))
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        if !self.is_tour() || metric == Metric::Outcome {
            return Ok(());
        }
        refuse_metric(metric, metric, &self.spec(), "it has only one player")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        Ok(SubsetIndex::new(self.scheme)?.estimate(metric))
    }

    fn table_index(&self, _stored: Option<&Arc<TableFile>>) -> Result<SubsetIndex> {
        SubsetIndex::new(self.scheme)
    }

    fn solver<'a>(&'a self, index: &'a SubsetIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        Box::new(SubsetKernel::new(index, metric))
    }

    fn nesting_size(&self) -> Option<u64> {
        Some(self.board().cells() as u64)
    }

    fn fit(&self, field: &Field, host: &Self) -> Option<Field> {
        let (_, place) = self
            .board()
            .placement(&field.free, host.board())
            .filter(|_| self.scheme.is_same_game(host.scheme))?;
        Some(Field {
            free: Cells::of(host.board(), field.free.iter().map(&place)),
            plane: field.plane.map(place),
        })
    }

    fn smallest_holding(&self, field: &Field) -> Self {
        Self::new(self.scheme.on(self.board().bounds(&field.free).1))
    }

    #[inline]
    fn value(&self, metric: Metric, field: &Field, lookup: &impl Lookup<Self>) -> Result<Found> {
        match lookup.stored(metric, field)? {
            Some(found) => Ok(found),
            None if self.is_tour() => self.tour_value(field),
            None if self.can_match(metric) => {
                let winning = self.winning_squares(field);
                let wins = self.first_move(field, |square| winning.has(square)).is_some();
                Ok((if wins { Outcome::Win } else { Outcome::Loss }.into(), Source::Theory))
            }
            None => lookup.solved(metric, field)?.ok_or_else(|| lookup.missing(metric, field)),
        }
    }

    fn child_values(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &impl Lookup<Self>,
    ) -> Result<impl FnMut(&usize, &Field) -> Result<Value>> {
        let winning =
            self.uses_matching(metric, field, lookup)?.then(|| self.winning_squares(field));
        Ok(move |&square: &usize, child: &Field| match &winning {
            Some(winning) if winning.has(square) => Ok(Outcome::Loss.into()),
            Some(_) => Ok(Outcome::Win.into()),
            None => Ok(self.value(metric, child, lookup)?.0),
        })
    }

    fn line(
        &self,
        field: &Field,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Step>> {
        if self.uses_matching(request.metric, field, lookup)? {
            self.matched_line(field, request)
        } else {
            best_line(self, field, request, lookup)
        }
    }

    fn answer(
        &self,
        field: &Field,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        if self.is_tour() {
            self.tour_answer(field, request, lookup)
        } else {
            standard_answer(self, field, request, lookup)
        }
    }

    fn tally(&self, table: Holder<Self>, count_parts: CountParts) -> Option<Result<Tally>> {
        let Holder { game, metric, index, codes } = table;
        (game.spec() == self.spec()).then(|| {
            let mut tally = subset::tally(index, (codes, metric), count_parts)?;
            let empty = self.start();
            let code = self.look_up(index, metric, &empty, &|slot| codes.get(slot))?;
            tally.add(self.stage(&empty), metric.decode(code), 1, index.slot(&empty)?);
            Ok(tally)
        })
    }

    fn extras(&self) -> &'static [&'static str] {
        if self.is_tour() { &["count", "closed"] } else { &[] }
    }
}
