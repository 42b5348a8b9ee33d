//! The one trait that defines a game, built in or a user's own.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::about::About;
use super::absent::Absent;
use super::bounds::Bounds;
use super::diagram::Diagram;
use super::index::Index;
use super::key::Key;
use super::spec::Spec;
use crate::error::{Error, Result};
use crate::metric::Outcome;

/// What [`Game::moves`] calls with each move and the position that it leads to. Any such closure is
/// one. It breaks when it has seen enough, so pass its result on with `?`.
pub trait Visit<G: Game>: FnMut(G::Move, &G::Position) -> ControlFlow<()> {}

impl<G: Game, F: FnMut(G::Move, &G::Position) -> ControlFlow<()>> Visit<G> for F {}

/// A game for two players, at one size and with one set of options.
///
/// Five methods are required, and give the game every command. Each of the others makes it read
/// better or solve faster. Positions may repeat, and endless play is a draw.
///
/// ```
/// use std::ops::ControlFlow;
/// use tablebase::game::{About, Game, Spec, Visit, whole_number};
/// use tablebase::{Outcome, Result, Tablebase};
///
/// /// Take a square number of counters from a heap.
/// struct Squares {
///     heap: u64,
/// }
///
/// impl Game for Squares {
///     type Position = u64;
///     type Move = ();
///     const ABOUT: About = About::new("squares:30", "12");
///
///     fn from_spec(spec: &mut Spec) -> Result<Self> {
///         Ok(Self { heap: spec.number("the heap", 0..=1_000_000)? })
///     }
///
///     fn start(&self) -> u64 {
///         self.heap
///     }
///
///     fn moves(&self, heap: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
///         (1..=heap.isqrt()).try_for_each(|root| visit((), &(heap - root * root)))
///     }
///
///     fn parse(&self, text: &str) -> Result<u64> {
///         whole_number(text, "the heap", 0..=self.heap)
///     }
///
///     fn write(&self, heap: &u64) -> String {
///         heap.to_string()
///     }
/// }
///
/// tablebase::self_test::<Squares>("squares:30")?;
///
/// # let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path()).with_game::<Squares>();
/// tables.generate("squares:1000")?;
/// assert_eq!(tables.open("squares:1000")?.value_of(&34_u64)?.outcome, Outcome::Loss);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Game: Sized + Send + Sync + 'static {
    /// All that decides how play can go on, as plain data. Any order will do.
    type Position: Clone + Ord + Send + Sync + 'static;

    /// What [`Game::write_move`] needs to name a move, or `()`.
    type Move;

    /// The game's name, and its description. Only a game that is
    /// [defined at run time](crate::Tablebase::with_game_from) can do without this and
    /// [`Game::from_spec`].
    const ABOUT: About = About::UNNAMED;

    /// Reads the size and the options. What it reads names the game's tables, and any word of the
    /// spec that it leaves unread is refused. An error need only name the fault.
    fn from_spec(_spec: &mut Spec) -> Result<Self> {
        Err(Error::bad_input("the game has no `from_spec`; give it one"))
    }

    /// The position that play starts from.
    fn start(&self) -> Self::Position;

    /// Calls `visit` with each move and the position that it leads to, always the same ones.
    /// A finished game has no moves.
    fn moves(&self, position: &Self::Position, visit: impl Visit<Self>) -> ControlFlow<()>;

    /// Reads a position as typed. An error need only name the fault; an example is added to it.
    fn parse(&self, text: &str) -> Result<Self::Position>;

    /// A position as text, which [`Game::parse`] must read back.
    fn write(&self, position: &Self::Position) -> String;

    /// Whether the player who cannot move wins. The game's nimbers are then misère nimbers.
    fn is_misere(&self) -> bool {
        false
    }

    /// The outcome for the player to move, in a position with no moves. By default a loss, or in
    /// [misère play](Game::is_misere) a win. A game with any other ending has no nimbers. One that
    /// [is scored](Game::is_scored) leaves this as it is, and the larger total wins.
    fn ending(&self, position: &Self::Position) -> Outcome {
        if self.is_scored() {
            let lead = self.split_lead(position).map_or(0, |(lead, _)| lead);
            return Outcome::of_margin(lead.saturating_add(self.ending_points(position)));
        }
        Outcome::without_move(self.is_misere())
    }

    /// The name of a move, by default the position that it leads to.
    fn write_move(&self, _step: &Self::Move, reached: &Self::Position) -> String {
        self.write(reached)
    }

    /// Whether the player who makes this move then moves again, as after closing a box in Dots and
    /// Boxes. Every move adds one to a distance, whoever makes it.
    #[inline]
    fn keeps_turn(&self, _position: &Self::Position, _step: &Self::Move) -> bool {
        false
    }

    /// Whether the game is won on points. Its tables then hold scores, which answer for outcomes
    /// too, and it has no distances or nimbers. Points and scores are limited to 32,767 either way.
    /// Positions may repeat, but not with points gained on the way.
    #[inline]
    fn is_scored(&self) -> bool {
        false
    }

    /// The points that a move gains its maker over the other player.
    #[inline]
    fn points(&self, _position: &Self::Position, _step: &Self::Move) -> i64 {
        0
    }

    /// The points that the player to move gains over the other, in a position with no moves.
    #[inline]
    fn ending_points(&self, _position: &Self::Position) -> i64 {
        0
    }

    /// For a game whose positions keep count of the points: the lead of the player to move, and
    /// the same position with none. Only that is solved and stored, and a score includes the lead.
    /// Without this, a score is what is still to be gained.
    #[inline]
    fn split_lead(&self, _position: &Self::Position) -> Option<(i64, Self::Position)> {
        None
    }

    /// Raise this whenever the rules, the key, the tiers or the index change. A table that was made under
    /// another version is then refused.
    fn version(&self) -> u32 {
        0
    }

    /// Where the sides differ: the name of the one to move, and of the other.
    fn sides(&self, _position: &Self::Position) -> Option<[&'static str; 2]> {
        None
    }

    /// A picture of the position.
    fn diagram(&self, _position: &Self::Position) -> Option<Diagram> {
        None
    }

    /// The cells of the position's diagram that a move touches, the one to point at first.
    fn cells_touched(&self, _position: &Self::Position, _step: &Self::Move) -> Vec<usize> {
        Vec::new()
    }

    /// How far the game has gone, for charts and filters. [`About::stage`] names the measure. By
    /// default it is the number of moves open.
    fn stage(&self, position: &Self::Position) -> u64 {
        let mut moves = 0;
        let _ = self.moves(position, |_, _: &_| {
            moves += 1;
            ControlFlow::Continue(())
        });
        moves
    }

    /// Reads a position given as numbers, such as a bitboard. Other languages and batches then
    /// probe it with no text.
    fn parse_numbers(&self, _numbers: &[u64]) -> Result<Self::Position> {
        Err(Error::bad_input("this game's positions cannot be given as numbers; write it as text"))
    }

    /// For [boards as arrays](crate::Boards): the letter in the diagram that each code stands for,
    /// from 0. A cell that shows any other has the code 1.
    fn legend(&self) -> &'static str {
        ".XO"
    }

    /// Reads a position from the [code](Game::legend) of each cell of the start's diagram. `side` is
    /// 0 if the side that starts is to move and otherwise 1, for a game whose board does not tell.
    /// By default the letters are [parsed](Game::parse) as rows joined by `/`, which is slower.
    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<Self::Position> {
        let (start, legend) = (self.start(), Vec::from_iter(self.legend().chars()));
        let letters =
            Vec::from_iter(codes.iter().filter_map(|&it| legend.get(usize::from(it)).copied()));
        let columns = self.diagram(&start).map_or(1, |diagram| diagram.board.columns.max(1));
        let board = Vec::from_iter(letters.chunks(columns).map(String::from_iter)).join("/");
        let mover = self.sides(&start).map(|sides| sides[side]);
        let with_mover = mover.and_then(|mover| self.parse(&format!("{board}:{mover}")).ok());
        let position = with_mover.map_or_else(|| self.parse(&board), Ok)?;
        match self.diagram(&position) {
            Some(shown) if shown.cells.iter().map(|cell| cell.letter()).eq(letters) => Ok(position),
            _ => Err(Error::bad_input("the game reads it as another board; give it `parse_cells`")),
        }
    }

    /// How many [actions](Game::action) there are, unless one for each cell.
    fn action_count(&self) -> Option<usize> {
        None
    }

    /// The number by which an agent knows a move. No two of one position may share it. By default
    /// it is the first cell that the move [touches](Game::cells_touched).
    fn action(&self, position: &Self::Position, step: &Self::Move) -> Option<usize> {
        self.cells_touched(position, step).first().copied()
    }

    /// Calls `visit` with the position's image under each symmetry of the game. Only one of a class
    /// of images is then solved and stored. The position itself and repeats may be left out.
    ///
    /// Where swapping the colours is one, a game may list only the images with the first side to
    /// move. Its table then counts only those.
    fn symmetries(&self, _position: &Self::Position, _visit: impl FnMut(&Self::Position)) {}

    /// The least of the position and its [images](Game::symmetries), which stands for them all.
    /// Replace it only with a quicker way to the same result.
    #[inline(always)]
    fn canonical(&self, position: &Self::Position) -> Self::Position {
        let mut least = position.clone();
        self.symmetries(
            position,
            #[inline(always)]
            |image| {
                if *image < least {
                    least.clone_from(image);
                }
            },
        );
        least
    }

    /// The position and its distinct [images](Game::symmetries), in order.
    fn class(&self, position: &Self::Position) -> Vec<Self::Position> {
        let mut images = vec![position.clone()];
        self.symmetries(position, |image| images.push(image.clone()));
        images.sort_unstable();
        images.dedup();
        images
    }

    /// The length of [`Game::class`]. Replace it only with a quicker way to the same result.
    #[inline]
    fn class_size(&self, position: &Self::Position) -> u64 {
        let mut images = SmallVec::<[Self::Position; 12]>::new();
        self.symmetries(position, |image| {
            if image != position {
                images.push(image.clone());
            }
        });
        if images.len() > 1 {
            images.sort_unstable();
            images.dedup();
        }
        images.len() as u64 + 1
    }

    /// A packing of the position into a `u64` or a `u128`, as a pair of functions such as
    /// `(|board: &Board| board.bits, |bits| Board { bits })`. Keys are sorted in place of
    /// positions, and take a few bits each in the table. A game with an index needs none.
    fn key(&self) -> Option<impl Key<Self::Position> + 'static> {
        None::<Absent>
    }

    /// For a game with a key: a number that no move lowers, such as the count of pieces placed, and
    /// that symmetric images share. Only a few tiers are then in memory at a time, and a run can
    /// resume and be spread over machines. It is quickest if every move raises it.
    ///
    /// An index gives [its own tiers](Index::tiers).
    #[inline]
    fn tier(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// Calls `visit` with each position of the same tier that has a move to this one. Cycles are
    /// then solved without storing the moves. It does no harm to list a position twice, or one that
    /// is finished, of another tier or not in the table.
    #[inline]
    fn unmoves(&self, _position: &Self::Position, _visit: impl FnMut(&Self::Position)) {}

    /// The same moves as [`Game::moves`], in two parts. An *inner* move stays within its tier, and the
    /// other player moves next. With `are_inner` it visits those, and otherwise the rest, such as
    /// captures. A move to a finished position that the index leaves out is not inner. With
    /// [un-moves](Game::unmoves), most inner moves then need never be made.
    #[inline(always)]
    fn split_moves(
        &self,
        position: &Self::Position,
        are_inner: bool,
        visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        if are_inner { ControlFlow::Continue(()) } else { self.moves(position, visit) }
    }

    /// A numbering of the positions. Without one, those that play can reach are found by search,
    /// and stored with the table.
    fn index(&self) -> Option<impl Index<Self::Position> + 'static> {
        None::<Absent>
    }

    /// For a game that cannot repeat a position: a bound on the moves of any play. A table of
    /// outcomes then needs no distances.
    fn longest_play(&self) -> Option<u64> {
        None
    }

    /// Roughly how large the game is, where a short search cannot tell. Only estimates use it.
    fn extent(&self) -> Option<Extent> {
        None
    }

    /// For a game whose tables answer for its other specs, as an endgame's does: a measure of this
    /// one, such as its pieces. A probe takes the smallest table at hand that a position
    /// [fits](Game::fit), and `generate` takes what values it can from those.
    fn table_size(&self) -> Option<u64> {
        None
    }

    /// With a [`table_size`](Game::table_size): the position as the table of `host` has it, or
    /// `None` if that does not hold it. The host may be this game, whose table need not hold all its
    /// positions, nor its start.
    fn fit(&self, _position: &Self::Position, _host: &Self) -> Option<Self::Position> {
        None
    }

    /// The spec of the smallest table that the position [fits](Game::fit), unless that is the game's
    /// own. Where no table is at hand, it is solved on the spot or named in the error.
    fn smallest_table(&self, _position: &Self::Position) -> Option<String> {
        None
    }

    /// A hint for the search: the moves that are worth trying, each with a rank. The highest is
    /// tried first. Any may be left out so long as a best one stays, by distance too, or
    /// [`Game::bounds`] gives the exact value.
    #[inline(always)]
    fn search_moves(
        &self,
        position: &Self::Position,
        mut visit: impl FnMut(Self::Move, &Self::Position, i32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.moves(position, |step, reached: &_| visit(step, reached, 0))
    }

    /// A hint for the search: what can be told at a glance of a position that is not finished.
    #[inline(always)]
    fn bounds(&self, _position: &Self::Position) -> Bounds {
        Bounds::UNKNOWN
    }

    /// A hint for the search, in a game with nimbers under normal play: calls `visit` with positions
    /// whose nimbers add up to this one's, such as its independent parts, and with a measure of the
    /// size of each. It returns whether the game has this hint.
    #[inline(always)]
    fn parts(&self, _position: &Self::Position, _visit: impl FnMut(&Self::Position, u32)) -> bool {
        false
    }

    /// Whether the position has no moves.
    #[inline(always)]
    fn is_finished(&self, position: &Self::Position) -> bool {
        self.moves(position, |_, _: &_| ControlFlow::Break(())).is_continue()
    }

    /// Every move with the position that it leads to, for where speed does not matter.
    fn options(&self, position: &Self::Position) -> Vec<(Self::Move, Self::Position)> {
        let mut options = Vec::new();
        let _ = self.moves(position, |step, reached: &Self::Position| {
            options.push((step, reached.clone()));
            ControlFlow::Continue(())
        });
        options
    }
}

/// The size of a game, with each class of symmetric positions counted once.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Extent {
    /// The positions that play can reach.
    pub positions: u64,
    /// The moves from all of them.
    pub moves: u64,
}

impl Extent {
    /// So many positions, with so many moves in all.
    pub fn new(positions: u64, moves: u64) -> Self {
        Self { positions, moves }
    }
}
