//! The slots of the subset games.
//!
//! Each cell is given a bit. About a third of the cells, those nearest the centre, get the top bits
//! and select the slab. The board's symmetries map those cells to each other, so one slab of each
//! class is enough. Of the others the even cells come first, so that no move lies within a vector.
//! On 6x6, with `S` for the slab's cells:
//!
//! ```text
//!  0 12  1 13  2 14
//! 15  3  S  S 16  4        slot = (class * planes + plane) << 24 | the 24 local bits
//!  5  S  S  S  S 17
//! 18  S  S  S  S  6
//!  7 19  S  S  8 20
//! 21  9 22 10 23 11
//! ```
//!
//! A free cell with no free neighbour changes nothing, so a set with such an *idle* cell is not
//! stored and borrows the value of the set without it. That leaves out four fifths of 6x6. Slab
//! cells that touch local ones never count as idle, so that each slab can be rebuilt by itself.

use std::array::from_fn;

use super::Field;
use super::scheme::{Kind, Scheme};
use crate::bits::{Pattern, VECTOR_CELLS, Vector, VectorWidth, vectorised};
use crate::error::Result;
use crate::games::grid::{Cells, members};
use crate::solve::Index;
use crate::table::Layout;

/// Turning a slab needs one cell beyond the vector's. Smaller boards get bits that are no cell.
const LEAST_LOCAL_BITS: usize = VECTOR_CELLS + 1;
const BLOCK_BITS: usize = 16;

/// A map from sets to the OR of a value for each member, four members at a time.
struct SetMap<const N: usize>(Vec<[[u64; N]; 16]>);

impl<const N: usize> SetMap<N> {
    fn new(size: usize, of_member: impl Fn(usize) -> [u64; N]) -> Self {
        let table = |first: usize| {
            let mut table = [[0; N]; 16];
            for (member, value) in (first..size.min(first + 4)).map(&of_member).enumerate() {
                for set in 0..1 << member {
                    table[set | 1 << member] = from_fn(|i| table[set][i] | value[i]);
                }
            }
            table
        };
        Self((0..size).step_by(4).map(table).collect())
    }

    #[inline(always)]
    fn get(&self, set: u64) -> [u64; N] {
        let mut found = [0; N];
        for (nibble, table) in self.0.iter().enumerate() {
            found = from_fn(|i| found[i] | table[(set >> (4 * nibble)) as usize % 16][i]);
        }
        found
    }
}

/// Unless a name says "cell", sets here are in the numbering by bits.
pub(crate) struct SubsetIndex {
    pub(super) scheme: Scheme,
    pub(super) local_bits: usize,
    /// The bits below this are even cells, or no cell. The other local bits are odd cells.
    pub(super) even_bits: usize,
    /// The local bits that are no cell.
    pub(super) padding: u64,
    pub(super) bit_of_cell: Vec<usize>,
    /// For each bit, the bits that it touches.
    pub(super) neighbours: Vec<u64>,
    /// The bits that are dropped when they have no free neighbour.
    pub(super) may_idle: u64,
    /// The least slab pattern of each class, in order.
    pub(super) classes: Vec<u64>,
    bits_of_cells: SetMap<1>,
    cells_of_bits: SetMap<1>,
    touched: SetMap<1>,
    /// A set under each symmetry. Those of a board with only four are listed twice.
    images: SetMap<8>,
    plane_images: Vec<[usize; 8]>,
}

/// The slab's cells: whole orbits from the centre outward, while they fit in a third of the board.
fn slab_cells(scheme: Scheme) -> Vec<usize> {
    let (board, mut chosen) = (scheme.board, Vec::new());
    let mut cells: Vec<usize> = (0..board.cells()).collect();
    cells.sort_by_key(|&cell| board.off_centre(cell));
    for cell in cells {
        let mut grown = chosen.clone();
        grown.extend((0..board.symmetries()).map(|symmetry| board.image(symmetry, cell)));
        grown.sort_unstable();
        grown.dedup();
        if grown.len() <= board.cells() / 3 {
            chosen = grown;
        }
    }
    chosen
}

impl SubsetIndex {
    pub(crate) fn new(scheme: Scheme) -> Result<Self> {
        scheme.check_table_size()?;
        let (board, slab) = (scheme.board, slab_cells(scheme));
        let local = (0..board.cells()).filter(|cell| !slab.contains(cell)).map(Some);
        let (mut cell_of_bit, odd): (Vec<_>, Vec<_>) =
            local.partition(|cell| cell.is_some_and(|it| board.is_even(it)));
        let even_bits =
            cell_of_bit.len().max(VECTOR_CELLS).max(LEAST_LOCAL_BITS.saturating_sub(odd.len()));
        cell_of_bit.resize(even_bits, None);
        cell_of_bit.extend(odd);
        let local_bits = cell_of_bit.len();
        cell_of_bit.extend(slab.iter().copied().map(Some));

        let bits = cell_of_bit.len();
        let mut bit_of_cell = vec![0; board.cells()];
        (0..bits)
            .for_each(|bit| cell_of_bit[bit].into_iter().for_each(|cell| bit_of_cell[cell] = bit));
        let set_of = |cell: usize| 1 << bit_of_cell[cell];
        let touching = |cell: usize| scheme.neighbours(cell).map(set_of).sum();
        let neighbours: Vec<u64> =
            cell_of_bit.iter().map(|cell| cell.map_or(0, touching)).collect();
        let bits_where =
            |holds: &dyn Fn(usize) -> bool| (0..bits).map(|bit| u64::from(holds(bit)) << bit).sum();
        let padding: u64 = bits_where(&|bit| cell_of_bit[bit].is_none());
        let may_idle = match scheme.kind {
            // A tour must visit every cell.
            Kind::Tour => 0,
            Kind::Knight => bits_where(&|bit| bit < local_bits),
            _ => bits_where(&|bit| {
                bit < local_bits || neighbours[bit].trailing_zeros() as usize >= local_bits
            }),
        };
        let symmetry = |number: usize| number % board.symmetries();
        let image = |bit: usize, number| {
            cell_of_bit[bit].map_or(1 << bit, |it| set_of(board.image(symmetry(number), it)))
        };
        let mut index = Self {
            scheme,
            local_bits,
            even_bits,
            padding,
            may_idle: may_idle & !padding,
            classes: Vec::new(),
            bits_of_cells: SetMap::new(board.cells(), |cell| [set_of(cell)]),
            cells_of_bits: SetMap::new(bits, |bit| [cell_of_bit[bit].map_or(0, |cell| 1 << cell)]),
            touched: SetMap::new(bits, |bit| [neighbours[bit]]),
            images: SetMap::new(bits, |bit| from_fn(|number| image(bit, number))),
            plane_images: (0..scheme.planes())
                .map(|it| from_fn(|number| scheme.plane_image(symmetry(number), it)))
                .collect(),
            neighbours,
            bit_of_cell,
        };
        let of_patterns = SetMap::<8>::new(slab.len(), |bit| index.images(1 << (local_bits + bit)));
        let is_least =
            |&pattern: &u64| of_patterns.get(pattern).iter().all(|&it| it >= pattern << local_bits);
        index.classes = (0..1 << slab.len()).filter(is_least).map(|it| it << local_bits).collect();
        Ok(index)
    }

    #[inline(always)]
    pub(super) fn images(&self, set: u64) -> [u64; 8] {
        self.images.get(set)
    }

    pub(super) fn plane_image(&self, symmetry: usize, plane: usize) -> usize {
        self.plane_images[plane][symmetry]
    }

    /// The knight's bit, which must be free in this plane.
    #[inline]
    pub(super) fn own_bit(&self, plane: usize) -> u64 {
        if self.scheme.has_knight() { 1 << self.bit_of_cell[plane] } else { 0 }
    }

    #[inline]
    pub(super) fn without_idle(&self, set: u64, plane: usize) -> u64 {
        set & (self.touched.get(set)[0] | self.own_bit(plane) | !self.may_idle)
    }

    /// The class of a set whose slab pattern is the least of its images.
    #[inline]
    pub(super) fn class_of(&self, set: u64) -> usize {
        self.classes.partition_point(|&pattern| pattern <= set) - 1
    }

    /// The slots of one class.
    pub(super) fn slab_slots(&self) -> u64 {
        (self.plane_images.len() as u64) << self.local_bits
    }

    #[inline(always)]
    fn copies_of(&self, set: u64, plane: usize) -> [(u64, usize); 8] {
        let images = self.images(set);
        from_fn(|symmetry| (images[symmetry], self.plane_image(symmetry, plane)))
    }

    #[inline]
    fn slot_of(&self, set: u64, plane: usize) -> u64 {
        let least = self
            .copies_of(set, plane)
            .into_iter()
            .fold(u64::MAX, |least, (set, plane)| least.min(set << 8 | plane as u64));
        let (set, plane) = (least >> 8, least & 0xff);
        self.class_of(set) as u64 * self.slab_slots()
            + (plane << self.local_bits)
            + set % (1 << self.local_bits)
    }

    /// The set and the plane that a slot spells.
    #[inline]
    fn spelled_by(&self, slot: u64) -> (u64, usize) {
        let (run, planes) = ((slot >> self.local_bits) as usize, self.plane_images.len());
        (self.classes[run / planes] + slot % (1 << self.local_bits), run % planes)
    }

    fn field(&self, set: u64, plane: Option<usize>) -> Field {
        Field { free: Cells::from_bits(self.cells_of_bits.get(set)[0]), plane }
    }

    #[inline]
    fn set_of(&self, field: &Field) -> u64 {
        self.bits_of_cells.get(field.free.bits())[0]
    }

    fn empty_board(&self) -> Field {
        self.field((1 << self.neighbours.len()) - 1, None)
    }
}

impl Layout for SubsetIndex {
    fn slots(&self) -> u64 {
        self.classes.len() as u64 * self.slab_slots()
    }

    fn block_slots(&self) -> usize {
        1 << self.local_bits.min(BLOCK_BITS)
    }

    fn has_unstored_slots(&self) -> bool {
        true
    }

    fn mark_stored(&self, width: VectorWidth, first: u64, mask: &mut [Vector]) -> Result<()> {
        let (first, plane) = self.spelled_by(first);
        let own = self.own_bit(plane);
        let idle = members(self.may_idle & !own)
            .map(|bit| Pattern { with: 1 << bit, without: self.neighbours[bit] });
        let padded = members(self.padding).map(|bit| Pattern::holding(1 << bit));
        let knightless = (own != 0).then_some(Pattern::lacking(own));
        mask.fill(Vector::ONES);
        vectorised!(width, |simd| for pattern in idle.chain(padded).chain(knightless) {
            pattern.clear(simd, mask, first);
        });
        Ok(())
    }
}

impl Index for SubsetIndex {
    type Position = Field;

    /// Slot 0 spells a knight on a square that is not free, and so can stand for the empty board.
    #[inline]
    fn slot(&self, field: &Field) -> Result<Option<u64>> {
        Ok(match field.plane {
            Some(plane) => Some(self.slot_of(self.set_of(field), plane)),
            None => (*field == self.empty_board()).then_some(0),
        })
    }

    #[inline]
    fn stored_slot(&self, field: &Field) -> Result<Option<u64>> {
        Ok(field
            .plane
            .map(|plane| self.slot_of(self.without_idle(self.set_of(field), plane), plane)))
    }

    #[inline]
    fn position(&self, slot: u64) -> Result<Option<Field>> {
        let (set, plane) = self.spelled_by(slot);
        if set & self.padding == 0 && self.own_bit(plane) & !set == 0 {
            return Ok(Some(self.field(set, Some(plane))));
        }
        Ok((slot == 0).then(|| self.empty_board()))
    }

    fn copies(&self, field: &Field) -> Vec<Field> {
        let Some(plane) = field.plane else { return vec![field.clone()] };
        let mut copies = self.copies_of(self.set_of(field), plane).to_vec();
        copies.sort_unstable();
        copies.dedup();
        copies.into_iter().map(|(set, plane)| self.field(set, Some(plane))).collect()
    }

    fn copy_count(&self, field: &Field) -> u64 {
        let copies = field.plane.map(|plane| self.copies_of(self.set_of(field), plane));
        copies
            .map_or(1, |copies| 8 / copies.iter().filter(|&&copy| copy == copies[0]).count() as u64)
    }
}
