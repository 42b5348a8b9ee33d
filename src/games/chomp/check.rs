//! Checking a table of Chomp's outcomes in bulk: the shapes that have a bite to a stored loss must
//! be exactly the stored wins.
//!
//! The shapes that share their first rows form a *run* of slots, and differ in their *tails*. A bite
//! that keeps `c` columns of one of the shared rows *clips* every tail to `c` columns, and leads to
//! another run. So the losses of that run are marked among the tails of at most `c` columns, and
//! [`Marks::widen`] hands each mark on to the wider tails that are clipped to it.

use std::cell::Cell;
use std::ops::Range;

use super::index::ChompIndex;
use super::rules::{Chomp, Shape};
use crate::error::Result;
use crate::game::{Game, Metric, Outcome};
use crate::metric::Counts;
use crate::model::{Finding, FullCheck, Holder};
use crate::table::{Layout, STRIPE_SLOTS, Table};

/// The longest run that is checked at one go. Tests take many small ones.
const PART_SLOTS: u64 = if cfg!(test) { 1 << 12 } else { 1 << 24 };
/// In a run this short, the parents of each loss are marked from a list.
const LISTED_SLOTS: u64 = if cfg!(test) { 1 << 6 } else { 1 << 12 };

/// The shapes from slot `first` on whose tails have `rows` rows of at most `columns` squares.
#[derive(Clone, Copy)]
struct Run {
    first: u64,
    rows: usize,
    columns: usize,
}

pub(super) struct ChompCheck<'a> {
    index: &'a ChompIndex,
    codes: &'a Table,
    /// Whether the poison alone, which is slot 1 and has no bite, is a win.
    is_misere: bool,
    parts: Vec<Run>,
    /// By rows and then by rank: the ranks of the shapes that have a bite to this one, rising.
    parents: Vec<Vec<Vec<u16>>>,
}

impl<'a> ChompCheck<'a> {
    /// `None` unless the table holds wins and losses alone.
    pub(super) fn new(game: &Chomp, table: Holder<'a>) -> Option<Self> {
        let (Holder { metric, codes, .. }, index) = (table, table.index.get());
        (metric == Metric::Outcome && codes.file().header().width <= 1).then(|| Self {
            index,
            codes,
            is_misere: game.ending(&Shape::from_slice(&[1])) == Outcome::Win,
            parts: parts(index),
            parents: (0..=index.rows).map(|rows| parents(game, index, rows)).collect(),
        })
    }

    /// Calls `visit` with each loss in `slots`, in order and counted from the first of them.
    /// Slot 0, the empty bar, is never one, so eating the poison wins nothing.
    fn each_loss(&self, slots: Range<u64>, mut visit: impl FnMut(u64)) -> Result<()> {
        const STRIPE: u64 = STRIPE_SLOTS as u64;
        let mut places = Vec::new();
        for stripe in slots.start / STRIPE..slots.end.div_ceil(STRIPE) {
            self.codes.ones(stripe, &mut places)?;
            let slot = |place: u32| stripe * STRIPE + u64::from(place);
            let before = |end: u64| places.partition_point(|&place| slot(place) < end);
            for &place in &places[before(slots.start.max(1))..before(slots.end)] {
                visit(slot(place) - slots.start);
            }
        }
        Ok(())
    }

    /// Marks the shapes of a run that win by a bite in one of the rows that they share.
    fn mark_bites_above(&self, Run { first, rows, columns }: Run, won: &mut Marks) -> Result<()> {
        let (index, shared) = (self.index, self.index.unrank(self.index.rows, first));
        for kept in 0..shared.first().copied().unwrap_or(0) {
            let width = columns.min(kept as usize);
            let mut bitten = shared.clone();
            for row in (0..shared.len()).rev() {
                if shared[row] > kept {
                    bitten[row] = kept;
                    let start = index.rank(index.rows, bitten.iter().copied());
                    self.each_loss(start..start + index.shapes(rows, width), |it| won.set(it))?;
                }
            }
            if width < columns {
                won.widen(index, rows, width);
            }
        }
        Ok(())
    }

    /// Marks the shapes of a run that win by a bite in their tail, given the run's `losses`.
    fn mark_bites_within(&self, run: Run, mut losses: &[u32], won: &mut Marks) {
        let (index, Run { first, rows, columns }) = (self.index, run);
        let slots = index.shapes(rows, columns);
        if losses.is_empty() || slots <= LISTED_SLOTS {
            for &loss in losses {
                let parents = self.parents[rows][loss as usize - first as usize].iter();
                let inside = parents.map(|&it| u64::from(it)).take_while(|&it| it < slots);
                inside.for_each(|parent| won.set(first + parent));
            }
            return;
        }
        // The tails below this row that win by a bite in it, as the row grows.
        let mut by_this_row = Marks::new(index.shapes(rows - 1, columns));
        for length in 0..=columns {
            let first = first + index.shorter_than(rows, length);
            let (slots, inside) = (index.shapes(rows - 1, length), losses);
            if length > 0 {
                by_this_row.widen(index, rows - 1, length - 1);
                copy_marks(by_this_row.cells(), 0..slots, won.cells(), first);
            }
            let inside = &inside[..inside.partition_point(|&it| u64::from(it) < first + slots)];
            losses = &losses[inside.len()..];
            inside.iter().for_each(|&loss| by_this_row.set(u64::from(loss) - first));
            self.mark_bites_within(Run { first, rows: rows - 1, columns: length }, inside, won);
        }
    }
}

impl FullCheck for ChompCheck<'_> {
    fn parts(&self) -> u64 {
        self.parts.len() as u64
    }

    fn first_slot(&self, part: u64) -> u64 {
        self.parts[part as usize].first
    }

    /// The marks of a part and of its rows, and its losses, which are rare in a sound table.
    fn part_bytes(&self) -> u64 {
        PART_SLOTS.min(self.index.slots()) / 2
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let run = self.parts[part as usize];
        let slots = self.index.shapes(run.rows, run.columns);
        let (mut marks, mut losses) = (Marks::new(slots), Vec::new());
        self.each_loss(run.first..run.first + slots, |loss| losses.push(loss as u32))?;
        self.mark_bites_above(run, &mut marks)?;
        self.mark_bites_within(Run { first: 0, ..run }, &losses, &mut marks);

        // Each shape must have a winning bite or be a loss, and not both.
        let skipped = u64::from(run.first == 0);
        if run.first == 0 && self.is_misere {
            marks.set(1);
        }
        losses.iter().for_each(|&loss| marks.0[loss as usize / 64] ^= 1 << (loss % 64));
        marks.0[0] |= skipped;
        let word = marks.0.iter().take_while(|&&word| word == !0).count();
        let unmarked = 64 * word as u64 + u64::from(marks.0[word].trailing_ones());
        if unmarked < slots {
            return Ok(Finding::Wrong { slot: run.first + unmarked });
        }
        let stored = slots - skipped;
        Ok(Finding::Sound { stored, counts: Counts::decided(stored, losses.len() as u64) })
    }
}

/// Cuts the table into runs of at most [`PART_SLOTS`], in order. A longer run loses the tails whose
/// first row is the longest, which are a run with one more shared row.
fn parts(index: &ChompIndex) -> Vec<Run> {
    let mut pending = vec![Run { first: 0, rows: index.rows, columns: index.columns }];
    let mut parts = Vec::new();
    while let Some(run @ Run { first, rows, columns }) = pending.pop() {
        if index.shapes(rows, columns) <= PART_SLOTS {
            parts.push(run);
        } else {
            let longest = first + index.shorter_than(rows, columns);
            pending.push(Run { first: longest, rows: rows - 1, columns });
            pending.push(Run { columns: columns - 1, ..run });
        }
    }
    parts
}

/// For each of the first shapes of at most `rows` rows, those among them that have a bite to it.
fn parents(game: &Chomp, index: &ChompIndex, rows: usize) -> Vec<Vec<u16>> {
    let mut parents =
        vec![Vec::new(); index.shapes(rows, index.columns).min(LISTED_SLOTS) as usize];
    for rank in 1..parents.len() {
        parents[0].push(rank as u16);
        let _ = game.moves(&index.unrank(rows, rank as u64), |_, child: &Shape| {
            parents[index.rank(rows, child.iter().copied()) as usize].push(rank as u16);
            std::ops::ControlFlow::Continue(())
        });
    }
    parents
}

/// A bit for each shape of a run, and some to spare.
struct Marks(Vec<u64>);

impl Marks {
    fn new(shapes: u64) -> Self {
        Self(vec![0; shapes as usize / 64 + 2])
    }

    #[inline]
    fn set(&mut self, place: u64) {
        self.0[place as usize / 64] |= 1 << (place % 64);
    }

    fn cells(&mut self) -> &[Cell<u64>] {
        Cell::from_mut(self.0.as_mut_slice()).as_slice_of_cells()
    }

    /// Given the marks of the tails of `rows` rows and at most `columns` columns, marks those with
    /// one more column that are clipped to a marked one.
    ///
    /// The new tails come in order of how many rows reach the new column. Clipped, those with
    /// `rest` shorter rows are the last of the old tails, where only the last `rest` rows vary.
    fn widen(&mut self, index: &ChompIndex, rows: usize, columns: usize) {
        let (cells, old) = (self.cells(), index.shapes(rows, columns));
        let mut end = old;
        for rest in (0..rows).rev() {
            let tails = index.shapes(rest, columns);
            copy_marks(cells, old - tails..old, cells, end);
            end += tails;
        }
    }
}

/// Adds the marks at `places` of `source` to `target`, from place `first` on.
#[inline(always)]
fn copy_marks(source: &[Cell<u64>], places: Range<u64>, target: &[Cell<u64>], first: u64) {
    let joined = |pair: &[Cell<u64>], skipped: u64| {
        pair[0].get() >> skipped | pair[1].get() << 1 << (63 - skipped)
    };
    let add = |word: &Cell<u64>, marks: u64| word.set(word.get() | marks);
    // Fewer than 64 marks, which fall within one word of the target.
    let add_few = |from: u64, to: u64, count: u64| {
        let marks = joined(&source[from as usize / 64..], from % 64) & ((1 << count) - 1);
        add(&target[to as usize / 64], marks << (to % 64));
    };
    let head = (first.wrapping_neg() % 64).min(places.end - places.start);
    add_few(places.start, first, head);
    let (from, to) = (places.start + head, first + head);
    let words = (places.end - from) / 64;
    let pairs = source[from as usize / 64..].windows(2);
    for (word, pair) in target[to as usize / 64..][..words as usize].iter().zip(pairs) {
        add(word, joined(pair, from % 64));
    }
    add_few(from + 64 * words, to + 64 * words, (places.end - from) % 64);
}
