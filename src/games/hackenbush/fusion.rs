//! All-green parts of any size, which are worth a nimber.
//!
//! By the fusion principle, the nodes of a cycle may be merged into one, and its edges become loops
//! worth `*` each. What remains is a tree of bridges, in which a bridge with `*n` on top is worth
//! `*(n + 1)`. See Berlekamp, Conway and Guy, *Winning Ways*, chapter 7.

use xxhash_rust::xxh3::xxh3_128;

use super::drawing::{Edge, GROUND};
use super::parts::Part;

pub(super) struct Fused<'a> {
    part: &'a Part,
    /// For each node, the nimber of all that the walk reached from it, once fused.
    above: Vec<u32>,
    /// For each node, how many cycles run through the edge that climbs to it.
    cycles: Vec<i32>,
}

impl<'a> Fused<'a> {
    pub(super) fn new(part: &'a Part) -> Self {
        let (mut above, mut cycles) = (vec![0; part.nodes], vec![0; part.nodes]);
        for edge in part.edges.iter().rev() {
            let [near, far] = edge.end_indices();
            if edge.climbs() {
                above[near] ^= if cycles[far] == 0 { above[far] + 1 } else { above[far] ^ 1 };
                cycles[near] += cycles[far];
            } else {
                above[near] ^= 1;
                cycles[near] += 1;
                cycles[far] -= 1;
            }
        }
        Self { part, above, cycles }
    }

    pub(super) fn nimber(&self) -> u32 {
        self.above[GROUND as usize]
    }

    /// The place of an edge whose cut leaves the nimber `target`, which must be below the part's.
    pub(super) fn cut_to(&self, mut target: u32) -> Option<usize> {
        // Each node is fused into the lowest of those that it shares cycles with.
        let mut fused_into = vec![GROUND as usize; self.part.nodes];
        let mut root = GROUND as usize;
        for (place, edge) in self.part.edges.iter().enumerate().filter(|(_, edge)| edge.climbs()) {
            let [near, far] = edge.end_indices();
            fused_into[far] = if self.is_bridge(edge) { far } else { fused_into[near] };
            if self.is_bridge(edge) && fused_into[near] == root {
                let branch = self.above[far] + 1;
                match branch ^ self.above[root] ^ target {
                    0 => return Some(place),
                    wanted if wanted < branch => (root, target) = (far, wanted - 1),
                    _ => {}
                }
            }
        }
        // No branch can be lowered to suit, so the root has an odd number of loops: one too many.
        self.cut_like_a_loop(|edge| fused_into[edge.ends[0] as usize] == root)
    }

    fn is_bridge(&self, edge: &Edge) -> bool {
        edge.climbs() && self.cycles[edge.ends[1] as usize] == 0
    }

    /// Among an odd number of edges fused at one node, one whose cut changes the nimber by `*`.
    ///
    /// Edges that lie on exactly the same cycles form a ring: cutting one makes bridges of the
    /// rest, and of no others. Some ring is odd. To tell rings apart, each cycle of the walk gets a
    /// 128-bit hash, and each edge the XOR of those it lies on.
    fn cut_like_a_loop(&self, is_fused_here: impl Fn(&Edge) -> bool) -> Option<usize> {
        let mut through_node = vec![0; self.part.nodes];
        let mut spans = Vec::new();
        for (place, edge) in self.part.edges.iter().enumerate().rev() {
            let [near, far] = edge.end_indices();
            let (ring, above) = match edge.climbs() {
                true => (through_node[far], self.above[far]),
                false => (xxh3_128(&edge.number.to_le_bytes()), 0),
            };
            through_node[near] ^= ring;
            through_node[far] ^= ring;
            if !self.is_bridge(edge) && is_fused_here(edge) {
                spans.push((ring, place, above));
            }
        }
        spans.sort_unstable();
        let ring =
            spans.chunk_by(|span, next| span.0 == next.0).find(|ring| ring.len() % 2 == 1)?;
        let with_loads =
            ring.iter().zip(0..).map(|(&(_, place, above), turn)| (place, above ^ (turn & 1)));
        Some(halve_ring(with_loads.collect()))
    }
}

/// Takes the edges of an odd ring in order, each with the XOR of the nimbers standing on the ring
/// before it, and finds one whose cut is worth the same as removing a loop.
///
/// Every cut gets the lowest bit right. The higher bits are those of a ring with its loads halved
/// and with only the edges at which adding 1 carries. Those are the edges with the same label as the
/// cut one, if the label changes across each even load; and one of the two labels makes an odd ring.
fn halve_ring(mut ring: Vec<(usize, u32)>) -> usize {
    while ring.len() > 1 {
        let mut by_label = [Vec::new(), Vec::new()];
        for (turn, (place, load)) in ring.into_iter().enumerate() {
            by_label[(turn ^ load as usize) & 1].push((place, load >> 1));
        }
        let [first, second] = by_label;
        ring = if first.len() % 2 == 1 { first } else { second };
    }
    ring[0].0
}
