//! Solves a game without cycles whose slots are in no useful order, by depth-first search.
//!
//! Threads share one word a position and store no moves. A thread marks the positions on its path,
//! and others go round them for as long as they have anything else to do. A value depends only on
//! the position, so two threads that meet waste a little work and do no harm. A thread that comes
//! upon its own mark has found a cycle.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use rayon::prelude::*;

use super::network::Network;
use crate::error::{Error, Result};
use crate::slabs::Task;
use crate::sys::collect_large;

const UNSEEN: u32 = u32::MAX;
/// Words below this are values; the rest are `UNSEEN` and one mark for each thread.
const FIRST_MARK: u32 = u32::MAX - (1 << 16);
/// Slots that a thread takes at a time as starting points.
const ROOTS: usize = 1 << 12;

/// The value of every slot, given by `value(slot, the values of its children)`, or `None` if the
/// game has a cycle.
pub(super) fn descend(
    network: &impl Network,
    value: impl Fn(u32, &[u32]) -> u32 + Sync,
    task: &Task,
) -> Result<Option<Vec<u32>>> {
    let words = collect_large((0..network.len()).map(|_| AtomicU32::new(UNSEEN)));
    let (next_root, cyclic) = (AtomicUsize::new(0), AtomicBool::new(false));
    let from_the_top = moves_mostly_rise(network);
    (0..rayon::current_num_threads() as u32).into_par_iter().try_for_each(|thread| {
        let mut walk = Walk {
            network,
            words: &words,
            mark: FIRST_MARK + thread,
            path: Vec::new(),
            children: Vec::new(),
            solved: 0,
        };
        while !cyclic.load(Relaxed) {
            let first = next_root.fetch_add(ROOTS, Relaxed);
            if first >= words.len() {
                break;
            }
            let mut roots = (first..(first + ROOTS).min(words.len()))
                .map(|nth| if from_the_top { words.len() - 1 - nth } else { nth } as u32);
            match roots.try_for_each(|root| walk.solve(root, &value, task)) {
                Ok(()) => {}
                Err(Stop::Cycle) => cyclic.store(true, Relaxed),
                Err(Stop::Cancelled(error)) => return Err(error),
            }
        }
        Ok(())
    })?;
    Ok((!cyclic.into_inner()).then(|| words.into_iter().map(AtomicU32::into_inner).collect()))
}

/// Starting from the end that moves lead towards keeps paths short and memory in cache.
fn moves_mostly_rise(network: &impl Network) -> bool {
    let (mut balance, mut children) = (0, Vec::new());
    for slot in (0..network.len() as u32).step_by(network.len() / 256 + 1) {
        network.children(slot, &mut children);
        balance += children.drain(..).map(|child| child.cmp(&slot) as i64).sum::<i64>();
    }
    balance > 0
}

/// Why a search ends early.
enum Stop {
    Cycle,
    Cancelled(Error),
}

/// One thread's search.
struct Walk<'a, N> {
    network: &'a N,
    words: &'a [AtomicU32],
    mark: u32,
    path: Vec<Step>,
    /// The children of all the steps of the path, end to end.
    children: Vec<u32>,
    solved: u64,
}

struct Step {
    slot: u32,
    child_count: u32,
    /// Counts through the children twice: for the unseen ones, then for those that others hold.
    looked_at: u32,
}

impl<N: Network> Walk<'_, N> {
    fn solve(
        &mut self,
        root: u32,
        value: &impl Fn(u32, &[u32]) -> u32,
        task: &Task,
    ) -> Result<(), Stop> {
        // A root that another thread holds will be finished by that thread.
        self.enter(root, UNSEEN);
        while let Some(step) = self.path.last_mut() {
            let first_child = self.children.len() - step.child_count as usize;
            let children = &mut self.children[first_child..];
            if let Some((child, word)) = step.next_unsolved(children, self.words) {
                // Threads can overwrite each other's marks, but no path without a cycle is this long.
                if word == self.mark || self.path.len() > self.words.len() {
                    return Err(Stop::Cycle);
                }
                self.enter(child, word);
                continue;
            }
            children
                .iter_mut()
                .for_each(|child| *child = self.words[*child as usize].load(Relaxed));
            let value = value(step.slot, children);
            debug_assert!(value < FIRST_MARK);
            self.words[step.slot as usize].store(value, Relaxed);
            self.children.truncate(first_child);
            self.path.pop();
            self.solved += 1;
            if self.solved.is_multiple_of(ROOTS as u64) {
                task.advance(ROOTS as u64).map_err(Stop::Cancelled)?;
            }
        }
        Ok(())
    }

    /// Steps onto `slot` if its word is still `expected`, so that no mark replaces a value.
    fn enter(&mut self, slot: u32, expected: u32) {
        if self.words[slot as usize].compare_exchange(expected, self.mark, Relaxed, Relaxed).is_ok()
        {
            let before = self.children.len();
            self.network.children(slot, &mut self.children);
            let child_count = (self.children.len() - before) as u32;
            self.path.push(Step { slot, child_count, looked_at: 0 });
        }
    }
}

impl Step {
    /// The next child to descend into, with its word. It is looked at again on the way back.
    fn next_unsolved(&mut self, children: &[u32], words: &[AtomicU32]) -> Option<(u32, u32)> {
        while self.looked_at < 2 * self.child_count {
            let second_look = self.looked_at.checked_sub(self.child_count);
            let child = children[second_look.unwrap_or(self.looked_at) as usize];
            let word = words[child as usize].load(Relaxed);
            if word >= if second_look.is_some() { FIRST_MARK } else { UNSEEN } {
                return Some((child, word));
            }
            self.looked_at += 1;
        }
        None
    }
}
