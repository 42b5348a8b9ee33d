//! Splits edges into the parts that meet only at the ground. Each part is a game of its own.

use super::drawing::{Edge, GROUND, node_count};

/// Edges in the order that a depth-first walk from the ground meets them.
///
/// Nodes are numbered afresh in that order, and `ends` is where the walk stood and where the edge
/// leads. So an edge either climbs to a new node, or closes a cycle at a node on the way down; and
/// going through the list backwards meets all that lies above an edge before the edge itself.
pub(super) struct Part {
    pub(super) edges: Vec<Edge>,
    /// Counting the ground.
    pub(super) nodes: usize,
}

impl Edge {
    /// Whether this edge of a [`Part`] leads to a new node.
    pub(super) fn climbs(&self) -> bool {
        self.ends[1] > self.ends[0]
    }
}

impl Part {
    /// A loop counts as a leaf, for it holds nothing up.
    pub(super) fn is_tree(&self) -> bool {
        self.edges.iter().all(|edge| edge.ends[1] >= edge.ends[0])
    }

    /// The parts left standing after a cut.
    pub(super) fn without(&self, place: usize) -> Vec<Self> {
        parts(&[&self.edges[..place], &self.edges[place + 1..]].concat())
    }

    /// Computes something for a tree from its leaves down.
    pub(super) fn fold_tree<T: Default, E>(
        &self,
        mut add_branch: impl FnMut(&mut T, usize, T) -> Result<(), E>,
    ) -> Result<T, E> {
        let mut at_node: Vec<T> = (0..self.nodes).map(|_| T::default()).collect();
        for (place, edge) in self.edges.iter().enumerate().rev() {
            let [near, far] = edge.end_indices();
            let top = if edge.climbs() { std::mem::take(&mut at_node[far]) } else { T::default() };
            add_branch(&mut at_node[near], place, top)?;
        }
        Ok(at_node.swap_remove(GROUND as usize))
    }
}

/// The numbers of all the edges in these parts, rising.
pub(super) fn edge_numbers(parts: &[Part]) -> Vec<u32> {
    let edges = parts.iter().flat_map(|part| &part.edges);
    let mut numbers: Vec<u32> = edges.map(|edge| edge.number).collect();
    numbers.sort_unstable();
    numbers
}

/// Edges with no path to the ground are in no part.
pub(super) fn parts(edges: &[Edge]) -> Vec<Part> {
    let mut unwalked = Unwalked::new(edges);
    let mut renumbered = vec![None; unwalked.first_at_node.len()];
    renumbered[GROUND as usize] = Some(GROUND);
    let mut parts: Vec<Part> = Vec::new();
    let mut path = vec![(GROUND, GROUND)];
    while let Some(&(node, near)) = path.last() {
        let Some((edge, other_end)) = unwalked.take_at(node) else {
            path.pop();
            continue;
        };
        if node == GROUND {
            parts.push(Part { edges: Vec::new(), nodes: 1 });
        }
        let part = parts.last_mut().expect("the walk starts at the ground");
        let far = *renumbered[other_end as usize].get_or_insert_with(|| {
            let far = part.nodes as u32;
            part.nodes += 1;
            path.push((other_end, far));
            far
        });
        part.edges.push(Edge { ends: [near, far], ..edge });
    }
    parts
}

/// A linked list for each node of the edge ends at it. End `2e + i` is end `i` of edge `e`.
struct Unwalked<'a> {
    edges: &'a [Edge],
    first_at_node: Vec<Option<u32>>,
    next: Vec<Option<u32>>,
    is_walked: Vec<bool>,
}

impl<'a> Unwalked<'a> {
    fn new(edges: &'a [Edge]) -> Self {
        let mut first_at_node = vec![None; node_count(edges)];
        let mut next = vec![None; 2 * edges.len()];
        for end in (0..next.len()).rev() {
            next[end] = first_at_node[edges[end / 2].ends[end % 2] as usize].replace(end as u32);
        }
        Self { edges, first_at_node, next, is_walked: vec![false; edges.len()] }
    }

    /// An edge at `node` not taken before, and its other end.
    fn take_at(&mut self, node: u32) -> Option<(Edge, u32)> {
        loop {
            let end = self.first_at_node[node as usize]? as usize;
            self.first_at_node[node as usize] = self.next[end];
            if !std::mem::replace(&mut self.is_walked[end / 2], true) {
                let edge = self.edges[end / 2];
                return Some((edge, edge.ends[1 - end % 2]));
            }
        }
    }
}
