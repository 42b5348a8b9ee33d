//! Periods of the values of single heaps, where finitely many values prove them for all.

use serde_json::{Value as Json, json};

/// Heap `n + length` is worth the same as heap `n`, for every `n` from `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Period {
    pub(super) start: usize,
    pub(super) length: usize,
}

impl Period {
    /// The shortest period that `values` prove, from its earliest start. `heaps_needed` says how
    /// many values must follow a period before the game's rules keep it for ever.
    pub(super) fn proved_by<T: PartialEq>(
        values: &[T],
        heaps_needed: impl Fn(Self) -> usize,
    ) -> Option<Self> {
        let repeats = repeats_from_the_end(values);
        let period = |length| Self { start: values.len() - length - repeats[length], length };
        (1..values.len()).map(period).find(|&period| heaps_needed(period) <= values.len())
    }

    /// What `info` says of the period of the `values` ("nimbers", "outcomes").
    pub(super) fn facts(period: Option<Self>, values: &str) -> Vec<(&'static str, Json)> {
        match period {
            Some(Self { start, length }) => vec![
                ("period", json!(length)),
                ("period_from", json!(start)),
                ("period_of", json!(values)),
            ],
            None => vec![("period", Json::Null)],
        }
    }
}

/// For each shift, how many of the last values equal those that much earlier. This is the Z
/// algorithm, run backward, so it takes linear time.
fn repeats_from_the_end<T: PartialEq>(values: &[T]) -> Vec<usize> {
    let from_end = |back: usize| &values[values.len() - 1 - back];
    let mut repeats = vec![0; values.len()];
    // The shift whose match has reached furthest so far, and where it stopped.
    let (mut best, mut reach) = (0, 0);
    for shift in 1..values.len() {
        let mut count = if shift < reach { repeats[shift - best].min(reach - shift) } else { 0 };
        while shift + count < values.len() && from_end(count) == from_end(shift + count) {
            count += 1;
        }
        repeats[shift] = count;
        if shift + count > reach {
            (best, reach) = (shift, shift + count);
        }
    }
    repeats
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_match_a_plain_count() {
        let mut random = fastrand::Rng::with_seed(2);
        for length in 0..200 {
            let values: Vec<bool> = (0..length).map(|_| random.u8(..5) == 0).collect();
            for (shift, &count) in repeats_from_the_end(&values).iter().enumerate().skip(1) {
                let pairs = values.iter().rev().zip(values.iter().rev().skip(shift));
                assert_eq!(count, pairs.take_while(|(a, b)| a == b).count());
            }
        }
    }
}
