//! Cram and Domineering with their variants: which table, kernel or theory answers for each.

mod bitboards;
mod counting;
mod parts;
mod regions;
mod rules;
mod search;
mod sum;
mod surface;
#[cfg(test)]
mod tests;
mod tiling;
mod values;

use std::ops::RangeInclusive;
use std::sync::Arc;

use self::rules::LONGEST_SIDE;
pub(crate) use self::rules::{Domino, Dominoes};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{
    About, Answer, AnyPosition, Board, Game, Metric, Outcome, Request, Source, Value,
};
use crate::kernels::balanced::{self, BalancedIndex, BalancedKernel};
use crate::kernels::subset::{self, Field, SubsetIndex, SubsetKernel};
use crate::model::{
    AnyIndex, BulkCheck, Census, CountParts, Found, FullCheck, Goal, Holder, IndexOf, Lookup,
    Parts, Tabulation, Tally, Theory, Tuned, Valuer, any_index, standard_answer,
};
use crate::slabs::{Estimate, Solver};

impl Dominoes {
    /// The index of every set of free cells.
    fn subset_index(&self, has_nimbers: bool) -> Result<SubsetIndex> {
        if !self.surface.is_rectangle() {
            Ok(SubsetIndex::of_packing(self.packing_rules()?.clone()))
        } else if has_nimbers && self.adds_parts(Metric::Nimber) {
            SubsetIndex::of_sums(self.scheme)
        } else {
            Ok(SubsetIndex::new(self.scheme)?.without_twins())
        }
    }

    /// The same board with only the reachable positions, if that can have a table.
    fn reachable_only(&self) -> Option<Self> {
        let has_table = !self.has_sides()
            && self.surface.is_rectangle()
            && self.board().cells() <= balanced::MOST_CELLS;
        has_table.then(|| Self { is_reachable_only: true, ..self.clone() })
    }

    /// The error for a position with no table. Where it spans too many cells, the usual one would
    /// advise a table of reachable positions, even if that could not hold it.
    #[cold]
    fn missing(&self, metric: Metric, field: &Field, lookup: &Lookup<Self>) -> Error {
        let smallest = self.smallest_holding(field);
        match smallest.scheme.check_table_size() {
            Err(_) if !smallest.is_reachable_only && self.surface.is_rectangle() => {
                Error::bad_input(format!(
                    "the free cells span {}, and a table that holds them is limited to {} cells; \
                     probe a later position",
                    smallest.board(),
                    self.scheme.most_table_cells()
                ))
            }
            _ => lookup.missing(metric, field),
        }
    }

    /// Whether a position can be valued by adding the nimbers of its parts.
    fn adds_parts(&self, metric: Metric) -> bool {
        !self.has_sides() && !self.is_misere() && Metric::Nimber.serves(metric)
    }

    /// On a flat board with even sides, a position that half a turn leaves as it is loses: each move
    /// is answered by its image. So one that is a move short of that wins.
    fn by_mirror(&self, metric: Metric, field: &Field) -> Option<Value> {
        let Board { rows, columns } = self.board();
        (self.surface.is_flat() && rows % 2 == 0 && columns % 2 == 0).then_some(())?;
        let odd = field.free.iter().filter(|&cell| !field.free.has(rows * columns - 1 - cell));
        match odd.take(3).collect::<Vec<_>>()[..] {
            [] => Some(Metric::Nimber.decode(0)),
            [one, other]
                if metric == Metric::Outcome
                    && self.surface.neighbours(one).any(|it| it == other) =>
            {
                Some(Outcome::Win.into())
            }
            _ => None,
        }
    }

    #[cold]
    fn value_of_parts(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &Lookup<Self>,
    ) -> Result<Found> {
        // A table that holds the whole position needs no nimbers, and so is smaller.
        let is_held_whole = || self.smallest_holding(field).is_reachable_only;
        let whole_will_do = |kind: ErrorKind| match kind {
            ErrorKind::NoTable => is_held_whole() || self.parts(&field.free).len() == 1,
            ErrorKind::BadInput => is_held_whole(),
            _ => false,
        };
        match self.nimber_of_sum(&field.free, lookup) {
            Ok(nimber) => Ok((Metric::Nimber.decode(nimber), Source::Theory)),
            Err(error) if whole_will_do(error.kind()) => Err(self.missing(metric, field, lookup)),
            Err(error) => Err(error),
        }
    }
}

impl Tuned for Dominoes {
    const VARIANTS: &[About] = &[About::new("domineering:3x3", "..x/.../xx.:h")
        .spec("domineering:RxC[,misere][,cylinder|torus][,shape=BOARD]")
        .rules(
            "A move lays a domino on two free neighbouring cells. One side lays only vertical ones, \
             and starts, and the other only horizontal ones. Whoever cannot move loses, or with \
             misere wins. A cylinder joins the last column to the first, and a torus the last row \
             too. A shape is written as a position, with x where there is no cell.",
        )
        .notation(
            "Rows joined by /, with . for a free cell and x or # for a covered one, then :v or :h \
             for the side to move. A move is its two cells, such as r1c1-r2c1. --value adds the \
             exact value, in normal play on a flat board.",
        )
        .limits(
            "Tables up to 36 cells that exist. A position on a rectangle up to 36x36 is answered \
             if its free cells fit such a table, or fall into regions small enough to value.",
        )
        .stage("free cells")
        .compared_by_size()];

    fn spec(&self) -> String {
        self.standard_spec()
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory().tree(bitboards::tree).census().bulk_check()
    }
}

impl Tabulation for Dominoes {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        if self.is_reachable_only {
            return balanced::estimate(self.board(), metric);
        }
        let estimate =
            self.subset_index(metric == Metric::Nimber).map(|index| index.estimate(metric));
        estimate.map_err(|too_large| match self.reachable_only() {
            Some(game) => Error::bad_input(format!("{too_large}, or {}", game.spec())),
            None => too_large,
        })
    }

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        if self.is_reachable_only {
            return any_index(self.clone(), BalancedIndex::new(self.scheme)?.into());
        }
        let index = match table {
            IndexOf::New(_, metric) => self.subset_index(metric == Metric::Nimber),
            IndexOf::Stored(file) if file.header().format == 1 && self.surface.is_rectangle() => {
                SubsetIndex::new(self.scheme)
            }
            IndexOf::Stored(file) => {
                self.subset_index(file.header().identity.metric == Metric::Nimber.name())
            }
        };
        any_index(self, index?.into())
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        match self.is_reachable_only {
            true => Box::new(BalancedKernel::new(index.get(), metric)),
            false => Box::new(SubsetKernel::new(index.get(), metric)),
        }
    }
}

impl Theory for Dominoes {
    #[inline]
    fn value(&self, metric: Metric, field: &Field, lookup: &Lookup<Self>) -> Result<Found> {
        // On a long strip, adding the parts is far quicker than solving a table for what is left.
        let is_long_strip = self.board().rows.max(self.board().columns) > LONGEST_SIDE;
        if is_long_strip && self.adds_parts(metric) {
            return self.value_of_parts(metric, field, lookup);
        }
        let by_theory = match lookup.stored_or_solved(metric, field)? {
            Some(found) => return Ok(found),
            None if self.adds_parts(metric) => match self.by_mirror(metric, field) {
                Some(value) => return Ok((value, Source::Theory)),
                None => self.value_of_parts(metric, field, lookup),
            },
            None if values::can_stand_in(self, metric, field) => {
                values::outcome(self, field).map_err(|_| self.missing(metric, field, lookup))
            }
            None => return lookup.searched(metric, field, || self.missing(metric, field, lookup)),
        };
        by_theory.or_else(|error| match error.kind() {
            ErrorKind::NoTable | ErrorKind::BadInput => {
                lookup.searched(metric, field, || error.clone())
            }
            _ => Err(error),
        })
    }

    fn answer(&self, field: &Field, request: &Request, lookup: &Lookup<Self>) -> Result<Answer> {
        let answer = if self.has_sides() { values::answer } else { standard_answer };
        let mut answer = answer(self, field, request, lookup)?;
        if request.why {
            sum::add_parts(&mut answer, self, field, lookup)?;
        }
        Ok(answer)
    }

    fn valuer(&self) -> Option<Valuer<Self>> {
        values::valuer(self)
    }

    fn extras(&self) -> &'static [&'static str] {
        if self.has_values() { &["value"] } else { &[] }
    }

    fn child_values(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &Lookup<Self>,
    ) -> Result<impl FnMut(&Domino, &Field) -> Result<Value>> {
        let is_sum = self.adds_parts(metric)
            && self.by_mirror(metric, field).is_none()
            && self.value(metric, field, lookup)?.1 == Source::Theory;
        let nimber_after = is_sum.then(|| self.nimber_after(&field.free, lookup)).transpose()?;
        Ok(move |domino: &Domino, child: &Field| match &nimber_after {
            Some(nimber_after) => Ok(Metric::Nimber.decode(nimber_after(*domino)?)),
            None => Ok(self.value(metric, child, lookup)?.0),
        })
    }
}

impl Census for Dominoes {
    fn is_reachable(&self, field: &AnyPosition) -> Option<bool> {
        self.is_tiled(field.get())
    }

    fn stages_within(
        &self,
        index: &dyn AnyIndex,
        slots: RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        (!self.is_reachable_only).then(|| index.get::<SubsetIndex>().sizes_within(slots))
    }

    fn tally(&self, table: Holder, count_parts: CountParts) -> Option<Result<Tally>> {
        let tally = if self.is_reachable_only { balanced::tally } else { subset::tally };
        table.is_own.then(|| tally(table, count_parts))
    }
}

impl BulkCheck for Dominoes {
    fn check<'a>(&'a self, table: Holder<'a>) -> Result<Box<dyn FullCheck + 'a>> {
        if self.is_reachable_only { balanced::bulk_check(table) } else { subset::bulk_check(table) }
    }
}
