//! Cram beyond any table. No domino joins two connected parts of the free cells, so the position is
//! the sum of its parts, and its nimber is the XOR of theirs.

use super::rules::{Domino, Dominoes, VERTICAL};
use super::search::NimberSearch;
use crate::error::{Error, ErrorKind, Result};
use crate::game::grid::Cells;
use crate::game::{Board, Metric};
use crate::kernels::subset::Field;
use crate::model::Lookup;

/// Up to this many cells, a search is quicker than solving a table.
const QUICK_CELLS: usize = 16;
const MOST_SEARCHED_CELLS: usize = 64;
/// A part that is over two cells wide, with more cycles than this, is too open for a search to end in time.
const MOST_SEARCHED_CYCLES: usize = 14;
const MOST_REMEMBERED_PARTS: usize = 100_000;

impl Dominoes {
    /// The connected parts of `free` that have room for a domino.
    pub(crate) fn parts(&self, free: &Cells) -> Vec<Cells> {
        let (mut unseen, mut parts) = (free.clone(), Vec::new());
        for first in free.iter() {
            let (mut part, mut pending) = (Vec::new(), vec![first]);
            while let Some(cell) = pending.pop() {
                if unseen.has(cell) {
                    unseen.toggle(cell);
                    part.push(cell);
                    pending.extend(self.surface.neighbours(cell));
                }
            }
            parts.extend((part.len() > 1).then(|| Cells::of(self.board(), part)));
        }
        parts
    }

    pub(super) fn nimber_of_sum(&self, free: &Cells, lookup: &Lookup<Self>) -> Result<u64> {
        self.parts(free)
            .iter()
            .try_fold(0, |sum, part| Ok(sum ^ self.nimber_of_part(part, lookup)?))
    }

    /// For each cell of one of `parts`, that part's place in the list.
    pub(super) fn owners(&self, parts: &[Cells]) -> Vec<usize> {
        let mut owners = vec![0; self.board().cells()];
        for (place, part) in parts.iter().enumerate() {
            part.iter().for_each(|cell| owners[cell] = place);
        }
        owners
    }

    /// A way to find the nimber after a domino. Only the part that it lies in changes, and a strip
    /// falls into two whose lengths are known, so the work does not grow with the board.
    pub(super) fn nimber_after(
        &self,
        free: &Cells,
        lookup: &Lookup<Self>,
    ) -> Result<impl Fn(Domino) -> Result<u64>> {
        let parts = self.parts(free);
        let nimbers = parts.iter().map(|part| self.nimber_of_part(part, lookup));
        let nimbers = nimbers.collect::<Result<Vec<_>>>()?;
        let whole = nimbers.iter().fold(0, |sum, nimber| sum ^ nimber);
        let (owners, to_ends) = (self.owners(&parts), self.cells_to_ends(&parts));
        Ok(move |domino: Domino| {
            let (owner, ends) = (owners[domino[0]], domino.map(|cell| to_ends[cell]));
            let left = if let [Some(first), Some(second)] = ends {
                self.strip_nimber(first[0].min(second[0]))
                    ^ self.strip_nimber(first[1].min(second[1]))
            } else {
                let mut rest = parts[owner].clone();
                domino.into_iter().for_each(|cell| rest.toggle(cell));
                self.nimber_of_sum(&rest, lookup)?
            };
            Ok(whole ^ nimbers[owner] ^ left)
        })
    }

    /// For each cell of a part that is a strip, how many cells lie before it and after it.
    fn cells_to_ends(&self, parts: &[Cells]) -> Vec<Option<[usize; 2]>> {
        let mut to_ends = vec![None; self.board().cells()];
        for part in parts.iter().filter(|part| self.is_strip(part)) {
            let (mut next, length) =
                (part.iter().find(|&it| self.degree(part, it) == 1), part.count());
            for before in 0..length {
                let cell = next.expect("a strip is one file of cells");
                to_ends[cell] = Some([before, length - 1 - before]);
                next =
                    self.surface.neighbours(cell).find(|&it| part.has(it) && to_ends[it].is_none());
            }
        }
        to_ends
    }

    fn strip_nimber(&self, length: usize) -> u64 {
        self.part_values.strips.get_or_init(|| strip_nimbers(self.board().cells()))[length]
    }

    /// How many of the part's cells touch this one.
    fn degree(&self, part: &Cells, cell: usize) -> usize {
        self.surface.neighbours(cell).filter(|&it| part.has(it)).count()
    }

    /// The number of independent cycles in a connected part, which measures how open it is.
    pub(super) fn cycles(&self, part: &Cells) -> usize {
        part.iter().map(|cell| self.degree(part, cell)).sum::<usize>() / 2 + 1 - part.count()
    }

    /// Whether a connected part is a single file of cells with two ends, however it bends.
    fn is_strip(&self, part: &Cells) -> bool {
        let Board { rows, columns } = self.board();
        rows.min(columns) == 1 && self.surface.is_flat()
            || part.iter().all(|cell| self.degree(part, cell) <= 2) && self.cycles(part) == 0
    }

    pub(super) fn nimber_of_part(&self, part: &Cells, lookup: &Lookup<Self>) -> Result<u64> {
        if let Some(&nimber) = self.part_values.nimbers.lock().get(part) {
            return Ok(nimber);
        }
        if self.is_strip(part) {
            return Ok(self.strip_nimber(part.count()));
        }
        let field = Field { free: part.clone(), plane: Some(VERTICAL) };
        let found = match lookup.stored(Metric::Nimber, &field)? {
            None if part.count() > QUICK_CELLS => lookup.solved(Metric::Nimber, &field)?,
            found => found,
        };
        let nimber = found.and_then(|(value, _)| value.nimber).or_else(|| self.search(&field));
        let nimber = nimber.ok_or_else(|| self.too_large(&field, lookup))?;
        let mut nimbers = self.part_values.nimbers.lock();
        if nimbers.len() >= MOST_REMEMBERED_PARTS {
            nimbers.clear();
        }
        nimbers.insert(part.clone(), nimber);
        Ok(nimber)
    }

    fn search(&self, part: &Field) -> Option<u64> {
        let cells = part.free.count();
        if cells <= QUICK_CELLS {
            return NimberSearch::new(&self.surface, &part.free).nimber_of(&part.free);
        }
        let (_, Board { rows, columns }) = self.board().bounds(&part.free);
        let is_open = rows.min(columns) > 2 && self.cycles(&part.free) > MOST_SEARCHED_CYCLES;
        if cells > MOST_SEARCHED_CELLS || is_open {
            return None;
        }
        let mut last = self.part_values.last_search.lock();
        let known = last.as_mut().and_then(|search| search.nimber_of(&part.free));
        known.or_else(|| {
            last.insert(NimberSearch::new(&self.surface, &part.free)).nimber_of(&part.free)
        })
    }

    fn too_large(&self, part: &Field, lookup: &Lookup<Self>) -> Error {
        let (_, size) = self.board().bounds(&part.free);
        let first = self.board().square(part.free.iter().next().unwrap_or(0));
        let which = format!(
            "the part that holds {first}, with {} free cells within {size}, is too large to solve on the spot",
            part.free.count()
        );
        let missing = lookup.missing(Metric::Nimber, part);
        if missing.kind() == ErrorKind::NoTable {
            return missing.at(which);
        }
        let most = self.scheme.most_table_cells();
        Error::bad_input(format!(
            "{which}, and tables are limited to {most} cells; probe a later position"
        ))
    }
}

/// The nimber of each strip up to `longest`. A domino splits a strip into two shorter ones.
fn strip_nimbers(longest: usize) -> Vec<u64> {
    let mut nimbers = vec![0_u64; 2];
    for rest in 0..longest.saturating_sub(1) {
        let seen = (0..=rest / 2)
            .fold(0_u64, |seen, left| seen | 1 << (nimbers[left] ^ nimbers[rest - left]));
        nimbers.push(seen.trailing_ones().into());
    }
    nimbers
}
