//! Wythoff's game: take any number from one of two heaps, or the same number from both.
//!
//! Try `cargo run --release --example wythoff -- probe wythoff:10,14`.

use std::{error::Error, fmt, process::ExitCode, str::FromStr};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Heaps(u16, u16);

impl tablebase::Rules for Heaps {
    const EXAMPLE: &str = "wythoff:10,14";

    fn moves(&self) -> Vec<Self> {
        let Heaps(a, b) = *self;
        let from_one = (0..a).map(|a| Heaps(a, b)).chain((0..b).map(|b| Heaps(a, b)));
        from_one.chain((1..=a.min(b)).map(|taken| Heaps(a - taken, b - taken))).collect()
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}", self.0, self.1)
    }
}

impl FromStr for Heaps {
    type Err = Box<dyn Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (a, b) = text.split_once(',').ok_or("two heaps are needed")?;
        Ok(Heaps(a.parse()?, b.parse()?))
    }
}

fn main() -> ExitCode {
    tablebase::run::<Heaps>()
}

#[test]
fn the_rules_pass_the_self_test() {
    tablebase::self_test::<Heaps>("wythoff:10,14").unwrap();
}
