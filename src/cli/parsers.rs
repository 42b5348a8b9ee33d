//! Reading the values of options, for every command.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::text::{normalise, number, range, signed_range};

/// A parser for the names of `choices`, in any letter case.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |typed| {
        choices
            .iter()
            .copied()
            .find(|&choice| name(choice).eq_ignore_ascii_case(&typed))
            .ok_or("no such choice")
    })
}

pub(super) fn parse_number(typed: &str) -> Result<u64, String> {
    number(&normalise(typed)).map_err(|error| error.to_string())
}

pub(super) fn parse_range(typed: &str) -> Result<RangeInclusive<u64>, String> {
    range(typed).map_err(|error| error.to_string())
}

pub(super) fn parse_signed_range(typed: &str) -> Result<RangeInclusive<i64>, String> {
    signed_range(typed).map_err(|error| error.to_string())
}

/// `K`, `M` and `G` are powers of 1024, as in Slurm and Docker; `kB`, `MB` and `GB` are powers of 1000.
pub(super) fn parse_bytes(typed: &str) -> Result<u64, String> {
    let is_decimal = typed.trim().ends_with(['b', 'B']);
    let sizes = if is_decimal {
        parse_size::Config::new()
    } else {
        parse_size::Config::new().with_binary()
    };
    sizes
        .parse_size(typed.trim())
        .map_err(|cause| format!("{cause}; write a size such as 512M or 2G"))
}

/// A number with a unit, in seconds if it has none, or `none` for no limit.
pub(super) fn parse_time(typed: &str) -> Result<Duration, String> {
    let typed = normalise(typed);
    let (count, unit) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
    let seconds = match unit {
        "none" if count.is_empty() => return Ok(Duration::MAX),
        "ms" => Some(0.001),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hour" | "hours" => Some(3600.0),
        _ => None,
    };
    let seconds = seconds.zip(count.trim().parse::<f64>().ok()).map(|(unit, count)| unit * count);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "write a time such as 500ms, 30s, 10m or 2h, or none".to_owned())
}
