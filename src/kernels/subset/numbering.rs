//! A board's cells as the bits of a word, in the order that suits a kernel.

use std::array::from_fn;

use super::rules::SubsetRules;
use crate::bits::SetMap;
use crate::game::grid::{Board, Cells};
use crate::game::sets::members;

/// Unless a name says "cell", sets here are sets of bits.
pub(crate) struct Numbering {
    /// For each cell of the board. One that does not exist has bit 0.
    pub(crate) bit_of_cell: Vec<usize>,
    /// For each bit, the bits that it touches.
    pub(crate) neighbours: Vec<u64>,
    board: Board,
    pub(super) cell_of_bit: Vec<Option<usize>>,
    /// These two serve a board of up to 64 cells.
    bits_of_cells: SetMap<u64, 1>,
    cells_of_bits: SetMap<u64, 1>,
    touched: SetMap<u64, 1>,
    images: SetMap<u64, 8>,
}

impl Numbering {
    /// `order` has the cell of the `rules` for each bit. A bit that is no cell touches nothing, and
    /// no symmetry moves it.
    pub(crate) fn new(rules: &SubsetRules, order: &[Option<usize>]) -> Self {
        let (board, bits, touching) = (rules.board, order.len(), rules.touching());
        let cell_of_bit: Vec<_> = order.iter().map(|it| it.map(|it| rules.places[it])).collect();
        let mut bit_of_cell = vec![0; board.cells()];
        for (bit, cell) in cell_of_bit.iter().enumerate() {
            cell.iter().for_each(|&cell| bit_of_cell[cell] = bit);
        }
        let set_of = |cell: usize| 1 << bit_of_cell[rules.places[cell]];
        let touched_by = |cell: usize| members(touching[cell]).map(set_of).sum();
        let neighbours: Vec<u64> = order.iter().map(|cell| cell.map_or(0, touched_by)).collect();
        let image = |bit: usize, symmetry: usize| {
            let images = &rules.symmetries[symmetry % rules.symmetries.len()].images;
            order[bit].map_or(1 << bit, |cell| set_of(images[cell]))
        };
        let cell_as_set = |cell: usize| 1u64.unbounded_shl(cell as u32);
        Self {
            bits_of_cells: SetMap::new(board.cells().min(64), |cell| [1 << bit_of_cell[cell]]),
            cells_of_bits: SetMap::new(bits, |bit| [cell_of_bit[bit].map_or(0, cell_as_set)]),
            touched: SetMap::new(bits, |bit| [neighbours[bit]]),
            images: SetMap::new(bits, |bit| from_fn(|symmetry| image(bit, symmetry))),
            neighbours,
            bit_of_cell,
            cell_of_bit,
            board,
        }
    }

    pub(crate) fn bits(&self) -> usize {
        self.neighbours.len()
    }

    #[inline]
    pub(crate) fn set_of(&self, cells: &Cells) -> u64 {
        if self.bit_of_cell.len() > 64 {
            return cells.iter().map(|cell| 1 << self.bit_of_cell[cell]).sum();
        }
        self.bits_of_cells.get(cells.bits())[0]
    }

    pub(crate) fn cells_of(&self, set: u64) -> Cells {
        if self.bit_of_cell.len() > 64 {
            return Cells::of(self.board, members(set).filter_map(|bit| self.cell_of_bit[bit]));
        }
        Cells::from_bits(self.cells_of_bits.get(set)[0])
    }

    /// The bits that touch a member of the set.
    #[inline]
    pub(crate) fn touched(&self, set: u64) -> u64 {
        self.touched.get(set)[0]
    }

    /// The connected regions of a set, each with the bits that it touches.
    #[inline(always)]
    pub(super) fn regions(&self, mut set: u64) -> impl Iterator<Item = (u64, u64)> {
        std::iter::from_fn(move || {
            let (whole, mut touched) = (set, 0);
            let mut open = set & set.wrapping_neg();
            while open != 0 {
                set &= !open;
                touched |= self.neighbours[open.trailing_zeros() as usize];
                open = open & (open - 1) | touched & set;
            }
            (set != whole).then_some((whole ^ set, touched))
        })
    }

    /// Where a symmetry takes each of the lowest `bits`.
    pub(super) fn turn(&self, symmetry: usize, bits: usize) -> Vec<u8> {
        (0..bits).map(|bit| self.images(1 << bit)[symmetry].ilog2() as u8).collect()
    }

    /// A set under each symmetry. Where there are fewer than eight, the list repeats.
    #[inline(always)]
    pub(crate) fn images(&self, set: u64) -> [u64; 8] {
        self.images.get(set)
    }

    /// A set's least image, and the first symmetry that gives it.
    pub(crate) fn least_image(&self, set: u64) -> (u64, usize) {
        self.images(set).into_iter().zip(0..).min().unwrap_or((set, 0))
    }

    /// The sets of the bits from `lowest` up that no symmetry makes smaller, in order. The
    /// symmetries must map those bits to each other.
    pub(crate) fn classes(&self, lowest: usize) -> Vec<u64> {
        let bits = self.bits() - lowest;
        let images = SetMap::new(bits, |bit| self.images(1 << (lowest + bit)));
        let is_least = |&high: &u64| images.get(high).iter().all(|&it| it >= high << lowest);
        (0..1 << bits).filter(is_least).map(|high| high << lowest).collect()
    }
}
