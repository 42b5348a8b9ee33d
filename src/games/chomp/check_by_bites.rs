//! Checking a table of Chomp's nimbers or distances, a shape at a time but with no shape made for
//! a bite. A slot is a sum with a term for each row, so a bite only changes some of the terms.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::index::ChompIndex;
use super::rules::{Chomp, Shape};
use crate::bits::with_bit_instructions;
use crate::error::Result;
use crate::game::{Metric, ending_of};
use crate::metric::Counts;
use crate::model::{Finding, FullCheck, Holder};
use crate::table::{Decoded, Layout};

const PART_SLOTS: u64 = 1 << 14;

pub(super) struct BiteCheck<'a> {
    index: &'a ChompIndex,
    codes: Arc<Decoded>,
    metric: Metric,
    /// That of the poison alone.
    ending: Option<u64>,
}

impl<'a> BiteCheck<'a> {
    pub(super) fn new(game: &Chomp, Holder { metric, index, codes, .. }: Holder<'a>) -> Self {
        let ending = metric.code_of_ending(ending_of(game, &Shape::from_slice(&[1]))).ok();
        Self { index: index.get(), codes: Decoded::new(codes, 0).into(), metric, ending }
    }

    /// Replaces `found` by the code after each bite of the shape in a slot.
    #[inline(always)]
    fn codes_after(&self, slot: u64, shape: &Shape, found: &mut Vec<u64>) -> Result<()> {
        let index = self.index;
        found.clear();
        // By the columns that it keeps: where a bite leads in the row in hand.
        let mut reached = SmallVec::<[u64; 32]>::from_elem(slot, shape[0] as usize);
        for (row, &length) in shape.iter().enumerate().rev() {
            let (terms, length) = (index.terms(index.rows - row), length as usize);
            let lost = terms[length];
            reached.iter_mut().zip(&terms[..length]).for_each(|(it, kept)| *it -= lost - kept);
            // Nobody bites the poison.
            found.extend_from_slice(&reached[usize::from(row == 0)..length]);
        }
        self.codes.get_each(found)
    }

    /// To the shape in the next slot: the last row that can grow does, and those after it go.
    #[inline(always)]
    fn advance(&self, shape: &mut Shape) {
        shape.extend((shape.len() < self.index.rows).then_some(0));
        while let Some(length) = shape.pop() {
            if shape.last().is_none_or(|&before| length < before) {
                return shape.push(length + 1);
            }
        }
    }

    #[inline(always)]
    fn check_slots(&self, slots: Range<u64>) -> Result<Finding> {
        let (mut counts, mut found) = (Counts::default(), Vec::new());
        let mut shape = self.index.unrank(self.index.rows, slots.start - 1);
        for slot in slots {
            self.advance(&mut shape);
            self.codes_after(slot, &shape, &mut found)?;
            let expected = self.metric.back_up(found.iter().map(|&code| (code, false, 0)));
            let code = self.codes.get(slot)?;
            if expected.map(|it| it.or(self.ending)) != Ok(Some(code)) {
                return Ok(Finding::Wrong { slot });
            }
            counts = counts + self.metric.decode(code).outcome.counted(1);
        }
        Ok(Finding::Sound { stored: counts.positions(), counts })
    }
}

impl FullCheck for BiteCheck<'_> {
    fn parts(&self) -> u64 {
        self.index.slots().div_ceil(PART_SLOTS)
    }

    fn first_slot(&self, part: u64) -> u64 {
        part * PART_SLOTS
    }

    fn part_bytes(&self) -> u64 {
        16 * (self.index.rows * self.index.columns) as u64
    }

    fn decoded(&mut self) -> Option<&mut Arc<Decoded>> {
        Some(&mut self.codes)
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let slots = self.first_slot(part).max(1)..self.index.slots().min(self.first_slot(part + 1));
        with_bit_instructions(
            #[inline(always)]
            || self.check_slots(slots),
        )
    }
}
