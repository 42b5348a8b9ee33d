//! Retrograde analysis, for tiers with cycles.
//!
//! Values spread backward from the ends of the game, one move a round. A position is won as soon
//! as one move is known to win, and lost once its last is known to lose; so wins get the shortest
//! distance and losses the longest. What is never reached is a draw: neither side can force an end.
//!
//! Of a position's moves out of the tier only the best matters. It is that position's *exit*, and
//! becomes known in the round of its own distance. So does the ending of a finished game.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::graph::{Cursor, Graph, Wanted};
use super::parents::Parents;
use crate::error::Result;
use crate::metric::{DRAW, Merit, decided, win_and_distance};
use crate::slabs::Task;
use crate::solve::tiers::links::{Link, Links};
use crate::solve::tiers::per_thread::PerThread;
use crate::sys::collect_large;

/// The places that a thread takes at a time: in a pass over all, and in a round.
const PASS_PLACES: usize = 1 << 12;
const ROUND_PLACES: usize = 1 << 9;
/// Until a position is decided it has a draw's code, plus this for each move not known to lose.
const ONE_MOVE: u32 = 4;
/// Up to so many places are told apart by comparing each with all the others.
const FEW_PLACES: usize = 32;

/// The code of every place, with distances. `None` if an inner move keeps the turn, which an
/// un-move cannot tell. Otherwise `check` is called before any un-move is relied on.
///
/// With symmetry, two moves may lead to one class while one un-move leads back. So each distinct
/// child is counted once, and each distinct parent is told once.
pub(super) fn by_unmoves(
    graph: &impl Graph,
    check: impl Fn() -> Result<()>,
    task: &Task,
) -> Result<Option<Vec<u32>>> {
    let keeps_turn = AtomicBool::new(false);
    let analysis = Analysis::begin(graph, Wanted::Enough, task, |_, links, may_lose, places| {
        if links.iter().fold(false, |any, link| any | (link.is_inner & link.keeps_turn)) {
            keeps_turn.store(true, Relaxed);
        }
        if !may_lose {
            return links.len() as u32;
        }
        select(links, |link| link.is_inner, places);
        drop_repeats(places);
        places.len() as u32
    })?;
    if keeps_turn.into_inner() {
        return Ok(None);
    }
    check()?;
    let cursors = PerThread::new(|| (graph.cursor(), Vec::new()));
    let codes = analysis.spread(task, |round, mut children, decided| {
        let (cursor, places) = &mut *cursors.get();
        while !children.is_empty() {
            let parents = cursor.parents(children);
            for ((_, links), &child) in parents.iter().zip(children) {
                // A move that is not inner is sent to the child, which is decided.
                let is_open =
                    |link: &Link| round.is_open(if link.is_inner { link.to } else { child });
                let wins = !round.is_won(child);
                select(links, is_open, places);
                if !wins {
                    drop_repeats(places);
                }
                decided.extend(places.iter().filter(|&&parent| round.offer(parent, wins)));
            }
            children = &children[parents.rows.len()..];
        }
    });
    codes.map(Some)
}

/// The code of every place, with distances.
pub(super) fn by_stored_moves(graph: &impl Graph, task: &Task) -> Result<Vec<u32>> {
    let inner = |link: &&Link| link.is_inner;
    let mut parents = Parents::new(graph.len());
    let analysis = Analysis::begin(graph, Wanted::All, task, |place, links, _, _| {
        links.iter().filter(inner).inspect(|link| parents.measure(place, link)).count() as u32
    })?;
    parents.allocate(task)?;
    pass(graph, Wanted::Inner, task, |first, links| {
        for (place, (_, links)) in (first..).zip(links.iter()) {
            links.iter().filter(inner).for_each(|link| parents.insert(place, link));
        }
    })?;
    analysis.spread(task, |round, children, decided| {
        for &child in children {
            let is_won = round.is_won(child);
            let decides = |&(parent, keeps_turn): &_| round.offer(parent, is_won == keeps_turn);
            decided.extend(parents.get(child).filter(decides).map(|(parent, _)| parent));
        }
    })
}

/// Calls `visit` with the links of every place, a run at a time, after the first place of the run.
fn pass(
    graph: &impl Graph,
    wanted: Wanted,
    task: &Task,
    visit: impl Fn(u32, Links) + Sync,
) -> Result<()> {
    let cursors = PerThread::new(|| graph.cursor());
    (0..graph.len()).into_par_iter().step_by(PASS_PLACES).try_for_each(|first| {
        let mut cursor = cursors.get();
        let mut places = first as u32..graph.len().min(first + PASS_PLACES) as u32;
        while !places.is_empty() {
            let links = cursor.children(places.clone(), wanted)?;
            visit(places.start, links);
            places.start += links.rows.len() as u32;
        }
        task.cancel.check()
    })
}

/// Replaces `places` by those of the links that are `wanted`, which are too mixed to branch on.
#[inline(always)]
fn select(links: &[Link], wanted: impl Fn(&Link) -> bool, places: &mut Vec<u32>) {
    places.resize(links.len(), 0);
    let (room, mut count) = (places.as_mut_slice(), 0);
    for link in links {
        room[count] = link.to;
        count += usize::from(wanted(link));
    }
    places.truncate(count);
}

#[inline(always)]
fn drop_repeats(places: &mut Vec<u32>) {
    let count = places.len();
    if count > FEW_PLACES {
        places.sort_unstable();
        return places.dedup();
    }
    // Most lists have no repeat, and a filter of one word shows that for most of those.
    let (mut seen, mut again) = (0_u64, 0);
    for place in &*places {
        let bit = 1 << (place.wrapping_mul(0x9e37_79b1) >> 26);
        (seen, again) = (seen | bit, again | seen & bit);
    }
    if again == 0 {
        return;
    }
    let mut kept = 0;
    for nth in 0..count {
        let place = places[nth];
        let is_repeat = places[..kept].iter().fold(false, |any, &it| any | (it == place));
        places[kept] = place;
        kept += usize::from(!is_repeat);
    }
    places.truncate(kept);
}

struct Analysis {
    words: Vec<AtomicU32>,
    /// The places that have an exit, by its distance and whether it wins.
    exits: BTreeMap<(u32, bool), Vec<u32>>,
}

impl Analysis {
    /// `count_inner` gives the number of moves that a place waits for, given its links, whether its
    /// exit allows it to be lost, and a buffer. If it cannot be lost, too high a number will do.
    fn begin(
        graph: &impl Graph,
        wanted: Wanted,
        task: &Task,
        count_inner: impl Fn(u32, &[Link], bool, &mut Vec<u32>) -> u32 + Sync,
    ) -> Result<Self> {
        let words = collect_large((0..graph.len()).map(|_| AtomicU32::new(0)));
        let all_exits = Mutex::new(BTreeMap::<_, Vec<u32>>::new());
        pass(graph, wanted, task, |first, links| {
            let (mut exits, mut buffer) = (Vec::with_capacity(links.rows.len()), Vec::new());
            for (place, (known, links)) in (first..).zip(links.iter()) {
                let best = links.iter().map(Link::merit_as_exit).fold(Merit::default(), Merit::max);
                let exit = best.code().unwrap_or(known);
                let (has_exit, is_draw) = (exit != 0, exit == DRAW);
                let may_lose = !has_exit || !(is_draw || win_and_distance(exit).0);
                let moves = count_inner(place, links, may_lose, &mut buffer) + u32::from(has_exit);
                // A gap keeps its 0, and a game that has ended in a draw waits for nothing.
                let word = if known == DRAW { DRAW } else { DRAW + moves * ONE_MOVE };
                words[place as usize].store(if moves > 0 { word } else { 0 }, Relaxed);
                exits.extend((has_exit && !is_draw).then_some((exit, place)));
            }
            exits.sort_unstable_by_key(|&(code, _)| code);
            let mut all_exits = all_exits.lock();
            for alike in exits.chunk_by(|a, b| a.0 == b.0) {
                let (is_win, distance) = win_and_distance(alike[0].0);
                let places = all_exits.entry((distance, is_win)).or_default();
                places.extend(alike.iter().map(|&(_, place)| place));
            }
        })?;
        Ok(Self { words, exits: all_exits.into_inner() })
    }

    /// Runs the rounds. `tell_parents` makes an offer for each move to some places that the last
    /// round decided, and appends the places that this decides.
    fn spread(
        self,
        task: &Task,
        tell_parents: impl Fn(Round, &[u32], &mut Vec<u32>) + Sync,
    ) -> Result<Vec<u32>> {
        let Self { words, mut exits } = self;
        let (mut round, mut decided) = (Round { words: &words, distance: 0 }, Vec::new());
        loop {
            match exits.first_key_value() {
                _ if !decided.is_empty() => round.distance += 1,
                Some((&(distance, _), _)) => round.distance = distance,
                None => break,
            }
            // Exits come first, since a position that wins at once has not counted its moves.
            let children = std::mem::take(&mut decided);
            for wins in [true, false] {
                let places = exits.remove(&(round.distance, wins)).unwrap_or_default();
                let places = places.into_par_iter().with_min_len(PASS_PLACES);
                decided.par_extend(places.filter(|&place| round.offer(place, wins)));
            }
            let told = children.par_chunks(ROUND_PLACES).fold(Vec::new, |mut decided, children| {
                tell_parents(round, children, &mut decided);
                decided
            });
            decided.extend(told.collect::<Vec<_>>().into_iter().flatten());
            task.advance(decided.len() as u64)?;
        }
        let settled = |word: u32| if is_open(word) { DRAW } else { word };
        Ok(words.into_iter().map(|word| settled(word.into_inner())).collect())
    }
}

fn is_open(word: u32) -> bool {
    word % ONE_MOVE == DRAW
}

/// The round that decides the positions at one distance.
#[derive(Clone, Copy)]
struct Round<'a> {
    words: &'a [AtomicU32],
    distance: u32,
}

impl Round<'_> {
    #[inline(always)]
    fn is_open(self, place: u32) -> bool {
        is_open(self.words[place as usize].load(Relaxed))
    }

    /// For a place that is decided.
    #[inline(always)]
    fn is_won(self, place: u32) -> bool {
        win_and_distance(self.words[place as usize].load(Relaxed)).0
    }

    /// Tells a position that one of its moves wins, or loses. True for the one call that decides it.
    #[inline(always)]
    fn offer(self, place: u32, wins: bool) -> bool {
        let decides = |word: u32| wins || word == DRAW + ONE_MOVE;
        let next =
            |word| if decides(word) { decided(wins, self.distance) } else { word - ONE_MOVE };
        // An un-move may lead to a game that has ended in a draw.
        let awaits = |word: u32| is_open(word) && word != DRAW;
        self.words[place as usize]
            .fetch_update(Relaxed, Relaxed, |word| awaits(word).then(|| next(word)))
            .is_ok_and(decides)
    }
}
