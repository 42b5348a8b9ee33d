//! Multiply: from 1, each move multiplies the number by 2 to 9. Reaching the target or more wins.

use std::ops::ControlFlow;

use crate::error::Result;
use crate::game::{About, Game, Index, Spec, Visit, whole_number};

pub(crate) struct Multiply {
    target: u64,
}

impl Game for Multiply {
    type Position = u64;
    type Move = u64;
    const ABOUT: About = About::new("multiply:1000", "56")
        .spec("multiply:TARGET")
        .aliases(&["multiplication"])
        .rules("From 1, each move multiplies by 2 to 9. Whoever reaches the target or more wins.")
        .notation("A position is the number. A move is the factor, such as *4.")
        .limits("Targets from 2 to 1,000,000,000.")
        .stage("number reached");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self { target: spec.number("the target", 2..=1_000_000_000)? })
    }

    fn start(&self) -> u64 {
        1
    }

    fn moves(&self, &number: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut factors = (2..10).rev().filter(|_| number < self.target);
        factors.try_for_each(|factor| visit(factor, &(number * factor)))
    }

    fn parse(&self, text: &str) -> Result<u64> {
        whole_number(text, "the number", 1..=(self.target - 1) * 9)
    }

    fn write(&self, number: &u64) -> String {
        number.to_string()
    }

    fn write_move(&self, factor: &u64, _: &u64) -> String {
        format!("*{factor}")
    }

    fn stage(&self, &number: &u64) -> u64 {
        number
    }

    fn index(&self) -> Option<impl Index<u64> + 'static> {
        Some(1..self.target)
    }

    fn longest_play(&self) -> Option<u64> {
        Some(u64::from(self.target.ilog2()) + 1)
    }
}
