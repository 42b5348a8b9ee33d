//! Reads the values of a row of coins, from a list or from a file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::game::numbers::within;
use crate::text::{Lines, normalise, number, numbers, quote, read_records};

const MOST_COINS: u64 = 5000;
/// Keeps twice any total, and any lead added to it, within 63 bits.
const LARGEST_VALUE: u64 = 100_000_000_000_000;

/// Whether the text after the colon names a file. `./12` is one, and `12` is a coin.
pub(super) fn is_path(text: &str) -> bool {
    let is_listed = |letter: char| letter.is_ascii_digit() || ",;.+-_e \n".contains(letter);
    let text = normalise(text);
    !text.chars().all(is_listed) || text.starts_with('e')
}

pub(crate) fn coins_in(text: &str) -> Result<Vec<i64>> {
    if text.trim().is_empty() {
        return Err(Error::bad_input("the coins are missing"));
    }
    let mut coins = Vec::new();
    if is_path(text) {
        read_file(Path::new(text.trim().trim_start_matches(['"', '\'', '“'])), &mut coins)?;
    } else {
        numbers(&normalise(text))?.into_iter().try_for_each(|value| add(&mut coins, value))?;
    }
    if coins.is_empty() {
        return Err(Error::bad_input("the file has no coins; write one value a line"));
    }
    Ok(coins)
}

fn add(coins: &mut Vec<i64>, value: u64) -> Result<()> {
    if coins.len() as u64 == MOST_COINS {
        return Err(Error::bad_input(format!("a row is limited to {MOST_COINS} coins")));
    }
    coins.push(within("a coin's value", value, 0, LARGEST_VALUE)? as i64);
    Ok(())
}

/// Values may stand one a line or many. Among several lines, `1,250` could be one coin or two.
fn read_file(path: &Path, coins: &mut Vec<i64>) -> Result<()> {
    let (mut lines, mut doubt) = (0, None);
    let mut has_plain_list = false;
    read_records(Lines::open(path)?, &[&["value", "values", "coin", "coins"]], |record| {
        lines += 1;
        if record.fields.len() > 1 {
            match number(&normalise(record.text)) {
                Ok(_) => _ = doubt.get_or_insert_with(|| (record.line, quote(record.text))),
                Err(_) => has_plain_list |= record.fields.len() > 2,
            }
        }
        record.fields.iter().try_for_each(|field| add(coins, number(&normalise(field))?))
    })?;
    match doubt {
        Some((line, text)) if lines > 1 && !has_plain_list => Err(Error::bad_input(format!(
            "line {line}: {text} may be one coin or several; write one value a line, in plain digits"
        ))),
        _ => Ok(()),
    }
}
