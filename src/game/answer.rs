//! What a probe says: the position's value, its moves best first, and best play to the end.

use std::time::Duration;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Map, Value as Json};

use super::definition::Game;
use super::diagram::Diagram;
use super::points::uncounted_points;
use crate::metric::{Metric, Outcome, Value};

/// What a probe is asked for beside the position's value. By default, nothing.
///
/// ```
/// let request = tablebase::Request::new().moves(true).line(true);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Every move, best first.
    pub moves: bool,
    /// Best play to the end.
    pub line: bool,
    /// The reason for the outcome: see [`Why`].
    pub why: bool,
    /// A picture, and the cells that each move touches.
    pub drawing: bool,
    /// In a game of tours: the number that remain.
    pub count: bool,
    /// In a game of tours: only those that end a move from where they start.
    pub closed: bool,
    /// In a game that has exact values: the value, in canonical form.
    pub value: bool,
    /// A move's position may be left empty if its text is longer than this.
    pub longest_position: usize,
    /// The moves, the line or the defences are refused if they would take more memory than this. By
    /// default a gigabyte.
    pub most_bytes: u64,
    /// How long a search may take, in place of [the prober's time](crate::Tablebase::time).
    pub time: Option<Duration>,
    pub(crate) metric: Metric,
    /// Whether the line stops once the turn has passed.
    pub(crate) one_turn: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            moves: false,
            line: false,
            why: false,
            drawing: false,
            count: false,
            closed: false,
            value: false,
            longest_position: usize::MAX,
            most_bytes: 1_000_000_000,
            time: None,
            metric: Metric::Outcome,
            one_turn: false,
        }
    }
}

/// Gives each field a method that sets it.
macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Request::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl Request {
    /// For the value alone.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(moves: bool, line: bool, why: bool, drawing: bool, count: bool, closed: bool, value: bool, longest_position: usize, most_bytes: u64, time: Option<Duration>);

    /// Whether it asks for no list and no search, so that an answer is small and quick. Only such
    /// requests suit a large batch of [`Prober::ask_each`](crate::Prober::ask_each).
    pub fn is_brief(&self) -> bool {
        !(self.moves || self.line || self.why) && self.extras().next().is_none()
    }

    /// The fields that are set, of those that only some games heed.
    pub(crate) fn extras(&self) -> impl Iterator<Item = &'static str> {
        let fields = [("count", self.count), ("closed", self.closed), ("value", self.value)];
        fields.into_iter().filter_map(|(field, is_set)| is_set.then_some(field))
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
#[non_exhaustive]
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
    /// With [`Metric::Score`]: the final margin of the player to move.
    pub score: Option<i64>,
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
    /// Best play to the end, if it was asked for.
    pub line: Vec<Step>,
    /// With [`Request::why`](field@Request::why).
    pub why: Option<Why>,
    /// From [`Prober::ask_after`](crate::Prober::ask_after): the moves that led here.
    pub after: Vec<Step>,
    /// With [`Request::drawing`](field@Request::drawing), for a game that has one.
    pub diagram: Option<Diagram>,
    /// With [`Request::drawing`](field@Request::drawing): a picture as whole lines of text, if the game has one.
    pub drawing: String,
    /// In a game that has exact values: the position's, if it was worked out.
    pub exact_value: Option<crate::values::Value>,
    /// Fields of one game's own, such as `tours`.
    pub extra: Map<String, Json>,
    /// Remarks for people, a paragraph each.
    pub notes: Vec<String>,
    /// Signs of a slip in the game's file that leave no value in doubt.
    pub warnings: Vec<String>,
    /// What was asked for.
    pub request: Request,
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
    /// The final margin of the player who makes it.
    pub score: Option<i64>,
    /// What it gains, in a game whose positions keep no count of the points. JSON has this only
    /// where it is not 0.
    pub points: i64,
    /// Whether the game is over after it.
    pub ends_game: bool,
    /// Whether the same player is to move after it. JSON has this only where it is true.
    pub keeps_turn: bool,
    /// With [`Request::drawing`](field@Request::drawing): the cells of the diagram that it touches, the one to point at first.
    pub cells: Vec<usize>,
    /// Fields of one game's own.
    pub extra: Map<String, Json>,
    metric: Metric,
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
    /// Whether the same player is to move after it. JSON has this only where it is true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_turn: bool,
    /// As [`Move::points`].
    #[serde(skip_serializing_if = "num_traits::Zero::is_zero")]
    pub points: i64,
}

/// Why a position has its outcome: the best turn, and then the best reply to each defence.
///
/// A turn is a list of moves, which has just one unless a move [keeps the turn](Step::keeps_turn).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// The turn that wins or holds the draw. It is empty in a loss, where the player to move is the
    /// one who defends.
    pub turn: Vec<Step>,
    /// Each turn that the defender can then take, best first.
    pub defences: Vec<Defence>,
}

/// A turn of the defender's, with its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Defence {
    /// The defender's moves.
    pub turn: Vec<Step>,
    /// The best reply, which is empty if the game is over.
    pub reply: Vec<Step>,
}

impl Step {
    pub(crate) fn new<G: Game>(
        game: &G,
        from: &G::Position,
        (step, reached): (&G::Move, &G::Position),
    ) -> Self {
        Self {
            name: game.write_move(step, reached),
            position: game.write(reached),
            keeps_turn: game.keeps_turn(from, step),
            points: uncounted_points(game, from, step),
        }
    }
}

impl Move {
    /// The outcome, with the distance, the nimber or the score.
    pub fn value(&self) -> Value {
        let Self { outcome, distance, nimber, score, .. } = *self;
        Value { distance, nimber, score, ..outcome.into() }
    }

    /// The move `step` from one position to another. `value` is for the player who makes it.
    pub(crate) fn new<G: Game>(
        game: &G,
        from: &G::Position,
        (step, reached): (&G::Move, &G::Position),
        request: &Request,
        value: Value,
    ) -> Self {
        Self::written(game, from, (step, reached), game.write(reached), request, value)
    }

    /// The same, given the text of the position reached.
    pub(super) fn written<G: Game>(
        game: &G,
        from: &G::Position,
        (step, reached): (&G::Move, &G::Position),
        position: String,
        request: &Request,
        value: Value,
    ) -> Self {
        let Value { outcome, distance, nimber, score, .. } = value.only(request.metric);
        Self {
            name: game.write_move(step, reached),
            position,
            outcome,
            distance,
            nimber,
            score,
            ends_game: game.is_finished(reached),
            keeps_turn: game.keeps_turn(from, step),
            points: uncounted_points(game, from, step),
            cells: if request.drawing { game.cells_touched(from, step) } else { Vec::new() },
            extra: Map::new(),
            metric: request.metric,
        }
    }
}

impl Answer {
    /// The outcome, with the distance, the nimber or the score.
    pub fn value(&self) -> Value {
        let Self { outcome, distance, nimber, score, .. } = *self;
        Value { distance, nimber, score, ..outcome.into() }
    }

    /// Names the moves that a search has given up on, which are not among its moves.
    pub(crate) fn leave_undecided(&mut self, moves: Vec<String>) {
        if !moves.is_empty() {
            self.notes.push(format!("the search has not decided these moves: {}", moves.join(" ")));
            self.extra.insert("undecided_moves".into(), moves.into());
        }
    }

    pub(crate) fn set_exact_value(&mut self, value: crate::values::Value) {
        self.extra.insert("value".into(), value.to_string().into());
        self.exact_value = Some(value);
    }

    /// An answer with no moves and no line yet. The prober adds the spec and the warnings.
    pub(crate) fn new<G: Game>(
        game: &G,
        position: &G::Position,
        request: &Request,
        (value, source): (Value, Source),
    ) -> Self {
        let Value { outcome, distance, nimber, score, .. } = value.only(request.metric);
        let (finished, sides) = (game.is_finished(position), game.sides(position));
        let diagram = request.drawing.then(|| game.diagram(position)).flatten();
        Self {
            game: String::new(),
            position: game.write(position),
            outcome,
            distance,
            nimber,
            score,
            finished,
            to_move: sides.map(|[mover, _]| mover),
            // A win is the first side's, a loss the second's, and a draw nobody's.
            winner: sides
                .filter(|_| finished)
                .and_then(|sides| sides.get(outcome as usize).copied()),
            source,
            moves: Vec::new(),
            line: Vec::new(),
            why: None,
            after: Vec::new(),
            request: *request,
            drawing: diagram.as_ref().map(Diagram::to_string).unwrap_or_default(),
            diagram,
            exact_value: None,
            extra: Map::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

fn serialize_value<M: SerializeMap>(
    map: &mut M,
    metric: Metric,
    value: Value,
    extra: &Map<String, Json>,
) -> Result<(), M::Error> {
    map.serialize_entry("outcome", &value.outcome)?;
    if metric != Metric::Outcome {
        map.serialize_entry(metric.name(), &value.number())?;
    }
    extra.iter().try_for_each(|(field, content)| map.serialize_entry(field, content))
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let request = self.request;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("position", &self.position)?;
        serialize_value(&mut map, request.metric, self.value(), &self.extra)?;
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
        if let Some(why) = &self.why {
            map.serialize_entry("why", why)?;
        }
        if !self.after.is_empty() {
            map.serialize_entry("after", &self.after)?;
        }
        if !self.warnings.is_empty() {
            map.serialize_entry("warnings", &self.warnings)?;
        }
        map.end()
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("move", &self.name)?;
        map.serialize_entry("position", &self.position)?;
        serialize_value(&mut map, self.metric, self.value(), &self.extra)?;
        if self.points != 0 {
            map.serialize_entry("points", &self.points)?;
        }
        if self.keeps_turn {
            map.serialize_entry("keeps_turn", &true)?;
        }
        map.end()
    }
}
