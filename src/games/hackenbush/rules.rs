//! Positions, and the plain rules of cutting.

use std::sync::Arc;

use super::drawing::{Drawing, Edge, GROUND};
use super::parts::{edge_numbers, parts};
use crate::game::sets::members;
use crate::values::Side;

/// The most edges of a drawing that has a table.
pub(super) const MOST_EDGES: usize = 28;

pub(crate) struct Hackenbush {
    pub(super) drawing: Drawing,
}

/// Edges with no path to the ground may be among those left; nobody can cut them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub(super) edges: EdgeSet,
    pub(super) side: Side,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EdgeSet {
    /// In a drawing that fits a table. Bit `i` stands for edge `i + 1`.
    Bits(u32),
    /// In a larger one, rising.
    Numbers(Arc<[u32]>),
}

impl Position {
    pub(super) fn numbers(&self) -> Arc<[u32]> {
        match &self.edges {
            EdgeSet::Bits(set) => members((*set).into()).map(|place| place as u32 + 1).collect(),
            EdgeSet::Numbers(numbers) => numbers.clone(),
        }
    }
}

impl Hackenbush {
    pub(super) fn edge_count(&self) -> usize {
        self.drawing.edges().len()
    }

    pub(super) fn fits_a_table(&self) -> bool {
        self.edge_count() <= MOST_EDGES
    }

    pub(super) fn position(&self, numbers: Vec<u32>, side: Side) -> Position {
        let edges = match self.fits_a_table() {
            true => EdgeSet::Bits(numbers.iter().map(|number| 1 << (number - 1)).sum()),
            false => EdgeSet::Numbers(numbers.into()),
        };
        Position { edges, side }
    }

    pub(super) fn edges_left(&self, position: &Position) -> Vec<Edge> {
        position.numbers().iter().map(|&number| self.drawing.edge(number)).collect()
    }

    pub(super) fn after_cut(&self, position: &Position, number: u32) -> Position {
        let mut edges = self.edges_left(position);
        edges.retain(|edge| edge.number != number);
        self.position(edge_numbers(&parts(&edges)), position.side.other())
    }

    /// The numbers of the edges that the side to move may cut.
    pub(super) fn open_cuts(&self, position: &Position) -> Vec<u32> {
        let mut standing = edge_numbers(&parts(&self.edges_left(position)));
        standing.retain(|&number| self.drawing.edge(number).colour.is_cut_by(position.side));
        standing
    }
}

/// The edges of `set` that have a path to the ground.
pub(super) fn standing(edges: &[Edge], set: u32) -> u32 {
    let mut standing = 0;
    let mut nodes_held_up: u64 = 1 << GROUND;
    loop {
        let before = standing;
        for place in members((set ^ standing).into()) {
            let ends = 1 << edges[place].ends[0] | 1 << edges[place].ends[1];
            if ends & nodes_held_up != 0 {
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
    members(set.into())
        .filter(move |&place| edges[place].colour.is_cut_by(side))
        .map(move |place| (place, standing(edges, set ^ 1 << place)))
}
