//! Text as people type and save it. Every parser in the crate starts from these helpers, so that
//! ordinary variations are forgiven in one place.

mod brackets;
mod cells;
mod doubts;
mod format;
mod latex;
mod lines;
mod moves;
mod pattern;
mod positions;
mod records;
mod rows;
#[cfg(feature = "verify")]
mod sha256;
mod shell;
mod spreadsheet;
mod units;
mod urls;
mod words;

pub(crate) use brackets::is_attributes;
pub(crate) use cells::{Separator, has_odd_quotes, is_gap};
pub(crate) use doubts::{doubt, twin_doubt, twins};
pub(crate) use format::{Format, Record};
pub(crate) use latex::as_latex;
pub(crate) use lines::Lines;
pub(crate) use moves::move_named;
pub(crate) use pattern::{Pattern, range, signed_range};
pub(crate) use positions::{Batch, Entry};
#[cfg(feature = "verify")]
pub(crate) use sha256::Sha256;
pub(crate) use shell::{shell_word, table_arguments};
pub(crate) use spreadsheet::{as_text, write_error};
pub(crate) use units::{bytes, counted, duration, grouped, rounded};
pub(crate) use urls::{MANIFEST, link, url_in, without_password};
pub(crate) use words::{
    as_path, dimensions, is_plain_ascii, nearest, normalise, number, numbers, plain, quote,
    refuse_leading_zero,
};
