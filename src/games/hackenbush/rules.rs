//! The plain rules, on a drawing small enough for a table. Bit `i` of a set stands for edge `i + 1`.

use super::drawing::{Edge, GROUND};
use crate::values::Side;

/// A table has two slots for each set of edges.
pub(super) const MOST_EDGES: usize = 28;

/// The edges of `set` that have a path to the ground.
pub(super) fn standing(edges: &[Edge], set: u32) -> u32 {
    let mut standing = 0;
    let mut nodes_held_up: u64 = 1 << GROUND;
    loop {
        let before = standing;
        for (place, edge) in edges.iter().enumerate() {
            let ends = 1 << edge.ends[0] | 1 << edge.ends[1];
            if set >> place & 1 == 1 && ends & nodes_held_up != 0 {
                standing |= 1 << place;
                nodes_held_up |= ends;
            }
        }
        if standing == before {
            return standing;
        }
    }
}

/// The place of each edge that `side` may cut, and the set that still stands afterwards.
pub(super) fn cuts(edges: &[Edge], set: u32, side: Side) -> impl Iterator<Item = (usize, u32)> {
    let set = standing(edges, set);
    (0..edges.len())
        .filter(move |&place| set >> place & 1 == 1 && edges[place].colour.is_cut_by(side))
        .map(move |place| (place, standing(edges, set ^ 1 << place)))
}
