//! Holds a tier's un-moves against its moves, before retrograde analysis relies on them.

use rayon::prelude::*;

use super::graph::{Cursor, Graph, Wanted};
use crate::error::{Error, Result};
use crate::solve::tiers::links::Links;
use crate::solve::tiers::per_thread::PerThread;
use crate::solve::tiers::spot_checks::Checks;

const SLOTS_A_CHECK: u64 = 256;

/// Follows one move and one un-move from each of some places, and looks for the way back. `fault`
/// gives the error for a parent and a child that only one of the two joins.
pub(super) fn check_unmoves(
    graph: &impl Graph,
    tiers: usize,
    fault: &(dyn Fn(u32, u32) -> Option<Error> + Sync),
) -> Result<()> {
    let checks = Checks::new(graph.len() as u64, SLOTS_A_CHECK, tiers);
    let cursors = PerThread::new(|| graph.cursor());
    let check = |(place, nth): (u64, usize)| {
        let (cursor, place) = (&mut *cursors.get(), place as u32);
        let children = cursor.children(place..place + 1, Wanted::Inner)?;
        if let Some(child) = pick(children, place, nth)
            && !inner(cursor.parents(&[child])).any(|parent| parent == place)
        {
            return Ok(fault(place, child));
        }
        if let Some(parent) = pick(cursor.parents(&[place]), place, nth) {
            // An un-move may lead to a finished position or a gap.
            let children = cursor.children(parent..parent + 1, Wanted::Inner)?;
            if !children.links.is_empty() && !inner(children).any(|child| child == place) {
                return Ok(fault(parent, place));
            }
        }
        Ok(None)
    };
    let numbers = checks.numbers().into_par_iter();
    numbers
        .find_map_first(|number| check(checks.pick(number)).unwrap_or_else(Some))
        .map_or(Ok(()), Err)
}

fn inner(Links { links, .. }: Links<'_>) -> impl Iterator<Item = u32> + Clone {
    links.iter().filter(|link| link.is_inner && !link.keeps_turn).map(|link| link.to)
}

/// One of the other places that the links of `place` lead to. An un-move that leaves the table is
/// given as leading to `place` itself.
fn pick(links: Links, place: u32, nth: usize) -> Option<u32> {
    let mut others = inner(links).filter(|&to| to != place);
    others.nth(nth % others.clone().count().max(1))
}
