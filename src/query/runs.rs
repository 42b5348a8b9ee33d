//! The slots that a filter on the stage leaves worth reading, in order and in runs.

use std::ops::{Range, RangeInclusive};

use super::positions::Positions;

/// A run this short is read whole, since ruling out its parts would cost more.
const SHORTEST_SPLIT: u64 = 16;

/// The slots for one thread to read at a time.
pub(super) type Task = Vec<Range<u64>>;

pub(super) struct Runs {
    stages: Option<RangeInclusive<u64>>,
    /// The slots not yet handed out, the first ones last.
    ahead: Vec<Range<u64>>,
}

impl Runs {
    pub(super) fn new(slots: u64, stages: Option<RangeInclusive<u64>>) -> Self {
        Self { stages, ahead: std::iter::once(0..slots).collect() }
    }

    /// Up to so many `tasks`, of about `slots` slots each. None are left at the end.
    pub(super) fn take(&mut self, positions: &Positions, tasks: usize, slots: u64) -> Vec<Task> {
        let task = || {
            let (mut task, mut left) = (Task::new(), slots);
            while left > 0
                && let Some(run) = self.next_run(positions, left)
            {
                left -= run.end - run.start;
                task.push(run);
            }
            (!task.is_empty()).then_some(task)
        };
        std::iter::from_fn(task).take(tasks).collect()
    }

    fn next_run(&mut self, positions: &Positions, longest: u64) -> Option<Range<u64>> {
        loop {
            let Range { start, end } = self.ahead.pop()?;
            if start == end {
                continue;
            }
            if let Some(wanted) = &self.stages
                && let Some(found) = positions.stages_within(start..=end - 1)
            {
                if found.end() < wanted.start() || found.start() > wanted.end() {
                    continue;
                }
                let are_all_wanted = wanted.contains(found.start()) && wanted.contains(found.end());
                if !are_all_wanted && end - start > SHORTEST_SPLIT {
                    // At the roundest number, since many indexes give each bit a meaning.
                    let bit = (start ^ (end - 1)).ilog2();
                    let middle = (end - 1) >> bit << bit;
                    self.ahead.extend([middle..end, start..middle]);
                    continue;
                }
            }
            let cut = end.min(start + longest);
            self.ahead.push(cut..end);
            return Some(start..cut);
        }
    }
}
