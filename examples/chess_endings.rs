//! Chess endings of up to four men, without pawns, with the distance to mate.
//!
//! ```sh
//! alias chess='cargo run --release --example chess_endings --'
//! chess generate chess:KQKR
//! chess probe chess "8/8/8/8/2r5/8/2k5/K6Q w" --metric distance --line
//! chess serve
//! ```
//!
//! The rules come first, and would do by themselves. Three more methods give the speed:
//!
//! - `symmetries`: with no pawns and no castling, the board can be turned and mirrored eight ways.
//! - `index`: a position's slot is its squares, read as digits. A capture leads to a later tier.
//! - `unmoves`: a man that captured nothing goes back the way it came.
//!
//! With `fit`, a position is answered by whichever table holds its men, in either colours.
//!
//! Distances are in plies, so mate in `n` is a win at distance `2n - 1`. There is no fifty-move rule.

use std::fmt;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::str::FromStr;

use tablebase::game::{About, Board, Diagram, Game, Index, Spec, Visit, sets};
use tablebase::{Error, Outcome, Result};

fn main() -> ExitCode {
    tablebase::run::<Chess>()
}

// The board

/// From 0 for a1 to 7 for h1, and on to 63 for h8.
type Square = u8;
/// Where a man is once it has been captured.
const OFF: Square = 64;

/// The set of just this square, or the empty set for [`OFF`].
fn bit(square: Square) -> u64 {
    u64::from(square != OFF) << (square % 64)
}

fn squares(set: u64) -> impl Iterator<Item = Square> {
    sets::members(set).map(|square| square as Square)
}

/// How many files and ranks lie from one square to another.
fn offset(from: Square, to: Square) -> (i8, i8) {
    ((to % 8) as i8 - (from % 8) as i8, (to / 8) as i8 - (from / 8) as i8)
}

/// Whether a man could go from one square to another on an empty board.
fn can_go(letter: char, from: Square, to: Square) -> bool {
    let (across, up) = offset(from, to);
    let (is_straight, is_diagonal) = ((across == 0) != (up == 0), across.abs() == up.abs());
    from != to
        && match letter.to_ascii_uppercase() {
            'K' => across.abs().max(up.abs()) == 1,
            'Q' => is_straight || is_diagonal,
            'R' => is_straight,
            'B' => is_diagonal,
            _ => (across * up).abs() == 2,
        }
}

/// The squares that must be empty for a move from one square to another.
fn path(from: Square, to: Square) -> u64 {
    let (across, up) = offset(from, to);
    let length = if can_go('Q', from, to) { across.abs().max(up.abs()) } else { 0 };
    (1..length)
        .map(|nth| bit(from.wrapping_add_signed(nth * (across.signum() + 8 * up.signum()))))
        .sum()
}

// The rules

/// The letter of each man, in capitals for White: the two kings, and then up to two others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Men([u8; 4]);

/// In place of a letter, where there are fewer than four men.
const NOBODY: u8 = b'.';

impl Men {
    /// The kings, with the men of these letters.
    fn with(mut others: Vec<u8>) -> Result<Self, &'static str> {
        others.sort_by_key(|&letter| "QRBNqrbn".find(char::from(letter)));
        match others[..] {
            [] => Ok(Self([b'K', b'k', NOBODY, NOBODY])),
            [third] => Ok(Self([b'K', b'k', third, NOBODY])),
            [third, fourth] => Ok(Self([b'K', b'k', third, fourth])),
            _ => Err("the limit is four men"),
        }
    }

    /// The position with these letters on these squares, if each is one of the men.
    fn place(
        self,
        board: impl Iterator<Item = (u8, Square)>,
        black_to_move: bool,
    ) -> Option<Position> {
        let mut squares = [OFF; 4];
        for (letter, square) in board {
            squares[(0..4).find(|&man| self.0[man] == letter && squares[man] == OFF)?] = square;
        }
        Some(self.position(squares, black_to_move))
    }

    fn position(self, mut squares: [Square; 4], black_to_move: bool) -> Position {
        if self.0[2] == self.0[3] && squares[2] > squares[3] {
            squares.swap(2, 3);
        }
        Position { squares, black_to_move, men: self }
    }
}

fn is_other_man(letter: &u8) -> bool {
    b"QRBNqrbn".contains(letter)
}

fn in_other_colour(letter: u8) -> u8 {
    letter ^ (b'K' ^ b'k')
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// Of each of the [`Men`]. Two men that are alike are in the order of their squares.
    squares: [Square; 4],
    black_to_move: bool,
    men: Men,
}

struct Move {
    man: usize,
    from: Square,
    to: Square,
    captures: bool,
}

#[derive(Clone)]
struct Chess {
    /// Those of its own table.
    men: Men,
    /// For each letter and square, where such a man could go on an empty board.
    ranges: Vec<[u64; 64]>,
    /// Every [`path`].
    paths: Vec<[u64; 64]>,
}

impl Chess {
    fn new(men: Men) -> Self {
        let range =
            |letter, from| squares(!0).filter(|&to| can_go(letter, from, to)).map(bit).sum();
        let ranges = ('@'..='R').map(|it| std::array::from_fn(|from| range(it, from as Square)));
        let paths = squares(!0).map(|from| std::array::from_fn(|to| path(from, to as Square)));
        Self { ranges: ranges.collect(), paths: paths.collect(), men }
    }

    /// Each man of one side that is on the board, with its square.
    fn side(&self, position: &Position, is_black: bool) -> impl Iterator<Item = (usize, Square)> {
        let men = position.squares.into_iter().enumerate();
        men.filter(move |&(man, at)| {
            at != OFF && position.men.0[man].is_ascii_lowercase() == is_black
        })
    }

    fn is_clear(&self, from: Square, to: Square, occupied: u64) -> bool {
        self.paths[usize::from(from)][usize::from(to)] & occupied == 0
    }

    /// The squares among `targets` that a man can go to.
    fn reach(&self, position: &Position, man: usize, targets: u64) -> impl Iterator<Item = Square> {
        let (from, occupied) = (position.squares[man], position.occupied());
        let in_range =
            self.ranges[usize::from(position.men.0[man] % 32)][usize::from(from)] & targets;
        squares(in_range).filter(move |&to| self.is_clear(from, to, occupied))
    }

    fn is_in_check(&self, position: &Position, is_black: bool) -> bool {
        let king = bit(position.squares[usize::from(is_black)]);
        let mut enemies = self.side(position, !is_black);
        enemies.any(|(man, _)| self.reach(position, man, king).next().is_some())
    }

    /// No two men share a square, and the side that has just moved is not in check.
    fn is_legal(&self, position: &Position) -> bool {
        position.occupied().count_ones() as usize == position.men_left()
            && !self.is_in_check(position, !position.black_to_move)
    }

    /// With a man moved, whatever stood in its place captured, and the other side to move.
    fn after(&self, position: &Position, man: usize, to: Square) -> Position {
        let mut squares = position.squares.map(|at| if at == to { OFF } else { at });
        squares[man] = to;
        position.men.position(squares, !position.black_to_move)
    }
}

impl Position {
    /// The letter and the square of each man on the board.
    fn board(&self) -> impl Iterator<Item = (u8, Square)> {
        self.men.0.into_iter().zip(self.squares).filter(|&(_, square)| square != OFF)
    }

    fn letter(&self, square: Square) -> char {
        self.board().find(|&(_, at)| at == square).map_or('.', |(letter, _)| letter.into())
    }

    fn occupied(&self) -> u64 {
        self.squares.iter().fold(0, |set, &square| set | bit(square))
    }

    fn men_left(&self) -> usize {
        self.squares.iter().filter(|&&square| square != OFF).count()
    }
}

impl Game for Chess {
    type Position = Position;
    type Move = Move;

    const ABOUT: About = About::new("chess:KRK", "8/8/8/4k3/8/8/8/KR6 w")
        .spec("chess[:MEN]")
        .rules("Chess without pawns, castling or the fifty-move rule. White's men come first.")
        .notation("A position is in FEN. A move is the man and both squares, such as Rb1-b5.")
        .limits("Four men, kings included.")
        .stage("men on the board");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self::new(if spec.is_bare() {
            Men([b'K', b'k', NOBODY, NOBODY])
        } else {
            spec.value()?
        }))
    }

    /// The kings at home, and the other men where their bishops would be.
    fn start(&self) -> Position {
        let home = |man: usize, file: Square| match self.men.0[man] {
            NOBODY => OFF,
            letter => file + 56 * Square::from(letter.is_ascii_lowercase()),
        };
        self.men.position([home(0, 4), home(1, 4), home(2, 2), home(3, 5)], false)
    }

    fn moves(&self, position: &Position, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let own = || self.side(position, position.black_to_move);
        let targets = !own().fold(0, |set, (_, square)| set | bit(square));
        for (man, from) in own() {
            for to in self.reach(position, man, targets) {
                let reached = self.after(position, man, to);
                if !self.is_in_check(&reached, position.black_to_move) {
                    let captures = position.occupied() & bit(to) != 0;
                    visit(Move { man, from, to, captures }, &reached)?;
                }
            }
        }
        ControlFlow::Continue(())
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
        for mirror in [0, 0o07, 0o70, 0o77] {
            let mirrored = position.squares.map(|at| if at == OFF { OFF } else { at ^ mirror });
            let turned = mirrored.map(|at| if at == OFF { OFF } else { at % 8 * 8 + at / 8 });
            visit(&position.men.position(mirrored, position.black_to_move));
            visit(&position.men.position(turned, position.black_to_move));
        }
    }

    /// Illegal positions may be among these, since the index leaves them out.
    fn unmoves(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        for (man, _) in self.side(position, !position.black_to_move) {
            for from in self.reach(position, man, !position.occupied()) {
                visit(&self.after(position, man, from));
            }
        }
    }

    fn index(&self) -> Option<impl Index<Position> + 'static> {
        Some(Slots::new(self))
    }

    // Other tables

    fn table_size(&self) -> Option<u64> {
        Some(self.start().men_left() as u64)
    }

    fn fit(&self, position: &Position, host: &Self) -> Option<Position> {
        let swapped = position.board().map(|(letter, square)| (in_other_colour(letter), square));
        let as_it_is = host.men.place(position.board(), position.black_to_move);
        as_it_is.or_else(|| host.men.place(swapped, !position.black_to_move))
    }

    /// By custom, White is the stronger side.
    fn smallest_table(&self, position: &Position) -> Option<String> {
        let others = || position.board().map(|(letter, _)| letter).filter(is_other_man);
        let best = others().min_by_key(|&letter| "QqRrBbNn".find(char::from(letter)));
        let swaps = best.is_some_and(|letter| letter.is_ascii_lowercase());
        let letters = others().map(|it| if swaps { in_other_colour(it) } else { it });
        Some(format!("chess:{}", Men::with(letters.collect()).ok()?))
    }

    // Text and pictures

    fn parse(&self, fen: &str) -> Result<Position> {
        let (board, black_to_move) = match fen.split_whitespace().collect::<Vec<_>>()[..] {
            [board, side @ ("w" | "b")] | [board, side @ ("w" | "b"), "-", "-", ..] => {
                (board, side == "b")
            }
            _ => return Err(Error::bad_input("it must be a FEN with no castling or en passant")),
        };
        let spelled = |it: char| it.to_digit(9).map_or(it.into(), |run| ".".repeat(run as usize));
        let ranks: Vec<String> =
            board.rsplit('/').map(|it| it.chars().map(spelled).collect()).collect();
        if ranks.len() != 8 || ranks.iter().any(|rank| rank.chars().count() != 8) {
            return Err(Error::bad_input("the board must have eight ranks of eight squares"));
        }
        let letters = ranks.concat();
        if let Some(letter) = letters.chars().find(|&it| !".KQRBNkqrbn".contains(it)) {
            return Err(Error::bad_input(format!("`{letter}` is none of K, Q, R, B and N")));
        }
        let board = || letters.bytes().zip(0..).filter(|&(letter, _)| letter != b'.');
        let men =
            Men::with(letters.bytes().filter(is_other_man).collect()).map_err(Error::bad_input)?;
        match [self.men, men].into_iter().find_map(|men| men.place(board(), black_to_move)) {
            Some(position) if position.squares[..2].contains(&OFF) => {
                Err(Error::bad_input("a king is missing"))
            }
            Some(position) if self.is_legal(&position) => Ok(position),
            Some(_) => Err(Error::bad_input("the side that is not to move is in check")),
            None => Err(Error::bad_input("a side has two kings")),
        }
    }

    fn write(&self, position: &Position) -> String {
        let dotted = BOARD.write(|cell| position.letter(square_of(cell)));
        let counted = |text: String, run: usize| text.replace(&".".repeat(run), &run.to_string());
        (1..=8).rev().fold(dotted, counted) + if position.black_to_move { " b" } else { " w" }
    }

    fn write_move(&self, &Move { man, from, to, captures }: &Move, reached: &Position) -> String {
        let name = |at: Square| format!("{}{}", char::from(b'a' + at % 8), at / 8 + 1);
        let (letter, sign) =
            (char::from(reached.men.0[man].to_ascii_uppercase()), if captures { 'x' } else { '-' });
        format!("{letter}{}{sign}{}", name(from), name(to))
    }

    fn sides(&self, position: &Position) -> Option<[&'static str; 2]> {
        Some(if position.black_to_move { ["Black", "White"] } else { ["White", "Black"] })
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(Diagram::new(BOARD, |cell| position.letter(cell as Square)).rising())
    }

    fn cells_touched(&self, _: &Position, step: &Move) -> Vec<usize> {
        vec![step.to.into(), step.from.into()]
    }

    fn stage(&self, position: &Position) -> u64 {
        position.men_left() as u64
    }
}

const BOARD: Board = Board { rows: 8, columns: 8 };

/// FEN starts at the eighth rank.
fn square_of(cell: usize) -> Square {
    cell as Square ^ 0o70
}

/// As in `KQKR`.
impl FromStr for Men {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text.strip_prefix('K').and_then(|rest| rest.split_once('K'));
        let (white, black) = sides.ok_or("each side's men must start with its K")?;
        let white = white.trim_end_matches(['v', 'V']);
        if !white.chars().chain(black.chars()).all(|letter| "QRBN".contains(letter)) {
            return Err("the other men must be among Q, R, B and N");
        }
        Self::with(format!("{white}{}", black.to_lowercase()).into_bytes())
    }
}

impl fmt::Display for Men {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let letters = self.0.into_iter().filter(|&letter| letter != NOBODY).map(char::from);
        let (white, black): (String, String) = letters.partition(char::is_ascii_uppercase);
        write!(out, "{white}{}", black.to_uppercase())
    }
}

// The index

/// Where White's king is in the least of a position's images: a1 to d1, b2 to d2, c3, d3 or d4.
const TRIANGLE: [Square; 10] = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27];

/// A slot's digits are the side to move, the king's place in the triangle, and the square of each
/// other man on the board. Illegal positions are gaps.
struct Slots {
    chess: Chess,
    /// A tier for each set of men on the board, the full one first: its first slot, and whether it
    /// has each of the two men beside the kings.
    tiers: Vec<(u64, [bool; 2])>,
    end: u64,
}

impl Slots {
    fn new(chess: &Chess) -> Self {
        let (mut tiers, mut end) = (Vec::new(), 0);
        for has in [[true, true], [true, false], [false, true], [false, false]] {
            if (2..4).all(|man| !has[man - 2] || chess.men.0[man] != NOBODY) {
                tiers.push((end, has));
                end += 2 * 10 * 64 * has.iter().map(|&it| if it { 64 } else { 1 }).product::<u64>();
            }
        }
        Self { chess: chess.clone(), tiers, end }
    }
}

impl Index<Position> for Slots {
    fn slots(&self) -> u64 {
        self.end
    }

    fn tiers(&self) -> Vec<u64> {
        self.tiers.iter().map(|&(start, _)| start).collect()
    }

    fn slot(&self, position: &Position) -> Option<u64> {
        let [king, others @ ..] = position.squares;
        (position.men == self.chess.men).then_some(())?;
        let (start, _) =
            self.tiers.iter().find(|(_, has)| *has == [1, 2].map(|it| others[it] != OFF))?;
        let corner = TRIANGLE.iter().position(|&square| square == king)? as u64;
        let first_digits = 10 * u64::from(position.black_to_move) + corner;
        let on_board = others.into_iter().filter(|&square| square != OFF);
        Some(start + on_board.fold(first_digits, |number, square| 64 * number + u64::from(square)))
    }

    fn position(&self, slot: u64) -> Option<Position> {
        let &(start, [third, fourth]) = self.tiers.iter().rfind(|&&(start, _)| start <= slot)?;
        let (mut number, mut squares) = (slot - start, [OFF; 4]);
        for (man, is_on_board) in [(3, fourth), (2, third), (1, true)] {
            if is_on_board {
                (squares[man], number) = ((number % 64) as Square, number / 64);
            }
        }
        squares[0] = TRIANGLE[number as usize % 10];
        let position = self.chess.men.position(squares, number >= 10);
        (position.squares == squares && self.chess.is_legal(&position)).then_some(position)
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
    fn three_men_have_the_published_longest_mates() {
        assert_eq!(["KQK", "KRK"].map(longest_mate), [10, 16]);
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
    #[ignore = "takes minutes without --release"]
    fn four_men_have_the_published_longest_mates() {
        assert_eq!(["KBBK", "KBNK", "KQKR"].map(longest_mate), [19, 33, 35]);
    }
}
