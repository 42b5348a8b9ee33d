//! Cram beyond any table. No domino joins two connected parts of the free cells, so the position is
//! the sum of its parts, and its nimber is the XOR of theirs.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::rules::{Domino, Dominoes, VERTICAL};
use crate::error::{Error, ErrorKind, Result};
use crate::game::grid::{Cells, members};
use crate::game::{Board, Game, Lookup, Metric};
use crate::kernels::subset::Field;

/// Up to this many cells, a search is quicker than solving a table.
const QUICK_CELLS: usize = 16;
const MOST_SEARCHED_CELLS: usize = 64;
/// A part that is over two cells wide, with more cycles than this, is too open for a search to end in time.
const MOST_SEARCHED_CYCLES: usize = 14;
/// About a second's work.
const MOST_SEARCHED_SETS: usize = 1_500_000;
const MOST_REMEMBERED_PARTS: usize = 100_000;

/// What has been found out about one board's parts.
#[derive(Default)]
pub(super) struct PartValues {
    nimbers: Mutex<HashMap<Cells, u64>>,
    /// The last long search, which already knows whatever its part can turn into.
    last_search: Mutex<Option<Search>>,
}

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
                    pending.extend(self.scheme.neighbours(cell));
                }
            }
            parts.extend((part.len() > 1).then(|| Cells::of(self.board(), part)));
        }
        parts
    }

    pub(super) fn nimber_of_sum(&self, free: &Cells, lookup: &impl Lookup<Self>) -> Result<u64> {
        self.parts(free)
            .iter()
            .try_fold(0, |sum, part| Ok(sum ^ self.nimber_of_part(part, lookup)?))
    }

    /// A way to find the nimber after a domino. Only the part that it lies in changes.
    pub(super) fn nimber_after(
        &self,
        free: &Cells,
        lookup: &impl Lookup<Self>,
    ) -> Result<impl Fn(Domino) -> Result<u64>> {
        let (parts, whole) = (self.parts(free), self.nimber_of_sum(free, lookup)?);
        Ok(move |domino: Domino| {
            let part =
                parts.iter().find(|part| part.has(domino[0])).expect("a domino lies in a part");
            let mut rest = part.clone();
            domino.into_iter().for_each(|cell| rest.toggle(cell));
            Ok(whole ^ self.nimber_of_part(part, lookup)? ^ self.nimber_of_sum(&rest, lookup)?)
        })
    }

    fn nimber_of_part(&self, part: &Cells, lookup: &impl Lookup<Self>) -> Result<u64> {
        if let Some(&nimber) = self.parts.nimbers.lock().get(part) {
            return Ok(nimber);
        }
        let field = Field { free: part.clone(), plane: Some(VERTICAL) };
        let found = match lookup.stored(Metric::Nimber, &field)? {
            None if part.count() > QUICK_CELLS => lookup.solved(Metric::Nimber, &field)?,
            found => found,
        };
        let nimber = found.and_then(|(value, _)| value.nimber).or_else(|| self.search(&field));
        let nimber = nimber.ok_or_else(|| self.too_large(&field, lookup))?;
        let mut nimbers = self.parts.nimbers.lock();
        if nimbers.len() >= MOST_REMEMBERED_PARTS {
            nimbers.clear();
        }
        nimbers.insert(part.clone(), nimber);
        Ok(nimber)
    }

    fn search(&self, part: &Field) -> Option<u64> {
        let cells = part.free.count();
        if cells <= QUICK_CELLS {
            return Search::new(self, &part.free).nimber_of(&part.free);
        }
        let (_, Board { rows, columns }) = self.board().bounds(&part.free);
        let is_open =
            rows.min(columns) > 2 && self.options(part).len() + 1 - cells > MOST_SEARCHED_CYCLES;
        if cells > MOST_SEARCHED_CELLS || is_open {
            return None;
        }
        let mut last = self.parts.last_search.lock();
        let known = last.as_mut().and_then(|search| search.nimber_of(&part.free));
        known.or_else(|| last.insert(Search::new(self, &part.free)).nimber_of(&part.free))
    }

    fn too_large(&self, part: &Field, lookup: &impl Lookup<Self>) -> Error {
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

/// A search of one part, whose cells are renumbered to fit a word.
struct Search {
    cells: Vec<usize>,
    neighbours: Vec<u64>,
    nimbers: HashMap<u64, u8, foldhash::fast::FixedState>,
}

impl Search {
    fn new(game: &Dominoes, part: &Cells) -> Self {
        let cells: Vec<usize> = part.iter().collect();
        let touching = |&cell: &usize| {
            game.scheme
                .neighbours(cell)
                .filter_map(|it| Some(1 << cells.binary_search(&it).ok()?))
                .sum()
        };
        Self {
            neighbours: cells.iter().map(touching).collect(),
            cells,
            nimbers: HashMap::default(),
        }
    }

    /// `None` if `free` is not within this search's part, or the search grows too long.
    fn nimber_of(&mut self, free: &Cells) -> Option<u64> {
        let set = free
            .iter()
            .map(|cell| Some(1 << self.cells.binary_search(&cell).ok()?))
            .sum::<Option<u64>>()?;
        self.of_sum(set).map(u64::from)
    }

    fn of_sum(&mut self, mut set: u64) -> Option<u8> {
        let mut sum = 0;
        while set != 0 {
            let (mut part, mut edge) = (0, set & set.wrapping_neg());
            while edge != 0 {
                part |= edge;
                edge =
                    members(edge).fold(0, |near, cell| near | self.neighbours[cell]) & set & !part;
            }
            sum ^= self.of_part(part)?;
            set ^= part;
        }
        Some(sum)
    }

    fn of_part(&mut self, part: u64) -> Option<u8> {
        if let Some(&nimber) = self.nimbers.get(&part) {
            return Some(nimber);
        }
        let mut seen: u64 = 0;
        for first in members(part) {
            for second in members(self.neighbours[first] & part & !0 << first) {
                seen |= 1 << self.of_sum(part ^ 1 << first ^ 1 << second)?;
            }
        }
        self.nimbers.insert(part, seen.trailing_ones() as u8);
        (self.nimbers.len() < MOST_SEARCHED_SETS).then_some(seen.trailing_ones() as u8)
    }
}
