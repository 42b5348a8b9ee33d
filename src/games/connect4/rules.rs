//! Connect Four: a move drops a disc into a column, and four in a row wins.
//!
//! A position is one integer, which is also its key. Each column has a bit for each row, from the
//! bottom up, and one more. X is 1 and O is 0, and a 1 lies on top of the discs. On 3 x 3:
//!
//! ```text
//! bit number   board    bits
//!   3  7 11             0 0 0
//!   2  6 10    . . .    0 1 0
//!   1  5  9    . O .    0 0 1
//!   0  4  8    . X X    1 1 1
//! ```
//!
//! Every move adds a disc, so the number of discs is a tier.

use std::ops::ControlFlow;

use crate::game::{About, Board, Diagram, Extent, Game, Key, Outcome, Spec, Square, Visit};
use crate::{Error, Result};

const LONGEST_SIDE: usize = 15;

pub(crate) struct ConnectFour {
    pub(super) board: Board,
    /// The bits of a column.
    pub(super) height: usize,
    /// The bit of each cell, row by row from the top.
    bits: Vec<u64>,
    /// The lowest bit of every column.
    pub(super) bottom: u64,
    /// The bits that have 1, 2, 4 and 8 more above them in their column.
    pub(super) below: [u64; 4],
    /// How many bits away the next cell is, in each direction.
    pub(super) steps: [u64; 4],
    /// Each column of the left half, and how many bits away its mirror image is.
    swaps: Vec<(u64, u32)>,
}

impl ConnectFour {
    /// The cells that hold a disc.
    #[inline(always)]
    fn filled(&self, position: u64) -> u64 {
        let spread = |bits: u64, nth: usize| bits | (bits >> (1 << nth) & self.below[nth]);
        (0..4).fold(position, spread) >> 1 & self.below[0]
    }

    #[inline(always)]
    pub(super) fn mirrored(&self, position: u64) -> u64 {
        self.swaps.iter().fold(position, |image, &(column, distance)| {
            let differing = (position ^ position >> distance) & column;
            image ^ differing ^ differing << distance
        })
    }

    #[inline(always)]
    pub(super) fn has_four(&self, discs: u64) -> bool {
        self.steps.iter().fold(0, |fours, step| {
            let pairs = discs & discs >> step;
            fours | pairs & pairs >> (2 * step)
        }) != 0
    }

    /// The discs of the player to move, and of the other.
    #[inline(always)]
    pub(super) fn discs(&self, position: u64) -> [u64; 2] {
        let filled = self.filled(position);
        let mover =
            filled & if filled.count_ones().is_multiple_of(2) { position } else { !position };
        [mover, filled ^ mover]
    }

    fn letter(&self, position: u64, cell: usize) -> char {
        match self.bits[cell] {
            bit if self.filled(position) & bit == 0 => '.',
            bit if position & bit != 0 => 'X',
            _ => 'O',
        }
    }

    fn after_columns(&self, columns: &str) -> Result<u64> {
        (1..).zip(columns.chars()).try_fold(self.start(), |position, (nth, column)| {
            let options = self.options(&position);
            let fault = match options
                .iter()
                .find(|(cell, to)| self.write_move(cell, to).starts_with(column))
            {
                Some(&(_, reached)) => return Ok(reached),
                None if options.is_empty() => "comes after the end of the game",
                None if column as usize - usize::from(b'0') > self.board.columns => {
                    "is off the board"
                }
                None => "is into a full column",
            };
            Err(self
                .with_size(Error::bad_input(format!("move {nth}, in column {column}, {fault}"))))
        })
    }

    /// Its players write sizes with the columns first.
    fn with_size(&self, error: Error) -> Error {
        let Board { rows, columns } = self.board;
        error.reworded(|cause| {
            format!("{cause} ({rows}x{columns} has {rows} rows and {columns} columns)")
        })
    }

    /// The position with these discs, unless a plain reason shows that play cannot reach it.
    fn with_discs(&self, x: u64, filled: u64) -> Result<u64> {
        let (position, o) = (x | (filled + self.bottom), filled ^ x);
        let fault = if (filled + self.bottom) & filled != 0 {
            "a disc has an empty cell below it; write the rows from the top".to_owned()
        } else if x.count_ones().wrapping_sub(o.count_ones()) > 1 {
            let (x, o) = (x.count_ones(), o.count_ones());
            format!("X has {x} and O has {o}, but X starts, so it has as many as O or one more")
        } else if self.has_four(self.discs(position)[0]) {
            "the player to move has four in a row, so the game ended earlier".to_owned()
        } else {
            return Ok(position);
        };
        Err(Error::bad_input(fault))
    }
}

impl Game for ConnectFour {
    type Position = u64;
    /// The bit of the cell that the disc falls to.
    type Move = u64;

    const ABOUT: About = About::new("connect4:4x4", "..../..../.O../.XX.")
        .spec("connect4:RxC")
        .aliases(&["connect-four"])
        .rules(
            "A move drops a disc into a column that is not full. X starts. Four in a row, in any \
             direction, wins. A full board is a draw.",
        )
        .notation(
            "Rows from the top, joined by /, with X, O and . for an empty cell; or the columns \
             played, such as 4453. A move is the column, from 1. A size has the rows first, so the \
             standard board is 6x7.",
        )
        .limits(
            "Sides up to 15, with (rows + 1) x columns at most 64. Time and disk end it sooner.",
        )
        .stage("free cells");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let board = spec.board(LONGEST_SIDE)?;
        let height = board.rows + 1;
        if height * board.columns > 64 {
            return Err(Error::bad_input(
                "(rows + 1) x columns is limited to 64, and a size has the rows first",
            ));
        }
        let bottom: u64 = (0..board.columns).map(|column| 1 << (column * height)).sum();
        let below = [1, 2, 4, 8].map(|gap| bottom * ((1 << height.saturating_sub(gap)) - 1));
        let swap = |column: usize| {
            let distance = (board.columns - 1 - 2 * column) * height;
            (((1 << height) - 1) << (column * height), distance as u32)
        };
        let swaps = (0..board.columns / 2).map(swap).collect();
        let steps = [1, height - 1, height, height + 1].map(|step| step as u64);
        let bit = |Square { row, column }| 1 << (column * height + board.rows - 1 - row);
        let bits = (0..board.cells()).map(|cell| bit(board.square(cell))).collect();
        Ok(Self { board, height, bits, bottom, below, steps, swaps })
    }

    fn start(&self) -> u64 {
        self.bottom
    }

    #[inline(always)]
    fn moves(&self, &position: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let [mover, other] = self.discs(position);
        let is_x = (mover | other).count_ones().is_multiple_of(2);
        let tops = (mover | other) + self.bottom;
        let mut open = if self.has_four(other) { 0 } else { tops & self.below[0] };
        while open != 0 {
            let cell = open & open.wrapping_neg();
            // Adding the 1 on top moves it up and leaves an O. Adding it twice leaves an X.
            visit(cell, &(position + (cell << u32::from(is_x))))?;
            open ^= cell;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn ending(&self, &position: &u64) -> Outcome {
        if self.has_four(self.discs(position)[1]) { Outcome::Loss } else { Outcome::Draw }
    }

    #[inline(always)]
    fn is_finished(&self, &position: &u64) -> bool {
        let [mover, other] = self.discs(position);
        self.has_four(other) | (mover | other == self.below[0])
    }

    fn key(&self) -> Option<impl Key<u64> + 'static> {
        Some((|&position: &u64| position, |key: u64| key))
    }

    #[inline(always)]
    fn tier(&self, &position: &u64) -> u32 {
        self.filled(position).count_ones()
    }

    #[inline(always)]
    fn symmetries(&self, &position: &u64, mut visit: impl FnMut(&u64)) {
        visit(&self.mirrored(position));
    }

    fn longest_play(&self) -> Option<u64> {
        Some(self.board.cells() as u64)
    }

    /// The ways to stack discs in every column, times the share with even numbers of X and O, times
    /// a share without an earlier four that is fitted to known counts. A small or narrow board is sampled.
    fn extent(&self) -> Option<Extent> {
        let Board { rows, columns } = self.board;
        let [high, wide] = [rows, columns].map(|side| side.saturating_sub(3));
        let lines = rows * wide + columns * high + 2 * high * wide;
        let stacks = f64::from((2 << rows) - 1).powi(columns as i32);
        let share =
            0.9 / (self.board.cells() as f64).sqrt() / ((lines * rows) as f64 / 160.0).exp();
        let classes = (stacks * share / 2.0) as u64;
        (columns > 4 && rows * columns > 20)
            .then(|| Extent::new(classes, classes / 2 * columns as u64))
    }

    fn parse(&self, text: &str) -> Result<u64> {
        let columns = text.trim().trim_matches(['"', '\'']).replace([' ', ','], "");
        if self.board.columns <= 9
            && !columns.is_empty()
            && columns.bytes().all(|it| matches!(it, b'1'..=b'9'))
        {
            return self.after_columns(&columns);
        }
        self.parse_cells(&self.board.read_marks(text).map_err(|error| self.with_size(error))?, 0)
    }

    fn parse_numbers(&self, numbers: &[u64]) -> Result<u64> {
        match *numbers {
            [x, o] if x & o == 0 && (x | o) & !self.below[0] == 0 => self.with_discs(x, x | o),
            _ => Err(Error::bad_input(
                "it must be two bitboards that share no cell, X's and O's; a column takes one bit \
                 more than there are rows, from the bottom up",
            )),
        }
    }

    fn parse_cells(&self, codes: &[u8], _: usize) -> Result<u64> {
        let add = |[x, filled]: [u64; 2], (&code, &bit): (&u8, &u64)| {
            [x | (bit * u64::from(code == 1)), filled | (bit * u64::from(code != 0))]
        };
        let [x, filled] = codes.iter().zip(&self.bits).fold([0; 2], add);
        self.with_discs(x, filled)
    }

    fn action_count(&self) -> Option<usize> {
        Some(self.board.columns)
    }

    fn action(&self, _: &u64, cell: &u64) -> Option<usize> {
        Some(cell.ilog2() as usize / self.height)
    }

    fn write(&self, &position: &u64) -> String {
        self.board.write(|cell| self.letter(position, cell))
    }

    fn write_move(&self, cell: &u64, _: &u64) -> String {
        (cell.ilog2() as usize / self.height + 1).to_string()
    }

    fn sides(&self, position: &u64) -> Option<[&'static str; 2]> {
        Some(if self.tier(position).is_multiple_of(2) { ["X", "O"] } else { ["O", "X"] })
    }

    fn diagram(&self, &position: &u64) -> Option<Diagram> {
        Some(Diagram::new(self.board, |cell| self.letter(position, cell)))
    }

    fn cells_touched(&self, _: &u64, &bit: &u64) -> Vec<usize> {
        (0..self.board.cells()).filter(|&cell| self.bits[cell] == bit).collect()
    }

    fn stage(&self, position: &u64) -> u64 {
        self.board.cells() as u64 - u64::from(self.tier(position))
    }
}
