//! What a probe says of tours: whether one remains, which moves keep one, the tour, and the count.
//!
//! A tour here starts on the knight's square, or wherever the knight is then placed. A search that
//! gives up is never reported as a loss.

use serde_json::json;

use super::rules::Knight;
use super::search::{Finding, TourSearch};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Answer, Game, Metric, Move, Outcome, Request, Source, Step, ranking};
use crate::kernels::subset::Field;
use crate::model::{Found, Lookup};

/// The steps for one position: a few seconds. Its moves share as many again.
const SEARCH_STEPS: u64 = 30_000_000;

impl Knight {
    /// The search after the move to `square` from `field`.
    fn search_after(&self, field: &Field, square: usize, closed: bool) -> TourSearch<'_> {
        let home = closed.then_some(field.plane.unwrap_or(square));
        TourSearch::new(self, &Self::moved(field, square), home)
    }

    /// The tour has the squares of all moves to come.
    fn find_tour(&self, field: &Field, closed: bool) -> Finding {
        let mut steps = SEARCH_STEPS;
        if let Some(knight) = field.plane {
            return TourSearch::new(self, field, closed.then_some(knight)).find(&mut steps);
        }
        // A closed tour passes through every square, so any one will do to start from.
        let mut starts: Vec<usize> =
            field.free.iter().take(if closed { 1 } else { usize::MAX }).collect();
        starts.sort_by_key(|&square| {
            self.jumps[square].iter().filter(|&&it| field.free.has(it)).count()
        });
        let mut finding =
            if starts.is_empty() { Finding::Tour(Vec::new()) } else { Finding::NoTour };
        for square in starts {
            let mut share = if closed { steps } else { steps / 2 };
            steps -= share;
            match self.search_after(field, square, closed).find(&mut share) {
                Finding::Tour(rest) => return Finding::Tour([vec![square], rest].concat()),
                Finding::GaveUp => finding = Finding::GaveUp,
                Finding::NoTour => {}
            }
            steps += share;
        }
        finding
    }

    fn tour(&self, field: &Field, closed: bool) -> Result<Option<Vec<usize>>> {
        match self.find_tour(field, closed) {
            Finding::Tour(squares) => Ok(Some(squares)),
            Finding::NoTour => Ok(None),
            Finding::GaveUp => Err(Error::new(
                ErrorKind::NotShown,
                "the search gave up without finding a tour or showing that there is none; try a position with the knight placed, or with fewer squares left",
            )),
        }
    }

    pub(super) fn tour_value(&self, field: &Field) -> Result<Found> {
        Ok((outcome(self.tour(field, false)?.is_some()).into(), Source::Solved))
    }

    pub(super) fn tour_answer(
        &self,
        field: &Field,
        request: &Request,
        lookup: &Lookup<Self>,
    ) -> Result<Answer> {
        let (closed, most) = (request.closed, self.scheme.most_table_cells());
        if request.count && field.free.count() > most {
            return Err(Error::bad_input(format!(
                "counting tours is limited to {most} free squares, and this position has {}; a line of play shows one tour",
                field.free.count()
            )));
        }
        let stored =
            |field: &Field| if closed { Ok(None) } else { lookup.stored(Metric::Outcome, field) };
        let found = stored(field)?;
        let tour = if found.is_none() || request.line { self.tour(field, closed)? } else { None };
        let found = found.unwrap_or((outcome(tour.is_some()).into(), Source::Solved));
        let mut answer = Answer::new(self, field, request, found);

        let options = if request.moves { self.options(field) } else { Vec::new() };
        let (mut steps, mut undecided) = (SEARCH_STEPS, Vec::new());
        // On a closed tour, every square is a start of an open one too.
        let all_win = field.plane.is_none()
            && answer.source != Source::Table
            && request.moves
            && matches!(self.find_tour(field, true), Finding::Tour(_));
        for (number, (square, after)) in options.iter().enumerate() {
            let outcome = if answer.outcome == Outcome::Loss
                || all_win
                || tour.as_ref().is_some_and(|it| it[0] == *square)
            {
                answer.outcome
            } else if let Some((value, _)) = stored(after)? {
                value.outcome
            } else {
                let mut share = steps / (options.len() - number).div_ceil(4) as u64;
                steps -= share;
                let finding = self.search_after(field, *square, closed).find(&mut share);
                steps += share;
                if matches!(finding, Finding::GaveUp) {
                    undecided.push(self.write_move(square, after));
                    continue;
                }
                outcome(matches!(finding, Finding::Tour(_)))
            };
            answer.moves.push(Move::new(self, field, (square, after), request, outcome.into()));
        }
        ranking::sort(&mut answer.moves);
        if !undecided.is_empty() {
            answer.notes.push(format!(
                "the search gave up on {} moves, which are not listed",
                undecided.len()
            ));
            answer.extra.insert("undecided_moves".into(), json!(undecided));
        }
        if request.count {
            answer.extra.insert("tours".into(), json!(self.count_tours(field, closed)));
        }
        if let Some(tour) = tour.filter(|_| request.line) {
            self.show_tour(field, &tour, &mut answer);
        }
        Ok(answer)
    }

    pub(super) fn count_tours(&self, field: &Field, closed: bool) -> u64 {
        if self.is_finished(field) {
            return matches!(self.find_tour(field, closed), Finding::Tour(_)).into();
        }
        self.options(field)
            .iter()
            .map(|&(square, _)| self.search_after(field, square, closed).count())
            .sum()
    }

    /// Gives the answer its line, and the board with the squares numbered in the order visited.
    fn show_tour(&self, field: &Field, tour: &[usize], answer: &mut Answer) {
        let mut marks: Vec<String> = vec!["x".into(); self.board().cells()];
        for (number, &square) in (1..).zip(field.plane.iter().chain(tour)) {
            marks[square] = u32::to_string(&number);
        }
        answer.notes.push(format!("\nthe tour:\n{}", self.board().draw(|square| &marks[square])));
        let mut field = field.clone();
        for square in tour {
            let reached = Self::moved(&field, *square);
            answer.line.push(Step::new(self, &field, (square, &reached)));
            field = reached;
        }
    }
}

fn outcome(has_tour: bool) -> Outcome {
    if has_tour { Outcome::Win } else { Outcome::Loss }
}
