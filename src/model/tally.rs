//! Counts of positions by value and by stage, as they are gathered from the parts of a table.

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::metric::{Counts, Metric, Value};

/// Past this many stages, neighbours are counted together, so that memory stays flat.
const MOST_STAGES: usize = 1 << 20;
const MOST_VALUES: usize = 10_000_000;

/// Counts one of the numbered parts of a table.
pub(crate) type CountPart<'a> = &'a (dyn Fn(u64, &mut Tally) -> Result<()> + Sync);

/// Counts so many parts on all cores, and adds them up.
pub(crate) type CountParts<'a> = &'a dyn Fn(u64, CountPart) -> Result<Tally>;

/// The positions that have one value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Group {
    pub(crate) positions: u64,
    /// The least slot among them, if any was given.
    pub(crate) example: Option<u64>,
}

/// Its totals do not depend on the order in which positions are added.
pub(crate) struct Tally {
    metric: Metric,
    pub(crate) by_value: HashMap<Value, Group>,
    /// By the stage, without its lowest `band_bits`.
    pub(crate) by_band: HashMap<u64, Counts>,
    pub(crate) band_bits: u32,
}

impl Tally {
    /// Values that `metric` does not tell apart are counted together.
    pub(crate) fn new(metric: Metric) -> Self {
        Self { metric, by_value: HashMap::default(), by_band: HashMap::default(), band_bits: 0 }
    }

    /// Adds `positions` positions, one of which may be in the slot `example`.
    pub(crate) fn add(&mut self, stage: u64, value: Value, positions: u64, example: Option<u64>) {
        if positions > 0 {
            self.add_group(value.only(self.metric), Group { positions, example });
            self.add_counts(stage, value.outcome.counted(positions));
        }
    }

    pub(crate) fn merge(&mut self, other: Self) -> Result<()> {
        while self.band_bits < other.band_bits {
            self.widen_bands();
        }
        other.by_value.into_iter().for_each(|(value, group)| self.add_group(value, group));
        for (band, counts) in other.by_band {
            self.add_counts(band << other.band_bits, counts);
        }
        if self.by_value.len() > MOST_VALUES {
            return Err(Error::bad_input(format!(
                "counts are limited to {MOST_VALUES} different values; count by outcome, or choose \
                 a smaller size"
            )));
        }
        Ok(())
    }

    fn add_group(&mut self, value: Value, Group { positions, example }: Group) {
        let group = self.by_value.entry(value).or_default();
        group.positions += positions;
        group.example = group.example.into_iter().chain(example).min();
    }

    fn add_counts(&mut self, stage: u64, counts: Counts) {
        let band = self.by_band.entry(stage >> self.band_bits).or_default();
        *band = *band + counts;
        while self.by_band.len() > MOST_STAGES {
            self.widen_bands();
        }
    }

    #[cold]
    fn widen_bands(&mut self) {
        self.band_bits += 1;
        for (band, counts) in std::mem::take(&mut self.by_band) {
            let wider = self.by_band.entry(band / 2).or_default();
            *wider = *wider + counts;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Outcome;

    #[test]
    fn too_many_stages_are_gathered_into_bands_and_none_is_lost() {
        let [mut many, mut few] = [Metric::Outcome; 2].map(Tally::new);
        (0..=MOST_STAGES as u64).for_each(|stage| many.add(stage, Outcome::Win.into(), 1, None));
        few.add(7, Outcome::Loss.into(), 5, Some(3));
        few.merge(many).unwrap();
        assert_eq!((few.band_bits, few.by_band.len()), (1, MOST_STAGES / 2 + 1));
        assert_eq!(few.by_band[&3], Counts { wins: 2, losses: 5, draws: 0 });
    }
}
