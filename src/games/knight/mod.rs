//! The knight game and knight's tours.

mod matching;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod tours;

use std::sync::Arc;

pub(crate) use self::rules::Knight;
use crate::error::Result;
use crate::game::grid::{Board, Cells};
use crate::game::{
    About, Answer, Found, Game, Listed, Lookup, Metric, Outcome, Request, Rules, Source, Spec,
    Step, Value, best_line, option_values, refuse_metric, standard_answer,
};
use crate::kernels::subset::{self, Field, Kind, SubsetIndex, SubsetKernel};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;

const LONGEST_SIDE: u64 = 64;

impl Listed for Knight {
    const ABOUT: &'static [About] = &[
        About {
            name: "knight",
            aliases: &["knight-game", "knights"],
            spec: "knight:RxC",
            rules: "The first move puts a knight on any square. Each later move is a knight's move \
                    to a square not yet visited. Whoever cannot move loses.",
            notation: "Rows joined by /, with . for a free square, x for a visited one and N for the \
                       knight. With no N, the next move places it. A move is the square reached, \
                       such as r3c2.",
            limits: "Tables up to 30 squares. Outcomes on boards up to 64x64 come from a maximum matching.",
            example_spec: "knight:3x4",
            example_position: "x.../..N./....",
        },
        About {
            name: "knight-tour",
            aliases: &["knights-tour", "knight-tours", "tour"],
            spec: "knight-tour:RxC",
            rules: "The same moves, for one player. A win means that all remaining squares can still be visited.",
            notation: "As for the knight game. --line prints a tour and --count counts them. With \
                       --closed a tour must end a knight's move from where it starts: the knight's \
                       square, or the one it is placed on.",
            limits: "Tables and counts up to 30 squares. On boards up to 64x64 a tour is found by \
                     a search, which may give up.",
            example_spec: "knight-tour:3x4",
            example_position: "N.../..../....",
        },
    ];

    fn from_spec(spec: &Spec) -> Result<Self> {
        spec.flags([])?;
        let (rows, columns) = spec.board(LONGEST_SIDE)?;
        let kind = if spec.name == "knight" { Kind::Knight } else { Kind::Tour };
        Ok(Self::new(kind, Board { rows, columns }))
    }
}

impl Knight {
    fn uses_matching(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &impl Lookup<Self>,
    ) -> Result<bool> {
        Ok(metric == Metric::Outcome
            && !self.is_solitaire()
            && lookup.stored(metric, field)?.is_none())
    }
}

impl Game for Knight {
    type Index = SubsetIndex;

    fn spec(&self) -> String {
        format!("{}:{}", Self::ABOUT[usize::from(self.is_solitaire())].name, self.board())
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        if !self.is_solitaire() || metric == Metric::Outcome {
            return Ok(());
        }
        refuse_metric(metric, metric, &self.spec(), "it has only one player")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        subset::estimate(self.scheme, metric)
    }

    fn index(&self, _stored: Option<&Arc<TableFile>>) -> Result<SubsetIndex> {
        SubsetIndex::new(self.scheme)
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.scheme.longest_game())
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
            .filter(|_| host.scheme.kind == self.scheme.kind)?;
        Some(Field {
            free: Cells::of(host.board(), field.free.iter().map(&place)),
            plane: field.plane.map(place),
        })
    }

    fn smallest_holding(&self, field: &Field) -> Self {
        Self::new(self.scheme.kind, self.board().bounds(&field.free).1)
    }

    #[inline]
    fn value(&self, metric: Metric, field: &Field, lookup: &impl Lookup<Self>) -> Result<Found> {
        match lookup.stored(metric, field)? {
            Some(found) => Ok(found),
            None if self.is_solitaire() => self.tour_value(field),
            None if metric == Metric::Outcome => {
                let winning = self.winning_squares(field);
                let wins = self.first_move(field, |square| winning.has(square)).is_some();
                Ok((if wins { Outcome::Win } else { Outcome::Loss }.into(), Source::Theory))
            }
            None => lookup.solved(metric, field)?.ok_or_else(|| lookup.missing(metric, field)),
        }
    }

    fn option_values(
        &self,
        metric: Metric,
        field: &Field,
        options: &[(usize, Field)],
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Value>> {
        if !self.uses_matching(metric, field, lookup)? {
            return option_values(self, metric, options, lookup);
        }
        let winning = self.winning_squares(field);
        Ok(options
            .iter()
            .map(|&(square, _)| {
                if winning.has(square) { Outcome::Loss } else { Outcome::Win }.into()
            })
            .collect())
    }

    fn line(&self, metric: Metric, field: &Field, lookup: &impl Lookup<Self>) -> Result<Vec<Step>> {
        if self.uses_matching(metric, field, lookup)? {
            Ok(self.matched_line(field))
        } else {
            best_line(self, metric, field, lookup)
        }
    }

    fn answer(
        &self,
        field: &Field,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        if self.is_solitaire() {
            self.tour_answer(field, request, lookup)
        } else {
            standard_answer(self, field, request, lookup)
        }
    }

    fn probe_flags(&self) -> &'static [&'static str] {
        if self.is_solitaire() { &["--count", "--closed"] } else { &[] }
    }
}
