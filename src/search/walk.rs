//! One thread's way through the tree, and what it shares with the others.
//!
//! The threads start from the same position. Each tries a first move whatever the others do, and
//! puts off any later move that another is busy with. One that finds a question on its path
//! answered meanwhile goes back to there.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;

use super::limits::Leaves;
use super::names::Names;
use super::scale::{Known, Scale};
use super::space::Space;
use super::transpositions::{Entry, Key, Transpositions};
use crate::bits::VectorWidth;
use crate::error::Error;
use crate::game::{AnyPosition, Value};

/// So that the thread's stack will do.
const LONGEST_PATH: usize = 600;
/// The moves that may wait to be tried, along the whole path.
pub(super) const MOST_MOVES_HELD: usize = 1 << 16;
const MOVES_BETWEEN_LOOKS: i64 = 1 << 12;
/// Where a position takes so many others, threads tell each other of it, and any table is asked.
const LARGE_WORK: u64 = 256;
/// A result that took so many positions is kept on disk.
pub(super) const COSTLY_WORK: u64 = 1 << 18;
/// A hit in a quick table pays for so many misses. With no credit, one position in as many is tried.
const MISSES_A_HIT: i32 = 32;

/// A result that tends to take fewer moves than this is not worth a wait for main memory, and goes
/// in the thread's own small table.
const MOVES_WORTH_MEMORY: u64 = 56;

/// What the threads on one question share.
pub(crate) struct Shared<'a> {
    pub(super) scale: Scale,
    pub(super) table: &'a Transpositions,
    pub(super) names: &'a Names,
    pub(super) leaves: Option<Leaves<'a>>,
    /// The threads pause when the table's counts of positions reach these, or the flag is set.
    pub(super) most_searched: u64,
    pub(super) most_stored: u64,
    pub(super) is_paused: AtomicBool,
    /// Hashes of the questions that are being worked on. It is empty for one thread.
    pub(super) busy: Vec<AtomicU64>,
    pub(super) costly: &'a Mutex<Vec<(AnyPosition, Known)>>,
}

/// Why a thread has no answer.
pub(crate) enum Stop {
    Paused,
    /// Another has answered the question at this depth of the path.
    Answered(usize),
    /// The path is too long, or has too many moves.
    TooLarge,
    Failed(Error),
}

/// The reason is in [`Walk::stop`], so that results stay small.
pub(super) struct Stopped;

/// What a thread has learned of the positions at one depth.
#[derive(Clone, Copy, Default)]
struct Level {
    /// How many others they took: 16 times a running average.
    work: u64,
    credit: i32,
}

pub(super) struct Walk<'a, S> {
    pub(super) space: &'a S,
    pub(super) shared: &'a Shared<'a>,
    /// It fits the processor's cache.
    small: &'a Transpositions,
    /// The usual work of the positions that go there.
    small_below: u64,
    pub(super) width: VectorWidth,
    pub(super) stop: Stop,
    fault: Option<Error>,
    path: Vec<(Key, i32)>,
    levels: Vec<Level>,
    searched: u64,
    reported: u64,
    /// Since the last report.
    stored: u64,
    until_look: i64,
}

impl<'a, S: Space> Walk<'a, S> {
    pub(super) fn new(space: &'a S, shared: &'a Shared<'a>, small: &'a Transpositions) -> Self {
        Self {
            space,
            shared,
            small,
            small_below: 0,
            stored: 0,
            width: VectorWidth::widest(),
            stop: Stop::Paused,
            fault: None,
            path: Vec::new(),
            levels: vec![Level { work: 16 * LARGE_WORK, credit: 0 }; LONGEST_PATH + 2],
            searched: 0,
            reported: 0,
            until_look: MOVES_BETWEEN_LOOKS,
        }
    }

    #[cold]
    pub(super) fn stopped(&mut self, reason: Stop) -> Stopped {
        self.stop = reason;
        Stopped
    }

    /// No use may be made of it before [`Walk::look_about`].
    #[inline(always)]
    pub(super) fn key(&mut self, position: &S::Position) -> Key {
        self.space.key(position, self.shared.names, &mut self.fault)
    }

    #[inline(always)]
    pub(super) fn entry(&self, key: Key) -> Entry {
        self.table().get(key, S::IS_WIDE)
    }

    /// The one for the children of the position in hand.
    #[inline(always)]
    pub(super) fn table(&self) -> &'a Transpositions {
        if self.usual_work() < self.small_below { self.small } else { self.shared.table }
    }

    /// The value from a table, if one holds the position and asking seems worthwhile.
    #[inline(always)]
    pub(super) fn leaf(&mut self, position: &S::Position) -> Option<Value> {
        let (leaves, level) = (self.shared.leaves?, &mut self.levels[self.path.len()]);
        level.credit = if level.credit > -MISSES_A_HIT { level.credit - 1 } else { 0 };
        if level.work / 16 < LARGE_WORK && (level.credit < 0 || !leaves.are_quick) {
            return None;
        }
        let value = (leaves.value)(&self.space.release(position))?;
        level.credit = (level.credit.max(0) + MISSES_A_HIT).min(32 * MISSES_A_HIT);
        Some(value)
    }

    /// Steps onto a position to ask a question of it, and returns the count of positions so far.
    #[inline(always)]
    pub(super) fn enter(&mut self, key: Key, question: i32) -> u64 {
        self.path.push((key, question));
        self.searched += 1;
        self.searched
    }

    /// Follows the making of a position's moves and their keys, of which so many are now `held`.
    #[inline(always)]
    pub(super) fn look_about(&mut self, moves: usize, held: usize) -> Result<(), Stopped> {
        self.until_look -= moves as i64 + 1;
        if let Some(fault) = &self.fault {
            return Err(self.stopped(Stop::Failed(fault.clone())));
        }
        if self.path.len() > LONGEST_PATH || held >= MOST_MOVES_HELD {
            return Err(self.stopped(Stop::TooLarge));
        }
        if self.until_look < 0 { self.look() } else { Ok(()) }
    }

    #[inline(never)]
    fn look(&mut self) -> Result<(), Stopped> {
        let Shared { scale, table, is_paused, busy, .. } = self.shared;
        let moves = (MOVES_BETWEEN_LOOKS - self.until_look) as u64;
        // A nimber's parts are met at all depths.
        if *scale != Scale::Nimber {
            self.small_below = MOVES_WORTH_MEMORY * (self.searched - self.reported) / moves;
        }
        self.until_look = MOVES_BETWEEN_LOOKS;
        if self.report() || is_paused.load(Relaxed) {
            return Err(self.stopped(Stop::Paused));
        }
        let is_answered = |&(key, question): &_| {
            scale.answer(table.get(key, S::IS_WIDE).known, question).is_some()
        };
        match self.path.iter().take_while(|_| !busy.is_empty()).position(is_answered) {
            Some(depth) => Err(self.stopped(Stop::Answered(depth))),
            None => Ok(()),
        }
    }

    /// Adds this thread's positions to the counts of all, and returns whether those are at a limit.
    pub(super) fn report(&mut self) -> bool {
        let Shared { table, most_searched, most_stored, .. } = self.shared;
        let searched = self.searched - std::mem::replace(&mut self.reported, self.searched);
        let stored = std::mem::take(&mut self.stored);
        (table.searched.fetch_add(searched, Relaxed) + searched >= *most_searched)
            | (table.stored.fetch_add(stored, Relaxed) + stored >= *most_stored)
    }

    /// Steps back off the position, which was `entered` at that count, and keeps what was `proved`
    /// with the place of the move that did it. False if another thread has proved it first.
    #[inline(always)]
    pub(super) fn leave(
        &mut self,
        position: &S::Position,
        entered: u64,
        proved: Result<(Known, u8), Stopped>,
    ) -> Result<bool, Stopped> {
        let (key, _) = self.path.pop().unwrap_or_default();
        let Ok((known, best)) = proved else {
            let is_here = matches!(self.stop, Stop::Answered(depth) if depth == self.path.len());
            // The answer is in the shared table, so that must be read next.
            self.small_below = 0;
            return if is_here { Ok(false) } else { Err(Stopped) };
        };
        let (work, level) = (self.searched - entered + 1, &mut self.levels[self.path.len()]);
        level.work = level.work - level.work / 16 + work;
        let entry = Entry { known, best, work: work.ilog2() as u8 + 1 };
        let is_small = self.usual_work() < self.small_below;
        if is_small {
            // With a work at random, old entries give way.
            let work = 1 + self.searched as u8 % 4;
            self.small.insert(key, Entry { work, ..entry }, S::IS_WIDE);
        }
        if !is_small || work >= MOVES_WORTH_MEMORY {
            self.shared.table.insert(key, entry, S::IS_WIDE);
            self.stored += 1;
        }
        if work >= COSTLY_WORK {
            self.shared.costly.lock().push((self.space.release(position), known));
        }
        Ok(true)
    }

    /// How many positions the children of the one in hand tend to take.
    #[inline(always)]
    pub(super) fn usual_work(&self) -> u64 {
        self.levels[self.path.len()].work / 16
    }

    /// The mark that tells other threads of the work on a child, where that is large enough.
    #[inline(always)]
    pub(super) fn mark(&self, child: Key, question: i32) -> Option<Mark<'a>> {
        let busy = &self.shared.busy;
        (!busy.is_empty() && self.usual_work() >= LARGE_WORK).then(|| {
            let hash = child.hash() ^ question as u64;
            Mark { place: &busy[(hash >> 32) as usize % busy.len()], hash }
        })
    }
}

/// It only orders the work, so a hash will do.
pub(super) struct Mark<'a> {
    place: &'a AtomicU64,
    hash: u64,
}

impl Mark<'_> {
    /// Sets it, and returns whether it was clear.
    pub(super) fn take(&self) -> bool {
        self.place.swap(self.hash, Relaxed) != self.hash
    }

    pub(super) fn clear(&self) {
        self.place.store(0, Relaxed);
    }
}
