//! The slots of the balanced sets.
//!
//! Some cells near the centre select the slab, one of each symmetry class, and have the top bits.
//! Of the other, *local* cells the odd ones have the lowest bits. A slab's pattern settles by how
//! many its even local cells outnumber the odd, and so which [`Stack`] of tiers it has.

use super::tiers::{Stack, Tier, rank, unrank};
use crate::bits::VECTOR_BITS;
use crate::error::{Error, Result};
use crate::game::grid::Board;
use crate::kernels::subset::{Field, Numbering, Scheme};
use crate::model::TableIndex;
use crate::table::Layout;

pub(crate) const MOST_CELLS: usize = 49;
/// This keeps a slab within about 5 MB.
const MOST_LOCAL_CELLS: usize = 28;
pub(super) const BLOCK_SLOTS: usize = 1 << 16;

/// By how many the even cells among these outnumber the odd.
pub(crate) fn excess(board: Board, cells: impl Iterator<Item = usize>) -> isize {
    cells.map(|cell| if board.is_even(cell) { 1 } else { -1 }).sum()
}

pub(crate) struct BalancedIndex {
    pub(super) scheme: Scheme,
    pub(super) numbering: Numbering,
    /// The local cells of each colour.
    pub(super) odd_cells: usize,
    pub(super) even_cells: usize,
    /// The bits of all the even cells.
    even_bits: u64,
    /// By the excess of even local cells, from the least that there can be.
    stacks: Vec<Stack>,
    /// The least pattern of each class that has a balanced set, in order.
    pub(super) classes: Vec<u64>,
    /// The first slot of each class, and then the end.
    pub(super) starts: Vec<u64>,
}

/// The slab's cells: whole orbits from the centre outward, until few enough cells are left. Each
/// has the colour of which more are left, since a matrix with short rows is mostly padding.
pub(super) fn slab_cells(board: Board) -> Vec<usize> {
    let most_local = MOST_LOCAL_CELLS.min(board.cells() - board.cells() / 3);
    let (mut local, mut chosen): (Vec<_>, _) = (board.orbits().collect(), Vec::new());
    while board.cells() - chosen.len() > most_local {
        let is_even = excess(board, local.iter().flatten().copied()) >= 0;
        let suits = |orbit: &Vec<usize>| orbit.iter().any(|&cell| board.is_even(cell) == is_even);
        chosen.extend(local.remove(local.iter().position(suits).unwrap_or(0)));
    }
    chosen.sort_unstable();
    chosen
}

pub(super) fn check_size(board: Board) -> Result<()> {
    if board.cells() <= MOST_CELLS {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "a table of reachable positions is limited to {MOST_CELLS} cells, and {board} has {}; \
         choose a smaller board",
        board.cells()
    )))
}

impl BalancedIndex {
    pub(crate) fn new(scheme: Scheme) -> Result<Self> {
        check_size(scheme.board)?;
        Ok(Self::with_slab_cells(scheme, &slab_cells(scheme.board)))
    }

    pub(super) fn with_slab_cells(scheme: Scheme, slab: &[usize]) -> Self {
        let (board, cells) = (scheme.board, scheme.board.cells());
        let (even, odd): (Vec<usize>, Vec<usize>) =
            (0..cells).filter(|cell| !slab.contains(cell)).partition(|&cell| board.is_even(cell));
        let cell_of_bit: Vec<_> = odd.iter().chain(&even).chain(slab).copied().map(Some).collect();
        let numbering = Numbering::new(&scheme.rules(), &cell_of_bit);
        let even_bits = (0..cells).filter(|&cell| board.is_even(cell));
        let excesses = -(odd.len() as isize)..=even.len() as isize;
        let mut index = Self {
            scheme,
            odd_cells: odd.len(),
            even_cells: even.len(),
            even_bits: even_bits.map(|cell| 1 << numbering.bit_of_cell[cell]).sum(),
            stacks: excesses.map(|excess| Stack::new(even.len(), odd.len(), excess)).collect(),
            classes: Vec::new(),
            starts: vec![0],
            numbering,
        };
        for pattern in index.numbering.classes(index.local_bits()) {
            if let Some(vectors) = index.stack_of(pattern).map(Stack::vectors) {
                index.starts.push(index.slots() + (vectors * VECTOR_BITS) as u64);
                index.classes.push(pattern);
            }
        }
        index
    }

    #[inline]
    pub(super) fn local_bits(&self) -> usize {
        self.odd_cells + self.even_cells
    }

    /// How many more even cells than odd ones a set needs, to be balanced.
    #[inline]
    fn shortfall(&self, set: u64) -> isize {
        (self.numbering.bits() % 2) as isize - (set & self.even_bits).count_ones() as isize
            + (set & !self.even_bits).count_ones() as isize
    }

    /// `None` if no local cells can balance this pattern.
    #[inline]
    pub(super) fn stack_of(&self, pattern: u64) -> Option<&Stack> {
        self.stacks.get(self.odd_cells.checked_add_signed(self.shortfall(pattern))?)
    }

    #[inline]
    pub(super) fn stack(&self, class: usize) -> &Stack {
        self.stack_of(self.classes[class]).expect("every class has a balanced set")
    }

    /// The class of a set whose pattern is the least of its images and can be balanced.
    #[inline]
    pub(super) fn class_of(&self, set: u64) -> usize {
        self.classes.partition_point(|&pattern| pattern <= set) - 1
    }

    /// A set's local cells, as a set of the even ones and a set of the odd ones.
    #[inline]
    pub(super) fn split(&self, set: u64) -> (u64, u64) {
        ((set >> self.odd_cells) % (1 << self.even_cells), set % (1 << self.odd_cells))
    }

    /// The distinct images of a set.
    pub(super) fn copies_of(&self, set: u64) -> Vec<u64> {
        let mut copies = self.numbering.images(set).to_vec();
        copies.sort_unstable();
        copies.dedup();
        copies
    }

    /// A slot's class and tier, and its place in that tier.
    pub(super) fn locate(&self, slot: u64) -> (usize, Tier, usize) {
        let class = self.starts.partition_point(|&start| start <= slot) - 1;
        let (place, tiers) = ((slot - self.starts[class]) as usize, &self.stack(class).0);
        let tier = tiers[tiers.partition_point(|it| it.vectors().end * VECTOR_BITS <= place)];
        (class, tier, place - tier.first_vector * VECTOR_BITS)
    }

    fn field(&self, set: u64) -> Field {
        Field { free: self.numbering.cells_of(set), plane: Some(0) }
    }
}

impl Layout for BalancedIndex {
    fn slots(&self) -> u64 {
        self.starts[self.classes.len()]
    }

    fn block_slots(&self) -> usize {
        BLOCK_SLOTS
    }
}

impl TableIndex for BalancedIndex {
    type Position = Field;

    #[inline]
    fn slot(&self, field: &Field) -> Result<Option<u64>> {
        let (set, _) = self.numbering.least_image(self.numbering.set_of(&field.free));
        if self.shortfall(set) != 0 {
            return Ok(None);
        }
        let (class, (even, odd)) = (self.class_of(set), self.split(set));
        let tier = self.stack(class).with_odds(odd.count_ones() as usize);
        let place = tier.map(|tier| tier.row(rank(even)).start * VECTOR_BITS + rank(odd));
        Ok(place.map(|place| self.starts[class] + place as u64))
    }

    fn position(&self, slot: u64) -> Result<Option<Field>> {
        let (class, tier, place) = self.locate(slot);
        let row_bits = tier.row_vectors * VECTOR_BITS;
        Ok((place % row_bits < tier.columns).then(|| {
            let even = unrank(tier.evens, place / row_bits) << self.odd_cells;
            self.field(self.classes[class] | even | unrank(tier.odds, place % row_bits))
        }))
    }

    fn copies(&self, field: &Field) -> Vec<Field> {
        let copies = self.copies_of(self.numbering.set_of(&field.free));
        copies.into_iter().map(|set| self.field(set)).collect()
    }

    fn copy_count(&self, field: &Field) -> u64 {
        let images = self.numbering.images(self.numbering.set_of(&field.free));
        8 / images.iter().filter(|&&image| image == images[0]).count() as u64
    }
}
