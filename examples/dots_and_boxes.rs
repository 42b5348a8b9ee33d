//! Dots and Boxes: a move draws one side of a box, and whoever closes a box scores it and moves
//! again. `docs/your-own-game.md` builds this file step by step.
//!
//! Try `cargo run --release --example dots_and_boxes -- probe dots:2x2 --metric score`.

use std::ops::ControlFlow;

use tablebase::game::{About, Bounds, Game, Index, Spec, Visit};
use tablebase::{Error, Result};

/// The lines are numbered in reading order, and a box is the set of its four.
pub(crate) struct Dots {
    lines: usize,
    boxes: Vec<u64>,
}

impl Game for Dots {
    /// The set of lines drawn, and the mover's lead in boxes.
    type Position = (u64, i8);
    /// The boxes that it closes.
    type Move = i8;
    const ABOUT: About = About::new("dots:2x2", "000000001101,0");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let board = spec.board(4)?;
        let (width, stride) = (board.columns, 2 * board.columns + 1);
        let first_box = 1 | 0b11 << width | 1 << stride;
        let boxes = (0..board.cells()).map(|nth| first_box << (nth / width * stride + nth % width));
        Ok(Self { lines: board.rows * stride + width, boxes: boxes.collect() })
    }

    fn start(&self) -> (u64, i8) {
        (0, 0)
    }

    fn moves(&self, &(drawn, lead): &(u64, i8), mut visit: impl Visit<Self>) -> ControlFlow<()> {
        (0..self.lines).map(|nth| 1 << nth).filter(|line| drawn & line == 0).try_for_each(|line| {
            let closed = self.boxes.iter().filter(|&&sides| sides & !drawn == line).count() as i8;
            visit(closed, &(drawn | line, if closed > 0 { lead + closed } else { -lead }))
        })
    }

    fn keeps_turn(&self, _: &(u64, i8), &closed: &i8) -> bool {
        closed > 0
    }

    fn is_scored(&self) -> bool {
        true
    }

    fn points(&self, _: &(u64, i8), &closed: &i8) -> i64 {
        closed.into()
    }

    fn split_lead(&self, &(drawn, lead): &(u64, i8)) -> Option<(i64, (u64, i8))> {
        Some((lead.into(), (drawn, 0)))
    }

    fn parse(&self, text: &str) -> Result<(u64, i8)> {
        let (drawn, lead) = text.split_once(',').unwrap_or((text, "0"));
        match (u64::from_str_radix(drawn.trim(), 2), lead.trim().parse()) {
            (Ok(drawn), Ok(lead @ -16..=16)) if drawn >> self.lines == 0 => Ok((drawn, lead)),
            _ => Err(Error::bad_input("it must be a bit for each line, a comma and the lead")),
        }
    }

    fn write(&self, (drawn, lead): &(u64, i8)) -> String {
        format!("{drawn:00$b},{lead}", self.lines)
    }

    // The rest is for speed.

    fn index(&self) -> Option<impl Index<(u64, i8)> + 'static> {
        Some(Sets(self.lines))
    }

    /// First a move that closes a box, and last one that gives a box its third side.
    fn search_moves(
        &self,
        position: &(u64, i8),
        mut visit: impl FnMut(i8, &(u64, i8), i32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.moves(position, |closed, reached: &(u64, i8)| {
            let offered = self.boxes.iter().filter(|&sides| (sides & !reached.0).is_power_of_two());
            visit(closed, reached, if closed > 0 { 1 } else { -(offered.count() as i32) })
        })
    }

    fn bounds(&self, (drawn, _): &(u64, i8)) -> Bounds {
        let open = self.boxes.iter().filter(|&sides| sides & !drawn != 0).count() as i64;
        Bounds::score(-open..=open)
    }

    /// Half a turn of the board reverses the order of the lines.
    fn symmetries(&self, &(drawn, lead): &(u64, i8), mut visit: impl FnMut(&(u64, i8))) {
        visit(&(drawn.reverse_bits() >> (64 - self.lines), lead));
    }

    fn longest_play(&self) -> Option<u64> {
        Some(self.lines as u64)
    }
}

/// Every set of so many lines is its own slot.
struct Sets(usize);

impl Index<(u64, i8)> for Sets {
    fn slots(&self) -> u64 {
        1 << self.0
    }

    fn slot(&self, &(drawn, _): &(u64, i8)) -> Option<u64> {
        Some(drawn)
    }

    fn position(&self, drawn: u64) -> Option<(u64, i8)> {
        Some((drawn, 0))
    }
}

fn main() -> std::process::ExitCode {
    tablebase::run::<Dots>()
}

#[test]
fn the_rules_pass_the_self_test() {
    tablebase::self_test::<Dots>("dots:2x2").unwrap();
}

#[test]
fn the_second_player_takes_a_single_box_and_the_first_wins_three_of_four() {
    let folder = tempfile::tempdir().unwrap();
    let tables = tablebase::Tablebase::new(folder.path()).with_game::<Dots>();
    let tables = tables.metric(tablebase::Metric::Score);
    let score = |spec| tables.open(spec).unwrap().probe("start").unwrap().score;
    assert_eq!(["dots:1x1", "dots:2x2"].map(score), [Some(-1), Some(2)]);
}

#[test]
fn the_guide_shows_this_code() {
    // The benchmark has the steps that later ones replace.
    let files = [include_str!("dots_and_boxes.rs"), include_str!("../benches/guide.rs")];
    let code: Vec<_> = files.iter().flat_map(|file| file.lines()).map(str::trim).collect();
    for block in include_str!("../docs/your-own-game.md").split("```rust").skip(1) {
        for line in block.lines().take_while(|&line| line != "```").map(str::trim) {
            let is_there = code.iter().any(|it| it.trim_start_matches("pub(crate) ") == line);
            assert!(is_there || line.starts_with("use "), "{line}");
        }
    }
}
