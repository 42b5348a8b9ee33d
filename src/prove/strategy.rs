//! Plays a strategy against every reply, by the plain rules of a game that cannot repeat.

use std::collections::HashSet;
use std::hash::Hash;

use super::verdict::Verdict;
use crate::game::ranking::find_move;
use crate::game::{Game, Outcome};

/// Which player follows the strategy.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Player {
    First,
    Second,
}

/// Shows that `player` wins by always moving to `answer(position)`, or gives a play where not.
pub(super) fn against_every_reply<G: Game<Position: Hash>>(
    game: &G,
    player: Player,
    answer: &dyn Fn(&G::Position) -> G::Position,
) -> Verdict {
    let mut trial =
        Trial { game, answer, faced: HashSet::new(), left: HashSet::new(), play: Vec::new() };
    let result = match player {
        Player::First => trial.answer(&game.start()),
        Player::Second => trial.try_replies(&game.start()),
    };
    match result {
        Ok(()) => Verdict::shown(format!(
            "On this board the strategy was played against every reply. It had a legal answer in \
             each of the {} positions it met, and the {} player won every play.",
            trial.faced.len(),
            if player == Player::First { "first" } else { "second" }
        )),
        Err(fault) if trial.play.is_empty() => {
            Verdict::not_shown(format!("At the start, {fault}."))
        }
        Err(fault) => Verdict::not_shown(format!("After {}, {fault}.", trial.play.join(" "))),
    }
}

struct Trial<'a, G: Game> {
    game: &'a G,
    answer: &'a dyn Fn(&G::Position) -> G::Position,
    /// The positions in which the strategy has had to move, and those that it has handed over.
    faced: HashSet<G::Position>,
    left: HashSet<G::Position>,
    /// The moves so far. After a failure, they are the counter-example.
    play: Vec<String>,
}

impl<G: Game<Position: Hash>> Trial<'_, G> {
    fn answer(&mut self, position: &G::Position) -> Result<(), String> {
        if !self.faced.insert(position.clone()) {
            return Ok(());
        }
        let wanted = (self.answer)(position);
        let Some((step, _)) = find_move(self.game, position, |_, reached| *reached == wanted)
        else {
            return Err(format!("the strategy has no legal move in {}", self.game.write(position)));
        };
        self.play.push(self.game.write_move(&step, &wanted));
        self.try_replies(&wanted)?;
        self.play.pop();
        Ok(())
    }

    fn try_replies(&mut self, position: &G::Position) -> Result<(), String> {
        if !self.left.insert(position.clone()) {
            return Ok(());
        }
        let replies = self.game.options(position);
        if replies.is_empty() && self.game.ending(position) != Outcome::Loss {
            return Err("the game is over, and the opponent has not lost".to_owned());
        }
        for (step, reached) in replies {
            self.play.push(self.game.write_move(&step, &reached));
            self.answer(&reached)?;
            self.play.pop();
        }
        Ok(())
    }
}
