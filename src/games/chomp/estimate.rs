//! How large Chomp's pieces are, and what its kernel takes in time, memory and disk.

use super::index::ChompIndex;
use super::numbers::cell_words;
use super::rules::Chomp;
use super::values::Values;
use crate::game::Metric;
use crate::slabs::Estimate;
use crate::table::{Layout, STRIPE_SLOTS};

/// Large pieces read fewer earlier ones, and small pieces give more threads work at once. The cells
/// of a piece of nimbers or distances take at most 8 MiB.
pub(super) fn piece_slots(game: &Chomp, index: &ChompIndex, metric: Metric) -> u64 {
    let slots = index.slots();
    match metric {
        Metric::Outcome => (slots >> 9).min(44 * slots.isqrt()).clamp(1 << 12, 1 << 24),
        _ => (slots >> 7).max(1 << 14).min((1 << 20) / cell_words(game) as u64),
    }
}

pub(super) fn estimate(game: &Chomp, index: &ChompIndex, metric: Metric) -> Estimate {
    let piece = piece_slots(game, index, metric).min(index.slots());
    match metric {
        Metric::Outcome => outcomes(index, piece),
        _ => numbers(game, index, piece, metric),
    }
}

fn outcomes(index: &ChompIndex, piece: u64) -> Estimate {
    let (slots, rows, columns) = (index.slots() as f64, index.rows as f64, index.columns as f64);
    // The mean gap between losses, fitted to the counts from 4x40 to 20x20.
    let spacing = ((0.27 + 0.1 * rows / columns) * rows * (rows + columns)).max(2.0);
    let losses = slots / spacing;
    let slabs = index.slots() / piece * 2;
    // A thread holds on to a slab for each bite that leaves the later rows alone, whatever the cap.
    let in_hand = (rows * columns * piece as f64 / spacing).min(losses) as u64;
    Estimate {
        positions: index.slots() - 1,
        table_bytes: (losses * (spacing.log2() + 1.6) / 8.0) as u64
            + index.slots() / STRIPE_SLOTS as u64 * 20,
        seconds: slots * 0.1e-9 + losses * (45e-9 + 0.7e-9 * columns),
        fixed_bytes: slabs * 200 + index.rows as u64 * 150_000,
        thread_bytes: piece / 8 * 5 + (piece as f64 / spacing * 16.0) as u64 + in_hand,
        cache_bytes: (2.0 * losses) as u64 - 2 * in_hand + index.slots() / (1 << 14) + slabs * 200,
        spreadable: true,
        ..Estimate::default()
    }
}

fn numbers(game: &Chomp, index: &ChompIndex, piece: u64, metric: Metric) -> Estimate {
    let (slots, squares) = (index.slots(), (index.rows * index.columns) as u64);
    let (cell_bytes, slabs) = (8 * cell_words(game) as u64, slots / piece * 2);
    let value_bytes = Values::bytes_for(squares as u32 - 1) as u64;
    let bits = u64::from(squares.ilog2()) / if metric == Metric::Nimber { 1 } else { 3 };
    let in_hand = (squares * piece).min(slots) * value_bytes;
    Estimate {
        positions: slots - 1,
        table_bytes: slots / 8 * bits.max(1),
        seconds: slots as f64 * (45e-9 + 0.3e-9 * cell_bytes as f64),
        fixed_bytes: slabs * 200,
        // Sheets and cells at every depth, a slab's values as found and as read back, and stripes.
        thread_bytes: piece * (6 * cell_bytes + 48) + in_hand + 8 * STRIPE_SLOTS as u64,
        cache_bytes: slots * value_bytes - in_hand + slabs * 200,
        spreadable: true,
        ..Estimate::default()
    }
}
