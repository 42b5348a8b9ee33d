//! The rules and the notation. The mover's row is at the bottom, and seeds go round anticlockwise:
//!
//! ```text
//!              4  4  4  4  4  4      the opponent's pits, 6 to 1
//!   store  0                     1   the mover's store
//!              0  5  5  5  5  4      the mover's pits, 1 to 6
//! ```
//!
//! That position is written `0,5,5,5,5,4/4,4,4,4,4,4:1,0`.

use std::ops::ControlFlow;

use crate::error::{Error, Result};
use crate::game::numbers::within;
use crate::game::{About, Bounds, Diagram, Game, Key, Spec, Visit, whole_number};
use crate::text::{dimensions, normalise, numbers};

pub(super) const MOST_PITS: usize = 8;
/// In the pits. Any score then fits in a byte.
pub(super) const MOST_SEEDS: usize = 120;
/// In the pits and the stores together.
const MOST_SEEDS_IN_ALL: u64 = 10_000;

/// One player's pits, in the order of sowing. Those past the game's last are empty.
pub(super) type Row = [u8; MOST_PITS];

#[inline(always)]
pub(super) fn seeds_in(row: &Row) -> usize {
    // The product adds all the bytes up in its top one.
    (u64::from_le_bytes(*row).wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
}

#[derive(Clone, Copy)]
pub(crate) struct Kalah {
    pub(super) pits: usize,
    seeds_a_pit: usize,
    pub(super) captures_empty: bool,
    endgame: Option<usize>,
}

/// The mover's row and store come first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Board {
    pub(super) rows: [Row; 2],
    stores: [u16; 2],
}

pub(crate) struct Sowing {
    pit: usize,
    /// The seeds that reach the store, with any that are captured.
    pub(super) stored: u8,
    pub(super) keeps_turn: bool,
}

impl Board {
    pub(super) fn of(rows: [Row; 2]) -> Self {
        Self { rows, stores: [0; 2] }
    }

    #[inline(always)]
    pub(super) fn seeds(&self) -> usize {
        seeds_in(&self.rows[0]) + seeds_in(&self.rows[1])
    }
}

impl Kalah {
    /// The most seeds in the pits of a position that its table holds.
    pub(super) fn table_seeds(&self) -> usize {
        self.endgame.unwrap_or(2 * self.pits * self.seeds_a_pit)
    }

    pub(super) fn standard_spec(&self) -> String {
        let rule = if self.captures_empty { ",empty-capture" } else { "" };
        let endgame = self.endgame.map(|seeds| format!(",endgame={seeds}")).unwrap_or_default();
        format!("kalah:{}x{}{rule}{endgame}", self.pits, self.seeds_a_pit)
    }

    /// Sows a pit that has seeds. The mover's row stays first.
    #[inline(always)]
    pub(super) fn sow(&self, [own, other]: &mut [Row; 2], pit: usize) -> Sowing {
        // The mover's store comes after its pits, and the other row after that. A row is added to
        // as one word, with a 1 in the byte of each pit that gets a seed.
        let ones = |pits: usize| 0x0101_0101_0101_0101_u64.unbounded_shr(64 - 8 * pits as u32);
        let (store, hand) = (self.pits, usize::from(own[pit]));
        let mut near = u64::from_le_bytes(*own) & !(0xff << (8 * pit));
        let (mut far, mut place, mut stored) = (u64::from_le_bytes(*other), pit + hand, 0);
        while place > 2 * store {
            (near, far) = (near + ones(store), far + ones(store));
            (place, stored) = (place - 2 * store - 1, stored + 1);
        }
        *own = (near + ones(store.min(place + 1)) - ones(pit + 1)).to_le_bytes();
        *other = (far + ones(place.saturating_sub(store))).to_le_bytes();
        stored += u8::from(place >= store);
        if place < store && own[place] == 1 {
            let opposite = &mut other[store - 1 - place];
            if self.captures_empty || *opposite > 0 {
                stored += std::mem::take(&mut own[place]) + std::mem::take(opposite);
            }
        }
        Sowing { pit, stored, keeps_turn: place == store }
    }

    fn board(&self, rows: [&[u64]; 2], stores: &[u64]) -> Result<Board> {
        for (row, owner) in rows.iter().zip(["mover's", "opponent's"]) {
            if row.len() != self.pits {
                return Err(Error::bad_input(format!(
                    "the {owner} row must have {} pits, with commas between, and has {}",
                    self.pits,
                    row.len()
                )));
            }
        }
        let total = |counts: &[u64]| counts.iter().fold(0, |sum: u64, &it| sum.saturating_add(it));
        let seeds = within("the seeds in the pits", total(&rows.concat()), 0, MOST_SEEDS as u64)?;
        within("the seeds in all", total(stores).saturating_add(seeds), 0, MOST_SEEDS_IN_ALL)?;
        let stores = match *stores {
            [] => [0; 2],
            [own, other] => [own as u16, other as u16],
            _ => {
                return Err(Error::bad_input(
                    "two stores must follow the colon, the mover's first",
                ));
            }
        };
        let row = |row: &[u64]| std::array::from_fn(|pit| row.get(pit).map_or(0, |&it| it as u8));
        Ok(Board { rows: rows.map(row), stores })
    }
}

impl Game for Kalah {
    type Position = Board;
    type Move = Sowing;

    const ABOUT: About = About::new("kalah:3x3", "0,4,4/3,3,3:1,0")
        .spec("kalah:PxS[,empty-capture][,endgame=N]")
        .aliases(&["mancala", "kalaha"])
        .rules(
            "Each side has P pits of S seeds, and a store. A move takes the seeds of one of the \
             mover's pits and sows them one by one along the row, into the mover's store and on \
             round the other row. A last seed in the store earns another move. A last seed in an \
             empty pit of the mover's goes to the store with the seeds opposite, if there are any, \
             or with empty-capture in any case. Once a row is empty, each side stores what is left \
             in its own, and the larger store wins.",
        )
        .notation(
            "A position is the mover's pits in the order of sowing, a slash, the opponent's, and \
             then a colon and the two stores, the mover's first, unless both are empty: \
             0,4,4/3,3,3:1,0. A move is the pit, from 1.",
        )
        .limits(
            "8 pits a side, and 120 seeds in them. With endgame=N the table holds every position \
             with at most N seeds in the pits, and serves every S. No distances or nimbers.",
        )
        .stage("seeds in the pits");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (mut pits, mut seeds_a_pit) = (0, 0);
        spec.sized(|size| {
            let [across, each] = dimensions(size)?[..] else {
                return Err(Error::bad_input("the size must be PITSxSEEDS"));
            };
            pits = within("the pits of a side", across, 1, MOST_PITS as u64)? as usize;
            let most = (MOST_SEEDS / (2 * pits)) as u64;
            seeds_a_pit = within("the seeds in a pit", each, 1, most)? as usize;
            Ok(format!("{pits}x{seeds_a_pit}"))
        })?;
        let captures_empty = spec.flag("empty-capture");
        let seeds = |text: &str| whole_number(text, "an endgame's seeds", 0..=MOST_SEEDS as u64);
        let endgame = spec.setting("endgame", seeds)?.map(|seeds| seeds as usize);
        Ok(Self { pits, seeds_a_pit, captures_empty, endgame })
    }

    fn start(&self) -> Board {
        let seeds = |pit| if pit < self.pits { self.seeds_a_pit as u8 } else { 0 };
        Board::of([std::array::from_fn(seeds); 2])
    }

    #[inline(always)]
    fn moves(&self, board: &Board, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let goes_on = board.rows[1] != Row::default();
        (0..self.pits).filter(|&pit| goes_on && board.rows[0][pit] > 0).try_for_each(|pit| {
            let mut after = *board;
            let sowing = self.sow(&mut after.rows, pit);
            after.stores[0] += u16::from(sowing.stored);
            if !sowing.keeps_turn {
                after.rows.reverse();
                after.stores.reverse();
            }
            visit(sowing, &after)
        })
    }

    fn keeps_turn(&self, _: &Board, sowing: &Sowing) -> bool {
        sowing.keeps_turn
    }

    fn is_scored(&self) -> bool {
        true
    }

    fn points(&self, _: &Board, sowing: &Sowing) -> i64 {
        sowing.stored.into()
    }

    fn ending_points(&self, Board { rows: [own, other], .. }: &Board) -> i64 {
        seeds_in(own) as i64 - seeds_in(other) as i64
    }

    fn split_lead(&self, &Board { rows, stores: [own, other] }: &Board) -> Option<(i64, Board)> {
        Some((i64::from(own) - i64::from(other), Board::of(rows)))
    }

    /// A move that stores no seed brings some nearer to a store.
    fn longest_play(&self) -> Option<u64> {
        Some((MOST_SEEDS * MOST_SEEDS * self.pits) as u64)
    }

    /// The seeds of each pit, a byte each.
    fn key(&self) -> Option<impl Key<Board> + 'static> {
        let pack = |board: &Board| bytemuck::cast::<_, u128>(board.rows);
        Some((pack, |key: u128| Board::of(bytemuck::cast(key))))
    }

    /// Another turn first, then a capture, and then the pits nearest to the store.
    #[inline(always)]
    fn search_moves(
        &self,
        board: &Board,
        mut visit: impl FnMut(Sowing, &Board, i32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.moves(
            board,
            #[inline(always)]
            |sowing: Sowing, reached: &Board| {
                let gain = if sowing.keeps_turn { MOST_SEEDS } else { sowing.stored.into() };
                let rank = gain * MOST_PITS + sowing.pit;
                visit(sowing, reached, rank as i32)
            },
        )
    }

    #[inline(always)]
    fn bounds(&self, board: &Board) -> Bounds {
        let seeds = board.seeds() as i64;
        Bounds::score(-seeds..=seeds)
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.table_seeds() as u64)
    }

    fn fit(&self, board: &Board, host: &Self) -> Option<Board> {
        let is_same_game = (self.pits, self.captures_empty) == (host.pits, host.captures_empty);
        (is_same_game && board.seeds() <= host.table_seeds()).then_some(*board)
    }

    fn smallest_table(&self, board: &Board) -> Option<String> {
        let endgame = Some(board.seeds()).filter(|&seeds| seeds != self.table_seeds());
        endgame.map(|_| Self { endgame, ..*self }.standard_spec())
    }

    fn parse(&self, text: &str) -> Result<Board> {
        let text = normalise(text).replace(['[', ']', '(', ')'], "");
        let (pits, stores) = text.split_once(':').map_or((&*text, None), |(a, b)| (a, Some(b)));
        let [own, other] = pits.split(['/', '|']).collect::<Vec<_>>()[..] else {
            return Err(Error::bad_input("it must be two rows of pits, with one slash between"));
        };
        let stores = stores.map(numbers).transpose()?.unwrap_or_default();
        self.board([&numbers(own)?, &numbers(other)?], &stores)
    }

    /// The mover's pits, the opponent's, and perhaps the two stores.
    fn parse_numbers(&self, numbers: &[u64]) -> Result<Board> {
        let (own, rest) = numbers.split_at(self.pits.min(numbers.len()));
        let (other, stores) = rest.split_at(self.pits.min(rest.len()));
        self.board([own, other], stores)
    }

    fn parse_cells(&self, seeds: &[u8], _: usize) -> Result<Board> {
        let numbers: [u64; 2 * MOST_PITS] =
            std::array::from_fn(|pit| seeds.get(pit).map_or(0, |&it| it.into()));
        self.parse_numbers(&numbers[..2 * self.pits])
    }

    fn action_count(&self) -> Option<usize> {
        Some(self.pits)
    }

    fn write(&self, Board { rows, stores }: &Board) -> String {
        let [own, other] =
            rows.map(|row| Vec::from_iter(row[..self.pits].iter().map(u8::to_string)).join(","));
        match stores {
            [0, 0] => format!("{own}/{other}"),
            [first, second] => format!("{own}/{other}:{first},{second}"),
        }
    }

    fn write_move(&self, sowing: &Sowing, _: &Board) -> String {
        (sowing.pit + 1).to_string()
    }

    fn diagram(&self, Board { rows, stores }: &Board) -> Option<Diagram> {
        let rows = rows.each_ref().map(|row| row[..self.pits].iter().map(|&seeds| seeds.into()));
        Some(Diagram::pits(rows, stores.map(u64::from)))
    }

    fn cells_touched(&self, _: &Board, sowing: &Sowing) -> Vec<usize> {
        vec![sowing.pit]
    }

    fn stage(&self, board: &Board) -> u64 {
        board.seeds() as u64
    }
}
