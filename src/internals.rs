//! Ways in for this project's benchmarks and fuzzers. Not part of the library's interface: anything
//! here may change in any release.

use std::io::Cursor;
use std::path::Path;

use crate::bits::{Planes, VectorWidth};
use crate::table::{Coder, STRIPE_SLOTS, Stripe, WholeStripes};
use crate::text::{Batch, Entry, Lines};

/// One stripe of values, to pack and unpack again and again.
pub struct Packing {
    coder: Coder,
    values: Planes,
    bytes: Vec<u8>,
}

impl Packing {
    /// The values in a stripe.
    pub const VALUES: u64 = STRIPE_SLOTS as u64;

    /// Takes its values from `next`.
    pub fn new(next: impl FnMut() -> u64) -> Self {
        let mut values = Planes::new(STRIPE_SLOTS);
        values.insert_run(0, std::iter::repeat_with(next).take(STRIPE_SLOTS));
        Self { coder: Coder::new(VectorWidth::widest()), values, bytes: Vec::new() }
    }

    /// Codes and hashes the values, and returns the coded length.
    pub fn pack(&mut self) -> crate::Result<usize> {
        self.bytes.clear();
        Stripe::encode(&mut self.coder, &WholeStripes(1), 0, &mut self.values, &mut self.bytes)?;
        Ok(self.bytes.len())
    }

    /// Decodes what was last packed, and returns whether it was well formed.
    pub fn unpack(&mut self) -> crate::Result<bool> {
        let stripe = Stripe { number: 0, bytes: &self.bytes };
        stripe.decode(&mut self.coder, &WholeStripes(1), &mut self.values)
    }
}

/// The positions that `probe --batch` finds in a file, each with its line, given what `reads` as one.
pub fn batch_positions(file: Vec<u8>, reads: impl Fn(&str) -> bool) -> Vec<(u64, String)> {
    let Ok(lines) = Lines::new(Cursor::new(file), Path::new("batch")) else { return Vec::new() };
    let position = |(line, entry)| match entry {
        Entry::Position(position) => Some((line, position)),
        _ => None,
    };
    Batch::new(lines, reads).filter_map(position).collect()
}

/// The positions in a game's table.
pub fn positions(spec: &str) -> crate::Result<u64> {
    Ok(crate::Tablebase::new("").table(spec)?.plan(None)?.positions)
}
