//! The slots of the subset games.
//!
//! Each cell is [given a bit](super::arrangement). The top bits are the slab's *pattern*, and only
//! the least pattern of each class of symmetric ones has slots:
//!
//! ```text
//! slot = (class * planes + plane) << local bits | the local bits
//! ```
//!
//! A free cell that touches no free cell, and is no move by itself, changes nothing. So a set with
//! such an *idle* cell is not stored, and borrows the value of the set without it. That leaves out
//! four fifths of Cram 6x6. Slab cells that touch local ones never count as idle, so that each slab
//! can be rebuilt by itself.
//!
//! In a game of dominoes, two free cells are *twins* if both touch just one free cell, the same one,
//! and the same side can cover either with it. Only one of them can ever be used, so the set borrows
//! the value of that without a local twin. That leaves out over half of the rest. Cram's nimbers
//! leave out [more](super::sums).

use std::array::from_fn;
use std::ops::RangeInclusive;

use super::arrangement::Arrangement;
use super::field::Field;
use super::numbering::Numbering;
use super::rules::{Move, Play, SubsetRules};
use super::scheme::Scheme;
use super::sums::Sums;
use crate::bits::{Pattern, Planes, Simd, VECTOR_BITS, Vector, VectorWidth, vectorised};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{Game, Metric};
use crate::model::{Read, TableIndex};
use crate::table::{Layout, STRIPE_SLOTS, SectionBytes, Storage, Table};

const BLOCK_BITS: usize = 16;
/// With twins and so many local bits, blocks are twice as large, and share the cost of zstd's tables.
const LOCAL_BITS_OF_LARGE_BLOCKS: usize = 24;
/// Only local cells slide, so a table of sums makes do with so many slab cells if it can.
const ENOUGH_SLAB_CELLS_FOR_SUMS: u32 = 8;

/// Unless a name says "cell", sets here are in the numbering by bits.
pub(crate) struct SubsetIndex {
    pub(super) rules: SubsetRules,
    /// Those of the rules, in bits.
    pub(super) moves: Vec<Move>,
    pub(super) local_bits: usize,
    pub(super) run_bits: usize,
    /// The local bits that are no cell.
    pub(super) padding: u64,
    pub(super) numbering: Numbering,
    /// The bits that are dropped when they have no free neighbour.
    pub(super) may_idle: u64,
    /// Each local bit that may be dropped for a lower or a slab one, and the sets in which it is
    /// that one's twin. The bits rise. Tables of format 1 have none.
    pub(super) twins: Vec<(usize, Pattern)>,
    pub(super) sums: Option<Sums>,
    /// The least slab pattern of each class, in order.
    pub(super) classes: Vec<u64>,
    plane_images: Vec<[usize; 8]>,
    /// Stored with the table, unless the board's size says it all.
    description: Vec<u64>,
}

impl SubsetIndex {
    /// For a game on a whole rectangle.
    pub(crate) fn new(scheme: Scheme) -> Result<Self> {
        scheme.check_table_size()?;
        Ok(Self::arranged(scheme.rules(), Arrangement::by_colour(scheme.board, u32::MAX)))
    }

    /// For the nimbers of Cram under normal play.
    pub(crate) fn of_sums(scheme: Scheme) -> Result<Self> {
        scheme.check_table_size()?;
        let arrangement = Arrangement::by_colour(scheme.board, ENOUGH_SLAB_CELLS_FOR_SUMS);
        let index = Self::arranged(scheme.rules(), arrangement).without_twins();
        let sums = Sums::new(&index.numbering, index.local_bits, index.rules.symmetries.len());
        Ok(Self { sums: Some(sums), ..index })
    }

    /// For a game of dominoes.
    pub(crate) fn without_twins(self) -> Self {
        let neighbours = &self.numbering.neighbours;
        let sides =
            |uses: u64| self.moves.iter().filter(move |it| it.uses == uses).map(|it| it.from);
        let mut twins = Vec::new();
        for bit in 0..self.local_bits {
            for stem in members(neighbours[bit]) {
                for twin in
                    members(neighbours[stem]).filter(|&it| it < bit || it >= self.local_bits)
                {
                    if sides(1 << stem | 1 << bit).eq(sides(1 << stem | 1 << twin)) {
                        let without = (neighbours[bit] | neighbours[twin]) ^ 1 << stem;
                        twins.push((bit, Pattern { with: 1 << stem | 1 << twin, without }));
                    }
                }
            }
        }
        Self { twins, ..self }
    }

    /// For [`SubsetRules::packing`].
    pub(crate) fn of_packing(rules: SubsetRules) -> Self {
        let arrangement = Arrangement::by_moves(&rules);
        let index = Self::arranged(rules, arrangement);
        Self { description: index.describe(), ..index }
    }

    fn arranged(rules: SubsetRules, arrangement: Arrangement) -> Self {
        let Arrangement { cell_of_bit, run_bits, local_bits } = arrangement;
        let (bits, numbering) = (cell_of_bit.len(), Numbering::new(&rules, &cell_of_bit));
        let bit = |cell: usize| 1 << numbering.bit_of_cell[rules.places[cell]];
        let in_bits = |&step: &Move| Move { uses: members(step.uses).map(bit).sum(), ..step };
        let moves: Vec<Move> = rules.moves.iter().map(in_bits).collect();
        let bits_where =
            |holds: &dyn Fn(usize) -> bool| (0..bits).map(|bit| u64::from(holds(bit)) << bit).sum();
        let padding: u64 = bits_where(&|bit| cell_of_bit[bit].is_none());
        let may_idle = match rules.play {
            // A tour must visit every cell.
            Play::Tour => 0,
            Play::Knight => bits_where(&|bit| bit < local_bits),
            Play::Impartial | Play::Partizan => bits_where(&|bit| {
                let touches_local =
                    (numbering.neighbours[bit].trailing_zeros() as usize) < local_bits;
                (bit < local_bits || !touches_local) && moves.iter().all(|it| it.uses != 1 << bit)
            }),
        };
        let symmetry = |number: usize| &rules.symmetries[number % rules.symmetries.len()];
        Self {
            local_bits,
            run_bits,
            padding,
            may_idle: may_idle & !padding,
            classes: numbering.classes(local_bits),
            plane_images: (0..rules.planes())
                .map(|plane| from_fn(|number| rules.plane_image(symmetry(number), plane)))
                .collect(),
            description: Vec::new(),
            twins: Vec::new(),
            sums: None,
            numbering,
            moves,
            rules,
        }
    }

    /// What another program needs to find a slot, as `docs/format.md` lays it out.
    fn describe(&self) -> Vec<u64> {
        let (numbering, symmetries) = (&self.numbering, self.rules.symmetries.len());
        let counts = [self.rules.planes(), self.local_bits, numbering.bits(), symmetries];
        let mut words = Vec::from(counts.map(|count| count as u64));
        words.push(self.may_idle);
        words.extend(numbering.cell_of_bit.iter().map(|it| it.map_or(u64::MAX, |it| it as u64)));
        words.extend(&numbering.neighbours);
        for symmetry in 0..symmetries {
            words.push(self.plane_image(symmetry, 0) as u64);
            words.extend((0..numbering.bits()).map(|bit| numbering.images(1 << bit)[symmetry]));
        }
        words
    }

    pub(super) fn is_on_rectangle(&self) -> bool {
        self.description.is_empty()
    }

    #[inline(always)]
    pub(super) fn plane_vectors(&self) -> usize {
        (1 << self.local_bits) / VECTOR_BITS
    }

    pub(super) fn plane_image(&self, symmetry: usize, plane: usize) -> usize {
        self.plane_images[plane][symmetry]
    }

    /// The knight's bit, which must be free in this plane.
    #[inline]
    pub(super) fn own_bit(&self, plane: usize) -> u64 {
        if self.rules.has_knight() { 1 << self.numbering.bit_of_cell[plane] } else { 0 }
    }

    /// Clears the sets, from `first` on, in which this plane's knight has no square.
    #[inline(always)]
    pub(super) fn clear_knightless(
        &self,
        simd: impl Simd,
        plane: usize,
        bits: &mut [Vector],
        first: u64,
    ) {
        if self.rules.has_knight() {
            Pattern::lacking(self.own_bit(plane)).clear(simd, bits, first);
        }
    }

    #[inline]
    pub(super) fn without_idle(&self, set: u64, plane: usize) -> u64 {
        set & (self.numbering.touched(set) | self.own_bit(plane) | !self.may_idle)
    }

    /// The set whose value this one borrows.
    #[inline]
    fn simplest(&self, set: u64, plane: usize) -> u64 {
        let dropped = |&(bit, sets): &(usize, Pattern)| u64::from(sets.matches(set)) << bit;
        let spare = self.twins.iter().map(dropped).fold(0, |all, it| all | it);
        let set = self.without_idle(set, plane) & !spare;
        self.sums.as_ref().map_or(set, |sums| sums.simplest(&self.numbering, set))
    }

    /// The class of a set whose slab pattern is the least of its images.
    #[inline]
    pub(super) fn class_of(&self, set: u64) -> usize {
        self.classes.partition_point(|&pattern| pattern <= set) - 1
    }

    /// The class that answers for a slab pattern, and the first symmetry that leads there.
    pub(super) fn home(&self, pattern: u64) -> (usize, usize) {
        let (least, symmetry) = self.numbering.least_image(self.without_idle(pattern, 0));
        (self.class_of(least), symmetry)
    }

    /// The values of all the sets in the plane that starts at slot `first`.
    pub(super) fn values(&self, codes: &Table, first: u64) -> Result<Planes> {
        let (slots, stripe_slots) = (1 << self.local_bits, STRIPE_SLOTS as u64);
        let mut values = Planes::new(slots);
        for at in (0..slots).step_by(STRIPE_SLOTS) {
            let slot = first + at as u64;
            let stripe = codes.stripe(slot / stripe_slots)?;
            let [to, from, length] = [at, (slot % stripe_slots) as usize, slots.min(STRIPE_SLOTS)]
                .map(|bits| bits / VECTOR_BITS);
            values.merge(to, &stripe, from, length);
        }
        self.fill_unstored(VectorWidth::widest(), &mut values, first);
        Ok(values)
    }

    /// Works out the sets that are not stored, in some planes of a slab from slot `first` on.
    pub(super) fn fill_unstored(&self, width: VectorWidth, values: &mut Planes, first: u64) {
        let (pattern, first_plane) = self.spelled_by(first);
        vectorised!(width, |simd| {
            for bit in 0..values.width() {
                let planes = values.plane_mut(bit).chunks_exact_mut(self.plane_vectors());
                for (plane, bits) in (first_plane..).zip(planes) {
                    self.fill_borrowed(simd, bits, pattern, plane);
                }
            }
            if let Some(sums) = &self.sums {
                sums.fill_split(simd, &self.numbering, values, pattern);
            }
        });
    }

    /// In one plane of a slab, gives each set that borrows a value its bit.
    #[inline(always)]
    fn fill_borrowed(&self, simd: impl Simd, bits: &mut [Vector], pattern: u64, plane: usize) {
        if let Some(sums) = &self.sums {
            sums.fill_alike(simd, &self.numbering, bits, pattern);
        }
        let idle = (self.may_idle | self.padding) & !self.own_bit(plane);
        let idle = members(idle % (1 << self.local_bits))
            .map(|bit| (bit, Pattern::lacking(self.numbering.neighbours[bit])));
        for (bit, sets) in self.twins.iter().copied().chain(idle) {
            let lacking = Pattern { without: sets.without | 1 << bit, ..sets };
            lacking.copy_flipping(simd, bits, pattern, 1 << bit);
        }
    }

    /// Bounds on the free cells of the sets in these slots.
    pub(crate) fn sizes_within(&self, slots: RangeInclusive<u64>) -> RangeInclusive<u64> {
        let varying = u64::BITS - (slots.start() ^ slots.end()).leading_zeros();
        if varying as usize > self.local_bits {
            return 0..=self.numbering.bits() as u64;
        }
        let fixed = (self.spelled_by(*slots.start()).0 >> varying).count_ones();
        fixed.into()..=(fixed + varying).into()
    }

    /// The slots of one class.
    pub(super) fn slab_slots(&self) -> u64 {
        (self.plane_images.len() as u64) << self.local_bits
    }

    #[inline(always)]
    fn copies_of(&self, set: u64, plane: usize) -> [(u64, usize); 8] {
        let images = self.numbering.images(set);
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
    pub(super) fn spelled_by(&self, slot: u64) -> (u64, usize) {
        let (run, planes) = ((slot >> self.local_bits) as usize, self.plane_images.len());
        (self.classes[run / planes] + slot % (1 << self.local_bits), run % planes)
    }

    pub(super) fn field(&self, set: u64, plane: Option<usize>) -> Field {
        Field { free: self.numbering.cells_of(set), plane }
    }

    fn empty_board(&self) -> Field {
        self.field((1 << self.numbering.bits()) - 1, None)
    }
}

impl Layout for SubsetIndex {
    fn slots(&self) -> u64 {
        self.classes.len() as u64 * self.slab_slots()
    }

    fn block_slots(&self) -> usize {
        let is_large = !self.twins.is_empty() && self.local_bits >= LOCAL_BITS_OF_LARGE_BLOCKS;
        1 << self.local_bits.min(BLOCK_BITS + usize::from(is_large))
    }

    fn storage(&self) -> Storage {
        let format = if self.twins.is_empty() && self.sums.is_none() { 1 } else { 2 };
        // Among the nimbers that sums leave, shorter repeats come by chance and cost more than they save.
        let least_repeat = if self.sums.is_some() { 7 } else { 0 };
        Storage { format, least_repeat, ..Storage::QUICKEST }
    }

    fn has_unstored_slots(&self) -> bool {
        true
    }

    fn mark_stored(&self, width: VectorWidth, first: u64, mask: &mut [Vector]) -> Result<()> {
        let (first, plane) = self.spelled_by(first);
        let own = self.own_bit(plane);
        let idle = members(self.may_idle & !own)
            .map(|bit| Pattern { with: 1 << bit, without: self.numbering.neighbours[bit] });
        let padded = members(self.padding).map(|bit| Pattern::holding(1 << bit));
        let knightless = (own != 0).then_some(Pattern::lacking(own));
        let twinned =
            self.twins.iter().map(|&(bit, it)| Pattern { with: it.with | 1 << bit, ..it });
        mask.fill(Vector::ONES);
        vectorised!(width, |simd| {
            for pattern in idle.chain(padded).chain(knightless).chain(twinned) {
                pattern.clear(simd, mask, first);
            }
            if let Some(sums) = &self.sums {
                sums.clear_unstored(simd, &self.numbering, mask, first);
            }
        });
        Ok(())
    }
}

impl TableIndex for SubsetIndex {
    type Position = Field;

    /// Slot 0 spells a knight on a square that is not free, and so can stand for the empty board.
    #[inline]
    fn slot(&self, field: &Field) -> Result<Option<u64>> {
        Ok(match field.plane {
            Some(plane) => Some(self.slot_of(self.numbering.set_of(&field.free), plane)),
            None => (*field == self.empty_board()).then_some(0),
        })
    }

    /// That of a sum is its largest region's.
    #[inline]
    fn stored_slot(&self, field: &Field) -> Result<Option<u64>> {
        let mut set = self.numbering.set_of(&field.free);
        if self.sums.is_some() {
            let regions = self.numbering.regions(set).map(|(region, _)| region);
            set = regions.max_by_key(|it| it.count_ones()).unwrap_or(0);
        }
        Ok(field.plane.map(|plane| self.slot_of(self.simplest(set, plane), plane)))
    }

    #[inline]
    fn look_up(
        &self,
        game: &impl Game<Position = Field>,
        metric: Metric,
        field: &Field,
        read: Read,
    ) -> Result<u64> {
        if self.sums.is_none() {
            return self
                .stored_slot(field)?
                .map_or_else(|| self.derive(game, metric, field, read), read);
        }
        // Every region is read even after an error, so that a site hears of all that is lacking.
        let mut sum = Ok(0);
        for (region, _) in self.numbering.regions(self.numbering.set_of(&field.free)) {
            let nimber = match region.count_ones() {
                cells @ ..4 => Ok(u64::from(cells / 2)),
                _ => read(self.slot_of(self.simplest(region, 0), 0)),
            };
            sum = sum.and_then(|sum| Ok(sum ^ nimber?));
        }
        sum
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
        let mut copies = self.copies_of(self.numbering.set_of(&field.free), plane).to_vec();
        copies.sort_unstable();
        copies.dedup();
        copies.into_iter().map(|(set, plane)| self.field(set, Some(plane))).collect()
    }

    fn copy_count(&self, field: &Field) -> u64 {
        let copies =
            field.plane.map(|plane| self.copies_of(self.numbering.set_of(&field.free), plane));
        copies
            .map_or(1, |copies| 8 / copies.iter().filter(|&&copy| copy == copies[0]).count() as u64)
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        let description = SectionBytes::Slice(bytemuck::cast_slice(&self.description));
        Vec::from_iter((!self.is_on_rectangle()).then_some(description))
    }
}
