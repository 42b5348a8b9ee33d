//! Chess endings of up to five men, with the distance to mate.
//!
//! ```sh
//! alias chess='cargo run --release --example chess_endings --'
//! chess generate chess:KQKR --metric distance
//! chess probe chess "8/8/8/8/2r5/8/2k5/K6Q w" --metric distance --line
//! chess serve
//! ```
//!
//! The rules come first, and would do by themselves. A few more methods give the speed:
//!
//! - `symmetries`: the files can be mirrored, and with no pawns the board can be turned too.
//! - `index`: a position's slot is its squares, read as digits. A capture or a pawn's move leads to
//!   a later tier.
//! - `unmoves`: any other move is undone by going back.
//! - `split_moves`: it tells those two kinds apart, so that few of the second need be made.
//!
//! A table holds all that captures and promotions lead to. With `fit`, a position is answered by
//! whichever table holds its men, in either colours.
//!
//! Distances are in plies, so mate in `n` is a win at distance `2n - 1`. There is no fifty-move rule.

use std::cmp::Reverse;
use std::fmt;
use std::ops::{ControlFlow, Range};
use std::process::ExitCode;
use std::str::FromStr;

use tablebase::game::{About, Board, Diagram, Game, Index, Spec, Visit, sets};
use tablebase::{Error, Outcome, Result};

fn main() -> ExitCode {
    tablebase::run::<Chess>()
}

// The board

const BOARD: Board = Board { rows: 8, columns: 8 };

/// From 0 for a1 to 7 for h1, and on to 63 for h8.
type Square = u8;
/// In place of a square, where there is none.
const OFF: Square = 64;

/// The set of just this square, or the empty set for [`OFF`].
#[inline(always)]
fn bit(square: Square) -> u64 {
    1_u64.unbounded_shl(square.into())
}

#[inline(always)]
fn squares(set: u64) -> impl Iterator<Item = Square> {
    sets::members(set).map(|square| square as Square)
}

fn name(square: Square) -> String {
    format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1)
}

/// The square as a side sees it, with its own rank first, and the inverse.
#[inline(always)]
fn seen_by(is_black: bool, square: Square) -> Square {
    square ^ (0o70 * Square::from(is_black))
}

/// How many files and ranks lie from one square to another.
fn offset(from: Square, to: Square) -> (i8, i8) {
    ((to % 8) as i8 - (from % 8) as i8, (to / 8) as i8 - (from / 8) as i8)
}

/// Whether a man on one square attacks another on an empty board.
fn attacks(letter: u8, from: Square, to: Square) -> bool {
    let (across, up) = offset(from, to);
    let (is_straight, is_diagonal) = ((across == 0) != (up == 0), across.abs() == up.abs());
    from != to
        && match letter.to_ascii_uppercase() {
            b'K' => across.abs().max(up.abs()) == 1,
            b'Q' => is_straight || is_diagonal,
            b'R' => is_straight,
            b'B' => is_diagonal,
            b'N' => (across * up).abs() == 2,
            b'P' => is_diagonal && up == if is_black(letter) { -1 } else { 1 },
            _ => false,
        }
}

/// The squares that must be empty for a move from one square to another.
fn path(from: Square, to: Square) -> u64 {
    let (across, up) = offset(from, to);
    let length = if attacks(b'Q', from, to) { across.abs().max(up.abs()) } else { 0 };
    (1..length)
        .map(|nth| bit(from.wrapping_add_signed(nth * (across.signum() + 8 * up.signum()))))
        .sum()
}

// The men

const MOST_MEN: usize = 5;
/// Capitals are White's. Men are always listed in this order.
const LETTERS: &[u8] = b"KkQRBNPqrbnp";
/// In place of a letter, where there are fewer men.
const NOBODY: u8 = 0;

#[inline(always)]
fn is_black(letter: u8) -> bool {
    letter & (b'K' ^ b'k') != 0
}

#[inline(always)]
fn is_pawn(letter: u8) -> bool {
    letter == b'P' || letter == b'p'
}

/// Its place in [`LETTERS`].
fn order(letter: u8) -> usize {
    LETTERS.iter().take_while(|&&it| it != letter).count()
}

fn in_other_colour(letter: u8) -> u8 {
    letter ^ (b'K' ^ b'k')
}

/// What a pawn can become.
fn promotions(pawn: u8) -> [u8; 4] {
    if is_black(pawn) { *b"qrbn" } else { *b"QRBN" }
}

/// A byte for each letter, the first lowest; then how many are pawns, and whether two are alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Men(u64);

impl Men {
    fn of(letters: impl IntoIterator<Item = u8>) -> Self {
        Position::new(letters.into_iter().map(|letter| (letter, 0)), false).men
    }

    fn of_sorted(letters @ [a, b, c, d, e]: [u8; MOST_MEN]) -> Self {
        let pawns = letters.into_iter().filter(|&letter| is_pawn(letter)).count() as u8;
        let has_pair = d != NOBODY && (c == d || d == e);
        Self(u64::from_le_bytes([a, b, c, d, e, pawns, has_pair.into(), 0]))
    }

    #[inline(always)]
    fn get(self, man: usize) -> u8 {
        (self.0 >> (8 * man)) as u8
    }

    #[inline(always)]
    fn pawns(self) -> u8 {
        self.get(MOST_MEN)
    }

    #[inline(always)]
    fn has_pair(self) -> bool {
        self.get(MOST_MEN + 1) != 0
    }

    fn letters(self) -> impl Iterator<Item = u8> {
        (0..MOST_MEN).map(move |man| self.get(man)).take_while(|&letter| letter != NOBODY)
    }

    /// These men, and all that captures and promotions can leave, each after those that lead to it.
    fn descendants(self) -> Vec<Self> {
        let mut lists = vec![b"Kk".to_vec()];
        for letter in self.letters().skip(2) {
            let promoted = promotions(letter).into_iter().filter(|_| is_pawn(letter));
            let fates = Vec::from_iter([letter].into_iter().chain(promoted).chain([NOBODY]));
            let extended =
                |list: &Vec<u8>| Vec::from_iter(fates.iter().map(|&it| [list, &[it][..]].concat()));
            lists = lists.iter().flat_map(extended).collect();
        }
        let mut all = Vec::from_iter(lists.into_iter().map(Self::of));
        all.sort_by_key(|men| Reverse((men.pawns(), men.letters().count())));
        all
    }
}

/// As in `KQKR`.
impl FromStr for Men {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text.strip_prefix('K').and_then(|rest| rest.split_once('K'));
        let (white, black) = sides.ok_or("each side's men must start with its K")?;
        let white = white.trim_end_matches(['v', 'V']);
        if !white.chars().chain(black.chars()).all(|letter| "QRBNP".contains(letter)) {
            Err("the other men must be among Q, R, B, N and P")
        } else if 2 + white.len() + black.len() > MOST_MEN {
            Err("the limit is five men")
        } else {
            Ok(Self::of(format!("Kk{white}{}", black.to_lowercase()).bytes()))
        }
    }
}

impl fmt::Display for Men {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (white, black): (String, String) =
            self.letters().map(char::from).partition(char::is_ascii_uppercase);
        write!(out, "{white}{}", black.to_uppercase())
    }
}

// The rules

/// A byte for the square of each of the [`Men`], the first highest, so that all turn at once. The
/// lowest is for a pawn that has just gone two squares, and stands beside one of the other side's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Squares(u64);

/// The number of that last byte.
const PASSING: usize = MOST_MEN;

impl Squares {
    const ONES: u64 = 0x0101_0101_0101;
    const ALL_OFF: Self = Self(OFF as u64 * Self::ONES);

    #[inline(always)]
    fn get(self, man: usize) -> Square {
        (self.0 >> (8 * (PASSING - man))) as Square
    }

    #[inline(always)]
    fn with(self, man: usize, square: Square) -> Self {
        Self(self.0 ^ u64::from(self.get(man) ^ square) << (8 * (PASSING - man)))
    }

    /// 0o07 mirrors the files, and 0o70 the ranks.
    #[inline(always)]
    fn mirrored(self, mirror: Square) -> Self {
        let on_board = !self.0 >> OFF.ilog2() & Self::ONES;
        Self(self.0 ^ (on_board * u64::from(mirror)))
    }

    /// The image in the long diagonal.
    #[inline(always)]
    fn turned(self) -> Self {
        let files = 0o07 * Self::ONES;
        Self(self.0 & Self::ALL_OFF.0 | (self.0 & files) << 3 | self.0 >> 3 & files)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// Men that are alike are in the order of their squares.
    squares: Squares,
    men: Men,
    black_to_move: bool,
}

impl Position {
    /// From letters and their squares.
    fn new(board: impl Iterator<Item = (u8, Square)>, black_to_move: bool) -> Self {
        let mut all = [(LETTERS.len(), OFF, NOBODY); MOST_MEN];
        all.iter_mut()
            .zip(board)
            .for_each(|(man, (letter, at))| *man = (order(letter), at, letter));
        all.sort_unstable();
        let squares = (0..MOST_MEN).fold(Squares::ALL_OFF, |it, man| it.with(man, all[man].1));
        Self { squares, men: Men::of_sorted(all.map(|it| it.2)), black_to_move }
    }

    /// The letter and the square of each man.
    fn board(&self) -> impl Iterator<Item = (u8, Square)> {
        self.men.letters().enumerate().map(|(man, letter)| (letter, self.squares.get(man)))
    }

    /// The same for a side's men that are not pawns, each with its number.
    #[inline(always)]
    fn pieces(&self, side: bool) -> impl Iterator<Item = (usize, (u8, Square))> {
        self.board().enumerate().filter(move |(_, (it, _))| is_black(*it) == side && !is_pawn(*it))
    }

    fn letter(&self, square: Square) -> u8 {
        self.board().find(|&(_, at)| at == square).map_or(b'.', |(letter, _)| letter)
    }

    fn passing(&self) -> Square {
        self.squares.get(PASSING)
    }

    fn with_passing(self, pawn: Square) -> Self {
        Self { squares: self.squares.with(PASSING, pawn), ..self }
    }

    #[inline(always)]
    fn occupied(&self) -> u64 {
        (0..MOST_MEN).fold(0, |set, man| set | bit(self.squares.get(man)))
    }

    /// With the men on other squares, where those that are alike are put back in order.
    #[inline(always)]
    fn on(&self, mut squares: Squares) -> Self {
        if self.men.has_pair() {
            for man in [2, 3, 2] {
                if self.men.get(man) == self.men.get(man + 1) {
                    let (one, other) = (squares.get(man), squares.get(man + 1));
                    squares = squares.with(man, one.min(other)).with(man + 1, one.max(other));
                }
            }
        }
        Self { squares, ..*self }
    }

    /// With a man moved to an empty square, and the other side to move.
    #[inline(always)]
    fn stepped(&self, man: usize, to: Square) -> Self {
        let squares = self.squares.with(PASSING, OFF).with(man, to);
        Self { black_to_move: !self.black_to_move, ..self.on(squares) }
    }

    /// The same for any move.
    fn after(&self, &Move { from, to, taken, becomes, .. }: &Move) -> Self {
        let others = self.board().filter(|&(_, at)| at != from && at != taken);
        let reached = Self::new(others.chain([(becomes, to)]), !self.black_to_move);
        let may_pass = from.abs_diff(to) == 16 && reached.can_be_passing(to);
        reached.with_passing(if may_pass { to } else { OFF })
    }

    fn can_be_passing(&self, square: Square) -> bool {
        self.may_have_gone_two(square)
            && self.board().any(|(letter, at)| {
                letter == in_other_colour(self.letter(square))
                    && matches!(offset(at, square), (-1 | 1, 0))
            })
    }

    /// Whether the last move can have been a pawn's, by two squares to this one.
    fn may_have_gone_two(&self, square: Square) -> bool {
        let (letter, side) = (self.letter(square), !self.black_to_move);
        is_pawn(letter)
            && is_black(letter) == side
            && seen_by(side, square) / 8 == 3
            && self.occupied() & path(seen_by(side, square % 8), square) == 0
    }
}

struct Move {
    letter: u8,
    from: Square,
    to: Square,
    /// Where a man is captured.
    taken: Square,
    becomes: u8,
}

#[derive(Clone)]
struct Chess {
    /// Those of its own table.
    men: Men,
    /// For each letter's last six bits and each square, what the man attacks on an empty board.
    ranges: Box<[[u64; 64]; 64]>,
    /// Every [`path`].
    paths: Box<[[u64; 64]; 64]>,
    /// By a man's square and a blocker's: the squares that lie behind the blocker.
    shadows: Box<[[u64; 64]; 64]>,
    /// Those of its table, in the order of their slots.
    materials: Vec<Material>,
}

impl Chess {
    fn new(men: Men) -> Self {
        let table = |entry: fn(u8, u8) -> u64| {
            Box::new(std::array::from_fn(|a| std::array::from_fn(|b| entry(a as u8, b as u8))))
        };
        let range =
            |low, from| squares(!0).filter(|&to| attacks(64 + low, from, to)).map(bit).sum();
        let shadow =
            |from, by| squares(!0).filter(|&to| path(from, to) & bit(by) != 0).map(bit).sum();
        let (ranges, paths, shadows) = (table(range), table(path), table(shadow));
        Self { men, ranges, paths, shadows, materials: Material::all(men) }
    }

    #[inline(always)]
    fn range(&self, letter: u8, from: Square) -> u64 {
        self.ranges[usize::from(letter % 64)][usize::from(from % 64)]
    }

    #[inline(always)]
    fn path(&self, from: Square, to: Square) -> u64 {
        self.paths[usize::from(from % 64)][usize::from(to % 64)]
    }

    /// The squares among `targets` that a man attacks.
    #[inline(always)]
    fn reach(&self, (letter, from): (u8, Square), targets: u64, occupied: u64) -> u64 {
        let (range, shadows) = (self.range(letter, from), &self.shadows[usize::from(from % 64)]);
        sets::members(range & occupied).fold(range & targets, |open, by| open & !shadows[by % 64])
    }

    #[inline(always)]
    fn is_in_check(&self, position: &Position, side: bool) -> bool {
        self.is_attacked(position, side, position.occupied())
    }

    /// Whether a side's king would be in check if only these squares were occupied.
    #[inline(always)]
    fn is_attacked(
        &self,
        Position { squares, men, .. }: &Position,
        side: bool,
        occupied: u64,
    ) -> bool {
        let king = squares.get(side.into());
        let mut is_attacked = self.range(b'K', squares.get(0)) & bit(squares.get(1) % 64) != 0;
        for man in 2..MOST_MEN {
            let (letter, from) = (men.get(man), squares.get(man));
            if letter != NOBODY && is_black(letter) != side {
                is_attacked |= (self.range(letter, from) >> (king % 64) & 1 == 1)
                    & (self.path(from, king) & occupied == 0);
            }
        }
        is_attacked
    }

    /// Every step and capture of a pawn, whether or not it leaves the king in check.
    fn pawn_moves(&self, position: &Position, letter: u8, from: Square) -> Vec<Move> {
        let (side, occupied) = (is_black(letter), position.occupied());
        let ahead = |square, ranks: u8| seen_by(side, seen_by(side, square) + 8 * ranks);
        let most = if seen_by(side, from) / 8 == 1 { 2 } else { 1 };
        let steps = (1..=most).map(|it| ahead(from, it)).take_while(|&to| occupied & bit(to) == 0);
        let captures = position.board().filter(|it| is_black(it.0) != side).flat_map(|(_, at)| {
            [Some((at, at)), (at == position.passing()).then(|| (ahead(at, 1), at))]
        });
        let captures =
            captures.flatten().filter(|&(to, _)| self.range(letter, from) & bit(to) != 0);
        let mut moves = Vec::new();
        for (to, taken) in steps.map(|to| (to, OFF)).chain(captures) {
            let fates =
                if seen_by(side, to) / 8 == 7 { &promotions(letter)[..] } else { &[letter] };
            moves.extend(fates.iter().map(|&becomes| Move { letter, from, to, taken, becomes }));
        }
        moves
    }

    /// Those of any man but a pawn to an empty square.
    #[inline(always)]
    fn quiet_moves(&self, position: &Position, visit: &mut impl Visit<Self>) -> ControlFlow<()> {
        let (side, occupied) = (position.black_to_move, position.occupied());
        for (man, (letter, from)) in position.pieces(side) {
            // Any other man can uncover its king only if it would do so by vanishing.
            let must_look = man < 2 || self.is_attacked(position, side, occupied ^ bit(from));
            for to in squares(self.reach((letter, from), !occupied, occupied)) {
                let reached = position.stepped(man, to);
                if !(must_look && self.is_attacked(&reached, side, occupied ^ bit(from) ^ bit(to)))
                {
                    visit(Move { letter, from, to, taken: OFF, becomes: letter }, &reached)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Those that cannot be undone: captures, and the moves of pawns.
    #[inline(always)]
    fn lasting_moves(&self, position: &Position, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let (side, occupied) = (position.black_to_move, position.occupied());
        let others = position.board().skip(2).filter(|&(letter, _)| is_black(letter) != side);
        let targets = others.fold(0, |set, (_, square)| set | bit(square));
        for (letter, from) in position.board().filter(|&(letter, _)| is_black(letter) == side) {
            let reach =
                if is_pawn(letter) { 0 } else { self.reach((letter, from), targets, occupied) };
            let capture = |to| Move { letter, from, to, taken: to, becomes: letter };
            let of_pawn = is_pawn(letter).then(|| self.pawn_moves(position, letter, from));
            for step in squares(reach).map(capture).chain(of_pawn.into_iter().flatten()) {
                let reached = position.after(&step);
                if !self.is_in_check(&reached, side) {
                    visit(step, &reached)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl Game for Chess {
    type Position = Position;
    type Move = Move;

    const ABOUT: About = About::new("chess:KRK", "8/8/8/4k3/8/8/8/KR6 w")
        .spec("chess[:MEN]")
        .rules("Chess without castling or the fifty-move rule. White's men come first.")
        .notation(
            "A position is in FEN. A move is the man and both squares, such as Rb1-b5 or e7-e8=Q.",
        )
        .limits("Five men, kings included.")
        .stage("men on the board");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self::new(if spec.is_bare() { Men::of(*b"Kk") } else { spec.value()? }))
    }

    /// The kings at home, and the other men near them.
    fn start(&self) -> Position {
        let home = |(letter, file): (u8, Square)| {
            (letter, seen_by(is_black(letter), file + 8 * Square::from(is_pawn(letter))))
        };
        Position::new(self.men.letters().zip([4, 4, 2, 5, 3]).map(home), false)
    }

    #[inline(always)]
    fn moves(&self, position: &Position, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        self.quiet_moves(position, &mut visit)?;
        self.lasting_moves(position, visit)
    }

    /// Checkmate or stalemate.
    fn ending(&self, position: &Position) -> Outcome {
        if self.is_in_check(position, position.black_to_move) {
            Outcome::Loss
        } else {
            Outcome::Draw
        }
    }

    // Speed

    fn symmetries(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        if position.men.pawns() > 0 {
            return visit(&position.on(position.squares.mirrored(0o07)));
        }
        for mirror in [0, 0o07, 0o70, 0o77] {
            visit(&position.on(position.squares.mirrored(mirror)));
            visit(&position.on(position.squares.mirrored(mirror).turned()));
        }
    }

    /// The least of those images has White's king nearest to a1.
    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        let (king, has_pawns) = (position.squares.get(0), position.men.pawns() > 0);
        let mirror = (king & if has_pawns { 0o04 } else { 0o44 }) / 4 * 7;
        let Position { squares, .. } = position.on(position.squares.mirrored(mirror));
        let turned = if has_pawns { squares } else { position.on(squares.turned()).squares };
        Position { squares: Squares(squares.0.min(turned.0)), ..*position }
    }

    /// There are eight symmetries, or two with pawns. Only a mirror in a long diagonal can leave
    /// both kings where they are, and so halve the images.
    #[inline(always)]
    fn class_size(&self, position: &Position) -> u64 {
        let least = self.canonical(position);
        match position.men.pawns() {
            0 if least.on(least.squares.turned()) == least => 4,
            0 => 8,
            _ => 2,
        }
    }

    /// Illegal positions may be among these, since the index leaves them out.
    #[inline(always)]
    fn unmoves(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        let occupied = position.occupied();
        let movers = position.pieces(!position.black_to_move);
        for (man, (letter, to)) in movers.filter(|_| position.passing() == OFF) {
            for from in squares(self.reach((letter, to), !occupied, occupied)) {
                visit(&position.stepped(man, from));
            }
        }
    }

    #[inline(always)]
    fn split_moves(
        &self,
        position: &Position,
        are_inner: bool,
        mut visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        // Any move gives up the right to take en passant, and so leaves the tier.
        if are_inner == (position.passing() == OFF) {
            self.quiet_moves(position, &mut visit)?;
        }
        if are_inner { ControlFlow::Continue(()) } else { self.lasting_moves(position, visit) }
    }

    fn index(&self) -> Option<impl Index<Position> + 'static> {
        Some(self.clone())
    }

    // Other tables

    fn table_size(&self) -> Option<u64> {
        Some(self.slots())
    }

    fn fit(&self, position: &Position, host: &Self) -> Option<Position> {
        [*position, in_other_colours(position)].into_iter().find(|it| host.material(it).is_some())
    }

    /// By custom, White is the stronger side.
    fn smallest_table(&self, position: &Position) -> Option<String> {
        let strength = |men: &Men| {
            let white = men.letters().filter(|&letter| !is_black(letter));
            let ranks = Vec::from_iter(white.map(|it| Reverse(order(it))));
            (ranks.len(), ranks)
        };
        let both = [position.men, in_other_colours(position).men];
        Some(format!("chess:{}", both.into_iter().max_by_key(strength)?))
    }

    // Text and pictures

    fn parse(&self, fen: &str) -> Result<Position> {
        let (board, side, passed) = match fen.split_whitespace().collect::<Vec<_>>()[..] {
            [board, side @ ("w" | "b")] => (board, side, "-"),
            [board, side @ ("w" | "b"), "-", passed, ..] => (board, side, passed),
            _ => return Err(Error::bad_input("it must be a FEN with no castling")),
        };
        let spelled = |it: char| it.to_digit(9).map_or(it.into(), |run| ".".repeat(run as usize));
        let ranks: Vec<String> =
            board.rsplit('/').map(|it| it.chars().map(spelled).collect()).collect();
        if ranks.len() != 8 || ranks.iter().any(|rank| rank.chars().count() != 8) {
            return Err(Error::bad_input("the board must have eight ranks of eight squares"));
        }
        let letters = ranks.concat();
        if let Some(letter) = letters.chars().find(|&it| !".KQRBNPkqrbnp".contains(it)) {
            return Err(Error::bad_input(format!("`{letter}` is none of K, Q, R, B, N and P")));
        }
        let board = || letters.bytes().zip(0..).filter(|&(letter, _)| letter != b'.');
        let position = Position::new(board(), side == "b");
        // FEN names the square that the pawn has passed over.
        let pawn =
            squares(!0).find(|&it| name(it ^ 0o10) == passed && position.may_have_gone_two(it));
        let passing = pawn.filter(|&it| position.can_be_passing(it)).unwrap_or(OFF);
        Err(Error::bad_input(if board().count() > MOST_MEN {
            "the limit is five men"
        } else if ['K', 'k'].map(|king| letters.matches(king).count()) != [1, 1] {
            "each side must have one king"
        } else if board().any(|(letter, at)| is_pawn(letter) && !(8..56).contains(&at)) {
            "a pawn is on the first or last rank"
        } else if pawn.is_none() && passed != "-" {
            "no pawn can just have passed the square for en passant"
        } else if self.is_in_check(&position, !position.black_to_move) {
            "the side that is not to move is in check"
        } else {
            return Ok(position.with_passing(passing));
        }))
    }

    fn write(&self, position: &Position) -> String {
        // FEN starts at the eighth rank.
        let dotted = BOARD.write(|cell| char::from(position.letter(seen_by(true, cell as Square))));
        let counted = |text: String, run: usize| text.replace(&".".repeat(run), &run.to_string());
        let fen =
            (1..=8).rev().fold(dotted, counted) + if position.black_to_move { " b" } else { " w" };
        match position.passing() {
            OFF => fen,
            pawn => format!("{fen} - {}", name(pawn ^ 0o10)),
        }
    }

    fn write_move(
        &self,
        &Move { letter, from, to, taken, becomes }: &Move,
        _: &Position,
    ) -> String {
        let capital = |letter: u8| char::from(letter.to_ascii_uppercase());
        let way = format!("{}{}{}", name(from), if taken == OFF { '-' } else { 'x' }, name(to));
        match is_pawn(letter) {
            false => format!("{}{way}", capital(letter)),
            true if becomes == letter => way,
            true => format!("{way}={}", capital(becomes)),
        }
    }

    fn sides(&self, position: &Position) -> Option<[&'static str; 2]> {
        Some(if position.black_to_move { ["Black", "White"] } else { ["White", "Black"] })
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(Diagram::new(BOARD, |cell| char::from(position.letter(cell as Square))).rising())
    }

    fn cells_touched(&self, _: &Position, step: &Move) -> Vec<usize> {
        vec![step.to.into(), step.from.into()]
    }

    fn stage(&self, position: &Position) -> u64 {
        position.board().count() as u64
    }
}

fn in_other_colours(position: &Position) -> Position {
    let flipped = position.on(position.squares.mirrored(0o70));
    let board = flipped.board().map(|(letter, at)| (in_other_colour(letter), at));
    Position::new(board, !position.black_to_move).with_passing(flipped.passing())
}

// The index

/// Where White's king can be in the least of a position's images, without pawns and with them:
/// the triangle of a1, d1 and d4, or the queen's side.
const KING_SQUARES: [u64; 2] = [0x080c_0e0f, 0x0f0f_0f0f_0f0f_0f0f];

/// The slots of one set of men.
///
/// A slot's first digits are its tier: how far each pawn has come, and which is passing, if any. The
/// rest are the side to move, White's king, and each other man's square or each pawn's file. Illegal
/// positions are gaps.
#[derive(Clone)]
struct Material {
    men: Men,
    slots: Range<u64>,
    tiers: u64,
    /// One more than the men that could be passing.
    passings: u64,
    kings: u64,
    /// The bits of the [`Squares`] that are the other men's digits, and those that are always set.
    digits: u64,
    absent: u64,
}

impl Material {
    fn all(men: Men) -> Vec<Self> {
        let mut end = 0;
        let material = |men: Men| {
            let (letters, pawns) = (Vec::from_iter(men.letters()), men.pawns());
            let passings = if letters.contains(&b'P') && letters.contains(&b'p') { 4 } else { 1 };
            let (kings, tiers) =
                (KING_SQUARES[usize::from(pawns > 0)], 6_u64.pow(pawns.into()) * passings);
            let (mut digits, mut absent) = (Squares(0), Squares::ALL_OFF.with(0, 0));
            for (man, letter) in men.letters().enumerate().skip(1) {
                digits = digits.with(man, if is_pawn(letter) { 0o07 } else { 0o77 });
                absent = absent.with(man, 0);
            }
            let first = end;
            end += (tiers * 2 * u64::from(kings.count_ones())) << digits.0.count_ones();
            Self {
                men,
                slots: first..end,
                tiers,
                passings,
                kings,
                digits: digits.0,
                absent: absent.0,
            }
        };
        men.descendants().into_iter().map(material).collect()
    }

    fn tier(&self, position: &Position) -> u64 {
        let pawns = position.board().filter(|&(letter, _)| is_pawn(letter));
        let ranks = pawns.map(|(letter, at)| u64::from(seen_by(is_black(letter), at) / 8 - 1));
        let passing = position.board().skip(2).position(|(_, at)| at == position.passing());
        ranks.fold(0, |tier, rank| 6 * tier + rank) * self.passings
            + passing.map_or(self.passings - 1, |it| it as u64)
    }

    /// Gives the pawns, which have only their files, what the tier says.
    fn with_tier(&self, tier: u64, mut position: Position) -> Option<Position> {
        let (mut ranks, passing) = (tier / self.passings, tier % self.passings);
        for man in (2..MOST_MEN).rev().filter(|&man| is_pawn(self.men.get(man))) {
            let square = position.squares.get(man) + 8 * (1 + (ranks % 6) as Square);
            let square = seen_by(is_black(self.men.get(man)), square);
            (position.squares, ranks) = (position.squares.with(man, square), ranks / 6);
        }
        if passing == self.passings - 1 {
            return Some(position);
        }
        let passing = position.squares.get(2 + passing as usize);
        position.can_be_passing(passing).then_some(position.with_passing(passing))
    }
}

impl Chess {
    #[inline(always)]
    fn material(&self, position: &Position) -> Option<&Material> {
        self.materials.iter().find(|it| it.men == position.men)
    }
}

impl Index<Position> for Chess {
    fn slots(&self) -> u64 {
        self.materials.last().map_or(0, |last| last.slots.end)
    }

    fn tiers(&self) -> Vec<u64> {
        let firsts = |Material { slots, tiers, .. }: &Material| {
            slots.clone().step_by(((slots.end - slots.start) / tiers) as usize)
        };
        self.materials.iter().flat_map(firsts).collect()
    }

    #[inline(always)]
    fn slot(&self, position: &Position) -> Option<u64> {
        let material @ &Material { ref slots, kings, digits, .. } = self.material(position)?;
        let tier = if material.tiers > 1 { material.tier(position) } else { 0 };
        let king = (kings & !(u64::MAX << (position.squares.get(0) % 64))).count_ones();
        let high = (2 * tier + u64::from(position.black_to_move)) * u64::from(kings.count_ones())
            + u64::from(king);
        Some(
            slots.start + (high << digits.count_ones() | sets::squeeze(position.squares.0, digits)),
        )
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<Position> {
        let material = self.materials.iter().find(|it| slot < it.slots.end)?;
        let Material { men, ref slots, kings, digits, absent, .. } = *material;
        let high = ((slot - slots.start) >> digits.count_ones()) as u32;
        // Dividing by a constant is several times as quick.
        let (high, king) =
            if men.pawns() == 0 { (high / 10, high % 10) } else { (high / 32, high % 32) };
        let king = sets::spread(1 << king, kings).trailing_zeros() as Square;
        let squares = Squares(sets::spread(slot - slots.start, digits) | absent).with(0, king);
        let mut position = Position { squares, men, black_to_move: high % 2 == 1 };
        if material.tiers > 1 {
            position = material.with_tier((high / 2).into(), position)?;
        }
        let occupied = position.occupied();
        let is_legal = occupied.count_ones() + absent.count_ones() == 1 + MOST_MEN as u32
            && !self.is_attacked(&position, !position.black_to_move, occupied);
        (is_legal && position.on(position.squares) == position).then_some(position)
    }
}

#[cfg(test)]
mod tests {
    use tablebase::{Metric, Source, Tablebase};

    use super::*;

    /// In moves, with White to move.
    fn longest_mate(men: &str) -> u64 {
        let (folder, spec) = (tempfile::tempdir().unwrap(), format!("chess:{men}"));
        let tables = Tablebase::new(folder.path()).with_game::<Chess>().metric(Metric::Distance);
        let mut rows = Vec::new();
        tables.generate(&spec).and_then(|_| tables.export(&spec, &mut rows)).unwrap();
        let rows = String::from_utf8(rows).unwrap();
        let plies = rows.lines().filter_map(|row| row.split_once(" w,win,")?.1.parse::<u64>().ok());
        plies.max().unwrap().div_ceil(2)
    }

    #[test]
    fn the_rules_pass_the_self_test() {
        tablebase::self_test::<Chess>("chess:KRK").unwrap();
    }

    #[test]
    fn pawns_pass_capture_and_promote() {
        let chess = Chess::new("KPPKP".parse().unwrap());
        let names = |fen: &str| {
            let options = chess.options(&chess.parse(fen).unwrap());
            let names = options.iter().map(|(step, reached)| chess.write_move(step, reached));
            Vec::from_iter(names.filter(|name| !name.starts_with('K'))).join(" ")
        };
        assert_eq!(names("7k/8/8/3pP3/8/8/8/K7 w - d6"), "e5-e6 e5xd6");
        assert_eq!(names("7k/8/8/3pP3/8/8/8/K7 w"), "e5-e6");
        assert_eq!(names("7k/8/8/K2pP2r/8/8/8/8 w - d6"), "e5-e6");
        assert_eq!(names("7k/8/8/8/8/8/p7/7K b"), "a2-a1=Q a2-a1=R a2-a1=B a2-a1=N");
    }

    #[test]
    fn the_index_holds_random_play_with_five_men_in_rising_tiers() {
        let mut random = fastrand::Rng::with_seed(1);
        for men in ["KPPKP", "KQPKP", "KRBKR", "KNNNK"].repeat(10) {
            let chess = Chess::new(men.parse().unwrap());
            let (tiers, mut position, mut tier) = (chess.tiers(), chess.start(), 0);
            for _ in 0..200 {
                let (least, mut images) = (chess.canonical(&position), vec![position]);
                chess.symmetries(&position, |image| images.push(*image));
                let slot = chess.slot(&least).unwrap();
                assert!(
                    images.into_iter().min() == Some(least) && chess.position(slot) == Some(least)
                );
                assert!(chess.parse(&chess.write(&position)).unwrap() == position);
                let last = std::mem::replace(&mut tier, tiers.partition_point(|&it| it <= slot));
                assert!(last <= tier, "{}", chess.write(&position));
                let Some((_, reached)) = random.choice(chess.options(&position)) else { break };
                position = reached;
            }
        }
    }

    #[test]
    fn three_men_have_the_published_longest_mates() {
        assert_eq!(["KQK", "KRK", "KPK"].map(longest_mate), [10, 16, 28]);
    }

    #[test]
    fn a_position_is_answered_by_its_material_in_either_colours() {
        let folder = tempfile::tempdir().unwrap();
        let tables = Tablebase::new(folder.path()).with_game::<Chess>().metric(Metric::Distance);
        tables.generate("chess:KRK").unwrap();
        for spec in ["chess", "chess:KRK", "chess:KQKN"] {
            for fen in ["k7/8/1K6/8/8/8/8/7R w", "K7/8/1k6/8/8/8/8/7r b"] {
                let answer = tables.open(spec).unwrap().probe(fen).unwrap();
                let found = (answer.distance, &*answer.moves[0].name, answer.source);
                assert_eq!(found, (Some(1), "Rh1-h8", Source::Table), "{spec} {fen}");
            }
        }
        let missing = tables.open("chess").unwrap().probe("8/8/8/8/2R5/8/2K5/k6q b").unwrap_err();
        assert!(missing.to_string().contains("chess:KQKR"), "{missing}");
    }

    #[test]
    fn outcomes_alone_end_a_search_and_a_line_needs_distances() {
        let [folder, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let tables = Tablebase::new(folder.path()).with_game::<Chess>();
        let bytes = tables.generate("chess:KRK").unwrap().bytes;
        assert!(bytes < 3000, "{bytes}");
        tables.verify("chess:KRK").unwrap();
        let (chess, far) = (tables.open("chess").unwrap(), "8/8/8/4k3/8/8/8/KR6 w");
        assert_eq!(
            chess.position("8/8/8/4k3/8/8/8/KR5n w").unwrap().outcome().unwrap(),
            Outcome::Win
        );
        assert_eq!(
            chess.position("8/8/8/8/8/8/1kR5/7K b").unwrap().outcome().unwrap(),
            Outcome::Draw
        );
        assert_eq!(chess.line("k7/8/1K6/8/8/8/8/7R w").unwrap().len(), 1);

        let distances = tables.clone().metric(Metric::Distance);
        distances.generate("chess:KRK").unwrap();
        let plies = distances.open("chess").unwrap().probe(far).unwrap().distance;
        assert_eq!(Some(tables.open("chess").unwrap().line(far).unwrap().len() as u64), plies);

        // A table is the same whether or not others have lent it their values.
        let alone = Tablebase::new(other.path()).with_game::<Chess>();
        tables.generate("chess:KQK").unwrap();
        let [one, other] =
            [alone, tables].map(|it| it.generate("chess:KPK").unwrap().values_digest);
        assert_eq!(one, other);
    }

    #[test]
    #[ignore = "takes minutes without --release"]
    fn four_men_have_the_published_longest_mates() {
        assert_eq!(["KBBK", "KBNK", "KQKR"].map(longest_mate), [19, 33, 35]);
    }
}
