//! The picture of a position: its diagram or else its text, the winning moves, and a caption.

use std::collections::HashSet;

use super::caption::{LINE_LETTERS, shortened};
use super::picture::Picture;
use super::{counters, graph, grid};
use crate::game::{Answer, Cell, Diagram, Form, Move, Outcome};

const MOST_MOVES_NAMED: usize = 24;

/// What a picture of a position shows.
pub(crate) struct Scene<'a> {
    pub(crate) game: &'a str,
    pub(crate) position: &'a str,
    pub(crate) diagram: Option<&'a Diagram>,
    /// The side to move, where the sides differ and the game goes on.
    pub(crate) to_move: Option<&'a str>,
    /// The position's moves, if the winning ones are to be marked.
    pub(crate) moves: Option<&'a [Move]>,
}

impl Answer {
    /// The position, with the winning moves marked if the answer lists the moves. Without
    /// [`Request::drawing`](crate::Request::drawing), it shows the position's text.
    ///
    /// ```
    /// let mut request = tablebase::Request::default();
    /// (request.moves, request.drawing) = (true, true);
    /// let answer = tablebase::Tablebase::new("tables").open("cram:2x3")?.ask("start", &request)?;
    /// assert!(answer.picture().tikz().contains(r"\begin{tikzpicture}"));
    /// # Ok::<(), tablebase::Error>(())
    /// ```
    pub fn picture(&self) -> Picture {
        let scene = Scene {
            game: &self.game,
            position: &self.position,
            diagram: self.diagram.as_ref(),
            to_move: self.to_move.filter(|_| !self.finished),
            moves: self.request.moves.then_some(&self.moves),
        };
        scene.picture()
    }
}

impl Scene<'_> {
    pub(crate) fn picture(&self) -> Picture {
        let moves = self.moves.unwrap_or_default();
        let winning: Vec<&Move> = moves.iter().filter(|it| it.outcome == Outcome::Win).collect();
        let title = [self.game, self.position].map(|text| shortened(text, LINE_LETTERS)).join(" ");
        let mut picture = Picture::new(title, [0, 8]);
        let diagram = self.diagram.filter(|diagram| !diagram.cells.is_empty());
        match diagram {
            Some(diagram) => lay_out(&mut picture, diagram, &winning),
            None => picture.caption("large", self.position),
        }
        if let Some(side) = self.to_move {
            picture.caption("", &format!("{side} to move"));
        }
        let marks_will_do = diagram.is_some_and(|diagram| marks_tell_moves_apart(diagram, moves));
        if self.moves.is_some() && (winning.is_empty() || !marks_will_do) {
            picture.caption("", &named(&winning));
        }
        picture
    }
}

fn lay_out(picture: &mut Picture, diagram: &Diagram, winning: &[&Move]) {
    // A user's game may name cells that its diagram lacks.
    let is_drawn = |cells: &&[usize]| cells.iter().all(|&cell| cell < diagram.cells.len());
    let marked = winning.iter().map(|it| &it.cells[..]).filter(|cells| !cells.is_empty());
    let marked: Vec<&[usize]> = marked.filter(is_drawn).collect();
    let pointed_at: HashSet<usize> = marked.iter().map(|cells| cells[0]).collect();
    match &diagram.form {
        Form::Grid => grid::draw(picture, diagram, &marked),
        Form::Heaps { sizes } => counters::draw_heaps(picture, sizes, &pointed_at),
        Form::Coins { values } => counters::draw_coins(picture, values, &pointed_at),
        Form::Pits { seeds, stores } => counters::draw_pits(picture, seeds, *stores, &pointed_at),
        Form::Graph { nodes, edges } => graph::draw(picture, nodes, edges, &pointed_at),
    }
}

/// Whether every move has a mark of its own, in one piece: on one cell, or across two neighbours.
fn marks_tell_moves_apart(diagram: &Diagram, moves: &[Move]) -> bool {
    let is_step = |length| length == 1 || length == diagram.board.columns;
    let mark = |made: &Move| match made.cells[..] {
        [only] => Some([only, only]),
        [first, ..] if diagram.cells.get(first) == Some(&Cell::Tile) => Some([first, first]),
        [one, other] if is_step(one.abs_diff(other)) => Some([one.min(other), one.max(other)]),
        _ => None,
    };
    let mut seen = HashSet::new();
    !matches!(diagram.form, Form::Heaps { .. })
        && moves.iter().all(|made| mark(made).is_some_and(|mark| seen.insert(mark)))
}

fn named(winning: &[&Move]) -> String {
    let names = winning.iter().take(MOST_MOVES_NAMED).map(|it| shortened(&it.name, LINE_LETTERS));
    let names = names.collect::<Vec<_>>().join("; ");
    match winning.len() {
        0 => "no move wins".to_owned(),
        1 => format!("winning move: {names}"),
        2..=MOST_MOVES_NAMED => format!("winning moves: {names}"),
        count => format!("{count} winning moves, among them: {names}"),
    }
}
