//! The inner moves of a tier, reversed: for each place, those with a move to it.
//!
//! A move seldom leads far in the order of places, so a parent is stored as its signed distance
//! from the child, seven bits to a byte. One pass measures the lists and a second fills them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::graph::{Cursor, Graph, Wanted};
use super::retrograde::{Analysis, Follower, Followers};
use crate::error::{Error, Result};
use crate::slabs::Task;
use crate::solve::tiers::links::{Link, Tally};
use crate::solve::tiers::network::Portion;
use crate::solve::tiers::per_thread::PerThread;
use crate::sys::{collect_large, try_in_parallel};

/// Set in every byte of a distance but the last.
const MORE: u8 = 0x80;

/// The places that a thread takes at a time.
const PASS_PLACES: usize = 1 << 12;

/// The code of every place, with distances.
pub(super) fn by_stored_moves(graph: &dyn Graph, task: &Task) -> Result<Analysis> {
    let mut parents = Parents::new(graph.len());
    let analysis = Analysis::begin(
        (graph.len() as u64, true),
        &parents.followers(graph, true),
        &mut None,
        task,
    )?;
    parents.allocate(task)?;
    let cursors = PerThread::new(|| graph.cursor());
    try_in_parallel(graph.len().div_ceil(PASS_PLACES), &|nth| {
        let (first, mut cursor) = (nth * PASS_PLACES, cursors.get());
        let mut places = first as u32..graph.len().min(first + PASS_PLACES) as u32;
        while !places.is_empty() {
            for (_, links) in cursor.children(places.clone(), Wanted::Inner)?.iter() {
                links
                    .iter()
                    .filter(|it| it.is_inner)
                    .for_each(|it| parents.insert(places.start, it));
                places.start += 1;
            }
        }
        task.cancel.check()
    })?;
    let mut analysis = analysis.expect("stored moves tell who is to move");
    analysis.spread(&parents.followers(graph, false), None, &mut None, task)?;
    Ok(analysis)
}

struct Stored<'a> {
    cursor: Box<dyn Cursor + 'a>,
    parents: &'a Parents,
    /// Whether a tally is the first pass.
    measures: bool,
}

impl Follower for Stored<'_> {
    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
        for run in places.chunk_by(|place, next| place + 1 == *next) {
            let mut places = run[0] as u32..run[0] as u32 + run.len() as u32;
            while !places.is_empty() {
                for (known, links) in self.cursor.children(places.clone(), Wanted::All)?.iter() {
                    let inner = links.iter().filter(|link| link.is_inner);
                    inner
                        .clone()
                        .filter(|_| self.measures)
                        .for_each(|it| self.parents.measure(places.start, it));
                    tallies.push(Tally {
                        inner: inner.count() as u32,
                        ..Tally::of_exits(known, links)
                    });
                    places.start += 1;
                }
            }
        }
        Ok(())
    }

    fn parents(&mut self, places: &[u64], keeps_turn: bool, _: bool, found: &mut Vec<u64>) {
        let moves = places.iter().flat_map(|&place| self.parents.get(place as u32));
        found.extend(moves.filter(|it| it.1 == keeps_turn).map(|it| u64::from(it.0)));
    }
}

struct Parents {
    /// Where each place's list starts in `bytes`, and last where they all end.
    starts: Vec<AtomicU32>,
    bytes: Vec<AtomicU8>,
}

impl Parents {
    fn new(places: usize) -> Self {
        let starts = collect_large((0..=places).map(|_| AtomicU32::new(0)));
        Self { starts, bytes: Vec::new() }
    }

    fn followers<'a>(&'a self, graph: &'a dyn Graph, measures: bool) -> Followers<'a> {
        Followers::new(Portion::All, true, || Stored {
            cursor: graph.cursor(),
            parents: self,
            measures,
        })
    }

    /// For the first pass: allows for an inner move.
    #[inline]
    fn measure(&self, parent: u32, link: &Link) {
        self.starts[link.to as usize].fetch_add(encoded(parent, link).len() as u32, Relaxed);
    }

    /// Comes between the passes.
    fn allocate(&mut self, task: &Task) -> Result<()> {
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
        // Two words a position are held.
        task.make_room(total.into(), 8 * self.starts.len() as u64, "the reversed moves")?;
        self.bytes = collect_large((0..total).map(|_| AtomicU8::new(0)));
        Ok(())
    }

    /// For the second pass: stores an inner move.
    #[inline]
    fn insert(&self, parent: u32, link: &Link) {
        let code = encoded(parent, link);
        let end = self.starts[link.to as usize].fetch_sub(code.len() as u32, Relaxed) as usize;
        for (cell, byte) in self.bytes[end - code.len()..end].iter().zip(code) {
            cell.store(byte, Relaxed);
        }
    }

    /// The parent in each move to `child`, and whether the move keeps the turn.
    fn get(&self, child: u32) -> impl Iterator<Item = (u32, bool)> {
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
