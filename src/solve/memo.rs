//! A code for every slot, all in memory and shared between threads, for the solvers that take one
//! position at a time.

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::error::Result;
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::sys::collect_large;
use crate::table::STRIPE_SLOTS;

/// Each slot holds its code plus one, or zero while it is unknown, in as few bytes as will do.
/// A slot only ever gets one value, so threads need no ordering between them.
pub(crate) enum Memo {
    U8(Box<[AtomicU8]>),
    U16(Box<[AtomicU16]>),
    U32(Box<[AtomicU32]>),
    U64(Box<[AtomicU64]>),
}

fn unknown<T: Default>(slots: u64) -> Box<[T]> {
    collect_large((0..slots).map(|_| T::default())).into()
}

impl Memo {
    pub(crate) fn bytes_a_slot(largest_code: u64) -> u64 {
        u64::from(largest_code.saturating_add(1).ilog2() / 8 + 1).next_power_of_two()
    }

    pub(crate) fn new(slots: u64, largest_code: u64) -> Self {
        match Self::bytes_a_slot(largest_code) {
            1 => Self::U8(unknown(slots)),
            2 => Self::U16(unknown(slots)),
            4 => Self::U32(unknown(slots)),
            _ => Self::U64(unknown(slots)),
        }
    }

    #[inline]
    pub(crate) fn get(&self, slot: u64) -> Option<u64> {
        let held: u64 = match self {
            Self::U8(slots) => slots[slot as usize].load(Relaxed).into(),
            Self::U16(slots) => slots[slot as usize].load(Relaxed).into(),
            Self::U32(slots) => slots[slot as usize].load(Relaxed).into(),
            Self::U64(slots) => slots[slot as usize].load(Relaxed),
        };
        held.checked_sub(1)
    }

    /// The code of a slot that the order of solving has settled already.
    #[inline]
    pub(crate) fn solved(&self, slot: u64) -> u64 {
        self.get(slot).expect("children are solved before their parents")
    }

    #[inline]
    pub(crate) fn set(&self, slot: u64, code: u64) {
        fn narrow<T: TryFrom<u64>>(held: u64) -> T {
            T::try_from(held).ok().expect("no code is larger than its game says")
        }
        match self {
            Self::U8(slots) => slots[slot as usize].store(narrow(code + 1), Relaxed),
            Self::U16(slots) => slots[slot as usize].store(narrow(code + 1), Relaxed),
            Self::U32(slots) => slots[slot as usize].store(narrow(code + 1), Relaxed),
            Self::U64(slots) => slots[slot as usize].store(code + 1, Relaxed),
        }
    }

    /// Stores the slab in hand from the codes of its slots.
    pub(crate) fn emit<K: Kernel>(&self, worker: &mut Worker<K>) -> Result<()> {
        worker.emit(|slots, values| {
            values.insert_run(
                slots.start as usize % STRIPE_SLOTS,
                slots.map(|slot| self.get(slot).unwrap_or(0)),
            );
            Ok(())
        })
    }

    /// Takes in the codes of a stored slab, for the slots that `is_stored`.
    pub(crate) fn restore(
        &self,
        stored: &mut StoredSlab,
        is_stored: impl Fn(u64) -> Result<bool>,
    ) -> Result<()> {
        stored.stripes(|slots, values| {
            for slot in slots {
                if is_stored(slot)? {
                    self.set(slot, values.get(slot as usize % STRIPE_SLOTS));
                }
            }
            Ok(())
        })
    }
}
