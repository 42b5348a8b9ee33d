//! What a probe says: the position's value, its moves best first, and best play to the end.

use std::collections::HashSet;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Map, Value as Json};

use super::definition::{Game, Lookup};
use super::rules::Rules;
use super::value::{Metric, Outcome, Value};
use crate::error::Result;

/// What a probe is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    pub(crate) metric: Metric,
    pub(crate) moves: bool,
    pub(crate) line: bool,
    pub(crate) drawing: bool,
    pub(crate) count: bool,
    pub(crate) closed: bool,
    pub(crate) value: bool,
}

impl Request {
    /// The flags asked for that only some games take.
    pub(crate) fn special_flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [("--count", self.count), ("--closed", self.closed), ("--value", self.value)];
        flags.into_iter().filter_map(|(flag, asked)| asked.then_some(flag))
    }
}

/// Where an answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// A stored table.
    Table,
    /// Solving or searching on the spot.
    Solved,
    /// A theorem, such as the sum of a position's parts.
    Theory,
}

/// The answer to a probe. It serializes to the object that `probe --json` prints.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The spec, in its standard spelling.
    pub game: String,
    /// The position, in its standard spelling, neither turned nor mirrored.
    pub position: String,
    /// For the player to move.
    pub outcome: Outcome,
    /// With [`Metric::Distance`], unless the game is drawn.
    pub distance: Option<u64>,
    /// With [`Metric::Nimber`].
    pub nimber: Option<u64>,
    /// Whether the game is over.
    pub finished: bool,
    /// The side to move, where the sides differ.
    pub to_move: Option<&'static str>,
    /// The side that has won a finished game, where the sides differ.
    pub winner: Option<&'static str>,
    /// Where the outcome came from.
    pub source: Source,
    /// Every move, best first.
    pub moves: Vec<Move>,
    pub(crate) line: Vec<Step>,
    pub(crate) request: Request,
    pub(crate) drawing: String,
    /// Fields of one game's own, such as `tours`.
    pub(crate) extra: Map<String, Json>,
    /// Paragraphs for people, printed under the outcome.
    pub(crate) notes: Vec<String>,
}

/// A move and what it is worth.
#[derive(Clone, Debug)]
pub struct Move {
    /// The move, in the game's notation.
    pub name: String,
    /// The position it leads to.
    pub position: String,
    /// For the player who makes it.
    pub outcome: Outcome,
    /// Of the position reached.
    pub distance: Option<u64>,
    /// Of the position reached.
    pub nimber: Option<u64>,
    pub(crate) metric: Metric,
    /// Fields of one game's own.
    pub(crate) extra: Map<String, Json>,
}

/// One move of a line of play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub name: String,
    /// The position it leads to.
    pub position: String,
}

impl Step {
    pub(crate) fn new<G: Game>(game: &G, step: &G::Move, reached: &G::Position) -> Self {
        Self { name: game.write_move(step), position: game.write(reached) }
    }
}

impl Move {
    /// `value` is for the player who makes the move.
    pub(crate) fn new(Step { name, position }: Step, metric: Metric, value: Value) -> Self {
        let Value { outcome, distance, nimber } = value.only(metric);
        Self { name, position, outcome, distance, nimber, metric, extra: Map::new() }
    }
}

impl Answer {
    /// An answer with no moves and no line yet.
    pub(crate) fn new<G: Game>(
        game: &G,
        position: &G::Position,
        request: &Request,
        (value, source): (Value, Source),
    ) -> Self {
        let Value { outcome, distance, nimber } = value.only(request.metric);
        let (finished, sides) = (game.is_finished(position), game.sides(position));
        Self {
            game: game.spec(),
            position: game.write(position),
            outcome,
            distance,
            nimber,
            finished,
            to_move: sides.map(|[mover, _]| mover),
            winner: sides
                .filter(|_| finished)
                .and_then(|sides| sides.get(outcome as usize).copied()),
            source,
            moves: Vec::new(),
            line: Vec::new(),
            request: *request,
            drawing: if request.drawing { game.draw(position) } else { String::new() },
            extra: Map::new(),
            notes: Vec::new(),
        }
    }
}

pub(crate) fn standard_answer<G: Game>(
    game: &G,
    position: &G::Position,
    request: &Request,
    lookup: &impl Lookup<G>,
) -> Result<Answer> {
    let metric = request.metric;
    let mut answer = Answer::new(game, position, request, game.value(metric, position, lookup)?);
    if request.moves {
        let ranked = ranked_options(game, metric, position, lookup)?.into_iter();
        answer.moves = ranked
            .map(|((step, reached), value)| {
                Move::new(Step::new(game, &step, &reached), metric, value)
            })
            .collect();
    }
    if request.line {
        answer.line = game.line(metric, position, lookup)?;
    }
    Ok(answer)
}

/// The value of each option, found one by one.
pub(crate) fn option_values<G: Game>(
    game: &G,
    metric: Metric,
    options: &[(G::Move, G::Position)],
    lookup: &impl Lookup<G>,
) -> Result<Vec<Value>> {
    options.iter().map(|(_, child)| Ok(game.value(metric, child, lookup)?.0)).collect()
}

type Ranked<G> = ((<G as Rules>::Move, <G as Rules>::Position), Value);

/// The options with their values for the mover, best first. Equals stay in the rules' order.
fn ranked_options<G: Game>(
    game: &G,
    metric: Metric,
    position: &G::Position,
    lookup: &impl Lookup<G>,
) -> Result<Vec<Ranked<G>>> {
    let options = game.options(position);
    let values = game.option_values(metric, position, &options, lookup)?.into_iter();
    let metric = game.stored_metric(metric);
    let values = values.map(|value| value.only(metric).for_mover(game.is_solitaire()));
    let mut ranked: Vec<_> = options.into_iter().zip(values).collect();
    ranked.sort_by_key(|(_, value)| value.rank());
    Ok(ranked)
}

/// Follows the first-ranked move until the game ends or a position comes round again.
pub(crate) fn best_line<G: Game>(
    game: &G,
    metric: Metric,
    position: &G::Position,
    lookup: &impl Lookup<G>,
) -> Result<Vec<Step>> {
    let (mut line, mut position) = (Vec::new(), position.clone());
    let mut seen = HashSet::from([game.write(&position)]);
    while let Some(((step, reached), _)) =
        ranked_options(game, metric, &position, lookup)?.into_iter().next()
    {
        let step = Step::new(game, &step, &reached);
        let is_new = seen.insert(step.position.clone());
        line.push(step);
        if !is_new {
            break;
        }
        position = reached;
    }
    Ok(line)
}

fn serialize_value<M: SerializeMap>(
    map: &mut M,
    metric: Metric,
    value: Value,
    extra: &Map<String, Json>,
) -> Result<(), M::Error> {
    map.serialize_entry("outcome", &value.outcome)?;
    if metric != Metric::Outcome {
        map.serialize_entry(metric.name(), &value.distance.or(value.nimber))?;
    }
    extra.iter().try_for_each(|(field, content)| map.serialize_entry(field, content))
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { outcome, distance, nimber, request, .. } = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("position", &self.position)?;
        serialize_value(
            &mut map,
            request.metric,
            Value { outcome, distance, nimber },
            &self.extra,
        )?;
        map.serialize_entry("finished", &self.finished)?;
        if let Some(side) = self.to_move {
            map.serialize_entry("to_move", side)?;
            if self.finished {
                map.serialize_entry("winner", &self.winner)?;
            }
        }
        map.serialize_entry("source", &self.source)?;
        if request.moves {
            map.serialize_entry("moves", &self.moves)?;
        }
        if request.line {
            map.serialize_entry("line", &self.line)?;
        }
        map.end()
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { outcome, distance, nimber, metric, .. } = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("move", &self.name)?;
        map.serialize_entry("position", &self.position)?;
        serialize_value(&mut map, metric, Value { outcome, distance, nimber }, &self.extra)?;
        map.end()
    }
}
