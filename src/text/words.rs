//! Numbers, lists, sizes and names, however they are typed.

use crate::error::{Error, Result};

/// Lower case with ASCII in place of the look-alikes that keyboards and word processors produce,
/// and without the spaces, quotes and brackets around the whole.
pub(crate) fn normalise(text: &str) -> String {
    let plain = if text.is_ascii() { plain(text) } else { plain(&text.replace('…', "...")) };
    let mut inner = plain.trim();
    while let Some(unwrapped) = unwrap_once(inner) {
        inner = unwrapped.trim();
    }
    if inner.len() == plain.len() { plain } else { inner.to_owned() }
}

/// Like `normalise`, for text in which brackets have a meaning.
pub(crate) fn plain(text: &str) -> String {
    // Most text has nothing to replace, and a batch has millions of lines of it.
    if is_plain_ascii(text) {
        return text.to_ascii_lowercase();
    }
    text.chars().filter_map(ascii_twin).flat_map(char::to_lowercase).collect()
}

/// Whether it is all ASCII, with no control character. It does not stop early, and so is vectorised.
pub(crate) fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
}

fn ascii_twin(letter: char) -> Option<char> {
    Some(match letter {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{300}'..='\u{36f}' => return None,
        '×' | '✕' | '✖' => 'x',
        'è' | 'é' | 'È' | 'É' => 'e',
        '‐'..='―' | '−' => '-',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '！'..='～' => char::from(u32::from(letter).wrapping_sub(0xfee0) as u8),
        '\r' | '\n' => '\n',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    })
}

fn unwrap_once(text: &str) -> Option<&str> {
    [('"', '"'), ('\'', '\''), ('(', ')'), ('[', ']'), ('{', '}')].iter().find_map(
        |&(open, close)| {
            let inner = text.strip_prefix(open)?.strip_suffix(close)?;
            (!inner.contains([open, close])).then_some(inner)
        },
    )
}

/// A user's text for a message: quoted, cut short, with control characters made visible.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut quoted = String::from("`");
    for letter in text.chars().take(SHOWN) {
        if letter.is_control() {
            quoted.extend(letter.escape_default());
        } else {
            quoted.push(letter);
        }
    }
    quoted + if text.chars().nth(SHOWN).is_some() { "...`" } else { "`" }
}

/// A whole number in normalised text: `1234`, `1,234`, `1_234`, `1 234`, `1234.0` or `1e6`.
pub(crate) fn number(text: &str) -> Result<u64> {
    let text = text.trim();
    let not_whole = || Error::bad_input(format!("{} is not a whole number from 0 up", quote(text)));
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    let (mantissa, exponent) = match unsigned.split_once('e') {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<u8>().map_err(|_| not_whole())?),
        None => (unsigned, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if exponent == 0 && fraction.len() == 3 {
        return Err(Error::bad_input(format!(
            "the point in {} may mark decimals or thousands; write plain digits",
            quote(text)
        )));
    }
    let groups: Vec<&str> = whole.split([',', '_', ' ', '\'']).collect();
    let grouped_by_three = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let fraction = fraction.trim_end_matches('0');
    let zeros = usize::from(exponent).checked_sub(fraction.len()).ok_or_else(not_whole)?;
    let digits = groups.concat() + fraction + &"0".repeat(zeros);
    if groups[0].is_empty()
        || (groups.len() > 1 && !grouped_by_three)
        || !digits.bytes().all(|digit| digit.is_ascii_digit())
    {
        return Err(not_whole());
    }
    digits.parse().map_err(|_| Error::bad_input(format!("{} is too large", quote(text))))
}

/// A list of whole numbers in normalised text, split by commas, semicolons or white space.
pub(crate) fn numbers(text: &str) -> Result<Vec<u64>> {
    let is_separator = |letter: char| matches!(letter, ',' | ';');
    let listed = text.trim_end_matches(|letter: char| is_separator(letter) || letter == ' ');
    let mut list = Vec::new();
    for field in listed.split(is_separator) {
        if field.trim().is_empty() {
            return Err(Error::bad_input(format!("a number is missing in {}", quote(text))));
        }
        list.extend(field.split_whitespace());
    }
    refuse_leading_zero(&list)?;
    list.into_iter().map(number).collect()
}

/// In `1,000` or `1,05` the zero shows that one number was meant. A list that is padded to one
/// width, such as `10,08,03`, is let through, unless that is the width of thousands.
pub(crate) fn refuse_leading_zero(list: &[&str]) -> Result<()> {
    let has_zero = |word: &str| matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let Some(pair) = list.windows(2).find(|pair| has_zero(pair[1])) else { return Ok(()) };
    let width = list[0].len();
    if list.iter().all(|word| word.len() == width) && (width != 3 || has_zero(list[0])) {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "{} has a leading zero, so {} may be one number or two; write each in plain digits",
        quote(pair[1]),
        quote(&pair.join(","))
    )))
}

/// The sides of a board in normalised text, such as `4x5` or `3 x 3 x 3`.
pub(crate) fn dimensions(text: &str) -> Result<Vec<u64>> {
    text.replace("by", "x").split(['x', '*']).map(number).collect()
}

/// The name that `typed` was most likely meant to be, if any is close.
pub(crate) fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).collect();
    names
        .map(|name| (strsim::jaro_winkler(&typed, name), name))
        .filter(|&(likeness, _)| likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// A file's name as it ends a spec. A closing quote has gone with those round the whole spec.
pub(crate) fn as_path(text: &str) -> &str {
    text.trim().trim_start_matches(['"', '\'', '“'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_their_usual_spellings() {
        for typed in
            ["12000", " 12,000 ", "12_000", "12 000", "+12000", "12000.0", "1.2e4", "012000"]
        {
            assert_eq!(number(typed).unwrap(), 12_000, "{typed}");
        }
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for typed in ["", "-1", "1.5", "12.000", "1,2", "1234,567", "1e99", "1e-2", "ten", ".0"] {
            assert!(number(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn lists_take_any_separator_and_wrapping() {
        for typed in ["7,7,3", "(7, 7, 3)", "\"[7 7 3]\"", "7;7;3;", "7\r\n7\r\n3", "７，７，３"]
        {
            assert_eq!(numbers(&normalise(typed)).unwrap(), [7, 7, 3], "{typed}");
        }
        assert!(numbers("7,,3").is_err());
    }

    #[test]
    fn a_list_that_may_be_one_number_is_refused() {
        for typed in ["1,000", "1,000,2,000", "100,000", "1 000", "7,1,050", "1,05"] {
            assert!(numbers(typed).unwrap_err().to_string().contains("leading zero"), "{typed}");
        }
        for (typed, list) in
            [("2,500", [2, 500]), ("10,08", [10, 8]), ("007,003", [7, 3]), ("3,0", [3, 0])]
        {
            assert_eq!(numbers(typed).unwrap(), list);
        }
    }

    #[test]
    fn quoted_text_cannot_drive_a_terminal() {
        assert_eq!(quote("a\u{1b}[2J"), "`a\\u{1b}[2J`");
        assert!(quote(&"x".repeat(1000)).len() < 70);
    }
}
