//! Dobutsu shogi, on three files and four ranks, with the distance to the end.
//!
//! ```sh
//! alias dobutsu='cargo run --release --example dobutsu --'
//! dobutsu generate dobutsu --metric distance
//! dobutsu probe dobutsu --metric distance --line
//! ```
//!
//! Every piece moves one step. One that is captured goes to the captor's hand, from which it may be
//! dropped on any empty square. A chick that steps onto the far rank becomes a hen, until it is
//! captured. The game ends in a win for a player who can capture the lion, and otherwise for one
//! whose lion stands on the far rank. So a distance is one less than the moves to that capture.
//!
//! The rules come first, and would do by themselves. Three more methods give the speed:
//!
//! - `symmetries`: the files can be mirrored, and a position is always seen from the mover's side.
//! - `index`: it leaves out the finished positions, which are most of those that play can reach.
//! - `unmoves`: a piece goes back the way it came, or to the hand.

use std::ops::ControlFlow;
use std::process::ExitCode;

use tablebase::game::{About, Board, Diagram, Game, Index, Spec, Visit, sets};
use tablebase::{Error, Outcome, Result};

fn main() -> ExitCode {
    tablebase::run::<Dobutsu>()
}

// The board

const BOARD: Board = Board { rows: 4, columns: 3 };

/// A bit for each square, rank by rank from the mover's own.
type Set = u16;
const ALL: Set = 0o7777;
const FAR_RANK: Set = 0o7000;

const GIRAFFE: usize = 0;
const ELEPHANT: usize = 1;
const CHICK: usize = 2;
const HEN: usize = 3;
const LION: usize = 4;
const LETTERS: &[u8; 5] = b"GECHL";

/// The steps of each kind, as a picture of the squares around it with the rank ahead first.
const STEPS: [Set; 5] = [0b010_101_010, 0b101_000_101, 0b010_000_000, 0b111_101_010, 0b111_101_111];

fn squares(set: Set) -> impl Iterator<Item = usize> {
    sets::members(set.into())
}

/// Where a piece of the mover's can go from a square.
fn reach(kind: usize, from: usize) -> Set {
    let files = [0o3333, 0o7777, 0o6666][from % 3];
    ((u32::from(STEPS[kind]) << from >> 4) as Set) & files
}

/// As the other player sees it.
fn turned(set: Set) -> Set {
    set.reverse_bits() >> 4
}

fn mirrored(set: Set) -> Set {
    set & 0o2222 | (set & 0o1111) << 2 | (set & 0o4444) >> 2
}

// The rules

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    is_seconds_turn: bool,
    /// The mover's, and the other's.
    lions: [Set; 2],
    /// The other pieces of both players, by kind.
    pieces: [Set; 4],
    /// Those of them that are the mover's.
    own: Set,
    /// The mover's giraffes, elephants and chicks. The other player holds the rest.
    hand: [u8; 3],
}

/// A drop has no square that it comes from.
struct Move {
    kind: usize,
    from: Option<usize>,
    to: usize,
}

impl Position {
    /// The giraffes, the elephants, and the chicks with the hens.
    fn families(&self) -> [Set; 3] {
        [self.pieces[GIRAFFE], self.pieces[ELEPHANT], self.pieces[CHICK] | self.pieces[HEN]]
    }

    fn occupied(&self) -> Set {
        self.pieces.iter().fold(self.lions[0] | self.lions[1], |all, set| all | set)
    }

    fn movers(&self, kind: usize) -> Set {
        if kind == LION { self.lions[0] } else { self.pieces[kind] & self.own }
    }

    /// With the other player to move.
    fn passed(&self) -> Self {
        let families = self.families();
        Self {
            is_seconds_turn: !self.is_seconds_turn,
            lions: [turned(self.lions[1]), turned(self.lions[0])],
            pieces: self.pieces.map(turned),
            own: turned((families[0] | families[1] | families[2]) ^ self.own),
            hand: [0, 1, 2].map(|it| 2 - families[it].count_ones() as u8 - self.hand[it]),
        }
    }

    /// With a piece of the mover's put on an empty square, or taken off.
    fn toggled(mut self, kind: usize, square: usize) -> Self {
        if kind == LION {
            self.lions[0] ^= 1 << square;
        } else {
            self.pieces[kind] ^= 1 << square;
            self.own ^= 1 << square;
        }
        self
    }

    /// With whatever the other player has on a square taken into the hand.
    fn capturing(mut self, square: usize) -> Self {
        for kind in GIRAFFE..=HEN {
            self.hand[kind.min(CHICK)] += (self.pieces[kind] >> square & 1) as u8;
            self.pieces[kind] &= !(1 << square);
        }
        self
    }
}

struct Dobutsu {
    /// By a square and a kind: from where such a piece of the mover's could go there.
    sources: [[Set; 5]; 12],
}

impl Dobutsu {
    fn new() -> Self {
        let from = |kind, to: usize| squares(ALL).filter(move |&it| reach(kind, it) >> to & 1 == 1);
        let sources = |to| std::array::from_fn(|kind| from(kind, to).map(|it| 1 << it).sum());
        Self { sources: std::array::from_fn(sources) }
    }

    fn can_take_lion(&self, position: &Position) -> bool {
        let sources = self.sources[position.lions[1].trailing_zeros() as usize];
        (GIRAFFE..=LION).fold(0, |takers, kind| takers | sources[kind] & position.movers(kind)) != 0
    }
}

impl Game for Dobutsu {
    type Position = Position;
    type Move = Move;

    const ABOUT: About = About::new("dobutsu", "gle/.C./.../ELG 2 C")
        .rules(
            "Shogi on twelve squares, with a lion, a giraffe, an elephant and a chick each. \
             Whoever can capture the lion wins, and otherwise one whose lion is on the far rank.",
        )
        .notation(
            "The ranks from the top, with L, G, E, C and H for the first player's pieces and small \
             letters for the second's; 1 or 2 for the mover; and the first player's hand. A move \
             is such as Cb2-b3, or C*a1 for a drop.",
        )
        .stage("pieces on the board");

    fn from_spec(_: &mut Spec) -> Result<Self> {
        Ok(Self::new())
    }

    fn start(&self) -> Position {
        self.parse("gle/.c./.C./ELG 1").expect("the start is legal")
    }

    #[inline(always)]
    fn moves(&self, position: &Position, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        if self.is_finished(position) {
            return ControlFlow::Continue(());
        }
        for kind in GIRAFFE..=LION {
            for from in squares(position.movers(kind)) {
                for to in squares(reach(kind, from) & !position.own & !position.lions[0]) {
                    let becomes = if kind == CHICK && FAR_RANK >> to & 1 == 1 { HEN } else { kind };
                    let reached = position.toggled(kind, from).capturing(to).toggled(becomes, to);
                    visit(Move { kind, from: Some(from), to }, &reached.passed())?;
                }
            }
        }
        for kind in (GIRAFFE..=CHICK).filter(|&kind| position.hand[kind] > 0) {
            for to in squares(ALL ^ position.occupied()) {
                let mut reached = position.toggled(kind, to);
                reached.hand[kind] -= 1;
                visit(Move { kind, from: None, to }, &reached.passed())?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn is_finished(&self, position: &Position) -> bool {
        self.can_take_lion(position) || position.lions[1] & turned(FAR_RANK) != 0
    }

    #[inline(always)]
    fn ending(&self, position: &Position) -> Outcome {
        if self.can_take_lion(position) { Outcome::Win } else { Outcome::Loss }
    }

    // Speed

    /// All have the first player to move.
    #[inline(always)]
    fn symmetries(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        let same @ Position { lions, pieces, own, .. } =
            Position { is_seconds_turn: false, ..*position };
        visit(&same);
        visit(&Position {
            lions: lions.map(mirrored),
            pieces: pieces.map(mirrored),
            own: mirrored(own),
            ..same
        });
    }

    /// Finished positions may be among these, since the index leaves them out.
    #[inline(always)]
    fn unmoves(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        let (after, empty) = (position.passed(), turned(ALL ^ position.occupied()));
        for kind in GIRAFFE..=LION {
            for to in squares(after.movers(kind)) {
                let (lifted, is_far) = (after.toggled(kind, to), FAR_RANK >> to & 1 == 1);
                let mut step_back = |was: usize| {
                    for from in squares(self.sources[to][was] & empty) {
                        let before = lifted.toggled(was, from);
                        visit(&before);
                        for taken in (GIRAFFE..=HEN).filter(|&it| before.hand[it.min(CHICK)] > 0) {
                            let mut before = before;
                            before.hand[taken.min(CHICK)] -= 1;
                            before.pieces[taken] |= 1 << to;
                            visit(&before);
                        }
                    }
                };
                match (kind, is_far) {
                    (CHICK, true) => {}
                    (HEN, true) => [HEN, CHICK].into_iter().for_each(step_back),
                    _ => step_back(kind),
                }
                if kind <= CHICK {
                    let mut before = lifted;
                    before.hand[kind] += 1;
                    visit(&before);
                }
            }
        }
    }

    fn index(&self) -> Option<impl Index<Position> + 'static> {
        Some(Slots::new(Self::new()))
    }

    // Text and pictures

    fn parse(&self, text: &str) -> Result<Position> {
        let (ranks, is_second, hand) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [ranks, side @ ("1" | "2")] => (ranks, side == "2", ""),
            [ranks, side @ ("1" | "2"), hand] => (ranks, side == "2", hand),
            _ => return Err(Error::bad_input("it must be the ranks, 1 or 2, and any hand")),
        };
        BOARD.read(ranks, ".gechl", "write L, G, E, C, H, or `.` for an empty square")?;
        let letters =
            Vec::from_iter(ranks.bytes().filter(|&it| it == b'.' || it.is_ascii_alphabetic()));
        let set = |letter: u8| -> Set {
            squares(ALL).filter(|&it| letters[from_top(it)] == letter).map(|it| 1 << it).sum()
        };
        let [first, second] =
            [*LETTERS, LETTERS.map(|it| it.to_ascii_lowercase())].map(|it| it.map(set));
        let held = |kind: usize| hand.bytes().filter(|&it| it == LETTERS[kind]).count().min(3);
        let position = Position {
            is_seconds_turn: false,
            lions: [first[LION], second[LION]],
            pieces: std::array::from_fn(|kind| first[kind] | second[kind]),
            own: first[..LION].iter().sum(),
            hand: [GIRAFFE, ELEPHANT, CHICK].map(|kind| held(kind) as u8),
        };
        let counts = [0, 1, 2].map(|it| position.families()[it].count_ones() as usize + held(it));
        let fault = if !position.lions.iter().all(|lion| lion.is_power_of_two()) {
            "each player must have one lion"
        } else if counts.iter().any(|&count| count > 2)
            || (0..3).map(held).sum::<usize>() != hand.len()
        {
            "there are two giraffes, two elephants and two chicks, and a hand has only G, E and C"
        } else {
            let position = if is_second { position.passed() } else { position };
            if position.lions[0] & FAR_RANK == 0 {
                return Ok(position);
            }
            "the mover's lion is on the far rank, so the game ended earlier"
        };
        Err(Error::bad_input(fault))
    }

    fn write(&self, position: &Position) -> String {
        let held = |kind: usize| {
            char::from(LETTERS[kind]).to_string().repeat(upright(position).hand[kind].into())
        };
        let (ranks, side) = (
            BOARD.write(|cell| letter(position, from_top(cell))),
            1 + u8::from(position.is_seconds_turn),
        );
        format!("{ranks} {side} {}", String::from_iter((0..3).map(held))).trim_end().to_owned()
    }

    fn write_move(&self, &Move { kind, from, to }: &Move, reached: &Position) -> String {
        let name = |square: usize| {
            let square = if reached.is_seconds_turn { square } else { 11 - square };
            format!("{}{}", ["a", "b", "c"][square % 3], square / 3 + 1)
        };
        format!(
            "{}{}{}",
            char::from(LETTERS[kind]),
            from.map_or("*".to_owned(), |it| name(it) + "-"),
            name(to)
        )
    }

    fn sides(&self, position: &Position) -> Option<[&'static str; 2]> {
        Some(if position.is_seconds_turn { ["Second", "First"] } else { ["First", "Second"] })
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(Diagram::new(BOARD, |square| letter(position, square)).rising())
    }

    fn cells_touched(&self, position: &Position, step: &Move) -> Vec<usize> {
        let squares = [step.to].into_iter().chain(step.from);
        squares.map(|it| if position.is_seconds_turn { 11 - it } else { it }).collect()
    }

    fn stage(&self, position: &Position) -> u64 {
        position.occupied().count_ones().into()
    }
}

/// The place of a square in text, and the inverse.
fn from_top(square: usize) -> usize {
    9 - square / 3 * 3 + square % 3
}

/// As the first player sees it.
fn upright(position: &Position) -> Position {
    if position.is_seconds_turn { position.passed() } else { *position }
}

fn letter(position: &Position, square: usize) -> char {
    let on = |position: Position, square| {
        (GIRAFFE..=LION).find(|&it| position.movers(it) >> square & 1 == 1)
    };
    let (first, second) =
        (on(upright(position), square), on(upright(position).passed(), 11 - square));
    let second = second.map(|kind| LETTERS[kind].to_ascii_lowercase());
    first.map(|kind| LETTERS[kind]).or(second).map_or('.', char::from)
}

// The index

/// A slot's digits are the pair of lions; the *layout*, which is where each family stands among the
/// ten other squares; who holds the pieces in hand; which birds are hens; and who owns each piece.
struct Slots {
    rules: Dobutsu,
    /// Those of a game that goes on, up to their mirror image, and each pair's place among them.
    lions: Vec<[Set; 2]>,
    place_of_lions: [[u8; 12]; 12],
    /// By how many of each family are on the board, in base 3: the first slot for a pair of lions.
    firsts: [u32; 28],
}

/// How many of each family a number in base 3 stands for.
fn sizes(number: usize) -> [usize; 3] {
    [number / 9, number / 3 % 3, number % 3]
}

/// How many values each digit after the lions has, but for the last two, and the bits of those.
#[inline(always)]
fn radices([giraffes, elephants, birds]: [usize; 3]) -> ([u32; 6], usize) {
    let ways = |taken: usize, size| sets::count(10 - taken, size) as u32;
    let layouts = [ways(0, giraffes), ways(giraffes, elephants), ways(giraffes + elephants, birds)];
    let hands = [giraffes, elephants, birds].map(|size| 3 - size as u32);
    (
        [layouts[0], layouts[1], layouts[2], hands[0], hands[1], hands[2]],
        giraffes + elephants + 2 * birds,
    )
}

impl Slots {
    fn new(rules: Dobutsu) -> Self {
        let (mut lions, mut place_of_lions, mut firsts) =
            (Vec::new(), [[u8::MAX; 12]; 12], [0; 28]);
        for (own, other) in (0..9).flat_map(|own| (3..12).map(move |other| (own, other))) {
            let pair = [1 << own, 1 << other];
            if (reach(LION, own) | pair[0]) & pair[1] == 0 && pair <= pair.map(mirrored) {
                place_of_lions[own][other] = lions.len() as u8;
                lions.push(pair);
            }
        }
        for number in 0..27 {
            let (radices, bits) = radices(sizes(number));
            firsts[number + 1] = firsts[number] + (radices.iter().product::<u32>() << bits);
        }
        Self { rules, lions, place_of_lions, firsts }
    }
}

impl Index<Position> for Slots {
    fn slots(&self) -> u64 {
        self.lions.len() as u64 * u64::from(self.firsts[27])
    }

    #[inline(always)]
    fn slot(&self, position: &Position) -> Option<u64> {
        let [own, other] = position.lions.map(|lion| lion.trailing_zeros() as usize);
        let pair = self.place_of_lions[own][other];
        if pair == u8::MAX || self.rules.is_finished(position) {
            return None;
        }
        let families = position.families().map(u64::from);
        let sizes = families.map(|set| set.count_ones() as usize);
        let ((radices, bits), others) =
            (radices(sizes), u64::from(ALL ^ position.lions[0] ^ position.lions[1]));
        let (mut number, mut free) = (0, others);
        for family in 0..3 {
            number = number * u64::from(radices[family]) + sets::rank(families[family], free);
            number = number * u64::from(radices[3 + family]) + u64::from(position.hand[family]);
            free ^= families[family];
        }
        let owners = sets::squeeze(position.own.into(), others ^ free);
        let hens = sets::squeeze(position.pieces[HEN].into(), families[CHICK]);
        let first =
            u32::from(pair) * self.firsts[27] + self.firsts[9 * sizes[0] + 3 * sizes[1] + sizes[2]];
        Some(u64::from(first) + (number << bits | owners << sizes[CHICK] | hens))
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<Position> {
        let (lions, within) =
            (self.lions[(slot as u32 / self.firsts[27]) as usize], slot as u32 % self.firsts[27]);
        let group = self.firsts[1..].iter().filter(|&&first| first <= within).count();
        let (sizes, within) = (sizes(group), within - self.firsts[group]);
        let (radices, bits) = radices(sizes);
        let (mut number, mut ranks, mut hand) = (within >> bits, [0; 3], [0; 3]);
        for family in (0..3).rev() {
            (number, hand[family]) =
                (number / radices[3 + family], (number % radices[3 + family]) as u8);
            (number, ranks[family]) = (number / radices[family], number % radices[family]);
        }
        let others = u64::from(ALL ^ lions[0] ^ lions[1]);
        let (mut free, mut families) = (others, [0; 3]);
        for family in 0..3 {
            families[family] = sets::unrank(ranks[family].into(), sizes[family], free);
            free ^= families[family];
        }
        let hens = sets::spread(within.into(), families[CHICK]);
        let own = sets::spread(u64::from(within) >> sizes[CHICK], others ^ free) as Set;
        let pieces = [families[0], families[1], families[CHICK] ^ hens, hens].map(|it| it as Set);
        Some(Position { is_seconds_turn: false, lions, pieces, own, hand })
            .filter(|it| !self.rules.is_finished(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The table takes minutes without --release, so these hold the methods against each other.
    #[test]
    fn the_index_and_the_unmoves_agree_with_the_moves_of_random_play() {
        let game = Dobutsu::new();
        let (slots, mut random, mut position) =
            (game.index().unwrap(), fastrand::Rng::with_seed(1), game.start());
        assert_eq!(game.options(&position).len(), 4);
        for _ in 0..20_000 {
            assert!(game.parse(&game.write(&position)).unwrap() == position);
            let least = game.canonical(&position);
            assert!(slots.position(slots.slot(&least).unwrap()) == Some(least));
            game.unmoves(&position, |parent| {
                let leads_here = game.options(parent).iter().any(|(_, it)| *it == position);
                assert!(leads_here || game.is_finished(parent));
            });
            let going_on =
                game.options(&position).into_iter().filter(|(_, it)| !game.is_finished(it));
            let Some((_, reached)) = random.choice(Vec::from_iter(going_on)) else {
                position = game.start();
                continue;
            };
            let mut is_undone = false;
            game.unmoves(&reached, |parent| is_undone |= *parent == position);
            assert!(is_undone, "{}", game.write(&reached));
            position = reached;
        }
    }

    /// From Tanaka.
    #[test]
    #[ignore = "takes minutes"]
    fn the_first_player_loses_the_lion_on_move_78() {
        let folder = tempfile::tempdir().unwrap();
        let tables = tablebase::Tablebase::new(folder.path()).with_game::<Dobutsu>();
        let tables = tables.metric(tablebase::Metric::Distance);
        tables.generate("dobutsu").unwrap();
        let value = tables.open("dobutsu").unwrap().value("start").unwrap();
        assert_eq!((value.outcome, value.distance), (Outcome::Loss, Some(77)));
    }
}
