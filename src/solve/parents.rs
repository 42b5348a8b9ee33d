//! The moves of a game, reversed: for each slot, the slots with a move to it.
//!
//! A move seldom leads far in slot order, so a parent is stored as its signed distance from the
//! child, seven bits to a byte. One pass over the moves measures the lists and a second fills them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use rayon::prelude::*;

use super::network::Network;
use crate::error::{Error, Result};
use crate::slabs::Task;
use crate::sys::{collect_large, reserve_large};

/// At five bytes a move, the offsets of this many still fit in 32 bits.
const MOST_MOVES: u64 = 800_000_000;
/// Set in every byte of a distance but the last.
const MORE: u8 = 0x80;

pub(super) struct Parents {
    /// Where each slot's list starts in `bytes`, and last where they all end.
    starts: Vec<AtomicU32>,
    bytes: Vec<AtomicU8>,
}

impl Parents {
    /// Reverses the moves, and counts those out of each slot.
    pub(super) fn of<N: Network>(network: &N, task: &Task) -> Result<(Self, Vec<u32>)> {
        let slots = || (0..network.len() as u32).into_par_iter();
        let mut starts = collect_large((0..=network.len()).map(|_| AtomicU32::new(0)));
        // Once the task is cancelled, the rest of a pass finds no moves and so ends at once.
        let list_children = |parent, children: &mut Vec<u32>| {
            children.clear();
            if task.cancel.check().is_ok() {
                network.children(parent, children);
            }
        };
        let measure = |children: &mut Vec<u32>, parent| {
            list_children(parent, children);
            for &child in &*children {
                starts[child as usize].fetch_add(encoded(parent, child).len() as u32, Relaxed);
            }
            children.len() as u32
        };
        let mut move_counts: Vec<u32> = Vec::new();
        reserve_large(&mut move_counts, network.len());
        move_counts.par_extend(slots().map_init(Vec::new, measure));
        task.cancel.check()?;
        let moves: u64 = move_counts.iter().copied().map(u64::from).sum();
        if moves > MOST_MOVES {
            return Err(Error::bad_input(format!(
                "this game has {moves} moves, and the limit for one with cycles is {MOST_MOVES}; \
                 choose a smaller size or fold in its symmetries"
            )));
        }

        // Each list is filled from its end, which leaves the cursor at its start.
        let mut total = 0;
        for cursor in starts.iter_mut().map(AtomicU32::get_mut) {
            total += *cursor;
            *cursor = total;
        }
        if !N::HAS_ROOM_FOR_PARENTS {
            // Two words a position are held, and it takes a third in the round that decides it.
            let words = 4 * starts.len() as u64;
            task.make_room(u64::from(total) + words, 2 * words, "the reversed moves")?;
        }
        let mut bytes = Vec::new();
        reserve_large(&mut bytes, total as usize);
        bytes.par_extend((0..total).into_par_iter().map(|_| AtomicU8::new(0)));
        slots().for_each_init(Vec::new, |children, parent| {
            list_children(parent, children);
            for &child in &*children {
                let code = encoded(parent, child);
                let end = starts[child as usize].fetch_sub(code.len() as u32, Relaxed) as usize;
                for (cell, byte) in bytes[end - code.len()..end].iter().zip(code) {
                    cell.store(byte, Relaxed);
                }
            }
        });
        task.cancel.check()?;
        Ok((Self { starts, bytes }, move_counts))
    }

    /// The parents of `child`, once for each move.
    pub(super) fn get(&self, child: u32) -> impl Iterator<Item = u32> {
        let [start, end] = [child, child + 1].map(|slot| self.starts[slot as usize].load(Relaxed));
        let mut bytes =
            self.bytes[start as usize..end as usize].iter().map(|byte| byte.load(Relaxed));
        std::iter::from_fn(move || {
            let mut zigzag = 0;
            loop {
                let byte = bytes.next()?;
                zigzag = zigzag << 7 | u32::from(byte & !MORE);
                if byte & MORE == 0 {
                    return Some(child.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg()));
                }
            }
        })
    }
}

/// The distance with its sign in the lowest bit, highest digits first.
fn encoded(parent: u32, child: u32) -> impl ExactSizeIterator<Item = u8> {
    let distance = parent.wrapping_sub(child) as i32;
    let zigzag = ((distance << 1) ^ (distance >> 31)) as u32;
    let digits = (zigzag | 1).ilog2() / 7 + 1;
    (0..digits).rev().map(move |digit| {
        let bits = (zigzag >> (7 * digit)) as u8 & !MORE;
        if digit > 0 { bits | MORE } else { bits }
    })
}
