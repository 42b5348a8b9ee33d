//! The knight game on any board, by maximum matching.
//!
//! Take the graph of knight's moves on the unvisited squares. Moving to a square wins exactly when
//! some maximum matching leaves that square out: the opponent can then only reach matched squares,
//! and the winner answers each by going to its partner.

use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

use super::rules::Knight;
use crate::error::Result;
use crate::game::grid::Cells;
use crate::game::ranking::{follow, last_move};
use crate::game::{Game, Request, Step};
use crate::kernels::subset::Field;

impl Knight {
    /// Each square's partner in a maximum matching of `squares`.
    pub(crate) fn partners(&self, squares: &Cells) -> Vec<Option<usize>> {
        let mut graph = UnGraph::<(), ()>::default();
        let nodes: Vec<NodeIndex> = (0..self.board().cells()).map(|_| graph.add_node(())).collect();
        for from in squares.iter() {
            for &to in self.jumps[from].iter().filter(|&&to| to > from && squares.has(to)) {
                graph.add_edge(nodes[from], nodes[to], ());
            }
        }
        let matching = maximum_matching(&graph);
        nodes.into_iter().map(|node| matching.mate(node).map(NodeIndex::index)).collect()
    }

    /// The squares on which it wins to arrive: those that one maximum matching leaves out, and
    /// those that can trade places with them along an alternating path.
    pub(super) fn winning_squares(&self, field: &Field) -> Cells {
        let unvisited = Self::unvisited(field);
        let partners = self.partners(&unvisited);
        let mut pending: Vec<usize> =
            unvisited.iter().filter(|&it| partners[it].is_none()).collect();
        let mut winning = Cells::of(self.board(), []);
        while let Some(square) = pending.pop() {
            if !winning.has(square) {
                winning.toggle(square);
                pending.extend(self.jumps[square].iter().filter_map(|&next| partners[next]));
            }
        }
        winning
    }

    pub(super) fn first_move(
        &self,
        field: &Field,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        self.options(field).into_iter().map(|(square, _)| square).find(|&square| wanted(square))
    }

    /// Best play to the end: one matching serves the winner for the whole game.
    pub(super) fn matched_line(&self, start: &Field, request: &Request) -> Result<Vec<Step>> {
        let winning = self.winning_squares(start);
        let opening = self.first_move(start, |square| winning.has(square));
        let lost = opening.map_or(start.clone(), |square| Self::moved(start, square));
        let partners = self.partners(&Self::unvisited(&lost));
        let mut is_winners_turn = opening.is_none();
        follow(self, start, request, |field| {
            is_winners_turn = !is_winners_turn;
            let square = match field.plane {
                _ if !is_winners_turn => self.first_move(field, |_| true),
                Some(knight) if field != start => partners[knight],
                _ => opening,
            };
            let planned = square.map(|square| (square, Self::moved(field, square)));
            Ok(last_move(self, field).or(planned))
        })
    }
}
