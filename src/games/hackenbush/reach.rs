//! Which edges of a small drawing still stand, found a byte of edges at a time.

use super::drawing::{Edge, GROUND};
use crate::game::sets::members;
use crate::values::Side;

/// For up to 32 edges. Bit `i` of a set stands for the edge at place `i`.
pub(super) struct Reach {
    on_ground: u32,
    /// For each byte of a set, the edges that share a node with an edge in it.
    touching: Box<[[u32; 256]; 4]>,
    cut_by: [u32; 2],
}

impl Reach {
    pub(super) fn new(edges: &[Edge]) -> Self {
        let set_of = |fits: &dyn Fn(&Edge) -> bool| {
            edges.iter().rev().fold(0, |set, edge| set << 1 | u32::from(fits(edge)))
        };
        let mut touching = Box::new([[0; 256]; 4]);
        for (place, edge) in edges.iter().enumerate() {
            let neighbours = set_of(&|other| other.ends.iter().any(|end| edge.ends.contains(end)));
            let (table, bit) = (&mut touching[place / 8], 1 << (place % 8));
            for byte in 0..bit {
                table[bit | byte] = table[byte] | neighbours;
            }
        }
        let on_ground = set_of(&|edge| edge.ends.contains(&GROUND));
        let cut_by = Side::BOTH.map(|side| set_of(&|edge| edge.colour.is_cut_by(side)));
        Self { on_ground, touching, cut_by }
    }

    /// The edges of `set` that have a path to the ground within it.
    pub(super) fn standing(&self, set: u32) -> u32 {
        let mut standing = set & self.on_ground;
        loop {
            let tables = self.touching.iter().zip(standing.to_le_bytes());
            let grown =
                set & tables.fold(0, |grown, (table, byte)| grown | table[usize::from(byte)]);
            if grown == standing || grown == set {
                return grown;
            }
            standing = grown;
        }
    }

    /// `set` without each edge in turn that `side` may cut. What should fall is still there.
    pub(super) fn cuts(&self, set: u32, side: Side) -> impl Iterator<Item = u32> + use<> {
        members((set & self.cut_by[side as usize]).into()).map(move |place| set ^ 1 << place)
    }
}
