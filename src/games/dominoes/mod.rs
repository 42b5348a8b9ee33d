//! Cram, misère Cram and Domineering.

mod index;
mod parts;
mod rules;
mod values;

use std::sync::Arc;

use self::index::DominoIndex;
pub(crate) use self::rules::{Domino, Dominoes};
use crate::error::{Error, ErrorKind, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{
    About, Answer, Found, Game, Listed, Lookup, Metric, Request, Rules, Source, Spec, Value,
    option_values, refuse_metric, standard_answer,
};
use crate::kernels::balanced::{self, BalancedIndex, BalancedKernel};
use crate::kernels::subset::{self, Field, Kind, SubsetIndex, SubsetKernel};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;

/// A table may be one row of 36 cells.
const LONGEST_SIDE: u64 = 36;

impl Listed for Dominoes {
    const ABOUT: &'static [About] = &[
        About {
            name: "cram",
            aliases: &["domination"],
            spec: "cram:RxC[,misere][,reachable]",
            rules: "A move lays a domino, either way round, on two free neighbouring cells. Whoever \
                    cannot move loses, or with misere wins.",
            notation: "Rows joined by / or |, with . for a free cell and x or # for a covered one. \
                       A move is its two cells, such as r1c1-r1c2.",
            limits: "Tables up to 36 cells, or 49 with reachable, which keeps only the positions \
                     that have as many black cells covered as white. Under normal play, endgames \
                     on boards up to 36x36 are split into connected parts; each must fit a nimber \
                     table or be small enough to solve on the spot.",
            example_spec: "cram:3x3",
            example_position: "..x/.../xx.",
        },
        About {
            name: "domineering",
            aliases: &[],
            spec: "domineering:RxC",
            rules: "Cram in which one side lays only vertical dominoes and the other only \
                    horizontal ones. Vertical starts.",
            notation: "As for Cram, followed by :v or :h for the side to move. --value adds the \
                       exact value.",
            limits: "Tables up to 36 cells. A position on a board up to 36x36 is answered if its \
                     free cells fit such a table.",
            example_spec: "domineering:3x3",
            example_position: "..x/.../xx.:h",
        },
    ];

    fn from_spec(spec: &Spec) -> Result<Self> {
        let (kind, is_reachable_only) = if spec.name == "domineering" {
            spec.flags([])?;
            (Kind::Domineering, false)
        } else {
            let [misere, reachable] = spec.flags(["misere", "reachable"])?;
            (if misere { Kind::MisereCram } else { Kind::Cram }, reachable)
        };
        let (rows, columns) = spec.board(LONGEST_SIDE)?;
        Ok(Self { is_reachable_only, ..Self::new(kind, Board { rows, columns }) })
    }
}

impl Dominoes {
    /// The free cells that a domino could still cover.
    fn playable(&self, field: &Field) -> Cells {
        let is_playable = |&cell: &usize| self.scheme.neighbours(cell).any(|it| field.free.has(it));
        Cells::of(self.board(), field.free.iter().filter(is_playable))
    }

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
            Err(error) if whole_will_do(error.kind()) => Err(lookup.missing(metric, field)),
            Err(error) => Err(error),
        }
    }
}

impl Game for Dominoes {
    type Index = DominoIndex;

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

    fn index(&self, _stored: Option<&Arc<TableFile>>) -> Result<DominoIndex> {
        if self.is_reachable_only {
            return BalancedIndex::new(self.scheme).map(DominoIndex::Balanced);
        }
        SubsetIndex::new(self.scheme).map(DominoIndex::Every)
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(self.scheme.longest_game())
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
        let playable = self.playable(field);
        let (transposes, place) = self.board().placement(&playable, host.board())?;
        let plane = field.plane.map(|side| side ^ usize::from(transposes && self.has_sides()));
        Some(Field { free: Cells::of(host.board(), playable.iter().map(place)), plane })
    }

    fn smallest_holding(&self, field: &Field) -> Self {
        let (_, bounds) = self.board().bounds(&self.playable(field));
        let is_better = bounds.cells() > self.scheme.most_table_cells()
            || self.is_reachable_only && bounds == self.board();
        let reachable =
            self.reachable_only().filter(|_| is_better && self.is_balanced(&field.free));
        reachable.unwrap_or_else(|| Self::new(self.scheme.kind, bounds))
    }

    #[inline]
    fn value(&self, metric: Metric, field: &Field, lookup: &impl Lookup<Self>) -> Result<Found> {
        match lookup.stored_or_solved(metric, field)? {
            Some(found) => Ok(found),
            None if self.adds_parts(metric) => self.value_of_parts(metric, field, lookup),
            None => Err(lookup.missing(metric, field)),
        }
    }

    fn answer(
        &self,
        field: &Field,
        request: &Request,
        lookup: &impl Lookup<Self>,
    ) -> Result<Answer> {
        let answer = if self.has_sides() { values::answer } else { standard_answer };
        answer(self, field, request, lookup)
    }

    fn probe_flags(&self) -> &'static [&'static str] {
        if self.has_sides() { &["--value"] } else { &[] }
    }

    fn option_values(
        &self,
        metric: Metric,
        field: &Field,
        options: &[(Domino, Field)],
        lookup: &impl Lookup<Self>,
    ) -> Result<Vec<Value>> {
        if self.value(metric, field, lookup)?.1 != Source::Theory {
            return option_values(self, metric, options, lookup);
        }
        let nimbers =
            self.nimbers_after(&field.free, options.iter().map(|&(domino, _)| domino), lookup)?;
        Ok(nimbers.into_iter().map(|nimber| Metric::Nimber.decode(nimber)).collect())
    }
}
