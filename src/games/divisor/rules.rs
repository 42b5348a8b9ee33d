//! The divisor game: play starts at 2, and a move adds to the number one of its divisors, other
//! than itself. Going above the limit loses, so it is not offered as a move.

use std::ops::ControlFlow;

use crate::error::{Error, Result};
use crate::game::{About, Game, Spec, Visit};
use crate::model::TableIndex;
use crate::table::Layout;
use crate::text::{normalise, number};

pub(super) const START: u32 = 2;
const HIGHEST_LIMIT: u64 = 1_000_000_000;

/// Also its own index: the slot of a number is its distance from the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Divisor {
    pub(super) limit: u32,
}

impl Game for Divisor {
    type Position = u32;
    /// The divisor added.
    type Move = u32;

    const ABOUT: About = About::new("divisor:12345", "12")
        .spec("divisor:LIMIT")
        .aliases(&["divisors", "divisor-game"])
        .rules(
            "Play starts at 2. A move adds to the number one of its divisors, other than itself, \
             without going above the limit. Whoever cannot move loses.",
        )
        .notation("A position is the number. A move is the divisor added, such as +3.")
        .limits("Limits from 2 to a billion.")
        .stage("number reached");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self { limit: spec.number("the limit", START.into()..=HIGHEST_LIMIT)? as u32 })
    }

    fn start(&self) -> u32 {
        START
    }

    fn moves(&self, &number: &u32, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut add = |divisor: u32| match number + divisor {
            sum if divisor < number && sum <= self.limit => visit(divisor, &sum),
            _ => ControlFlow::Continue(()),
        };
        let mut large = Vec::new();
        for small in (1..=number.isqrt()).filter(|&small| number.is_multiple_of(small)) {
            add(small)?;
            large.extend((small * small < number).then_some(number / small));
        }
        large.into_iter().rev().try_for_each(add)
    }

    fn stage(&self, &number: &u32) -> u64 {
        number.into()
    }

    fn parse(&self, text: &str) -> Result<u32> {
        let number = number(normalise(text).trim_end_matches([',', ';']))?;
        let within = u32::try_from(number).ok().filter(|it| (START..=self.limit).contains(it));
        within.ok_or_else(|| {
            Error::bad_input(format!("the number must be from {START} to {}", self.limit))
        })
    }

    fn write(&self, number: &u32) -> String {
        number.to_string()
    }

    fn write_move(&self, divisor: &u32, _: &Self::Position) -> String {
        format!("+{divisor}")
    }
}

impl Layout for Divisor {
    fn slots(&self) -> u64 {
        (self.limit - START + 1).into()
    }

    fn block_slots(&self) -> usize {
        1 << 15
    }
}

impl TableIndex for Divisor {
    type Position = u32;

    fn moves_go_up(&self) -> bool {
        true
    }

    fn slot(&self, number: &u32) -> Result<Option<u64>> {
        Ok(Some((number - START).into()))
    }

    fn position(&self, slot: u64) -> Result<Option<u32>> {
        Ok(Some(slot as u32 + START))
    }
}
