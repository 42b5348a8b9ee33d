//! The inner moves of a tier, reversed: for each place, those with a move to it.
//!
//! A move seldom leads far in the order of places, so a parent is stored as its signed distance
//! from the child, seven bits to a byte. One pass measures the lists and a second fills them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use crate::error::{Error, Result};
use crate::slabs::Task;
use crate::solve::tiers::links::Link;
use crate::sys::collect_large;

/// Set in every byte of a distance but the last.
const MORE: u8 = 0x80;

pub(super) struct Parents {
    /// Where each place's list starts in `bytes`, and last where they all end.
    starts: Vec<AtomicU32>,
    bytes: Vec<AtomicU8>,
}

impl Parents {
    pub(super) fn new(places: usize) -> Self {
        let starts = collect_large((0..=places).map(|_| AtomicU32::new(0)));
        Self { starts, bytes: Vec::new() }
    }

    /// For the first pass: allows for an inner move.
    #[inline]
    pub(super) fn measure(&self, parent: u32, link: &Link) {
        self.starts[link.to as usize].fetch_add(encoded(parent, link).len() as u32, Relaxed);
    }

    /// Comes between the passes.
    pub(super) fn allocate(&mut self, task: &Task) -> Result<()> {
        // Each list is filled from its end, which leaves the cursor at its start.
        let mut total = 0_u32;
        for cursor in self.starts.iter_mut().map(AtomicU32::get_mut) {
            total = total.checked_add(*cursor).ok_or_else(|| {
                Error::bad_input(
                    "the moves of a tier with cycles are limited to 4 GB in reverse; give the game \
                     un-moves, symmetries or smaller tiers",
                )
            })?;
            *cursor = total;
        }
        // Two words a position are held, and it takes a third in the round that decides it.
        let words = 4 * self.starts.len() as u64;
        task.make_room(u64::from(total) + words, 2 * words, "the reversed moves")?;
        self.bytes = collect_large((0..total).map(|_| AtomicU8::new(0)));
        Ok(())
    }

    /// For the second pass: stores an inner move.
    #[inline]
    pub(super) fn insert(&self, parent: u32, link: &Link) {
        let code = encoded(parent, link);
        let end = self.starts[link.to as usize].fetch_sub(code.len() as u32, Relaxed) as usize;
        for (cell, byte) in self.bytes[end - code.len()..end].iter().zip(code) {
            cell.store(byte, Relaxed);
        }
    }

    /// The parent in each move to `child`, and whether the move keeps the turn.
    pub(super) fn get(&self, child: u32) -> impl Iterator<Item = (u32, bool)> {
        let [start, end] = [child, child + 1].map(|it| self.starts[it as usize].load(Relaxed));
        let mut bytes =
            self.bytes[start as usize..end as usize].iter().map(|byte| byte.load(Relaxed));
        std::iter::from_fn(move || {
            let mut number = 0;
            loop {
                let byte = bytes.next()?;
                number = number << 7 | u32::from(byte & !MORE);
                if byte & MORE == 0 {
                    let distance = (number >> 2) ^ (number >> 1 & 1).wrapping_neg();
                    return Some((child.wrapping_add(distance), number & 1 == 1));
                }
            }
        })
    }
}

/// The distance, its sign and whether the turn is kept, highest digits first. Places are below
/// 2^30, so that is 32 bits at most.
fn encoded(parent: u32, link: &Link) -> impl ExactSizeIterator<Item = u8> {
    let distance = parent.wrapping_sub(link.to) as i32;
    let number = (((distance << 1) ^ (distance >> 31)) as u32) << 1 | u32::from(link.keeps_turn);
    let digits = (number | 1).ilog2() / 7 + 1;
    (0..digits).rev().map(move |digit| {
        let bits = (number >> (7 * digit)) as u8 & !MORE;
        if digit > 0 { bits | MORE } else { bits }
    })
}
