//! How the classes are cut into slabs, and what solving them takes.

use std::ops::Range;

use super::folded::Folded;
use super::index::{Level, TicTacToeIndex, class_bits};
use super::rules::TicTacToe;
use crate::bits::Vector;
use crate::game::Metric;
use crate::game::sets;
use crate::slabs::Estimate;
use crate::table::{Layout, STRIPE_SLOTS};

/// Each slab costs a write and an allocation, which show when slabs are smaller than this.
const LEAST_SLAB_SLOTS: u64 = 8 * STRIPE_SLOTS as u64;
/// Each slab takes some memory throughout the run, so a larger table gets larger ones.
const MOST_SLABS: u64 = 1 << 18;
const BYTES_A_SLAB: u64 = 400;

/// An estimate rests on so many games played at random.
const SAMPLE_GAMES: u64 = 1 << 12;
const SECONDS_A_SLOT: f64 = 0.25e-9;
const SECONDS_A_CLASS: f64 = 5e-6;

/// The slots of a slab, unless one class has more.
fn slab_slots(table_slots: u64) -> u64 {
    (table_slots / MOST_SLABS).next_power_of_two().max(LEAST_SLAB_SLOTS)
}

/// Runs of classes of one size, from the largest size down.
pub(super) struct Slabs {
    /// Each slab's size of class, and its classes.
    pub(super) classes: Vec<(usize, Range<u64>)>,
    pub(super) slots: Vec<Range<u64>>,
    /// For each size, its slabs.
    pub(super) levels: Vec<Range<usize>>,
    /// For each size, the classes in a full slab.
    steps: Vec<u64>,
}

impl Slabs {
    pub(super) fn new(index: &TicTacToeIndex) -> Self {
        let (mut classes, mut slots, mut levels) =
            (Vec::new(), Vec::new(), vec![0..0; index.levels.len()]);
        let step = |level: &Level| (slab_slots(index.slots()) >> level.bits).max(1);
        let steps: Vec<u64> = index.levels.iter().map(step).collect();
        for (size, level) in index.levels.iter().enumerate().rev() {
            let (first_slab, step) = (slots.len(), steps[size]);
            let mut first = level.classes.start;
            while first < level.classes.end {
                // Ending on a stripe saves coding it twice.
                let ahead = (level.slot_of(first) >> level.bits) % step;
                let end = level.classes.end.min(first + step - ahead);
                classes.push((size, first..end));
                slots.push(level.slot_of(first)..level.slot_of(end));
                first = end;
            }
            levels[size] = first_slab..slots.len();
        }
        Self { classes, slots, levels, steps }
    }

    /// The slab of a class of this size, and how many classes come before it there.
    #[inline]
    pub(super) fn locate(&self, size: usize, class: u64) -> (usize, usize) {
        // Only the first and last slabs of a size can be short.
        let (slab, step) = (self.levels[size].start, self.steps[size]);
        let first = &self.classes[slab].1;
        match class.checked_sub(first.end) {
            None => (slab, (class - first.start) as usize),
            Some(beyond) => (slab + 1 + (beyond / step) as usize, (beyond % step) as usize),
        }
    }
}

/// Roughly what an index holds. Making that of a large board takes too long for an estimate.
pub(super) struct Sizes {
    /// By size.
    classes: Vec<u64>,
    pub(super) slots: u64,
    pub(super) positions: u64,
    has_draws: bool,
}

impl Sizes {
    pub(super) fn sampled(game: &TicTacToe) -> Self {
        let (cells, mut random) = (game.cells(), fastrand::Rng::with_seed(0));
        let (games, mut order) = (SAMPLE_GAMES.min(1 << cells), Vec::from_iter(0..cells));
        // For each number of marks, the games in which X has no line, and those in which nobody has.
        let (mut x_line_free, mut line_free) = (vec![0; cells + 1], vec![0; cells + 1]);
        for _ in 0..games {
            random.shuffle(&mut order);
            let mut sets = [0; 2];
            for marks in 0..=cells {
                if game.has_line(sets[0]) {
                    break;
                }
                x_line_free[marks] += 1;
                line_free[marks] += u64::from(!game.has_line(sets[1]));
                sets[marks % 2] |= order.get(marks).map_or(0, |cell| 1 << cell);
            }
        }
        let boards = |marks: usize| sets::count(cells, marks) * sets::count(marks, marks / 2);
        let classes_of = |size: usize| {
            let sets = sets::count(cells, size) * x_line_free[(2 * size).min(cells)] / games;
            sets.div_ceil(game.shape.symmetries() as u64)
        };
        let classes: Vec<u64> = (0..=cells.div_ceil(2)).map(classes_of).collect();
        Self {
            slots: classes.iter().enumerate().map(|(size, it)| it << class_bits(cells, size)).sum(),
            positions: (0..=cells).map(|marks| boards(marks) * line_free[marks] / games).sum(),
            has_draws: line_free[cells] > 0,
            classes,
        }
    }
}

pub(super) fn estimate(game: &TicTacToe, metric: Metric) -> Estimate {
    let (Sizes { classes, slots, positions, has_draws }, cells) =
        (Sizes::sampled(game), game.cells());
    let passes = 1 + u64::from(has_draws);
    let (planes, rungs, ladder_arrays) =
        if metric == Metric::Outcome { (passes, passes, 0) } else { (7, 8 + passes, 3) };
    // The folded arrays of a class of one X: to solve a class, and to restore another meanwhile.
    let array = (Folded { cells: cells - 1, size: 1 }.vectors() * size_of::<Vector>()) as u64;
    let arrays = 4 + 2 * planes + ladder_arrays;
    let slab_bytes = planes * slab_slots(slots) / 8;
    // Packing rounds up each word's bits, and then the whole class.
    let packed = |(size, classes): (usize, &u64)| {
        classes * planes * (sets::count(cells - size, size.saturating_sub(1)) / 6 + 48)
    };
    let packed: Vec<u64> = classes.iter().enumerate().map(packed).collect();
    let slabs_of = |(size, classes): (usize, &u64)| {
        classes.div_ceil((slab_slots(slots) >> class_bits(cells, size)).max(1))
    };
    let slabs: u64 = classes.iter().enumerate().map(slabs_of).sum();
    let all_classes: u64 = classes.iter().sum();
    // Where a line wins, most positions are won at once, which packs very well.
    let slots_a_byte = match (game.misere, has_draws) {
        (false, false) => 10_000,
        (true, false) => 410,
        (_, true) => 100,
    };
    Estimate {
        positions,
        table_bytes: slots / slots_a_byte * (planes / 2).max(1) + 8 * all_classes,
        seconds: (slots as f64 * SECONDS_A_SLOT + all_classes as f64 * SECONDS_A_CLASS)
            * (rungs + 1) as f64
            / 2.0,
        // The empty board's arrays are twice as long.
        fixed_bytes: arrays * array + BYTES_A_SLAB * slabs + 16 * all_classes,
        thread_bytes: (arrays * array + slab_bytes) * 3 / 2,
        cache_bytes: packed.windows(2).map(|two| two[0] + two[1]).max().unwrap_or(0),
        spreadable: true,
        ..Estimate::default()
    }
}
