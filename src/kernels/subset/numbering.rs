//! A board's cells as the bits of a word, in the order that suits a kernel.

use std::array::from_fn;

use super::scheme::Scheme;
use crate::bits::SetMap;
use crate::game::grid::Cells;

/// Unless a name says "cell", sets here are sets of bits.
pub(crate) struct Numbering {
    pub(crate) bit_of_cell: Vec<usize>,
    /// For each bit, the bits that it touches.
    pub(crate) neighbours: Vec<u64>,
    bits_of_cells: SetMap<u64, 1>,
    cells_of_bits: SetMap<u64, 1>,
    touched: SetMap<u64, 1>,
    images: SetMap<u64, 8>,
}

impl Numbering {
    /// A bit that is no cell touches nothing, and no symmetry moves it.
    pub(crate) fn new(scheme: Scheme, cell_of_bit: &[Option<usize>]) -> Self {
        let (board, bits) = (scheme.board, cell_of_bit.len());
        let mut bit_of_cell = vec![0; board.cells()];
        for (bit, cell) in cell_of_bit.iter().enumerate() {
            cell.iter().for_each(|&cell| bit_of_cell[cell] = bit);
        }
        let set_of = |cell: usize| 1 << bit_of_cell[cell];
        let touching = |cell: usize| scheme.neighbours(cell).map(set_of).sum();
        let neighbours: Vec<u64> =
            cell_of_bit.iter().map(|cell| cell.map_or(0, touching)).collect();
        let image = |bit: usize, symmetry: usize| {
            let moved = |cell| set_of(board.image(symmetry % board.symmetries(), cell));
            cell_of_bit[bit].map_or(1 << bit, moved)
        };
        Self {
            bits_of_cells: SetMap::new(board.cells(), |cell| [set_of(cell)]),
            cells_of_bits: SetMap::new(bits, |bit| [cell_of_bit[bit].map_or(0, |cell| 1 << cell)]),
            touched: SetMap::new(bits, |bit| [neighbours[bit]]),
            images: SetMap::new(bits, |bit| from_fn(|symmetry| image(bit, symmetry))),
            neighbours,
            bit_of_cell,
        }
    }

    pub(crate) fn bits(&self) -> usize {
        self.neighbours.len()
    }

    #[inline]
    pub(crate) fn set_of(&self, cells: &Cells) -> u64 {
        self.bits_of_cells.get(cells.bits())[0]
    }

    pub(crate) fn cells_of(&self, set: u64) -> Cells {
        Cells::from_bits(self.cells_of_bits.get(set)[0])
    }

    /// The bits that touch a member of the set.
    #[inline]
    pub(crate) fn touched(&self, set: u64) -> u64 {
        self.touched.get(set)[0]
    }

    /// A set under each symmetry. Those of a board with only four are listed twice.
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
