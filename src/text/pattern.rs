//! Ranges of numbers, and specs with ranges in place of numbers, such as `cram:3x1..9`.

use std::ops::RangeInclusive;

use super::words::{normalise, number, quote};
use crate::error::{Error, Result};

const MOST_SIZES: u64 = 1_000_000;

/// With `..` for the other ways to write it.
fn with_plain_dots(text: &str) -> String {
    text.replace('…', "..").replace("...", "..").replace("..=", "..")
}

/// `A..B` with both ends included, `A..`, `..B` or one number.
pub(crate) fn range(text: &str) -> Result<RangeInclusive<u64>> {
    range_of(text, number, [0, u64::MAX])
}

/// The same, where a number may have a sign.
pub(crate) fn signed_range(text: &str) -> Result<RangeInclusive<i64>> {
    let signed = |text: &str| {
        let negated = text.trim().strip_prefix('-');
        let size = i64::try_from(number(negated.unwrap_or(text))?).unwrap_or(i64::MAX);
        Ok(if negated.is_some() { -size } else { size })
    };
    range_of(text, signed, [i64::MIN, i64::MAX])
}

fn range_of<N: Copy + Ord>(
    text: &str,
    number: impl Fn(&str) -> Result<N>,
    [least, most]: [N; 2],
) -> Result<RangeInclusive<N>> {
    let plain = normalise(&with_plain_dots(text));
    let range = match plain.split_once("..") {
        None if plain.trim_start_matches('-').contains('-') => {
            return Err(Error::bad_input("a range is written with dots, such as 3..7"));
        }
        None => number(&plain).map(|only| only..=only)?,
        Some((first, last)) => {
            let end =
                |text: &str, open| if text.trim().is_empty() { Ok(open) } else { number(text) };
            end(first, least)?..=end(last, most)?
        }
    };
    if range.is_empty() {
        return Err(Error::bad_input("a range runs from the smaller number to the larger"));
    }
    Ok(range)
}

pub(crate) struct Pattern {
    /// The text around the numbers that change. One range may fill several gaps.
    between: Vec<String>,
    pub(crate) ranges: Vec<RangeInclusive<u64>>,
}

impl Pattern {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let bad = |fault: &str| bad_pattern(text, fault, "coins:2..64");
        let is_digit = |letter: char| letter.is_ascii_digit();
        let plain = with_plain_dots(text);
        let mut pieces = plain.split("..");
        let (mut between, mut ranges) = (Vec::new(), Vec::new());
        let mut before = pieces.next().unwrap_or_default().to_owned();
        for after in pieces {
            let (left, right) = (before.trim_end(), after.trim_start());
            let (kept, rest) =
                (left.trim_end_matches(is_digit), right.trim_start_matches(is_digit));
            let (first, last) = (&left[kept.len()..], &right[..right.len() - rest.len()]);
            if first.is_empty() || last.is_empty() {
                // Not a range, but perhaps part of a path.
                before = format!("{before}..{after}");
                continue;
            }
            let end = |digits| number(digits).map_err(|cause| bad(&cause.to_string()));
            ranges.push(end(first)?..=end(last)?);
            between.push(kept.to_owned());
            before = rest.to_owned();
        }
        between.push(before);
        if !(1..=2).contains(&ranges.len()) {
            return Err(bad(
                "it needs one or two ranges, each written FIRST..LAST, or an N and --n",
            ));
        } else if ranges.iter().any(RangeInclusive::is_empty) {
            return Err(bad("a range runs from the smaller number to the larger"));
        }
        Self { between, ranges }.within_limit().map_err(|fault| bad(&fault))
    }

    /// A spec such as `cram:NxN`, in which every `N` that is no part of a word takes the same number.
    pub(crate) fn diagonal(text: &str, numbers: RangeInclusive<u64>) -> Result<Self> {
        let bad = |fault: &str| bad_pattern(text, fault, "cram:NxN --n 1..5");
        if Self::parse(text).is_ok() {
            return Err(bad("it has ranges of its own, and so takes no --n"));
        }
        let is_of_a_word = |letter: char| letter.is_alphabetic() && !"xX".contains(letter);
        let (mut between, mut start) = (Vec::new(), 0);
        for (at, _) in text.match_indices(['N', 'n']) {
            let (before, after) = (&text[..at], &text[at + 1..]);
            if !before.ends_with(is_of_a_word) && !after.starts_with(is_of_a_word) {
                between.push(text[start..at].to_owned());
                start = at + 1;
            }
        }
        if between.is_empty() {
            return Err(bad("it has no N for --n to fill"));
        }
        between.push(text[start..].to_owned());
        Self { between, ranges: vec![numbers] }.within_limit().map_err(|fault| bad(&fault))
    }

    fn within_limit(self) -> Result<Self, String> {
        let count = |range: &RangeInclusive<u64>| (range.end() - range.start()).saturating_add(1);
        if self.ranges.iter().map(count).fold(1, u64::saturating_mul) > MOST_SIZES {
            return Err(format!("a scan is limited to {MOST_SIZES} sizes"));
        }
        Ok(self)
    }

    /// Every choice of a number from each range, with the last changing fastest.
    pub(crate) fn sizes(&self) -> Vec<Vec<u64>> {
        self.ranges.iter().fold(vec![Vec::new()], |sizes, range| {
            let longer = |size: &Vec<u64>| {
                range.clone().map(|it| [&size[..], &[it]].concat()).collect::<Vec<_>>()
            };
            sizes.iter().flat_map(longer).collect()
        })
    }

    pub(crate) fn spec(&self, size: &[u64]) -> String {
        let filled = size
            .iter()
            .cycle()
            .zip(&self.between[1..])
            .map(|(number, after)| format!("{number}{after}"));
        self.between[0].clone() + &filled.collect::<String>()
    }
}

fn bad_pattern(text: &str, fault: &str, example: &str) -> Error {
    Error::bad_input(format!("bad pattern {}: {fault}. A good one is {example}", quote(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn specs(text: &str) -> Result<String> {
        let pattern = Pattern::parse(text)?;
        Ok(pattern.sizes().iter().map(|size| pattern.spec(size)).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn ranges_are_filled_in_order() {
        for (pattern, expected) in [
            ("coins:9..11", "coins:9 coins:10 coins:11"),
            ("coins:9 … 10", "coins:9 coins:10"),
            ("cram:1..2x3..4", "cram:1x3 cram:1x4 cram:2x3 cram:2x4"),
            ("octal:1..2,code=0.77", "octal:1,code=0.77 octal:2,code=0.77"),
            ("graph:../g1..2.txt", "graph:../g1.txt graph:../g2.txt"),
        ] {
            assert_eq!(specs(pattern).unwrap(), expected);
        }
    }

    #[test]
    fn a_pattern_that_is_empty_or_vast_is_refused() {
        for pattern in
            ["coins:5", "coins:5..", "coins:9..2", "a:1..2x1..2x1..2", "a:0..18446744073709551615"]
        {
            assert!(specs(pattern).is_err(), "{pattern}");
        }
    }
}
