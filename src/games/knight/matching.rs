//! The knight game on any board, by maximum matching.
//!
//! Take the graph of knight's moves on the unvisited squares. Moving to a square wins exactly when
//! some maximum matching leaves that square out: the opponent can then only reach matched squares,
//! and the winner answers each by going to its partner.

use std::collections::VecDeque;

use super::rules::Knight;
use crate::error::Result;
use crate::game::grid::Cells;
use crate::game::ranking::{find_move, follow, last_move};
use crate::game::{Request, Step};
use crate::kernels::subset::Field;

impl Knight {
    /// Each square's partner in a maximum matching of `squares`. A knight's move changes colour, so
    /// it is enough to look for a partner for each square of one colour in turn.
    pub(crate) fn partners(&self, squares: &Cells) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.board().cells()];
        for square in squares.iter().filter(|&square| self.board().is_even(square)) {
            self.find_partner(square, squares, &mut partners);
        }
        partners
    }

    /// Searches breadth first for an alternating path from `first` to a square with no partner,
    /// and swaps the pairs along it.
    fn find_partner(&self, first: usize, squares: &Cells, partners: &mut [Option<usize>]) {
        let (mut came_from, mut pending) = (vec![None; partners.len()], VecDeque::from([first]));
        while let Some(from) = pending.pop_front() {
            for &to in self.jumps[from].iter().filter(|&&to| squares.has(to)) {
                if came_from[to].is_some() {
                    continue;
                }
                came_from[to] = Some(from);
                if let Some(partner) = partners[to] {
                    pending.push_back(partner);
                    continue;
                }
                let mut unpaired = Some(to);
                while let Some((to, from)) = unpaired.and_then(|to| Some((to, came_from[to]?))) {
                    partners[to] = Some(from);
                    unpaired = partners[from].replace(to);
                }
                return;
            }
        }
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

    /// The first move that wins, if any does.
    pub(super) fn winning_move(&self, field: &Field) -> Option<usize> {
        let winning = self.winning_squares(field);
        find_move(self, field, |&square, _| winning.has(square)).map(|(square, _)| square)
    }

    /// Best play to the end: one matching serves the winner for the whole game.
    pub(super) fn matched_line(&self, start: &Field, request: &Request) -> Result<Vec<Step>> {
        let opening = self.winning_move(start);
        let lost = opening.map_or(start.clone(), |square| Self::moved(start, square));
        let partners = self.partners(&Self::unvisited(&lost));
        let mut is_winners_turn = opening.is_none();
        follow(self, start, request, |field| {
            is_winners_turn = !is_winners_turn;
            let square = match field.plane {
                _ if !is_winners_turn => find_move(self, field, |_, _| true).map(|first| first.0),
                Some(knight) if field != start => partners[knight],
                _ => opening,
            };
            let planned = square.map(|square| (square, Self::moved(field, square)));
            Ok(last_move(self, field).or(planned))
        })
    }
}
