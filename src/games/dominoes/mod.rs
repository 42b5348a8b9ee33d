//! Cram, misère Cram and Domineering: which table, kernel or theory answers for each.

mod index;
mod parts;
mod rules;
mod search;
mod sum;
mod tiling;
mod values;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use self::index::DominoIndex;
use self::rules::LONGEST_SIDE;
pub(crate) use self::rules::{Domino, Dominoes};
use crate::error::{Error, ErrorKind, Result};
use crate::game::grid::Cells;
use crate::game::{
    About, Answer, CountParts, Found, FullCheck, Game, Holder, Lookup, Metric, Request, Source,
    Tally, Tuned, Value, Valuer, refuse_metric, standard_answer,
};
use crate::kernels::balanced::{self, BalancedIndex, BalancedKernel};
use crate::kernels::subset::{self, Field, Kind, SubsetIndex, SubsetKernel};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;

impl Dominoes {
    /// The same board with only the reachable positions, if that can have a table.
    fn reachable_only(&self) -> Option<Self> {
        let has_table = !self.has_sides() && self.board().cells() <= balanced::MOST_CELLS;
        has_table.then(|| Self { is_reachable_only: true, ..self.clone() })
    }

    /// A position as a table of reachable positions has it, which takes the same board, or its
    /// transpose.
    fn fit_reachable(&self, field: &Field, host: &Self) -> Option<Field> {
        let (_, place) = self.board().placement(&self.start().free, host.board())?;
        let free = Cells::of(host.board(), field.free.iter().map(place));
        let fits = host.board().cells() == self.board().cells() && host.is_balanced(&free);
        fits.then_some(Field { free, plane: field.plane })
    }

    /// The estimate advises a table of reachable positions, which would not hold every one.
    #[cold]
    fn missing(&self, metric: Metric, field: &Field, lookup: &impl Lookup<Self>) -> Error {
        let smallest = self.smallest_holding(field);
        match subset::estimate(smallest.scheme, metric) {
            Err(_) if !smallest.is_reachable_only => Error::bad_input(format!(
                "the free cells span {}, and a table that holds them is limited to {} cells; probe a \
                 later position",
                smallest.board(),
                self.scheme.most_table_cells()
            )),
            _ => lookup.missing(metric, field),
        }
    }

    fn adds_parts(&self, metric: Metric) -> bool {
        self.scheme.kind == Kind::Cram && metric != Metric::Distance
    }

    #[cold]
    fn value_of_parts(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &impl Lookup<Self>,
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
    type Index = DominoIndex;

    const VARIANTS: &[About] = &[About::new("domineering:3x3", "..x/.../xx.:h")
        .spec("domineering:RxC")
        .rules(
            "Cram in which one side lays only vertical dominoes and the other only horizontal \
             ones. Vertical starts.",
        )
        .notation(
            "As for Cram, followed by :v or :h for the side to move. --value adds the exact \
             value.",
        )
        .limits(
            "Tables up to 36 cells. A position on a board up to 36x36 is answered if its free \
             cells fit such a table, or fall into regions small enough to value.",
        )
        .stage("free cells")
        .compared_by_size()];

    fn spec(&self) -> String {
        let reachable = if self.is_reachable_only { ",reachable" } else { "" };
        match self.scheme.kind {
            Kind::Domineering => format!("domineering:{}", self.board()),
            Kind::MisereCram => format!("cram:{},misere{reachable}", self.board()),
            _ => format!("cram:{}{reachable}", self.board()),
        }
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        let reason = match self.scheme.kind {
            Kind::Domineering => "its sides have different moves",
            Kind::MisereCram => "nimbers hold for normal play only",
            _ => return Ok(()),
        };
        refuse_metric(metric, Metric::Nimber, &self.spec(), reason)
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        if self.is_reachable_only {
            return balanced::estimate(self.scheme, metric);
        }
        subset::estimate(self.scheme, metric).map_err(|too_large| match self.reachable_only() {
            Some(game) => Error::bad_input(format!("{too_large}, or {}", game.spec())),
            None => too_large,
        })
    }

    fn table_index(&self, _stored: Option<&Arc<TableFile>>) -> Result<DominoIndex> {
        if self.is_reachable_only {
            return BalancedIndex::new(self.scheme).map(DominoIndex::Balanced);
        }
        SubsetIndex::new(self.scheme).map(DominoIndex::Every)
    }

    fn solver<'a>(&'a self, index: &'a DominoIndex, metric: Metric) -> Box<dyn Solver + 'a> {
        match index {
            DominoIndex::Every(index) => Box::new(SubsetKernel::new(index, metric)),
            DominoIndex::Balanced(index) => Box::new(BalancedKernel::new(index, metric)),
        }
    }

    fn nesting_size(&self) -> Option<u64> {
        Some(self.board().cells() as u64)
    }

    fn fit(&self, field: &Field, host: &Self) -> Option<Field> {
        if host.scheme.kind != self.scheme.kind {
            return None;
        }
        if host.is_reachable_only {
            return self.fit_reachable(field, host);
        }
        let playable = self.playable(&field.free);
        let (transposes, place) = self.board().placement(&playable, host.board())?;
        let plane = field.plane.map(|side| side ^ usize::from(transposes && self.has_sides()));
        Some(Field { free: Cells::of(host.board(), playable.iter().map(place)), plane })
    }

    fn smallest_holding(&self, field: &Field) -> Self {
        let (_, bounds) = self.board().bounds(&self.playable(&field.free));
        let is_better = bounds.cells() > self.scheme.most_table_cells()
            || self.is_reachable_only && bounds == self.board();
        let reachable =
            self.reachable_only().filter(|_| is_better && self.is_balanced(&field.free));
        reachable.unwrap_or_else(|| Self::new(self.scheme.kind, bounds))
    }

    #[inline]
    fn value(&self, metric: Metric, field: &Field, lookup: &impl Lookup<Self>) -> Result<Found> {
        // On a long strip, adding the parts is far quicker than solving a table for what is left.
        let is_long_strip = self.board().rows.max(self.board().columns) > LONGEST_SIDE;
        if is_long_strip && self.adds_parts(metric) {
            return self.value_of_parts(metric, field, lookup);
        }
        match lookup.stored_or_solved(metric, field)? {
            Some(found) => Ok(found),
            None if self.adds_parts(metric) => self.value_of_parts(metric, field, lookup),
            None if values::can_stand_in(self, metric, field) => {
                values::outcome(self, field).map_err(|_| self.missing(metric, field, lookup))
            }
            None => Err(self.missing(metric, field, lookup)),
        }
    }

    fn answer(
        &self,
        field: &Field,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        let answer = if self.has_sides() { values::answer } else { standard_answer };
        let mut answer = answer(self, field, request, lookup)?;
        if request.why {
            sum::add_parts(&mut answer, self, field, lookup)?;
        }
        Ok(answer)
    }

    fn is_reachable(&self, field: &Field) -> Option<bool> {
        self.is_tiled(field)
    }

    fn stages_within(
        &self,
        index: &DominoIndex,
        slots: RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        let DominoIndex::Every(index) = index else { return None };
        Some(index.sizes_within(slots))
    }

    fn tally(&self, table: Holder<Self>, count_parts: CountParts) -> Option<Result<Tally>> {
        let Holder { game, metric, index, codes } = table;
        (game.spec() == self.spec()).then(|| match index {
            DominoIndex::Every(index) => subset::tally(index, (codes, metric), count_parts),
            DominoIndex::Balanced(index) => balanced::tally(index, (codes, metric), count_parts),
        })
    }

    fn bulk_check<'a>(&self, table: Holder<'a, Self>) -> Result<Option<Box<dyn FullCheck + 'a>>> {
        let DominoIndex::Every(index) = table.index else { return Ok(None) };
        subset::bulk_check(self, index, (table.codes, table.metric))
    }

    fn valuer(&self) -> Option<Valuer<Self>> {
        self.has_sides().then(|| values::valuer(self.board().columns))
    }

    fn extras(&self) -> &'static [&'static str] {
        if self.has_sides() { &["value"] } else { &[] }
    }

    fn child_values(
        &self,
        metric: Metric,
        field: &Field,
        lookup: &impl Lookup<Self>,
    ) -> Result<impl FnMut(&Domino, &Field) -> Result<Value>> {
        let is_sum =
            self.adds_parts(metric) && self.value(metric, field, lookup)?.1 == Source::Theory;
        let nimber_after = is_sum.then(|| self.nimber_after(&field.free, lookup)).transpose()?;
        Ok(move |domino: &Domino, child: &Field| match &nimber_after {
            Some(nimber_after) => Ok(Metric::Nimber.decode(nimber_after(*domino)?)),
            None => Ok(self.value(metric, child, lookup)?.0),
        })
    }
}
