//! A game given as a list of moves between numbered positions, for callers that have its rules in
//! another language. It is solved in memory, as any other [`Game`] is.

use std::fmt;
use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{
    AnyPosition, Extent, Game, Index, Metric, Outcome, Value, Visit, digest_name, has_no,
    value_of_move, whole_number,
};
use crate::generate::solve_at_once;
use crate::metric::{Counts, OUT_OF_RANGE};
use crate::model::Model;
use crate::progress::Cancel;
use crate::solve::Plain;
use crate::store::{GameTable, check_bytes};
use crate::table::TableFile;

/// The most positions, and the most moves. It leaves the top bit of a `u32` free.
const LIMIT: usize = 1_000_000_000;
/// Set in a move after which the same player moves again. The other bits are the position reached.
const KEEPS_TURN: u32 = 1 << 31;

/// A saved graph is a mark; the numbers of positions and of moves; `ends` and `moves`, all as
/// little-endian `u32`; a byte for each ending; in a scored game the points of the moves and then
/// of the endings, as little-endian `i16`; and then a table file. That table is named by the
/// digest of the bytes before it, so its checksums cover those too.
///
/// The mark says whether play is misère, whether the sides differ, and whether it is scored.
const MARKS: [(&[u8], [bool; 3]); 5] = [
    (b"tablebase graph 1\n", [false, false, false]),
    (b"tablebase misere graph 1\n", [true, false, false]),
    (b"tablebase partizan graph 1\n", [false, true, false]),
    (b"tablebase misere partizan graph 1\n", [true, true, false]),
    (b"tablebase scored graph 1\n", [false, false, true]),
];
const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

/// A game as a list of moves between positions, which are numbered from 0 as they are added.
/// Cycles are allowed, and endless play is a draw.
///
/// ```
/// use tablebase::{Metric, MoveGraph, Outcome};
///
/// // Take one or two counters from a heap.
/// let mut graph = MoveGraph::default();
/// for heap in 0..10 {
///     for take in 1..=heap.min(2) {
///         graph.add_move(heap - take, false)?;
///     }
///     graph.end_position(Outcome::Loss)?;
/// }
/// let solved = graph.solve(Metric::Distance, None)?;
/// assert_eq!(solved.value(9)?.outcome, Outcome::Loss);
/// assert_eq!(solved.moves(8)?[0].0, 6);
/// # Ok::<(), tablebase::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct MoveGraph {
    /// For each position, where its moves end in `moves`.
    ends: Vec<u32>,
    moves: Vec<u32>,
    endings: Vec<Outcome>,
    is_misere: bool,
    is_partizan: bool,
    is_scored: bool,
    /// In a scored game: those of each move, and of each position's ending.
    points: [Vec<i16>; 2],
}

impl MoveGraph {
    /// An empty graph for [misère play](Game::is_misere). Its nimbers are misère nimbers, which
    /// need every ending to be a win.
    pub fn misere() -> Self {
        Self { is_misere: true, ..Self::default() }
    }

    /// An empty graph for a game that is [won on points](Game::is_scored).
    pub fn scored() -> Self {
        Self { is_scored: true, ..Self::default() }
    }

    /// Says that [the sides differ](Game::sides), so that each position has one player's moves.
    /// Nimbers would then mean nothing, and are refused, after saving too.
    #[must_use]
    pub fn partizan(self) -> Self {
        Self { is_partizan: true, ..self }
    }

    /// Adds a move of the next position. `to` may be a position that is added later.
    #[inline]
    pub fn add_move(&mut self, to: u32, keeps_turn: bool) -> Result<()> {
        if self.moves.len().max(to as usize) >= LIMIT {
            return Err(too_large());
        }
        self.moves.push(if keeps_turn { to | KEEPS_TURN } else { to });
        self.points[0].extend(self.is_scored.then_some(0));
        Ok(())
    }

    /// The same in a [scored](MoveGraph::scored) graph, for a move that gains its maker `points`.
    pub fn add_scored_move(&mut self, to: u32, keeps_turn: bool, points: i64) -> Result<()> {
        let points = self.checked(points)?;
        self.add_move(to, keeps_turn)?;
        self.points[0][self.moves.len() - 1] = points;
        Ok(())
    }

    /// Adds a position of a scored graph. If it has no moves, the player to move gains `points`.
    pub fn end_scored_position(&mut self, points: i64) -> Result<()> {
        let points = self.checked(points)?;
        self.add_position(Outcome::of_margin(points.into()), points)
    }

    fn checked(&self, points: i64) -> Result<i16> {
        if !self.is_scored {
            return Err(Error::bad_input("this graph has no points; start it as `scored`"));
        }
        points.try_into().map_err(|_| has_no("this game", Metric::Score, OUT_OF_RANGE))
    }

    /// Adds a position, with the moves added since the one before. If there are none, `ending` is
    /// its outcome for the player to move.
    #[inline]
    pub fn end_position(&mut self, ending: Outcome) -> Result<()> {
        if self.is_scored {
            return Err(Error::bad_input(
                "a scored graph ends in points; use `end_scored_position`",
            ));
        }
        self.add_position(ending, 0)
    }

    #[inline]
    fn add_position(&mut self, ending: Outcome, points: i16) -> Result<()> {
        if self.ends.len() >= LIMIT {
            return Err(too_large());
        }
        let is_finished = self.ends.last().unwrap_or(&0) == &(self.moves.len() as u32);
        self.endings.push(if is_finished { ending } else { Outcome::Loss });
        self.points[1].extend(self.is_scored.then_some(points));
        self.ends.push(self.moves.len() as u32);
        Ok(())
    }

    /// Solves every position, on all cores. It stops soon after `cancel` is set.
    pub fn solve(self, metric: Metric, cancel: Option<Arc<AtomicBool>>) -> Result<SolvedGraph> {
        self.check()?;
        let mut digest = blake3::Hasher::new();
        self.write_to(&mut digest)?;
        SolvedGraph::solve(Arc::new(self), digest.finalize(), metric, Cancel(cancel))
    }

    fn check(&self) -> Result<()> {
        let positions = self.ends.len();
        if self.ends.last() != Some(&(self.moves.len() as u32)) || !self.ends.is_sorted() {
            return Err(Error::bad_input("the graph must end with a position; add one"));
        }
        match self.moves.iter().map(|&step| reached(step)).max() {
            Some(last) if last as usize >= positions => Err(Error::bad_input(format!(
                "a move leads to position {last}, but there are only {positions}; add the rest"
            ))),
            _ => Ok(()),
        }
    }

    #[inline]
    fn moves_from(&self, position: u32) -> Range<usize> {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[position as usize] as usize
    }

    fn write_to(&self, out: &mut impl Write) -> Result<()> {
        let unscored = usize::from(self.is_misere) + 2 * usize::from(self.is_partizan);
        out.write_all(MARKS[if self.is_scored { 4 } else { unscored }].0)?;
        let lengths = [self.ends.len() as u32, self.moves.len() as u32];
        for piece in
            [&lengths[..], &self.ends, &self.moves].iter().flat_map(|it| it.chunks(1 << 14))
        {
            out.write_all(Vec::from_iter(piece.iter().map(|it| it.to_le_bytes())).as_flattened())?;
        }
        out.write_all(&Vec::from_iter(self.endings.iter().map(|&ending| ending as u8)))?;
        Ok(out.write_all(&Vec::from_iter(
            self.points.iter().flatten().flat_map(|it| it.to_le_bytes()),
        ))?)
    }

    /// Takes a graph off the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (mark, [is_misere, is_partizan, is_scored]) =
            MARKS.into_iter().find(|it| bytes.starts_with(it.0))?;
        *bytes = &bytes[mark.len()..];
        let mut numbers = |count: u32| {
            let (words, _) = bytes.split_off(..(count as usize).checked_mul(4)?)?.as_chunks();
            Some(Vec::from_iter(words.iter().copied().map(u32::from_le_bytes)))
        };
        let lengths = numbers(2)?;
        let (ends, moves) = (numbers(lengths[0])?, numbers(lengths[1])?);
        let endings = bytes.split_off(..ends.len())?.iter();
        let endings = endings.map(|&code| OUTCOMES.get(usize::from(code)).copied());
        let endings = endings.collect::<Option<_>>()?;
        let mut points = |count: usize| {
            let (pairs, _) = bytes.split_off(..2 * count * usize::from(is_scored))?.as_chunks();
            Some(Vec::from_iter(pairs.iter().copied().map(i16::from_le_bytes)))
        };
        let points = [points(moves.len())?, points(ends.len())?];
        let graph = Self { ends, moves, endings, is_misere, is_partizan, is_scored, points };
        graph.check().is_ok().then_some(graph)
    }
}

fn reached(step: u32) -> u32 {
    step & !KEEPS_TURN
}

#[cold]
fn too_large() -> Error {
    Error::bad_input(format!("a graph is limited to {LIMIT} positions, and as many moves"))
}

/// A [`MoveGraph`] with the value of every position. Any thread may use it.
pub struct SolvedGraph {
    graph: Arc<MoveGraph>,
    digest: blake3::Hash,
    table: GameTable,
}

impl SolvedGraph {
    fn solve(
        graph: Arc<MoveGraph>,
        digest: blake3::Hash,
        metric: Metric,
        cancel: Cancel,
    ) -> Result<Self> {
        let keeps_turn = graph.moves.iter().any(|step| step & KEEPS_TURN != 0);
        for (holds, reason) in
            [(graph.is_partizan, "its sides differ"), (keeps_turn, "its turns do not alternate")]
        {
            if holds && let Some(reason) = metric.ruled_out_unless_impartial(reason) {
                return Err(has_no("this game", metric, reason));
            }
        }
        let game = Numbered::game(&graph, digest);
        if let Some(reason) = game.refusal(metric) {
            return Err(has_no("this game", metric, reason));
        }
        let table = solve_at_once(&game, metric, cancel)?;
        Ok(Self { graph, digest, table })
    }

    /// The same graph, solved by another metric.
    pub fn solve_by(&self, metric: Metric, cancel: Option<Arc<AtomicBool>>) -> Result<Self> {
        Self::solve(self.graph.clone(), self.digest, metric, Cancel(cancel))
    }

    /// How many positions are won, lost and drawn.
    pub fn counts(&self) -> Counts {
        self.table.codes.file().header().counts
    }

    /// The value of a position, for the player to move.
    pub fn value(&self, position: u32) -> Result<Value> {
        Ok(self.ranked_value(position)?.only(self.table.metric))
    }

    /// The positions one move away, best first. Each has its outcome and any score for the
    /// player who moves there.
    pub fn moves(&self, position: u32) -> Result<Vec<(u32, Value)>> {
        self.value(position)?;
        let (game, from) = (Numbered(self.graph.clone()), u64::from(position));
        let valued = |(step, to): (usize, u64)| {
            Ok((to as u32, value_of_move(&game, (&from, &step), self.ranked_value(to as u32)?)))
        };
        let mut moves: Vec<_> =
            game.options(&from).into_iter().map(valued).collect::<Result<_>>()?;
        moves.sort_by_key(|(_, value)| value.rank());
        Ok(moves.into_iter().map(|(to, value)| (to, value.only(self.table.metric))).collect())
    }

    /// With the distance that even a table of outcomes holds in memory.
    fn ranked_value(&self, position: u32) -> Result<Value> {
        let last = self.graph.ends.len() - 1;
        if position as usize > last {
            return Err(Error::bad_input(format!("the positions are numbered from 0 to {last}")));
        }
        self.table.value(&AnyPosition::new(u64::from(position)))
    }

    /// Writes the moves and the values, for [`SolvedGraph::from_bytes`].
    pub fn write_to(&self, mut out: impl Write) -> Result<()> {
        self.graph.write_to(&mut out)?;
        self.table.codes.file().stream(|piece| Ok(out.write_all(piece)?))
    }

    /// Checks what [`SolvedGraph::write_to`] wrote, and opens it without solving.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged =
            || Error::new(ErrorKind::Damaged, "the saved game is damaged; solve and save it again");
        let mut table = bytes;
        let graph = Arc::new(MoveGraph::read(&mut table).ok_or_else(damaged)?);
        let digest = blake3::hash(&bytes[..bytes.len() - table.len()]);
        let open = || {
            let file = TableFile::new(Box::new(table.to_vec()), "the saved game".to_owned())?;
            check_bytes(&file, &Cancel::default())?;
            let metric = Metric::named(&file.header().identity.metric).ok_or_else(damaged)?;
            GameTable::new(&Numbered::game(&graph, digest), metric, file)
        };
        let table = open().map_err(|_: Error| damaged())?;
        Ok(Self { graph, digest, table })
    }
}

impl fmt::Debug for MoveGraph {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "MoveGraph({} positions, {} moves)", self.ends.len(), self.moves.len())
    }
}

impl fmt::Debug for SolvedGraph {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "SolvedGraph({:?} by {})", self.graph, self.table.metric)
    }
}

/// The graph as the solver sees it. A position's number is its slot.
struct Numbered(Arc<MoveGraph>);

impl Numbered {
    fn game(graph: &Arc<MoveGraph>, digest: blake3::Hash) -> Arc<Model> {
        Plain::new(Self(graph.clone()), digest_name("moves", digest)).by_index().into()
    }

    fn positions(&self) -> u64 {
        self.0.ends.len() as u64
    }
}

impl Game for Numbered {
    type Position = u64;
    /// Its place among all the moves.
    type Move = usize;

    fn start(&self) -> u64 {
        0
    }

    #[inline]
    fn moves(&self, &position: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut steps = self.0.moves_from(position as u32);
        steps.try_for_each(|step| visit(step, &reached(self.0.moves[step]).into()))
    }

    fn is_misere(&self) -> bool {
        self.0.is_misere
    }

    fn ending(&self, &position: &u64) -> Outcome {
        self.0.endings[position as usize]
    }

    fn keeps_turn(&self, _position: &u64, &step: &usize) -> bool {
        self.0.moves[step] & KEEPS_TURN != 0
    }

    fn is_scored(&self) -> bool {
        self.0.is_scored
    }

    fn points(&self, _position: &u64, &step: &usize) -> i64 {
        self.0.points[0].get(step).map_or(0, |&points| points.into())
    }

    fn ending_points(&self, &position: &u64) -> i64 {
        self.0.points[1].get(position as usize).map_or(0, |&points| points.into())
    }

    fn parse(&self, text: &str) -> Result<u64> {
        whole_number(text, "the position", 0..=self.positions() - 1)
    }

    fn write(&self, position: &u64) -> String {
        position.to_string()
    }

    fn index(&self) -> Option<impl Index<u64> + 'static> {
        Some(0..self.positions())
    }

    fn extent(&self) -> Option<Extent> {
        Some(Extent::new(self.positions(), self.0.moves.len() as u64))
    }
}
