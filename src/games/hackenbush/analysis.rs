//! The value of a position and of its cuts: each part by the best method for it, and then the sum.

use super::drawing::Edge;
use super::fusion::Fused;
use super::parts::{Part, parts};
use super::{red_blue, search, tree};
use crate::error::{Error, Result};
use crate::values::{Arena, Bounded, Colour, Id, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Fusion,
    RedBlueTree,
    MixedTree,
    RedBlueSearch,
    Search,
}

impl Method {
    fn for_part(part: &Part) -> Result<Self> {
        let size = part.edges.len();
        let greens = part.edges.iter().filter(|edge| edge.colour == Colour::Green).count();
        Ok(match (greens, part.is_tree()) {
            _ if greens == size => Self::Fusion,
            (0, true) => Self::RedBlueTree,
            (_, true) => Self::MixedTree,
            (0, false) if size <= red_blue::MOST_EDGES => Self::RedBlueSearch,
            _ if size <= search::MOST_EDGES => Self::Search,
            _ => {
                return Err(Error::bad_input(format!(
                    "the part with edge {} has {size} edges, past the limit of {} for a part with \
                     a cycle and a red or blue edge; only trees and all-green parts may be larger",
                    part.edges[0].number,
                    search::MOST_EDGES
                )));
            }
        })
    }
}

pub(super) struct SolvedPart {
    pub(super) part: Part,
    pub(super) value: Id,
    method: Method,
    /// What each cut leaves of the part, where a search has found that on the way.
    cuts: Vec<Id>,
}

impl SolvedPart {
    fn new(arena: &mut Arena, part: Part, method: Method) -> Bounded<Self> {
        let (value, cuts) = match method {
            Method::Fusion => (arena.nimber(Fused::new(&part).nimber())?, Vec::new()),
            Method::RedBlueTree => (arena.number(tree::value(&part))?, Vec::new()),
            Method::MixedTree => (mixed_tree_value(arena, &part)?, Vec::new()),
            Method::RedBlueSearch => {
                let (value, cuts) = red_blue::solve(&part);
                let cuts = cuts.into_iter().map(|cut| arena.number(cut)).collect::<Bounded<_>>()?;
                (arena.number(value)?, cuts)
            }
            Method::Search => search::solve(arena, &part)?,
        };
        Ok(Self { part, value, method, cuts })
    }

    fn after_cut(&self, arena: &mut Arena, place: usize) -> Bounded<Id> {
        if let Some(&known) = self.cuts.get(place) {
            return Ok(known);
        }
        // What is left of a tree is a tree, and what is left of a green part is green.
        self.part.without(place).into_iter().try_fold(Id::ZERO, |sum, piece| {
            let piece = Self::new(arena, piece, self.method)?;
            arena.add(sum, piece.value)
        })
    }
}

fn mixed_tree_value(arena: &mut Arena, tree: &Part) -> Bounded<Id> {
    tree.fold_tree(|branches, place, top| {
        let branch = arena.on_edge(tree.edges[place].colour, top)?;
        arena.add(*branches, branch).map(|sum| *branches = sum)
    })
}

/// A cut, as the index of its part and its place in that part.
type Cut = (usize, usize);

pub(super) struct Analysis {
    pub(super) arena: Arena,
    pub(super) parts: Vec<SolvedPart>,
    pub(super) value: Id,
    /// The sum of the parts that are a number plus ups plus a nimber, which is cheap to take from.
    simple_sum: Id,
    /// The indices of the other parts.
    forms: Vec<usize>,
}

impl Analysis {
    pub(super) fn new(edges: &[Edge]) -> Result<Self> {
        let unsolved = parts(edges);
        let methods = unsolved.iter().map(Method::for_part).collect::<Result<Vec<_>>>()?;
        // Only a search can run away, so the limit on steps makes room for any number of parts.
        let mut arena = Arena::with_spare_steps(100 * edges.len() as u64);
        let solve = |(part, method)| SolvedPart::new(&mut arena, part, method);
        let parts: Vec<_> = unsolved.into_iter().zip(methods).map(solve).collect::<Bounded<_>>()?;

        let (mut simple, forms): (Vec<usize>, Vec<usize>) =
            (0..parts.len()).partition(|&index| arena.nimber_part(parts[index].value).is_some());
        // Small parts first, so that a long number is not copied once for each of them.
        simple.sort_by_key(|&index| parts[index].part.edges.len());
        let simple_sum = arena.sum(simple.iter().map(|&index| parts[index].value))?;
        let form_sum = arena.sum(forms.iter().map(|&index| parts[index].value))?;
        let value = arena.add(form_sum, simple_sum)?;
        Ok(Self { arena, parts, value, simple_sum, forms })
    }

    /// Whether any part needed a search.
    pub(super) fn searched(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.method, Method::RedBlueSearch | Method::Search))
    }

    /// The number of each edge that `side` may cut, with the value it leaves, best first.
    pub(super) fn cuts(&mut self, side: Side) -> Bounded<Vec<(u32, Id)>> {
        let cuts = self.cuts_open_to(side, |_| true).into_iter();
        let mut cuts = cuts.map(|cut| self.make(cut)).collect::<Bounded<Vec<_>>>()?;
        cuts.sort_unstable();
        self.arena.sort_best_first(side, &mut cuts)?;
        Ok(cuts)
    }

    /// A cut that wins, with the value it leaves. Of the cuts in green parts and red-blue trees,
    /// theory picks the only two that need trying.
    pub(super) fn winning_cut(&mut self, side: Side) -> Bounded<Option<(u32, Id)>> {
        if !self.arena.class(self.value)?.is_won_by_starting(side) {
            return Ok(None);
        }
        let by_theory = [self.best_tree_cut(side), self.winning_green_cut(side)?];
        let others = self
            .cuts_open_to(side, |method| !matches!(method, Method::Fusion | Method::RedBlueTree));
        for cut in by_theory.into_iter().flatten().chain(others) {
            let (edge, value) = self.make(cut)?;
            if self.arena.wins_by_leaving(side, value)? {
                return Ok(Some((edge, value)));
            }
        }
        Ok(None)
    }

    fn cuts_open_to(&self, side: Side, wanted: fn(Method) -> bool) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (index, solved) in self.parts.iter().enumerate().filter(|(_, part)| wanted(part.method))
        {
            let edges = solved.part.edges.iter().enumerate();
            let open = edges.filter(|(_, edge)| edge.colour.is_cut_by(side));
            cuts.extend(open.map(|(place, _)| (index, place)));
        }
        cuts
    }

    fn solved_by(&self, method: Method) -> impl Iterator<Item = (usize, &SolvedPart)> {
        self.parts.iter().enumerate().filter(move |(_, solved)| solved.method == method)
    }

    fn best_tree_cut(&self, side: Side) -> Option<Cut> {
        let trees = self.solved_by(Method::RedBlueTree);
        let cuts =
            trees.filter_map(|(index, solved)| Some((tree::best_cut(&solved.part, side)?, index)));
        cuts.max().map(|(cut, index)| (index, cut.place))
    }

    /// Together the green parts are one heap of Nim, which can be lowered to any smaller size.
    fn winning_green_cut(&mut self, side: Side) -> Bounded<Option<Cut>> {
        let nimber_of = |(index, solved): (usize, &SolvedPart)| {
            Some((index, self.arena.nimber_part(solved.value)?))
        };
        let heaps: Vec<(usize, u32)> =
            self.solved_by(Method::Fusion).filter_map(nimber_of).collect();
        let total = heaps.iter().fold(0, |total, (_, heap)| total ^ heap);
        // The size that cancels the other parts' nimber is by far the likeliest to win.
        let likeliest = self.arena.nimber_part(self.simple_sum).map(|nimber| nimber ^ total);
        for size in likeliest.into_iter().chain(0..total).filter(|&size| size < total) {
            let change = self.arena.nimber(total ^ size)?;
            let value = self.arena.add(self.value, change)?;
            if self.arena.wins_by_leaving(side, value)? {
                return Ok(heaps.iter().find_map(|&(index, heap)| {
                    let target = Some(heap ^ total ^ size).filter(|&target| target < heap)?;
                    Some((index, Fused::new(&self.parts[index].part).cut_to(target)?))
                }));
            }
        }
        Ok(None)
    }

    /// The number of the edge cut, and the value of all that is left.
    fn make(&mut self, (index, place): Cut) -> Bounded<(u32, Id)> {
        let (arena, solved) = (&mut self.arena, &self.parts[index]);
        let mut simple_sum = self.simple_sum;
        if arena.nimber_part(solved.value).is_some() {
            let taken = arena.negate(solved.value)?;
            simple_sum = arena.add(simple_sum, taken)?;
        }
        let forms = self.forms.iter().filter(|&&other| other != index);
        let rest = forms.map(|&other| self.parts[other].value);
        let left = solved.after_cut(arena, place)?;
        Ok((solved.part.edges[place].number, arena.sum(rest.chain([left, simple_sum]))?))
    }
}
