//! Parts of any colours, by a search that keeps a canonical form for each connected piece.
//!
//! Pieces that meet only at their root are solved apart and added, and a piece that stands on a
//! single edge is solved from that edge's top.

use foldhash::HashMap;

use super::drawing::GROUND;
use super::parts::Part;
use crate::values::{Arena, Bounded, Id, Side};

/// Bit `i` stands for the edge at place `i`.
type Set = u128;

pub(super) const MOST_EDGES: usize = Set::BITS as usize;

/// The part's value, and the value left by cutting each of its edges.
pub(super) fn solve(arena: &mut Arena, part: &Part) -> Bounded<(Id, Vec<Id>)> {
    let mut at_node = vec![0; part.nodes];
    for (place, edge) in part.edges.iter().enumerate() {
        edge.end_indices().into_iter().for_each(|node| at_node[node] |= 1 << place);
    }
    let mut search = ValueSearch { arena, part, at_node, known: HashMap::default() };
    let all = Set::MAX >> (MOST_EDGES - part.edges.len());
    let cuts = places(all).map(|place| search.standing_on(GROUND as usize, all ^ 1 << place));
    let cuts = cuts.collect::<Bounded<_>>()?;
    Ok((search.standing_on(GROUND as usize, all)?, cuts))
}

struct ValueSearch<'a> {
    arena: &'a mut Arena,
    part: &'a Part,
    at_node: Vec<Set>,
    known: HashMap<(usize, Set), Id>,
}

impl ValueSearch<'_> {
    /// The value of those edges of `set` that have a path to `root`.
    fn standing_on(&mut self, root: usize, mut set: Set) -> Bounded<Id> {
        self.arena.charge(4 + u64::from(set.count_ones()) / 2)?;
        let mut sum = Id::ZERO;
        while let Some(stem) = places(set & self.at_node[root]).next() {
            let piece = self.piece_with(stem, root, set);
            set ^= piece;
            let value = self.piece_value(root, piece)?;
            sum = self.arena.add(sum, value)?;
        }
        Ok(sum)
    }

    /// The edges of `set` joined to `stem` by way of nodes other than `root`.
    fn piece_with(&self, stem: usize, root: usize, set: Set) -> Set {
        let (mut piece, mut new) = (0, 1 << stem);
        while new != 0 {
            piece |= new;
            let nodes = places(new).flat_map(|place| self.part.edges[place].end_indices());
            let touching =
                nodes.filter(|&node| node != root).fold(0, |all, node| all | self.at_node[node]);
            new = touching & set & !piece;
        }
        piece
    }

    fn piece_value(&mut self, root: usize, piece: Set) -> Bounded<Id> {
        if let Some(&known) = self.known.get(&(root, piece)) {
            return Ok(known);
        }
        let stems = piece & self.at_node[root];
        let value = if stems.is_power_of_two() {
            let stem = self.part.edges[stems.ilog2() as usize];
            let [near, far] = stem.end_indices();
            let top = self.standing_on(if near == root { far } else { near }, piece ^ stems)?;
            self.arena.on_edge(stem.colour, top)?
        } else {
            let mut options = [Vec::new(), Vec::new()];
            for place in places(piece) {
                let left = self.standing_on(root, piece ^ 1 << place)?;
                for side in Side::BOTH {
                    if self.part.edges[place].colour.is_cut_by(side) {
                        options[side as usize].push(left);
                    }
                }
            }
            self.arena.game(options)?
        };
        self.known.insert((root, piece), value);
        Ok(value)
    }
}

fn places(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}
