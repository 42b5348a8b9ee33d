//! A table's values for a check or a search, which reads each of them many times and in no order.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::reader::Table;
use super::sizes::STRIPE_SLOTS;
use crate::bits::Planes;
use crate::error::Result;

/// What a decoded stripe takes beyond its bits.
const STRIPE_OVERHEAD_BYTES: u64 = 512;

/// Decodes each stripe once, when it is first read. If they would not all fit, it keeps as many
/// blocks as do.
pub(crate) struct Decoded {
    table: Table,
    /// Empty if they would not all fit.
    stripes: Vec<OnceLock<Values>>,
}

/// Each plane of a value is a wait for memory, so one of several bits gets a byte if that holds it.
enum Values {
    Planes(Planes),
    Bytes(Box<[u8]>),
}

const WIDTHS_IN_BYTES: RangeInclusive<u64> = 3..=8;

impl Values {
    #[inline(always)]
    fn get(&self, slot: u64) -> u64 {
        match self {
            Self::Planes(planes) => planes.get(slot as usize % STRIPE_SLOTS),
            Self::Bytes(bytes) => bytes[slot as usize % STRIPE_SLOTS].into(),
        }
    }
}

impl Decoded {
    pub(crate) fn new(table: &Table, room: u64) -> Self {
        let stripes = table.file().header().slots.div_ceil(STRIPE_SLOTS as u64);
        if Self::whole_bytes(table) > room {
            return Self { table: table.with_cache(room), stripes: Vec::new() };
        }
        let stripes = (0..stripes).map(|_| OnceLock::new()).collect();
        Self { table: table.with_cache(0), stripes }
    }

    /// The room that all the values take.
    pub(crate) fn whole_bytes(table: &Table) -> u64 {
        let header = table.file().header();
        let width = if WIDTHS_IN_BYTES.contains(&header.width.into()) { 8 } else { header.width };
        let stripe_bytes = STRIPE_SLOTS as u64 / 8 * u64::from(width) + STRIPE_OVERHEAD_BYTES;
        header.slots.div_ceil(STRIPE_SLOTS as u64).saturating_mul(stripe_bytes)
    }

    #[inline(always)]
    pub(crate) fn get(&self, slot: u64) -> Result<u64> {
        match self.stripes.get(slot as usize / STRIPE_SLOTS).and_then(OnceLock::get) {
            Some(stripe) => Ok(stripe.get(slot)),
            None => self.decode(slot),
        }
    }

    #[inline(never)]
    fn decode(&self, slot: u64) -> Result<u64> {
        let number = slot as usize / STRIPE_SLOTS;
        let Some(place) = self.stripes.get(number) else { return self.table.get(slot) };
        let stripe = self.table.stripe(number as u64)?;
        let values = match WIDTHS_IN_BYTES.contains(&self.table.file().header().width.into()) {
            true => {
                let mut bytes = vec![0; STRIPE_SLOTS];
                stripe.copy_bytes(0, &mut bytes);
                Values::Bytes(bytes.into())
            }
            false => Values::Planes(stripe),
        };
        Ok(place.get_or_init(|| values).get(slot))
    }
}
