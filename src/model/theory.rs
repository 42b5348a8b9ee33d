//! What a probe says of a position. By default it comes from tables or a search, and a game may add to it.

use super::lookup::{Found, Lookup};
use crate::error::Result;
use crate::game::ranking::{Choose, best_move, chosen_step, follow, ranked_moves};
use crate::game::{Answer, Game, Request, Step, value_of_move};
use crate::metric::{Metric, Outcome, Value};

/// Gives the exact values of positions, one after another.
pub(crate) type Valuer<G> =
    Box<dyn FnMut(&<G as Game>::Position) -> Result<crate::values::Value> + Send>;

pub(crate) trait Theory: Game {
    /// A position's value.
    #[inline]
    fn value(
        &self,
        metric: Metric,
        position: &Self::Position,
        lookup: &Lookup<Self>,
    ) -> Result<Found> {
        lookup
            .stored(metric, position)?
            .map_or_else(|| lookup.solved_or_searched(metric, position), Ok)
    }

    /// A way to value the positions one move away, for a game that can share work between them.
    fn child_values(
        &self,
        metric: Metric,
        _position: &Self::Position,
        lookup: &Lookup<Self>,
    ) -> Result<impl FnMut(&Self::Move, &Self::Position) -> Result<Value>> {
        Ok(move |_: &Self::Move, child: &Self::Position| Ok(self.value(metric, child, lookup)?.0))
    }

    /// Best play to the end.
    fn line(
        &self,
        position: &Self::Position,
        request: &Request,
        lookup: &Lookup<Self>,
    ) -> Result<Vec<Step>> {
        best_line(self, position, request, lookup)
    }

    /// All that a probe says. A game with more to say adds to [`standard_answer`].
    fn answer(
        &self,
        position: &Self::Position,
        request: &Request,
        lookup: &Lookup<Self>,
    ) -> Result<Answer> {
        standard_answer(self, position, request, lookup)
    }

    /// The fields of a [`Request`] that only some games heed, and that this one does.
    fn extras(&self) -> &'static [&'static str] {
        &[]
    }

    /// For a game with exact values that can share work between positions. Others are probed.
    fn valuer(&self) -> Option<Valuer<Self>> {
        None
    }

    /// The move that `choose` picks by its name. A game whose moves are slow to make names them
    /// without doing so.
    fn chosen_step(&self, position: &Self::Position, choose: Choose) -> Result<Step> {
        chosen_step(self, position, choose)
    }

    /// A lower bound on the length of a position's text, for a game where writing it can be slow.
    fn least_text_length(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// A way to value the moves from a position, for the player who makes them.
fn move_values<G: Theory>(
    game: &G,
    metric: Metric,
    position: &G::Position,
    lookup: &Lookup<G>,
) -> Result<impl FnMut(&G::Move, &G::Position) -> Result<Value>> {
    let (mut value_of, ranked_by) =
        (game.child_values(metric, position, lookup)?, lookup.0.stored_metric(metric));
    Ok(move |step: &G::Move, reached: &G::Position| {
        Ok(value_of_move(game, (position, step), value_of(step, reached)?.only(ranked_by)))
    })
}

/// The position's value, and the moves and the line if they are asked for.
pub(crate) fn standard_answer<G: Theory>(
    game: &G,
    position: &G::Position,
    request: &Request,
    lookup: &Lookup<G>,
) -> Result<Answer> {
    let mut answer =
        Answer::new(game, position, request, game.value(request.metric, position, lookup)?);
    if request.moves {
        let write = |reached: &G::Position| {
            let may_fit = game.least_text_length(reached) <= request.longest_position;
            let text = may_fit.then(|| game.write(reached));
            text.filter(|text| text.len() <= request.longest_position).unwrap_or_default()
        };
        let value_of = move_values(game, request.metric, position, lookup)?;
        let undecided;
        (answer.moves, undecided) = ranked_moves(game, position, request, value_of, write)?;
        answer.leave_undecided(undecided);
    }
    if request.line {
        answer.line = game.line(position, request, lookup)?;
    }
    Ok(answer)
}

/// Follows the first-ranked move.
pub(crate) fn best_line<G: Theory>(
    game: &G,
    position: &G::Position,
    request: &Request,
    lookup: &Lookup<G>,
) -> Result<Vec<Step>> {
    let must_hurry = lookup.0.stored_metric(Metric::Outcome) == Metric::Distance;
    let choose = |position: &G::Position| {
        let mut value_of = move_values(game, request.metric, position, lookup)?;
        // Moves that merely keep a win can go round a cycle for ever, so their distances decide.
        let own = must_hurry.then(|| game.value(request.metric, position, lookup)).transpose()?;
        let decided = own.map(|(value, _)| value.outcome).filter(|&it| it != Outcome::Draw);
        best_move(game, position, |step, reached| match value_of(step, reached)? {
            Value { outcome, distance: None, .. } if Some(outcome) == decided => {
                let (value, _) = game.value(Metric::Distance, reached, lookup)?;
                Ok(value_of_move(game, (position, step), value))
            }
            value => Ok(value),
        })
    };
    // Move by move, so that the line is not followed from its start after every round trip.
    follow(game, position, request, |position| lookup.gathered(|| choose(position)))
}
