//! The game of the manual's "Your own game". Each step to full speed is an option of its spec, so
//! that one type has every layout.

use std::ops::ControlFlow;

use tablebase::game::{
    About, Board, Cell, Diagram, Extent, Game, Index, Key, Spec, Visit, whole_number,
};
use tablebase::{Error, Outcome, Result};

/// The set of lines drawn, and the mover's lead in boxes.
pub type Position = (u64, i8);

/// The lines are numbered in reading order, and a box is the set of its four.
pub struct Dots {
    lines: usize,
    boxes: Vec<u64>,
    has_key: bool,
    has_index: bool,
    has_tiers: bool,
    has_half_turn: bool,
    has_longest_play: bool,
    version: u64,
}

impl Game for Dots {
    type Position = Position;
    /// The boxes that it closes.
    type Move = i8;
    const ABOUT: About = About::new("dots:2x2", "000000001101,0").stage("lines drawn");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let board = spec.board(4)?;
        let (width, stride) = (board.columns, 2 * board.columns + 1);
        let first_box = 1 | 0b11 << width | 1 << stride;
        let boxes = (0..board.cells()).map(|nth| first_box << (nth / width * stride + nth % width));
        Ok(Self {
            lines: board.rows * stride + width,
            boxes: boxes.collect(),
            has_key: spec.flag("key"),
            has_index: spec.flag("index"),
            has_tiers: spec.flag("tiers"),
            has_half_turn: spec.flag("turn"),
            has_longest_play: spec.flag("bounded"),
            version: spec.setting("version", |it| whole_number(it, "it", 0..=9))?.unwrap_or(0),
        })
    }

    fn start(&self) -> Position {
        (0, 0)
    }

    fn moves(&self, &(drawn, lead): &Position, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        (0..self.lines).map(|nth| 1 << nth).filter(|line| drawn & line == 0).try_for_each(|line| {
            let closed = self.boxes.iter().filter(|&&sides| sides & !drawn == line).count() as i8;
            visit(closed, &(drawn | line, if closed > 0 { lead + closed } else { -lead }))
        })
    }

    fn keeps_turn(&self, _: &Position, &closed: &i8) -> bool {
        closed > 0
    }

    fn ending(&self, &(_, lead): &Position) -> Outcome {
        [Outcome::Loss, Outcome::Draw, Outcome::Win][(lead.signum() + 1) as usize]
    }

    fn parse(&self, text: &str) -> Result<Position> {
        let (drawn, lead) = text.split_once(',').unwrap_or((text, "0"));
        match (u64::from_str_radix(drawn.trim(), 2), lead.trim().parse()) {
            (Ok(drawn), Ok(lead @ -16..=16)) if drawn >> self.lines == 0 => Ok((drawn, lead)),
            _ => Err(Error::bad_input("it must be a bit for each line, a comma and the lead")),
        }
    }

    fn write(&self, (drawn, lead): &Position) -> String {
        format!("{drawn:00$b},{lead}", self.lines)
    }

    fn key(&self) -> Option<impl Key<Position> + 'static> {
        let pack = |&(drawn, lead): &Position| drawn << 6 | (lead + 32) as u64;
        self.has_key.then_some((pack, |key: u64| (key >> 6, (key % 64) as i8 - 32)))
    }

    fn tier(&self, (drawn, _): &Position) -> u32 {
        if self.has_tiers { drawn.count_ones() } else { 0 }
    }

    fn symmetries(&self, &(drawn, lead): &Position, mut visit: impl FnMut(&Position)) {
        if self.has_half_turn {
            visit(&(drawn.reverse_bits() >> (64 - self.lines), lead));
        }
    }

    fn longest_play(&self) -> Option<u64> {
        self.has_longest_play.then_some(self.lines as u64)
    }

    fn version(&self) -> u32 {
        self.version as u32
    }

    fn index(&self) -> Option<impl Index<Position> + 'static> {
        self.has_index.then(|| {
            // Where it is allowed, the finished positions are left out.
            let sets = (1 << self.lines) - u64::from(self.has_longest_play && !self.has_tiers);
            let mut positions = Vec::new();
            for drawn in 0..sets {
                let closed = self.boxes.iter().filter(|&&sides| sides & !drawn == 0).count() as i8;
                positions.extend((-closed..=closed).map(|lead| (drawn, lead)));
            }
            positions.sort_by_key(by_tier);
            Listed { positions, has_tiers: self.has_tiers }
        })
    }

    fn write_move(&self, closed: &i8, reached: &Position) -> String {
        format!("{:b}+{closed}", reached.0)
    }

    fn diagram(&self, (drawn, _): &Position) -> Option<Diagram> {
        let shown = |line| if drawn >> line & 1 == 1 { Cell::Covered } else { Cell::Empty };
        Some(Diagram::new(Board { rows: 1, columns: self.lines }, shown))
    }

    fn stage(&self, (drawn, _): &Position) -> u64 {
        drawn.count_ones().into()
    }

    fn parse_numbers(&self, numbers: &[u64]) -> Result<Position> {
        self.parse(&format!("{:b}", numbers.first().unwrap_or(&0)))
    }
}

/// Checked by the compiler: the methods that this game leaves as they are.
#[allow(dead_code)]
fn other_methods(dots: &Dots, at: &Position) {
    let _: (bool, Option<[&'static str; 2]>) = (dots.is_misere(), dots.sides(at));
    let _: Vec<usize> = dots.cells_touched(at, &0);
    let _: [Option<Extent>; 2] = [dots.extent(), Some(Extent::new(1u64, 0u64))];
    dots.unmoves(at, |_: &Position| ());
}

fn by_tier(&(drawn, lead): &Position) -> (u32, u64, i8) {
    (drawn.count_ones(), drawn, lead)
}

/// Every position whose lead is at most the boxes closed, in order of the number of lines drawn.
struct Listed {
    positions: Vec<Position>,
    has_tiers: bool,
}

impl Index<Position> for Listed {
    fn slots(&self) -> u64 {
        self.positions.len() as u64
    }

    fn slot(&self, position: &Position) -> Option<u64> {
        self.positions.binary_search_by_key(&by_tier(position), by_tier).ok().map(|it| it as u64)
    }

    fn position(&self, slot: u64) -> Option<Position> {
        Some(self.positions[slot as usize])
    }

    fn tiers(&self) -> Vec<u64> {
        let last = if self.has_tiers { by_tier(self.positions.last().unwrap()).0 } else { 0 };
        let first_slot = |tier| self.positions.partition_point(|it| by_tier(it).0 < tier) as u64;
        (0..=last).map(first_slot).collect()
    }
}
