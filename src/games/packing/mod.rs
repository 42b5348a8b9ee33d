//! Packing games: a file lists the moves, each a set of cells. A move uses up its cells, all of which
//! must be free. Cram, other polyominoes, solid boards and Arc-Kayles are all of this kind.

mod doubts;
mod file;
mod grid;
mod line;
mod notation;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::file::PieceList;
use self::grid::Grid;
use self::notation::SIDE_NAMES;
use crate::error::{Error, Result};
use crate::game::grid::Cells;
use crate::game::{About, Board, Diagram, Game, Metric, Spec, Visit, digest_name};
use crate::kernels::subset::{self, Field, SubsetIndex, SubsetKernel, SubsetRules, bitboard};
use crate::model::{
    AnyIndex, BulkCheck, Census, CountParts, FullCheck, Goal, Holder, IndexOf, Parts, Tabulation,
    Tally, Tuned, any_index,
};
use crate::slabs::{Estimate, Solver};
use crate::text::Lines;

/// In a [`Field`], the plane is 1 with Right to move, and otherwise 0.
#[derive(Clone)]
pub(crate) struct Packing {
    spec: String,
    table_name: String,
    is_misere: bool,
    list: PieceList,
    grid: Option<Grid>,
    /// Made when first needed, since it takes a search for the symmetries.
    rules: OnceLock<SubsetRules>,
}

impl Packing {
    fn new(path: &str, lines: Lines, is_misere: bool) -> Result<Self> {
        let list = PieceList::read(lines)?;
        let name = if is_misere { "misere-packing" } else { "packing" };
        let (spec, table_name) = (format!("{name}:{path}"), digest_name(name, list.digest()));
        let grid = Grid::of(&list.names);
        Ok(Self { spec, table_name, is_misere, list, grid, rules: OnceLock::new() })
    }

    fn cells(&self) -> usize {
        self.list.names.len()
    }

    fn subset_index(&self) -> SubsetIndex {
        SubsetIndex::of_packing(self.subset_rules().clone())
    }

    fn subset_rules(&self) -> &SubsetRules {
        self.rules.get_or_init(|| {
            let row = (Board { rows: 1, columns: self.cells() }, (0..self.cells()).collect());
            SubsetRules::packing(row, &self.list.sets_by_side(), self.is_misere)
        })
    }
}

impl Game for Packing {
    type Position = Field;
    /// Its place in the list.
    type Move = usize;

    const ABOUT: About = About::new("packing:examples/trominoes.txt", "r1c1,r1c2,r1c3,r2c1,r3c1")
        .spec("[misere-]packing:FILE")
        .rules(
            "The file has one move a line: the names of the cells that it uses up, all of which \
             must be free, after `left:` or `right:` if only one side may make it. Left starts. \
             Whoever cannot move loses, or with misere- wins.",
        )
        .notation(
            "The names of the free cells joined by commas, or start, or empty; then :left or \
             :right if the sides differ. A move is the names of its cells.",
        )
        .limits("36 cells and 10,000 moves. Nimbers only if no line names a side.")
        .stage("free cells");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (path, is_misere) = spec.path_and_misere()?;
        Self::new(&path, Lines::open(Path::new(&path))?, is_misere)
    }

    fn start(&self) -> Field {
        Field { free: Cells::from_bits((1 << self.cells()) - 1), plane: Some(0) }
    }

    #[inline]
    fn moves(&self, field: &Field, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let (list, free, side) = (&self.list, field.free.bits(), field.plane.unwrap_or(0));
        let plane = Some(side ^ usize::from(list.has_sides));
        for (place, piece) in list.pieces.iter().enumerate() {
            if (piece.set & !free == 0) & piece.is_open_to[side] {
                visit(place, &Field { free: Cells::from_bits(free ^ piece.set), plane })?;
            }
        }
        ControlFlow::Continue(())
    }

    fn is_misere(&self) -> bool {
        self.is_misere
    }

    fn symmetries(&self, field: &Field, mut visit: impl FnMut(&Field)) {
        self.subset_rules().images(field).for_each(|image| visit(&image));
    }

    fn parse(&self, text: &str) -> Result<Field> {
        let (free, side) = notation::read(&self.list.names, text)?;
        if side.is_some() && !self.list.has_sides {
            return Err(Error::bad_input("both sides have the same moves, so none is named"));
        }
        Ok(Field { free: Cells::from_bits(free), plane: side.or(Some(0)) })
    }

    /// The free cells, one bit each in order of first appearance. 1 may follow for Right.
    #[inline]
    fn parse_numbers(&self, numbers: &[u64]) -> Result<Field> {
        let (free, side) = bitboard(numbers, self.cells(), self.list.has_sides)?;
        Ok(Field { free, plane: Some(side) })
    }

    fn legend(&self) -> &'static str {
        ".#"
    }

    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<Field> {
        let places = self.grid.iter().flat_map(|grid| &grid.places);
        let free = places.rfold(0, |free, &place| free << 1 | u64::from(codes[place] == 0));
        if free.count_ones() as usize != codes.iter().filter(|&&code| code == 0).count() {
            return Err(Error::bad_input("a place that has no cell is free; write 1 there"));
        }
        Ok(Field {
            free: Cells::from_bits(free),
            plane: Some(side & usize::from(self.list.has_sides)),
        })
    }

    fn action_count(&self) -> Option<usize> {
        Some(self.list.pieces.len())
    }

    fn action(&self, _: &Field, &place: &usize) -> Option<usize> {
        Some(place)
    }

    fn write(&self, field: &Field) -> String {
        let free = notation::write(&self.list.names, field.free.iter());
        match self.sides(field) {
            Some([mover, _]) => free + ":" + mover,
            None => free,
        }
    }

    fn write_move(&self, &place: &usize, _: &Field) -> String {
        notation::write(&self.list.names, self.list.pieces[place].cells.iter().copied())
    }

    fn diagram(&self, field: &Field) -> Option<Diagram> {
        Some(self.grid.as_ref()?.diagram(&field.free))
    }

    fn cells_touched(&self, _: &Field, &place: &usize) -> Vec<usize> {
        let Some(grid) = &self.grid else { return Vec::new() };
        self.list.pieces[place].cells.iter().map(|&cell| grid.places[cell]).collect()
    }

    fn stage(&self, field: &Field) -> u64 {
        field.free.count() as u64
    }

    fn sides(&self, field: &Field) -> Option<[&'static str; 2]> {
        let side = field.plane.filter(|_| self.list.has_sides)?;
        Some([SIDE_NAMES[side], SIDE_NAMES[1 - side]])
    }
}

impl Tuned for Packing {
    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn table_name(&self) -> Option<String> {
        Some(self.table_name.clone())
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.census().bulk_check()
    }
}

impl Tabulation for Packing {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        Ok(self.subset_index().estimate(metric))
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self.subset_index().into())
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(SubsetKernel::new(index.get(), metric))
    }
}

impl Census for Packing {
    fn stages_within(
        &self,
        index: &dyn AnyIndex,
        slots: RangeInclusive<u64>,
    ) -> Option<RangeInclusive<u64>> {
        Some(index.get::<SubsetIndex>().sizes_within(slots))
    }

    fn tally(&self, table: Holder, count_parts: CountParts) -> Option<Result<Tally>> {
        Some(subset::tally(table, count_parts))
    }
}

impl BulkCheck for Packing {
    fn check<'a>(&'a self, table: Holder<'a>) -> Result<Box<dyn FullCheck + 'a>> {
        subset::bulk_check(table)
    }
}
