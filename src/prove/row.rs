//! Coins in a row: the first player keeps to the odd places or to the even, whichever hold more.
//!
//! The strategy is played against every reply. Plays that leave the same stretch are merged,
//! keeping the one that has paid the first player least.

use super::verdict::Verdict;

pub(super) fn parity(coins: &[i64]) -> Verdict {
    let total: i64 = coins.iter().sum();
    let mut failures = Vec::new();
    for (parity, places) in ["odd", "even"].into_iter().enumerate() {
        match least_takings(coins, parity) {
            Ok(least) if 2 * least >= total => {
                return Verdict::shown(format!(
                    "In this row of {} coins, keeping to the {places} places gives the first \
                     player {least} of {total} against every sequence of replies.",
                    coins.len()
                ));
            }
            Ok(least) => failures.push(format!("The {places} places give {least} of {total}.")),
            Err((first, last)) => failures.push(format!(
                "The first player can be left with coins {first} to {last}, where neither end is \
                 at an {places} place."
            )),
        }
    }
    Verdict::not_shown(failures.join(" "))
}

/// The least that the first player gets by taking only coins whose index has this `parity`, or the
/// places of a stretch that offers no such coin.
fn least_takings(coins: &[i64], parity: usize) -> Result<i64, (usize, usize)> {
    // By the stretch's first coin; all stretches of one turn have the same length.
    let mut takings = vec![Some(0)];
    for (turn, length) in (1..=coins.len()).rev().enumerate() {
        let mut next: Vec<Option<i64>> = vec![None; takings.len() + 1];
        for (first, &taken) in takings.iter().enumerate() {
            let Some(taken) = taken else { continue };
            let mut leave = |first: usize, taken: i64| {
                next[first] = Some(next[first].map_or(taken, |least| least.min(taken)));
            };
            let last = first + length - 1;
            if turn % 2 == 1 {
                leave(first, taken);
                leave(first + 1, taken);
            } else if first % 2 == parity {
                leave(first + 1, taken + coins[first]);
            } else if last % 2 == parity {
                leave(first, taken + coins[last]);
            } else {
                return Err((first + 1, last + 1));
            }
        }
        takings = next;
    }
    Ok(takings.into_iter().flatten().min().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_row_pays_the_sum_of_the_places_kept_to() {
        let mut random = fastrand::Rng::with_seed(1);
        for pairs in 1..30 {
            let coins: Vec<i64> = (0..2 * pairs).map(|_| random.i64(0..100)).collect();
            for parity in 0..2 {
                let sum = coins.iter().skip(parity).step_by(2).sum();
                assert_eq!(least_takings(&coins, parity), Ok(sum), "{coins:?}");
            }
            assert!(parity(&coins).shown, "{coins:?}");
        }
    }

    #[test]
    fn an_odd_row_lets_the_second_player_take_the_places_away() {
        let verdict = parity(&[1, 9, 1]);
        assert!(!verdict.shown);
        assert!(verdict.grounds.contains("coins 2 to 2"), "{}", verdict.grounds);
    }
}
