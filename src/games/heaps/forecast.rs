//! How long an octal game's nimbers will take. A code does not show whether its rare values die
//! out, so a short trial measures what a heap costs and how fast that grows.

use super::code::Code;
use super::nimbers::Sequence;

/// About a tenth of a second.
const SPLITS_IN_TRIAL: u64 = 100_000_000;
const MOST_HEAPS_IN_TRIAL: usize = 300_000;
/// A split is cheapest when all are tried, since they are then read in order.
const SECONDS_A_SPLIT_IN_ORDER: f64 = 0.6e-9;
const SECONDS_A_SPLIT: f64 = 0.9e-9;
const SECONDS_A_HEAP: f64 = 250e-9;

/// The time that trying every split of every heap takes, which bounds any forecast.
pub(super) fn plain_seconds(code: &Code, last_heap: u32) -> f64 {
    code.splits().count() as f64 * f64::from(last_heap).powi(2) / 4.0 * SECONDS_A_SPLIT_IN_ORDER
}

pub(super) struct Forecast {
    heaps_tried: f64,
    splits_tried: f64,
    /// At the end of the trial.
    splits_a_heap: f64,
    /// The power of the heap's size by which that grows: 0 once no more heaps are rare, and 1 in a
    /// game with no common values.
    growth: f64,
    pub(super) is_periodic: bool,
}

impl Forecast {
    pub(super) fn new(code: &Code) -> Self {
        let (mut trial, mut samples) = (Sequence::new(code), vec![(0.0, 0.0)]);
        while trial.period.is_none()
            && trial.splits_tried < SPLITS_IN_TRIAL
            && trial.nimbers.len() <= MOST_HEAPS_IN_TRIAL
        {
            let Ok(()) = trial.grow(MOST_HEAPS_IN_TRIAL, |_| Ok::<_, std::convert::Infallible>(()));
            samples.push((trial.nimbers.len() as f64, trial.splits_tried as f64));
        }
        // Compares the last two stretches, each about 40% of the heaps up to its end.
        let [early, middle, last] =
            [17, 9, 1].map(|back| samples[samples.len().saturating_sub(back)]);
        let [(before, cost_before), (after, cost_after)] =
            [(early, middle), (middle, last)].map(|(from, to)| {
                ((from.0 + to.0) / 2.0, (to.1 - from.1 + 1.0) / (to.0 - from.0 + 1.0))
            });
        // A cost that still grows tends to grow faster, as more and more values turn rare.
        let growth = (1.5 * (cost_after / cost_before).log(after / before)).clamp(0.0, 1.0);
        Self {
            heaps_tried: last.0,
            splits_tried: last.1,
            splits_a_heap: cost_after * (last.0 / after).powf(growth),
            growth,
            is_periodic: trial.period.is_some(),
        }
    }

    /// A period that the trial did not reach may make it less.
    pub(super) fn seconds(&self, last_heap: u32) -> f64 {
        let reach = f64::from(last_heap) / self.heaps_tried;
        if reach <= 1.0 || self.is_periodic {
            return reach.min(1.0)
                * (self.splits_tried * SECONDS_A_SPLIT + self.heaps_tried * SECONDS_A_HEAP);
        }
        let power = self.growth + 1.0;
        let later = self.splits_a_heap * self.heaps_tried * (reach.powf(power) - 1.0) / power;
        (self.splits_tried + later) * SECONDS_A_SPLIT + f64::from(last_heap) * SECONDS_A_HEAP
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(code: &str, last_heap: u32) -> f64 {
        Forecast::new(&Code::parse(code).unwrap()).seconds(last_heap)
    }

    #[test]
    fn a_forecast_tells_periodic_sparse_and_dense_games_apart() {
        assert!(seconds("0.77", 1_000_000) < 0.01);
        assert!((0.1..2.0).contains(&seconds("0.16", 1_000_000)));
        assert!(seconds("0.007", 1_000_000) > 100.0);
    }
}
