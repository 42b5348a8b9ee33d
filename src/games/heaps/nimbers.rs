//! The nimbers of an octal game's heaps, from the smallest up.
//!
//! By the Guy-Smith theorem, nimbers that have period `p` from heap `s` up to heap
//! `2s + 2p + t - 1` keep it for ever, where `t` is the most that a move takes.

use super::octal::{LEAVES_NONE, LEAVES_ONE, LEAVES_TWO, Octal};
use super::period::Period;
use crate::error::Result;
use crate::slabs::Task;

impl Octal {
    pub(super) fn period(&self, nimbers: &[u32]) -> Option<Period> {
        // The theorem's halves must not be empty heaps, so a start of 0 counts as 1.
        let most_taken = self.digits.len() - 1;
        Period::proved_by(nimbers, |it| 2 * (it.start.max(1) + it.length) + most_taken)
    }

    /// The nimber of every heap. Once a period is proved, the rest are copies.
    pub(super) fn nimbers(&self, task: &Task) -> Result<Vec<u32>> {
        let (mut nimbers, mut period) = (vec![0], None);
        // The last heap with an option of each nimber. Its length is a power of two above them all.
        let mut offered_by = vec![0; 2];
        for heap in 1..=self.heap {
            let nimber = match period {
                Some(Period { length, .. }) => nimbers[nimbers.len() - length],
                None => self.next_nimber(&nimbers, &mut offered_by),
            };
            nimbers.push(nimber);
            if period.is_none() && heap.is_multiple_of(256) {
                period = self.period(&nimbers);
            }
            task.advance(1)?;
        }
        Ok(nimbers)
    }

    fn next_nimber(&self, nimbers: &[u32], offered_by: &mut Vec<u32>) -> u32 {
        let heap = nimbers.len() as u32;
        for (rest, &digit) in self.rests(heap) {
            let rest = rest as usize;
            if digit & if rest == 0 { LEAVES_NONE } else { LEAVES_ONE } != 0 {
                offered_by[nimbers[rest] as usize] = heap;
            }
            if digit & LEAVES_TWO != 0 && rest > 1 {
                for (part, other) in nimbers[1..=rest / 2].iter().zip(nimbers[..rest].iter().rev())
                {
                    offered_by[(part ^ other) as usize] = heap;
                }
            }
        }
        let nimber = offered_by.iter().take_while(|&&by| by == heap).count();
        if nimber == offered_by.len() {
            offered_by.resize(2 * nimber, 0);
        }
        nimber as u32
    }
}
