//! Scores in a tier with cycles, none of which may gain points.
//!
//! A position's *level* is the most moves with points that play from it can make within the tier.
//! Such a move leads to a lower level, so levels are solved in turn. Within one, only the moves
//! that leave it have points. Their gains spread backward, the largest first, as wins and losses do
//! in retrograde analysis. What is never reached has the score 0, like endless play.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Cursor, Graph, Wanted};
use crate::error::{Error, Result};
use crate::game::{Metric, has_no};
use crate::metric::{Value, delayed_code};
use crate::slabs::Task;
use crate::solve::tiers::links::{Link, Valuation};

/// A code, a count of moves, a mark, and an entry in each of the lists.
const BYTES_A_PLACE: usize = 48;

/// The code of every place. `name` gives a place's position, for an error.
pub(super) fn solve(
    graph: &dyn Graph,
    valuation: Valuation,
    task: &Task,
    name: &dyn Fn(u32) -> String,
) -> Result<Vec<u32>> {
    let (mut cursor, len) = (graph.cursor(), graph.len());
    let parents = Parents::of(&mut *cursor, len, task)?;
    let (mut codes, mut waiting) = (vec![0; len], vec![0_u32; len]);
    let (mut rest, mut is_left) = (Vec::from_iter(0..len as u32), vec![true; len]);
    while !rest.is_empty() {
        let is_higher = parents.reaching_points(&rest, len);
        let level: Vec<u32> = rest.extract_if(.., |place| !is_higher[*place as usize]).collect();
        if level.is_empty() {
            return Err(Error::bad_input(format!(
                "play from {} can go round a cycle that gains points, so it has no score; let no \
                 position repeat after points are gained",
                name(rest[0])
            )));
        }
        let mut offers = BinaryHeap::new();
        for &place in &level {
            for (known, links) in cursor.children(place..place + 1, Wanted::All)?.iter() {
                let (mut exits, mut inner) = (links.to_vec(), 0);
                exits.retain_mut(|link| {
                    let stays = link.is_inner && is_left[link.to as usize];
                    inner += u32::from(stays);
                    link.to = if link.is_inner { codes[link.to as usize] } else { link.to };
                    !stays
                });
                let has_exit = !exits.is_empty() || inner == 0;
                waiting[place as usize] = inner + u32::from(has_exit);
                if has_exit {
                    let best =
                        Metric::DelayedScore.decode(valuation.back_up(known, &exits)?.into());
                    offers.extend(Offer::new(place, best));
                }
            }
        }
        while let Some(Offer { size, delay: Reverse(delay), gains, place }) = offers.pop() {
            let moves = &mut waiting[place as usize];
            let is_decided = *moves > 0 && (gains || *moves == 1);
            *moves = if is_decided { 0 } else { moves.saturating_sub(1) };
            if is_decided {
                let code = delayed_code(if gains { size } else { -size }, delay);
                codes[place as usize] =
                    code.map_err(|it| has_no("this game", Metric::Score, it))? as u32;
                // A parent of a higher level waits for nothing yet, and so heeds no offer.
                offers.extend(parents.get(place).map(|link| {
                    let gains = gains == link.keeps_turn;
                    Offer { size, delay: Reverse(delay + 1), gains, place: link.to }
                }));
            }
        }
        for &place in &level {
            (is_left[place as usize], waiting[place as usize]) = (false, 0);
        }
        task.advance(level.len() as u64)?;
    }
    Ok(codes)
}

/// One of a place's moves is known to gain or to lose so much. The greatest is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    size: i64,
    delay: Reverse<u64>,
    gains: bool,
    place: u32,
}

impl Offer {
    fn new(place: u32, Value { score, delay, .. }: Value) -> Option<Self> {
        let score = score.filter(|&score| score != 0)?;
        Some(Self { size: score.abs(), delay: Reverse(delay.into()), gains: score > 0, place })
    }
}

/// The inner moves in reverse: each after the place that it leads to, in the order of those.
struct Parents(Vec<(u32, Link)>);

impl Parents {
    fn of(cursor: &mut dyn Cursor, len: usize, task: &Task) -> Result<Self> {
        let (mut moves, mut place) = (Vec::new(), 0);
        while (place as usize) < len {
            if moves.len() >= moves.capacity() / 2 {
                // The list doubles, and a move can be an offer too.
                let bytes = BYTES_A_PLACE * len + (24 + size_of::<Offer>()) * moves.len();
                task.make_room(bytes as u64, 0, "the moves of a tier with cycles")?;
                moves.reserve(moves.capacity().max(1 << 12));
            }
            for (_, links) in cursor.children(place..len as u32, Wanted::Inner)?.iter() {
                let inner = links.iter().filter(|link| link.is_inner);
                moves.extend(inner.map(|&link| (link.to, Link { to: place, ..link })));
                place += 1;
            }
            task.cancel.check()?;
        }
        moves.sort_unstable_by_key(|&(child, _)| child);
        Ok(Self(moves))
    }

    fn get(&self, child: u32) -> impl Iterator<Item = Link> {
        let moves = &self.0[self.0.partition_point(|&(to, _)| to < child)..];
        moves.iter().take_while(move |&&(to, _)| to == child).map(|&(_, link)| link)
    }

    /// For each place, whether play from it can gain points by a move to one of `targets`.
    fn reaching_points(&self, targets: &[u32], len: usize) -> Vec<bool> {
        let scoring = targets.iter().flat_map(|&it| self.get(it)).filter(|link| link.points != 0);
        let (mut reaches, mut unexplored) = (vec![false; len], Vec::from_iter(scoring));
        while let Some(Link { to: place, .. }) = unexplored.pop() {
            if !std::mem::replace(&mut reaches[place as usize], true) {
                unexplored.extend(self.get(place).filter(|link| !reaches[link.to as usize]));
            }
        }
        reaches
    }
}
