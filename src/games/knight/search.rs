//! Finding and counting knight's tours without a table.
//!
//! A depth-first search tries first the square with the fewest ways on, and gives up a branch once
//! the squares left cannot lie on one path. It is exhaustive, so it can count tours and show that
//! there are none. On a large board it can get lost, and a walk with rotations takes over, which
//! finds most tours quickly but proves nothing when it fails.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;
use smallvec::SmallVec;

use super::rules::Knight;
use crate::kernels::subset::Field;

pub(super) enum Finding {
    /// The squares in order, after the first.
    Tour(Vec<usize>),
    NoTour,
    GaveUp,
}

/// A path of the knight that is to be extended over all the squares left.
#[derive(Clone)]
pub(super) struct TourSearch<'a> {
    game: &'a Knight,
    path: Vec<usize>,
    /// The square that the last must be a knight's move from.
    home: Option<usize>,
    is_open: Vec<bool>,
    /// For each square, its open neighbours, and `home` if that is a neighbour.
    exits: Vec<u8>,
    /// The open squares by colour, and by whether they lie on the rim of a board four wide.
    left: [[usize; 2]; 2],
    /// The open squares with no exit, and with one.
    few_exits: [usize; 2],
}

impl<'a> TourSearch<'a> {
    /// For a position in which the knight has been placed.
    pub(super) fn new(game: &'a Knight, field: &Field, home: Option<usize>) -> Self {
        let squares = game.board().cells();
        let (is_open, exits) = (vec![false; squares], vec![0; squares]);
        let mut search = Self {
            game,
            path: Vec::from_iter(field.plane),
            home,
            is_open,
            exits,
            left: [[0; 2]; 2],
            few_exits: [0; 2],
        };
        home.iter().flat_map(|&home| &game.jumps[home]).for_each(|&near| search.exits[near] += 1);
        Knight::unvisited(field).iter().for_each(|square| search.set_open(square, true));
        search
    }

    fn head(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    fn left(&self) -> usize {
        self.left.as_flattened().iter().sum()
    }

    /// A square's colour, and whether it is on a long side of a board four wide. No knight's move
    /// joins two such squares.
    fn colour_and_rim(&self, square: usize) -> (usize, usize) {
        let (board, at) = (self.game.board(), self.game.board().square(square));
        let is_on_rim = if board.rows == 4 {
            at.row % 3 == 0
        } else {
            board.columns == 4 && at.column % 3 == 0
        };
        ((at.row + at.column) % 2, is_on_rim.into())
    }

    fn set_open(&mut self, square: usize, is_open: bool) {
        let change = if is_open { 1 } else { -1 };
        let add = |count: Option<&mut usize>, change| {
            count.into_iter().for_each(|it| *it = it.wrapping_add_signed(change))
        };
        let (colour, rim) = self.colour_and_rim(square);
        self.is_open[square] = is_open;
        add(Some(&mut self.left[colour][rim]), change);
        add(self.few_exits.get_mut(usize::from(self.exits[square])), change);
        for &near in &self.game.jumps[square] {
            let before = self.exits[near];
            self.exits[near] = before.wrapping_add_signed(change as i8);
            if self.is_open[near] {
                add(self.few_exits.get_mut(usize::from(before)), -1);
                add(self.few_exits.get_mut(usize::from(self.exits[near])), 1);
            }
        }
    }

    fn advance(&mut self, square: usize) {
        self.set_open(square, false);
        self.path.push(square);
    }

    fn is_complete(&self) -> bool {
        self.left() == 0
            && self.home.is_none_or(|home| self.game.jumps[home].contains(&self.head()))
    }

    /// Whether the counts of the squares left allow a path. It alternates colours, and leaves the
    /// rim at every other move. Only a move between inner squares passes from one half of a board
    /// four wide (rim of one colour, inner squares of the other) to the other half.
    fn counts_allow(&self) -> bool {
        let (colour, rim) = self.colour_and_rim(self.head());
        let ([same, other], left) = ([self.left[colour], self.left[1 - colour]], self.left());
        let ends_well =
            self.home.is_none_or(|home| self.colour_and_rim(home).0 != (colour + left) % 2);
        let (rim_left, inner_left) = (same[1] + other[1], same[0] + other[0]);
        let must_end_inside = self.home.is_some_and(|home| self.colour_and_rim(home).1 == 1);
        let must_cross =
            if rim == 1 { other[1] + same[0] > 0 } else { same[1] + other[0] > 0 } && rim_left > 0;
        let rim_room = (inner_left + 1)
            .saturating_sub(rim + usize::from(must_end_inside) + usize::from(must_cross));
        same[0] + same[1] == left / 2 && ends_well && rim_left <= rim_room
    }

    /// The open neighbours of the head, most promising first: by their exits, then from the edge in.
    fn choices(&self) -> SmallVec<[usize; 8]> {
        let mut choices: SmallVec<[usize; 8]> =
            self.game.jumps[self.head()].iter().copied().filter(|&it| self.is_open[it]).collect();
        choices.sort_by_key(|&square| {
            (self.exits[square], std::cmp::Reverse(self.game.board().off_centre(square)))
        });
        choices
    }

    /// The choices that may lead to a tour, the most promising last. Every square but the next and
    /// the last needs two exits.
    fn viable_choices(&self) -> SmallVec<[usize; 8]> {
        let mut choices = if self.counts_allow() { self.choices() } else { SmallVec::new() };
        if self.left() > 1 {
            let may_be_last = usize::from(self.home.is_none());
            choices.retain(|&mut next| {
                self.few_exits[0] == 0
                    && self.few_exits[1] <= may_be_last + usize::from(self.exits[next] == 1)
            });
        }
        choices.reverse();
        choices
    }

    /// Calls `visit` with each tour, taking at most `steps` steps. Breaks with whether `visit` did.
    fn each_tour(
        mut self,
        steps: &mut u64,
        mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> ControlFlow<bool> {
        let mut untried = Vec::new();
        loop {
            if self.is_complete() {
                visit(&self.path[1..]).map_break(|()| true)?;
            }
            untried.push(self.viable_choices());
            let next = loop {
                if let Some(next) = untried.last_mut().and_then(SmallVec::pop) {
                    break next;
                }
                untried.pop();
                if untried.is_empty() {
                    return Continue(());
                }
                self.set_open(self.head(), true);
                self.path.pop();
            };
            *steps = steps.checked_sub(1).map_or(Break(false), Continue)?;
            self.advance(next);
        }
    }

    pub(super) fn count(self) -> u64 {
        let (mut tours, mut steps) = (0, u64::MAX);
        let _ = self.each_tour(&mut steps, |_| {
            tours += 1;
            Continue(())
        });
        tours
    }

    /// Looks for a tour, turning from one method to the other with more effort each time, until
    /// `steps` are spent.
    pub(super) fn find(self, steps: &mut u64) -> Finding {
        let (mut effort, mut random) =
            (2 * self.left() as u64 + 64, Rng::with_seed(self.head() as u64));
        while *steps > 0 {
            let (mut allowed, mut tour) = (effort, Vec::new());
            let ended = self.clone().each_tour(&mut allowed, |found| {
                tour = found.to_vec();
                Break(())
            });
            *steps = steps.saturating_sub(effort - allowed);
            match ended {
                Break(true) => return Finding::Tour(tour),
                Continue(()) => return Finding::NoTour,
                Break(false) => {}
            }
            for _ in 0..4 {
                if let Some(tour) = self.clone().walk(effort, steps, &mut random) {
                    return Finding::Tour(tour);
                }
            }
            effort *= 2;
        }
        Finding::GaveUp
    }

    /// Goes on greedily. When the head is stuck it is joined to an earlier square of the path, and
    /// the stretch after that square is reversed, which gives the same squares another head.
    fn walk(mut self, effort: u64, steps: &mut u64, random: &mut Rng) -> Option<Vec<usize>> {
        let mut places = vec![None; self.is_open.len()];
        places[self.head()] = Some(0);
        let stop = steps.saturating_sub(effort);
        while !self.is_complete() {
            let (length, choices) = (self.path.len(), self.choices());
            let changed = if let Some(&best) = choices.first() {
                let equals =
                    choices.iter().take_while(|&&it| self.exits[it] == self.exits[best]).count();
                self.advance(choices[if random.u8(..4) == 0 { random.usize(..equals) } else { 0 }]);
                length
            } else {
                let earlier =
                    self.game.jumps[self.head()].iter().filter_map(|&square| places[square]);
                let joints: SmallVec<[usize; 8]> =
                    earlier.filter(|&place| place + 2 < length).collect();
                let joint = random.choice(joints)?;
                self.path[joint + 1..].reverse();
                joint + 1
            };
            (changed..self.path.len()).for_each(|place| places[self.path[place]] = Some(place));
            *steps = steps
                .checked_sub(1 + (self.path.len() - changed) as u64 / 64)
                .filter(|&left| left > stop)?;
        }
        Some(self.path.split_off(1))
    }
}
