//! Counting a table of balanced sets by value and by the number of free cells, 64 sets at a time.
//! All the sets of a tier have the same number.

use super::index::BalancedIndex;
use crate::bits::{VECTOR_BITS, VectorWidth, vectorised};
use crate::error::Result;
use crate::model::{CountParts, Holder, TableIndex, Tally};
use crate::table::{Layout, STRIPE_SLOTS};

const STRIPES_A_PART: u64 = 16;

/// The stage is the number of free cells.
pub(crate) fn tally(table: Holder, count_parts: CountParts) -> Result<Tally> {
    let stripes = table.index.slots().div_ceil(STRIPE_SLOTS as u64);
    count_parts(stripes.div_ceil(STRIPES_A_PART), &|part, tally| {
        (part * STRIPES_A_PART..stripes.min((part + 1) * STRIPES_A_PART))
            .try_for_each(|stripe| add_stripe(table, stripe, tally))
    })
}

fn add_stripe(table: Holder, stripe: u64, tally: &mut Tally) -> Result<()> {
    let (Holder { metric, codes, .. }, index) = (table, table.index.get::<BalancedIndex>());
    let (values, first) = (codes.stripe(stripe)?, stripe * STRIPE_SLOTS as u64);
    let (mut slot, end) = (first, index.slots().min(first + STRIPE_SLOTS as u64));
    while slot < end {
        let (class, tier, place) = index.locate(slot);
        let tier_end = index.starts[class] + (tier.vectors().end * VECTOR_BITS) as u64;
        let words = (slot - first) as usize / 64..(end.min(tier_end) - first) as usize / 64;
        // By code: the first slot that has it, and how many do.
        let mut found: Vec<(Option<u64>, u64)> = Vec::new();
        let row_bits = tier.row_vectors * VECTOR_BITS;
        let mut column = place % row_bits;
        vectorised!(VectorWidth::widest(), |_simd| for word in words {
            // A row ends in slots that are no set.
            let sets = tier.columns.saturating_sub(column).min(64) as u32;
            let mask = u64::MAX.checked_shr(64 - sets).unwrap_or(0);
            for (code, alike) in values.groups(word, mask) {
                found.resize(found.len().max(code as usize + 1), (None, 0));
                let (example, count) = &mut found[code as usize];
                example.get_or_insert(first + word as u64 * 64 + u64::from(alike.trailing_zeros()));
                *count += u64::from(alike.count_ones());
            }
            column = if column + 64 == row_bits { 0 } else { column + 64 };
        });
        let pattern = index.classes[class];
        let stage = u64::from(pattern.count_ones()) + (tier.evens + tier.odds) as u64;
        let patterns = index.copies_of(pattern).len() as u64;
        for (code, (example, sets)) in (0..).zip(found) {
            let Some(example) = example else { continue };
            tally.add(stage, metric.decode(code), sets * patterns, index.least_slot(example)?);
        }
        slot = tier_end;
    }
    Ok(())
}
