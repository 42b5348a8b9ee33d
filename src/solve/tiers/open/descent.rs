//! Solves a tier without cycles whose places are in no useful order, by depth-first search.
//!
//! Threads share one word a position and store no moves. A thread marks the positions on its path,
//! and others go round them for as long as they have anything else to do. A value depends only on
//! the position, so two threads that meet waste a little work and do no harm. A thread that comes
//! upon its own mark has found a cycle.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use super::graph::{Cursor, Graph, Wanted};
use crate::error::{Error, Result};
use crate::slabs::Task;
use crate::solve::tiers::links::{Link, Valuation};
use crate::sys::{collect_large, try_in_parallel};

const UNSEEN: u32 = u32::MAX;
/// Words below this are codes; the rest are `UNSEEN` and one mark for each thread.
const FIRST_MARK: u32 = u32::MAX - (1 << 16);
/// Places that a thread takes at a time as starting points.
const ROOTS: usize = 1 << 12;

/// The code of every place, or `None` if there is a cycle.
pub(super) fn descend(
    graph: &dyn Graph,
    valuation: Valuation,
    task: &Task,
) -> Result<Option<Vec<u32>>> {
    let words = collect_large((0..graph.len()).map(|_| AtomicU32::new(UNSEEN)));
    let (next_root, is_stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
    let from_the_top = moves_mostly_rise(graph)?;
    try_in_parallel(rayon::current_num_threads(), &|thread| {
        let mut walk = Walk {
            cursor: graph.cursor(),
            words: &words,
            mark: FIRST_MARK + thread as u32,
            path: Vec::new(),
            links: Vec::new(),
            solved: 0,
        };
        while !is_stopped.load(Relaxed) {
            let first = next_root.fetch_add(ROOTS, Relaxed);
            if first >= words.len() {
                break;
            }
            let mut roots = (first..(first + ROOTS).min(words.len()))
                .map(|nth| if from_the_top { words.len() - 1 - nth } else { nth } as u32);
            if let Err(stop) = roots.try_for_each(|root| walk.solve(root, valuation, task)) {
                is_stopped.store(true, Relaxed);
                if let Stop::Failed(error) = stop {
                    return Err(error);
                }
            }
        }
        Ok(())
    })?;
    Ok((!is_stopped.into_inner()).then(|| words.into_iter().map(AtomicU32::into_inner).collect()))
}

/// Starting from the end that moves lead towards keeps paths short and memory in cache.
fn moves_mostly_rise(graph: &dyn Graph) -> Result<bool> {
    let (mut balance, mut cursor) = (0, graph.cursor());
    for place in (0..graph.len() as u32).step_by(graph.len() / 256 + 1) {
        let inner =
            cursor.children(place..place + 1, Wanted::Inner)?.links.iter().filter(|it| it.is_inner);
        balance += inner.map(|link| link.to.cmp(&place) as i64).sum::<i64>();
    }
    Ok(balance > 0)
}

/// Why a search ends early.
enum Stop {
    Cycle,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// One thread's search.
struct Walk<'a> {
    cursor: Box<dyn Cursor + 'a>,
    words: &'a [AtomicU32],
    mark: u32,
    path: Vec<Step>,
    /// The links of all the steps of the path, end to end.
    links: Vec<Link>,
    solved: u64,
}

struct Step {
    place: u32,
    known: u32,
    link_count: u32,
    /// Counts through the links twice: for unseen children, then for those that others hold.
    looked_at: u32,
}

impl Walk<'_> {
    fn solve(&mut self, root: u32, valuation: Valuation, task: &Task) -> Result<(), Stop> {
        // A root that another thread holds will be finished by that thread.
        self.enter(root, UNSEEN)?;
        while let Some(step) = self.path.last_mut() {
            let first_link = self.links.len() - step.link_count as usize;
            let links = &mut self.links[first_link..];
            if let Some((child, word)) = step.next_unsolved(links, self.words) {
                // Threads can overwrite each other's marks, but no path without a cycle is this long.
                if word == self.mark || self.path.len() > self.words.len() {
                    return Err(Stop::Cycle);
                }
                self.enter(child, word)?;
                continue;
            }
            self.words[step.place as usize].store(valuation.back_up(step.known, links)?, Relaxed);
            self.links.truncate(first_link);
            self.path.pop();
            self.solved += 1;
            if self.solved.is_multiple_of(ROOTS as u64) {
                task.advance(ROOTS as u64)?;
            }
        }
        Ok(())
    }

    /// Steps onto `place` if its word is still `expected`, so that no mark replaces a code.
    fn enter(&mut self, place: u32, expected: u32) -> Result<()> {
        let word = &self.words[place as usize];
        if word.compare_exchange(expected, self.mark, Relaxed, Relaxed).is_ok() {
            for (known, links) in self.cursor.children(place..place + 1, Wanted::All)?.iter() {
                self.links.extend_from_slice(links);
                self.path.push(Step { place, known, link_count: links.len() as u32, looked_at: 0 });
            }
        }
        Ok(())
    }
}

impl Step {
    /// The next child to descend into, with its word. It is looked at again on the way back. The
    /// links to solved children get their codes.
    fn next_unsolved(&mut self, links: &mut [Link], words: &[AtomicU32]) -> Option<(u32, u32)> {
        while self.looked_at < 2 * self.link_count {
            let second_look = self.looked_at.checked_sub(self.link_count);
            let link = &mut links[second_look.unwrap_or(self.looked_at) as usize];
            if link.is_inner {
                let word = words[link.to as usize].load(Relaxed);
                if word < FIRST_MARK {
                    (link.to, link.is_inner) = (word, false);
                } else if word == UNSEEN || second_look.is_some() {
                    return Some((link.to, word));
                }
            }
            self.looked_at += 1;
        }
        None
    }
}
