//! What the rules alone say of a position: its picture and its moves, with no values.

use std::ops::ControlFlow;

use serde::Serialize;

use super::definition::Game;
use super::diagram::Diagram;
use super::points::uncounted_points;
use crate::error::{Error, Result};
use crate::text::bytes;

const MOST_BYTES: usize = 32_000_000;

/// A position and its legal moves. It needs no table, so a position of unknown value can still be
/// shown and played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Situation {
    /// The spec, in its standard spelling.
    pub game: String,
    /// The position, in its standard spelling.
    pub position: String,
    /// Whether one player makes all the moves.
    pub solitaire: bool,
    /// Whether the game is won on points. JSON has this only where it is true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub scored: bool,
    /// Whether play may go round a cycle. Moves that keep a win need then make no progress, and only
    /// a [line](super::Request::line) is sure to. JSON has this only where it is true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_repeat: bool,
    /// Where the sides differ: the one to move, and the other.
    pub sides: Option<[&'static str; 2]>,
    /// Its picture, for a game that has one.
    pub diagram: Option<Diagram>,
    /// In the order that the rules give them.
    pub moves: Vec<LegalMove>,
}

/// A move of a [`Situation`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LegalMove {
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub name: String,
    /// The position it leads to.
    pub position: String,
    /// The cells of the diagram that it touches, the one to point at first.
    pub cells: Vec<usize>,
    /// Whether the same player is to move after it.
    pub keeps_turn: bool,
    /// As [`Move::points`](super::Move::points).
    #[serde(skip_serializing_if = "num_traits::Zero::is_zero")]
    pub points: i64,
    /// Whether the game is over after it.
    pub ends_game: bool,
}

impl Situation {
    pub(crate) fn new<G: Game>(
        game: &G,
        position: &G::Position,
        spec: &str,
        (solitaire, may_repeat): (bool, bool),
    ) -> Result<Self> {
        let (mut moves, mut size) = (Vec::new(), 0);
        let listing = game.moves(position, |step, reached: &G::Position| {
            let made = LegalMove {
                name: game.write_move(&step, reached),
                position: game.write(reached),
                cells: game.cells_touched(position, &step),
                keeps_turn: game.keeps_turn(position, &step),
                points: uncounted_points(game, position, &step),
                ends_game: game.is_finished(reached),
            };
            size += size_of_val(&made) + made.position.len() + size_of_val(&*made.cells);
            moves.push(made);
            if size <= MOST_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if listing.is_break() {
            return Err(Error::bad_input(format!(
                "the moves would take more than {} to list; try a smaller position",
                bytes(MOST_BYTES as u64)
            )));
        }
        Ok(Self {
            game: spec.to_owned(),
            position: game.write(position),
            solitaire,
            may_repeat,
            scored: game.is_scored(),
            sides: game.sides(position),
            diagram: game.diagram(position),
            moves,
        })
    }
}
