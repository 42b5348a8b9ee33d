//! The Hackenbush puzzles.

use std::io::Write;

use tempfile::NamedTempFile;

use super::evidence::{Evidence, Solution, best_moves, require};
use crate::error::{Error, Result};
use crate::game::{Answer, Outcome};
use crate::values::{Value, stalk_for};

/// A house with a chimney, as a list of edges.
const GREEN_HOUSE: &str =
    "G a green; G b green; a b green; a c green; b c green; c d green; d e green";
/// The same house in three colours.
const MIXED_HOUSE: &str = "G a blue; G b red; a b green; a c red; b c blue; c d green; d e red";

/// Drawings are read from files, so `read` is given the path of a temporary one.
fn with_file<T>(edges: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let unwritable = |cause| Error::io("write", &std::env::temp_dir(), cause);
    let mut file = NamedTempFile::new().map_err(unwritable)?;
    file.write_all(edges.replace("; ", "\n").as_bytes()).map_err(unwritable)?;
    read(&file.path().to_string_lossy())
}

fn value_in(answer: &Answer) -> &str {
    answer.extra["value"].as_str().unwrap_or_default()
}

fn value_of_stalk(evidence: &Evidence, stalk: &str) -> Result<Value> {
    value_in(&evidence.probe(&format!("hackenbush:{stalk}"), None)?).parse()
}

fn red_first(evidence: &Evidence, edges: &str, method: &str) -> Result<Solution> {
    let answer =
        with_file(edges, |path| evidence.probe(&format!("hackenbush:{path}"), Some("start:red")))?;
    let result = if answer.outcome == Outcome::Win { "wins" } else { "loses" };
    Ok(Solution {
        answer: format!(
            "Red {result} the drawing ({edges}), whose value is {}.",
            value_in(&answer)
        ),
        first_move: best_moves(&answer).map(|edges| format!("cut edge {edges}")),
        method: format!("probe hackenbush:FILE start:red, {method}."),
    })
}

pub(super) fn green(evidence: &Evidence) -> Result<Solution> {
    red_first(evidence, GREEN_HOUSE, "which fuses the cycles and folds the tree that is left")
}

pub(super) fn mixed(evidence: &Evidence) -> Result<Solution> {
    red_first(evidence, MIXED_HOUSE, "which finds the canonical form by search")
}

pub(super) fn mirror(evidence: &Evidence) -> Result<Solution> {
    let proof = with_file(MIXED_HOUSE, |path| {
        Ok(evidence.proved(&format!("hackenbush-mirror:{path}"))?.replace(path, "FILE"))
    })?;
    Ok(Solution {
        answer: "The second player wins, by copying each cut in the other half.".to_owned(),
        first_move: None,
        method: format!("for the mixed graph, {proof}"),
    })
}

/// The stalk for `value`, checked by valuing it as a drawing.
fn checked_stalk(evidence: &Evidence, value: &str) -> Result<String> {
    let stalk = stalk_for(value)?;
    let is_right = value_of_stalk(evidence, &stalk)? == value.parse()?;
    require(is_right, format_args!("the stalk {stalk} is not worth {value}"))?;
    Ok(stalk)
}

pub(super) fn eighths(evidence: &Evidence) -> Result<Solution> {
    let named = |eighths| {
        let value = format!("{eighths}/8");
        Ok(format!("{} is {}", value.parse::<Value>()?, checked_stalk(evidence, &value)?))
    };
    let stalks: Vec<_> = (1..8).map(named).collect::<Result<_>>()?;
    Ok(Solution {
        answer: format!("From the ground up, {}.", stalks.join(", ")),
        first_move: None,
        method: "stalk VALUE, with each stalk then valued as a drawing.".to_owned(),
    })
}

pub(super) fn fractions(evidence: &Evidence) -> Result<Solution> {
    const LARGEST: usize = 12;
    for (n, m) in (0..=LARGEST).flat_map(|n| (0..=LARGEST).map(move |m| (n, m))) {
        let stalk = checked_stalk(evidence, &format!("{}/{}", (n << m) + 1, 1 << m))?;
        let fits = stalk == "B".repeat(n + 1) + &"R".repeat(m);
        require(fits, format_args!("the stalk for n = {n} and m = {m} is {stalk}"))?;
    }
    Ok(Solution {
        answer: "n + 1 blue edges, then m red ones.".to_owned(),
        first_move: None,
        method: format!("stalk VALUE for n and m up to {LARGEST}, each then valued as a drawing."),
    })
}

pub(super) fn no_number(evidence: &Evidence) -> Result<Solution> {
    let mut found = Vec::new();
    for stalk in ["B", "R", "G", "BR", "BG", "GB"] {
        let value = value_of_stalk(evidence, stalk)?;
        if !value.is_number() {
            found.push(format!("{stalk} is worth {value}"));
        }
    }
    Ok(Solution {
        answer: format!("These stalks equal no number: {}.", found.join(", ")),
        first_move: None,
        method: "probe hackenbush:STALK, which gives the canonical form.".to_owned(),
    })
}
