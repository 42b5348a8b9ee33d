//! A table's values for a check or a search, which reads each of them many times and in no order.

use std::iter::zip;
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

/// Each plane of a value is a wait for memory, so one of several bits gets a byte or two if they hold it.
/// A plain tag is quicker to read than the one that the compiler would choose.
#[repr(u8)]
enum Values {
    Planes(Planes),
    Bytes(Box<[u8; STRIPE_SLOTS]>),
    Pairs(Box<[u16; STRIPE_SLOTS]>),
}

const WIDTHS_IN_BYTES: RangeInclusive<u64> = 3..=16;

impl Values {
    #[inline(always)]
    fn get(&self, slot: u64) -> u64 {
        match self {
            Self::Planes(planes) => planes.get(slot as usize % STRIPE_SLOTS),
            Self::Bytes(bytes) => bytes[slot as usize % STRIPE_SLOTS].into(),
            Self::Pairs(pairs) => pairs[slot as usize % STRIPE_SLOTS].into(),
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
        let width = if WIDTHS_IN_BYTES.contains(&header.width.into()) {
            header.width.next_multiple_of(8)
        } else {
            header.width
        };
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

    /// Replaces slots by their values.
    #[inline(never)]
    pub(crate) fn get_each(&self, slots: &mut [u64]) -> Result<()> {
        let stripes = self.stripes.as_slice();
        for slot in slots {
            *slot = match stripes.get(*slot as usize / STRIPE_SLOTS).and_then(OnceLock::get) {
                Some(Values::Bytes(bytes)) => bytes[*slot as usize % STRIPE_SLOTS].into(),
                Some(Values::Pairs(pairs)) => pairs[*slot as usize % STRIPE_SLOTS].into(),
                _ => self.get(*slot)?,
            };
        }
        Ok(())
    }

    #[inline(never)]
    fn decode(&self, slot: u64) -> Result<u64> {
        let number = slot as usize / STRIPE_SLOTS;
        let Some(place) = self.stripes.get(number) else { return self.table.get(slot) };
        let stripe = self.table.stripe(number as u64)?;
        let bytes = |nth| {
            let mut bytes = vec![0; STRIPE_SLOTS];
            stripe.copy_bytes(nth, 0, &mut bytes);
            bytes
        };
        let values = match u64::from(self.table.file().header().width) {
            width if !WIDTHS_IN_BYTES.contains(&width) => Values::Planes(stripe),
            ..=8 => Values::Bytes(bytes(0).try_into().expect("it is as long as a stripe")),
            _ => {
                let pairs = zip(bytes(0), bytes(1)).map(|it| u16::from_le_bytes(it.into()));
                Values::Pairs(Vec::from_iter(pairs).try_into().expect("so are these"))
            }
        };
        Ok(place.get_or_init(|| values).get(slot))
    }
}
