//! Reads the values of a row of coins, from a list or from a file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::game::Spec;
use crate::game::numbers::within;
use crate::text::{
    Format, Lines, as_path, doubt, normalise, number, numbers, quote, refuse_leading_zero,
};

const MOST_COINS: u64 = 5000;
/// Keeps twice any total, and any lead added to it, within 63 bits.
const LARGEST_VALUE: u64 = 100_000_000_000_000;
const FORMAT: Format = Format::new(&[&["value", "values", "coinvalue", "coin", "coins"]]);

/// Whether the text after the colon names a file. `./12` is one, and `12` is a coin.
pub(super) fn is_path(text: &str) -> bool {
    let is_listed = |letter: char| letter.is_ascii_digit() || ",;.+-_e \n".contains(letter);
    let text = normalise(text);
    !text.chars().all(is_listed) || text.starts_with('e')
}

/// The coins that a spec lists or whose file it names.
pub(crate) fn coins_in(spec: &mut Spec) -> Result<Vec<i64>> {
    let text = &spec.text();
    if text.trim().is_empty() {
        return Err(Error::bad_input("the coins are missing"));
    }
    let mut coins = Vec::new();
    if is_path(text) {
        spec.allow_file()?;
        read_file(Path::new(as_path(text)), &mut coins)?;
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

/// Values may stand one a line or many.
fn read_file(path: &Path, coins: &mut Vec<i64>) -> Result<()> {
    let mut rows = Vec::new();
    let reading = FORMAT.read(Lines::open(path)?, &mut |record| {
        rows.push(Listed {
            line: record.line,
            text: normalise(record.text),
            fields: record.fields.to_vec(),
        });
        record.fields.iter().try_for_each(|field| add(coins, number(&normalise(field))?))
    })?;
    reading.refuse(|| doubt_about(&rows))
}

struct Listed {
    line: u64,
    text: String,
    fields: Vec<String>,
}

/// A row of several coins may be one number with a comma in it, or a coin after its row's number.
fn doubt_about(rows: &[Listed]) -> Option<Error> {
    let is_one_number = |row: &&Listed| row.fields.len() > 1 && number(&row.text).is_ok();
    let has_zero = |row: &Listed| {
        refuse_leading_zero(&Vec::from_iter(row.fields.iter().map(String::as_str))).is_err()
    };
    let has_plain_list = rows.iter().any(|row| row.fields.len() > 2 && !is_one_number(&row));
    let may_be_decimal = |row: &&Listed| row.fields.len() == 2 && row.text == row.fields.join(",");
    let decimal = rows.iter().find(may_be_decimal).filter(|_| !has_plain_list);
    let grouped = match rows.iter().find(|row| has_zero(row)) {
        Some(row) => decimal.filter(|it| it.line < row.line).or(Some(row)),
        None => rows.iter().find(is_one_number).filter(|_| rows.len() > 1 && !has_plain_list),
    };
    let (first, rest) = rows.split_first()?;
    let counts_from = |start: usize, rows: &[Listed]| {
        rows.len() > 1
            && (start..)
                .zip(rows)
                .all(|(count, row)| row.fields.len() == 2 && row.fields[0] == count.to_string())
    };
    let remedy = "put the header `value` over the column of coins";
    let one_or_several = |row: &Listed| {
        let fault = "may be one coin or several; write one whole value a line, in plain digits";
        doubt(row.line, format!("{} {fault}", quote(&row.text)), "several")
    };
    if let Some(row) = grouped {
        Some(one_or_several(row))
    } else if counts_from(0, rows) || counts_from(1, rows) || counts_from(0, rest) {
        Some(doubt(first.line, format!("the first column may number the lines; {remedy}"), "coins"))
    } else if (first.line, &*first.text) == (1, "0") && !rest.is_empty() {
        Some(doubt(1, format!("`0` may be the header that pandas writes; {remedy}"), "a coin"))
    } else {
        decimal.filter(|row| rows.len() > 1 || row.line > 1).map(one_or_several)
    }
}
