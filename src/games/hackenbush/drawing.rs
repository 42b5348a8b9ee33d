//! A drawing: coloured edges between numbered nodes.

use crate::error::{Error, Result};
use crate::values::Colour;

pub(super) const GROUND: u32 = 0;
pub(super) const MOST_EDGES: usize = 10_000_000;
/// Above this many edges, a probe shows one winning cut, and runs of edges are written as ranges.
pub(super) const MOST_EDGES_LISTED: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    /// From 1, in the order written.
    pub(super) number: u32,
    pub(super) ends: [u32; 2],
    pub(super) colour: Colour,
}

impl Edge {
    /// Its index in the drawing.
    pub(super) fn place(&self) -> usize {
        self.number as usize - 1
    }

    pub(super) fn end_indices(&self) -> [usize; 2] {
        self.ends.map(|node| node as usize)
    }
}

/// Nodes are numbered as they first appear.
#[derive(Default)]
pub(super) struct Drawing {
    /// The stalks in capitals, or the path as typed.
    pub(super) title: String,
    edges: Vec<Edge>,
    /// None for stalks.
    pub(super) node_names: Vec<Box<str>>,
}

impl Drawing {
    pub(super) fn from_stalks(stalks: &[Vec<Colour>]) -> Result<Self> {
        let stalks = stalks.iter().filter(|stalk| !stalk.is_empty());
        let letters = |stalk: &Vec<Colour>| stalk.iter().map(|colour| colour.letter()).collect();
        let title = stalks.clone().map(letters).collect::<Vec<String>>().join("+");
        if title.is_empty() {
            return Err(Error::bad_input("the drawing is missing; give stalks or a file"));
        }
        let mut drawing = Self { title, ..Self::default() };
        for stalk in stalks {
            let mut below = GROUND;
            for &colour in stalk {
                let above = drawing.edges.len() as u32 + 1;
                drawing.add([below, above], colour)?;
                below = above;
            }
        }
        Ok(drawing)
    }

    pub(super) fn add(&mut self, ends: [u32; 2], colour: Colour) -> Result<()> {
        if self.edges.len() == MOST_EDGES {
            return Err(Error::bad_input(format!(
                "the drawing passes the limit of {MOST_EDGES} edges; probe its parts one by one"
            )));
        }
        self.edges.push(Edge { number: self.edges.len() as u32 + 1, ends, colour });
        Ok(())
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(super) fn edge(&self, number: u32) -> Edge {
        self.edges[number as usize - 1]
    }

    pub(super) fn is_stalks(&self) -> bool {
        self.node_names.is_empty()
    }

    /// Changes with any edge's ends, colour or place in the list, and with nothing else.
    pub(super) fn digest(&self) -> blake3::Hash {
        let words = |edge: &Edge| [edge.ends[0], edge.ends[1], edge.colour.letter().into()];
        let bytes: Vec<u8> = self.edges.iter().flat_map(words).flat_map(u32::to_le_bytes).collect();
        blake3::hash(&bytes)
    }
}

/// One more than the highest node.
pub(super) fn node_count(edges: &[Edge]) -> usize {
    edges.iter().flat_map(|edge| edge.ends).max().unwrap_or(GROUND) as usize + 1
}
