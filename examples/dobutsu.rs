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
//! The rules come first, and would do by themselves. A few more methods give the speed:
//!
//! - `symmetries`: the files can be mirrored, and a position is always seen from the mover's side.
//! - `index`: it leaves out the finished positions, which are most of those that play can reach.
//! - `unmoves`: a piece goes back the way it came, or to the hand.

use std::array::from_fn;
use std::iter::repeat;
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
type Set = u64;
const ALL: Set = 0o7777;
const FAR_RANK: Set = 0o7000;
const HOME_RANK: Set = 0o0007;

/// Up to four sets in lanes of 16 bits, so that one operation serves them all.
type Sets = u64;
/// A set times this is in every lane.
const LANES: Sets = 0x0001_0001_0001_0001;

const GIRAFFE: usize = 0;
const ELEPHANT: usize = 1;
const CHICK: usize = 2;
const HEN: usize = 3;
const LION: usize = 4;
const LETTERS: &[u8; 5] = b"GECHL";

/// The steps of each kind, as a picture of the squares around it with the rank ahead first.
const STEPS: [Set; 5] = [0b010_101_010, 0b101_000_101, 0b010_000_000, 0b111_101_010, 0b111_101_111];

/// Where a piece of the mover's can go from a square.
fn reach(kind: usize, from: usize) -> Set {
    STEPS[kind] << from >> 4 & [0o3333, 0o7777, 0o6666][from % 3]
}

fn lane(sets: Sets, nth: usize) -> Set {
    sets >> (16 * nth) & ALL
}

fn union(sets: Sets) -> Set {
    lane(sets.wrapping_mul(LANES), 3)
}

fn mirrored(sets: Sets) -> Sets {
    let left = 0o1111 * LANES;
    sets & left << 1 | (sets & left) << 2 | sets >> 2 & left
}

/// As the other player sees them.
fn turned(sets: Sets) -> Sets {
    let (sets, rank) = (mirrored(sets), HOME_RANK * LANES);
    (sets & rank) << 9 | (sets & rank << 3) << 3 | sets >> 3 & rank << 3 | sets >> 9 & rank
}

// The rules

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    is_seconds_turn: bool,
    /// The mover's pieces but for the lion; the other player's lion; and the mover's.
    sides: Sets,
    /// The other pieces of both players, by kind.
    pieces: Sets,
    /// Two bits each for the mover's giraffes, elephants and chicks. The other player holds the rest.
    hand: u8,
}

/// The lanes of [`Position::sides`].
const OWN: usize = 0;
const OTHERS_LION: usize = 1;
const OWN_LION: usize = 2;

/// A drop has no square that it comes from.
struct Move {
    kind: usize,
    from: Option<usize>,
    to: usize,
}

/// One piece in a hand. A hen is a chick there.
fn in_hand(kind: usize) -> u8 {
    1 << (2 * kind.min(CHICK))
}

impl Position {
    fn side(&self, nth: usize) -> Set {
        lane(self.sides, nth)
    }

    fn empty(&self) -> Set {
        ALL ^ union(self.pieces) ^ self.side(OTHERS_LION) ^ self.side(OWN_LION)
    }

    fn held(&self, kind: usize) -> u8 {
        self.hand / in_hand(kind) % 4
    }

    /// How many are on the board of the giraffes, the elephants, and the chicks with the hens.
    fn counts(&self) -> [u8; 3] {
        let count = |kind| lane(self.pieces, kind).count_ones() as u8;
        [count(GIRAFFE), count(ELEPHANT), count(CHICK) + count(HEN)]
    }

    /// Whether the board and the mover's hand have no more than two of a kind.
    fn has_no_extra_pieces(&self) -> bool {
        (GIRAFFE..=CHICK).all(|kind| self.counts()[kind] + self.held(kind) <= 2)
    }

    /// The kind and the square of each of the mover's pieces.
    fn movers(&self) -> impl Iterator<Item = (usize, usize)> {
        let others = sets::members(self.pieces & (self.side(OWN) * LANES));
        let lion = (LION, self.side(OWN_LION).trailing_zeros() as usize);
        others.map(|bit| (bit / 16, bit % 16)).chain([lion])
    }

    /// With the other player to move.
    #[inline(always)]
    fn passed(&self) -> Self {
        let [giraffes, elephants, birds] = self.counts();
        let own = union(self.pieces) ^ self.side(OWN);
        Self {
            is_seconds_turn: !self.is_seconds_turn,
            sides: turned(own | self.side(OWN_LION) << 16 | self.side(OTHERS_LION) << 32),
            pieces: turned(self.pieces),
            hand: 0b10_10_10 - (giraffes | elephants << 2 | birds << 4) - self.hand,
        }
    }

    /// With a piece put on an empty square, or taken off.
    #[inline(always)]
    fn toggled(mut self, is_own: bool, kind: usize, square: usize) -> Self {
        if kind == LION {
            self.sides ^= 1 << square << (16 * if is_own { OWN_LION } else { OTHERS_LION });
        } else {
            self.pieces ^= 1 << square << (16 * kind);
            self.sides ^= u64::from(is_own) << square;
        }
        self
    }

    /// Without any piece of the mover's on a square, which the other player then holds.
    fn losing(self, square: usize) -> Self {
        Self {
            sides: self.sides & !(1 << square),
            pieces: self.pieces & !(LANES << square),
            ..self
        }
    }
}

struct Dobutsu {
    /// By a square and a kind: where such a piece of the mover's can go from there.
    targets: [[Set; 5]; 12],
    /// By a square: from where the mover's pieces could go there, by kind.
    sources: [Sets; 12],
}

impl Dobutsu {
    fn new() -> Self {
        let targets = from_fn(|from| from_fn(|kind| reach(kind, from)));
        let sources = |to| {
            let leads_there = |bit: &usize| reach(bit / 16, bit % 16) >> to & 1 == 1;
            sets::members(ALL * LANES).filter(leads_there).map(|bit| 1 << bit).sum()
        };
        Self { targets, sources: from_fn(sources) }
    }

    /// From where a piece of the mover's could go to a square.
    #[inline(always)]
    fn sources(&self, kind: usize, to: usize) -> Set {
        if kind == LION { self.targets[to][LION] } else { lane(self.sources[to], kind) }
    }

    #[inline(always)]
    fn can_take_lion(&self, position: &Position) -> bool {
        let lion = position.side(OTHERS_LION).trailing_zeros() as usize;
        let takers = self.sources[lion] & position.pieces & (position.side(OWN) * LANES);
        takers | self.sources(LION, lion) & position.side(OWN_LION) != 0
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
        // The board is turned once for all moves, and there a square is 11 less itself.
        let (next, own) = (position.passed(), position.side(OWN) | position.side(OWN_LION));
        for (kind, from) in position.movers() {
            let lifted = next.toggled(false, kind, 11 - from);
            for to in sets::members(self.targets[from][kind] & !own) {
                let becomes = kind + usize::from((kind == CHICK) & (FAR_RANK >> to & 1 == 1));
                let reached = lifted.losing(11 - to).toggled(false, becomes, 11 - to);
                visit(Move { kind, from: Some(from), to }, &reached)?;
            }
        }
        for kind in (GIRAFFE..=CHICK).filter(|&kind| position.held(kind) > 0) {
            for to in sets::members(position.empty()) {
                visit(Move { kind, from: None, to }, &next.toggled(false, kind, 11 - to))?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn is_finished(&self, position: &Position) -> bool {
        self.can_take_lion(position) | (position.side(OTHERS_LION) & HOME_RANK != 0)
    }

    #[inline(always)]
    fn ending(&self, position: &Position) -> Outcome {
        if self.can_take_lion(position) { Outcome::Win } else { Outcome::Loss }
    }

    // Speed

    /// All have the first player to move.
    fn symmetries(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        let same = Position { is_seconds_turn: false, ..*position };
        visit(&same);
        visit(&Position { sides: mirrored(same.sides), pieces: mirrored(same.pieces), ..same });
    }

    /// The lesser of those, with no branch to foresee.
    #[inline(always)]
    fn canonical(&self, &Position { sides, pieces, hand, .. }: &Position) -> Position {
        let joined = |sides, pieces| u128::from(sides) << 64 | u128::from(pieces);
        let least = joined(sides, pieces).min(joined(mirrored(sides), mirrored(pieces)));
        Position {
            is_seconds_turn: false,
            sides: (least >> 64) as Sets,
            pieces: least as Sets,
            hand,
        }
    }

    /// A player who could take the lion made no other move, so such parents are left out.
    #[inline(always)]
    fn unmoves(&self, position: &Position, mut visit: impl FnMut(&Position)) {
        let after = position.passed();
        let (empty, lion) = (after.empty(), after.side(OTHERS_LION).trailing_zeros() as usize);
        let taken = (GIRAFFE..=HEN).map(|kind| u64::from(after.held(kind) > 0) << kind).sum();
        for (kind, to) in after.movers() {
            let lifted = after.toggled(true, kind, to);
            if self.can_take_lion(&lifted) {
                continue;
            }
            let is_far = FAR_RANK >> to & 1 == 1;
            let earliest = kind - usize::from(kind == HEN && is_far);
            for was in earliest..kind + usize::from(!(kind == CHICK && is_far)) {
                for from in sets::members(self.sources(was, to) & empty & !self.sources(was, lion))
                {
                    let before = lifted.toggled(true, was, from);
                    visit(&before);
                    for taken in sets::members(taken) {
                        let hand = before.hand - in_hand(taken);
                        visit(&Position { hand, ..before.toggled(false, taken, to) });
                    }
                }
            }
            if kind <= CHICK {
                visit(&Position { hand: lifted.hand + in_hand(kind), ..lifted });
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
            sets::members(ALL).filter(|&it| letters[from_top(it)] == letter).map(|it| 1 << it).sum()
        };
        let [first, second] =
            [*LETTERS, LETTERS.map(|it| it.to_ascii_lowercase())].map(|it| it.map(set));
        let held = |kind: usize| hand.bytes().filter(|&it| it == LETTERS[kind]).count().min(3);
        let position = Position {
            is_seconds_turn: false,
            sides: first[..LION].iter().sum::<Set>() | second[LION] << 16 | first[LION] << 32,
            pieces: (GIRAFFE..=HEN).map(|kind| (first[kind] | second[kind]) << (16 * kind)).sum(),
            hand: (GIRAFFE..=CHICK).map(|kind| held(kind) as u8 * in_hand(kind)).sum(),
        };
        let fault = if !(first[LION].is_power_of_two() && second[LION].is_power_of_two()) {
            "each player must have one lion"
        } else if !position.has_no_extra_pieces() || (0..3).map(held).sum::<usize>() != hand.len() {
            "there are two giraffes, two elephants and two chicks, and a hand has only G, E and C"
        } else {
            let position = if is_second { position.passed() } else { position };
            if position.side(OWN_LION) & FAR_RANK == 0 {
                return Ok(position);
            }
            "the mover's lion is on the far rank, so the game ended earlier"
        };
        Err(Error::bad_input(fault))
    }

    fn write(&self, position: &Position) -> String {
        let held = |kind: usize| {
            char::from(LETTERS[kind]).to_string().repeat(upright(position).held(kind).into())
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
        12 - u64::from(position.empty().count_ones())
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
        position.movers().find(|&(_, at)| at == square).map(|(kind, _)| kind)
    };
    let (first, second) =
        (on(upright(position), square), on(upright(position).passed(), 11 - square));
    let second = second.map(|kind| LETTERS[kind].to_ascii_lowercase());
    first.map(|kind| LETTERS[kind]).or(second).map_or('.', char::from)
}

// The index

/// Positions go by how many pieces are on the board beside the lions. A slot's digits are then the
/// *layout*, which is the squares of the lions and the set of those pieces; a bit for each one's
/// owner; and the *cast*, which is their kinds from the lowest square up, with the mover's hand.
struct Slots {
    rules: Dobutsu,
    groups: [Group; 7],
    /// By the mover's lion and the other's: the pair's place among those of a game that goes on, up
    /// to their mirror image.
    lion_places: [[Option<u8>; 12]; 12],
    /// By [`cast_key`].
    cast_places: Vec<u16>,
}

/// The positions with one number of pieces.
#[derive(Default)]
struct Group {
    first: u32,
    /// As the sides of a position whose mover owns every piece.
    layouts: Vec<Sets>,
    /// The pieces with the empty squares squeezed out, and the hand.
    casts: Vec<(Sets, u8)>,
}

/// A number below 2^19 that only one cast has.
#[inline(always)]
fn cast_key(&Position { pieces, hand, .. }: &Position) -> usize {
    let (occupied, hens) = (union(pieces), lane(pieces, HEN));
    let two_bits = (lane(pieces, ELEPHANT) | hens) << 16 | lane(pieces, CHICK) | hens;
    let kinds = sets::squeeze(1 << 32 | two_bits, 1 << 32 | occupied << 16 | occupied);
    (kinds as usize) << 6 | usize::from(hand)
}

impl Slots {
    fn new(rules: Dobutsu) -> Self {
        let (mut lions, mut lion_places) = (Vec::new(), [[None; 12]; 12]);
        for (own, other) in (0..9).flat_map(|own| (3..12).map(move |other| (own, other))) {
            let pair = 1 << other << 16 | 1 << own << 32;
            if (reach(LION, own) | 1 << own) >> other & 1 == 0 && pair <= mirrored(pair) {
                lion_places[own][other] = Some(lions.len() as u8);
                lions.push(pair);
            }
        }
        let (mut groups, mut cast_places, mut end) = (<[Group; 7]>::default(), vec![0; 1 << 19], 0);
        for (size, Group { first, layouts, casts }) in groups.iter_mut().enumerate() {
            for (&pair, rank) in
                lions.iter().flat_map(|it| repeat(it).zip(0..sets::count(10, size)))
            {
                layouts.push(pair | sets::unrank(rank, size, ALL ^ union(pair)));
            }
            for kinds in 0..1 << (2 * size) {
                let pieces = (0..size).map(|nth| 1 << nth << (16 * (kinds >> (2 * nth) & 3))).sum();
                let with_hand = |hand| Position { is_seconds_turn: false, sides: 0, pieces, hand };
                for cast in (0..64).map(with_hand).filter(Position::has_no_extra_pieces) {
                    cast_places[cast_key(&cast)] = casts.len() as u16;
                    casts.push((sets::squeeze(pieces, union(pieces) * LANES), cast.hand));
                }
            }
            (*first, end) = (end, end + ((layouts.len() * casts.len()) << size) as u32);
        }
        Self { rules, groups, lion_places, cast_places }
    }
}

impl Index<Position> for Slots {
    fn slots(&self) -> u64 {
        let Group { first, layouts, casts } = &self.groups[6];
        u64::from(*first) + ((layouts.len() * casts.len()) << 6) as u64
    }

    #[inline(always)]
    fn slot(&self, position: &Position) -> Option<u64> {
        if self.rules.is_finished(position) {
            return None;
        }
        let [own, other] = [OWN_LION, OTHERS_LION].map(|it| position.side(it).trailing_zeros());
        let (pair, occupied) =
            (self.lion_places[own as usize][other as usize]?, union(position.pieces));
        let size = occupied.count_ones() as usize;
        let rank = sets::rank(occupied, occupied | position.empty());
        let (layout, group) = (u64::from(pair) * sets::count(10, size) + rank, &self.groups[size]);
        let high = layout << size | sets::squeeze(position.sides, occupied);
        let cast = self.cast_places[cast_key(position)];
        Some(u64::from(group.first) + high * group.casts.len() as u64 + u64::from(cast))
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<Position> {
        let size = self.groups[1..].iter().filter(|it| it.first <= slot as u32).count();
        let Group { first, layouts, casts } = &self.groups[size];
        let (within, ways) = (slot as u32 - first, casts.len() as u32);
        let (high, (kinds, hand)) = (within / ways, casts[(within % ways) as usize]);
        let layout = layouts[high as usize >> size];
        let occupied = lane(layout, OWN);
        let sides = layout ^ occupied | sets::spread(high.into(), occupied);
        let pieces = sets::spread(kinds, occupied * LANES);
        Some(Position { is_seconds_turn: false, sides, pieces, hand })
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
