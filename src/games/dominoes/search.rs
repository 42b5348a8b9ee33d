//! Finding the nimber of one connected part of a Cram position by search, and remembering it.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use parking_lot::Mutex;

use super::surface::Surface;
use crate::game::grid::Cells;
use crate::game::sets::members;

/// About a second's work.
const MOST_SEARCHED_SETS: usize = 1_500_000;

/// What has been found out about one board's parts.
#[derive(Default)]
pub(super) struct PartValues {
    pub(super) nimbers: Mutex<foldhash::HashMap<Cells, u64>>,
    /// The last long search, which already knows whatever its part can turn into.
    pub(super) last_search: Mutex<Option<NimberSearch>>,
    /// The nimbers of strips, by their length.
    pub(super) strips: OnceLock<Vec<u64>>,
    /// The place in the board's list of the last domino that was found to fit a position.
    pub(super) last_laid: AtomicUsize,
}

/// A search of one part, whose cells are renumbered to fit a word.
pub(super) struct NimberSearch {
    cells: Vec<usize>,
    neighbours: Vec<u64>,
    nimbers: HashMap<u64, u8, foldhash::fast::FixedState>,
}

impl NimberSearch {
    pub(super) fn new(surface: &Surface, part: &Cells) -> Self {
        let cells: Vec<usize> = part.iter().collect();
        let touching = |&cell: &usize| {
            surface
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
    pub(super) fn nimber_of(&mut self, free: &Cells) -> Option<u64> {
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
