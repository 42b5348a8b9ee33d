//! A game with cycles: a hunter and a hare take turns to step to a neighbouring cell of a square
//! field. The hunter wins by stepping onto the hare. A hare that is never caught has a draw.
//!
//! Try `cargo run --release --example pursuit -- probe pursuit:5,0,0,4,3,hunter --line`.

use std::{error::Error, fmt, process::ExitCode, str::FromStr};

use tablebase::Outcome;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Field {
    side: u8,
    hunter: (u8, u8),
    hare: (u8, u8),
    hare_to_move: bool,
}

impl tablebase::Rules for Field {
    const EXAMPLE: &str = "pursuit:5,0,0,4,3,hunter";
    const DESCRIPTION: &str = "A hunter chases a hare. A position is the field's side, the hunter's \
                               row and column from 0, the hare's, and who is to move.";

    fn moves(&self) -> Vec<Self> {
        let (row, column) = if self.hare_to_move { self.hare } else { self.hunter };
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let mut moves = Vec::with_capacity(4);
        for cell in [(up, column), (row + 1, column), (row, left), (row, column + 1)] {
            if self.hunter != self.hare && cell.0.max(cell.1) < self.side {
                let mut next = Field { hare_to_move: !self.hare_to_move, ..*self };
                *if self.hare_to_move { &mut next.hare } else { &mut next.hunter } = cell;
                moves.push(next);
            }
        }
        moves
    }

    fn ending(&self) -> Outcome {
        if self.hare_to_move { Outcome::Loss } else { Outcome::Win }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Field { side, hunter: (a, b), hare: (c, d), hare_to_move } = self;
        write!(out, "{side},{a},{b},{c},{d},{}", if *hare_to_move { "hare" } else { "hunter" })
    }
}

impl FromStr for Field {
    type Err = Box<dyn Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((numbers, mover @ ("hunter" | "hare"))) = text.rsplit_once(',') else {
            return Err("it must end in `,hunter` or `,hare`".into());
        };
        match numbers.split(',').map(str::parse).collect::<Result<Vec<u8>, _>>()?[..] {
            [side, a, b, c, d] if a.max(b).max(c).max(d) < side => {
                Ok(Field { side, hunter: (a, b), hare: (c, d), hare_to_move: mover == "hare" })
            }
            _ => Err("it needs a side and four smaller numbers".into()),
        }
    }
}

fn main() -> ExitCode {
    tablebase::run::<Field>()
}

#[test]
fn the_rules_pass_the_self_test() {
    tablebase::self_test::<Field>("pursuit:5,0,0,4,3,hunter").unwrap();
}
