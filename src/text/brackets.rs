//! Brackets in a row, as programs print lists and tuples. Those round a whole row are no part of it,
//! and any others hold a name together: `[(0, 0), (0, 1)]` has the names `(0, 0)` and `(0, 1)`.

use super::cells::{Separator, is_gap, quoted_name, words};

/// While a row is cut, a character within brackets is moved this far up, into a private-use plane.
const HIDDEN: u32 = 0xf_0000;

fn depth_change(letter: char) -> isize {
    isize::from(matches!(letter, '(' | '[' | '{')) - isize::from(matches!(letter, ')' | ']' | '}'))
}

/// How many brackets are open after each character.
fn depths(text: &str) -> impl Iterator<Item = isize> {
    text.chars().scan(0, |depth, letter| {
        *depth += depth_change(letter);
        Some(*depth)
    })
}

pub(super) fn has_lone_bracket(name: &str) -> bool {
    depths(name).try_fold(0, |_, depth| (depth >= 0).then_some(depth)) != Some(0)
}

/// What is within the brackets round a whole list. With a colon, it would be a dictionary.
pub(super) fn listed_in(row: &str) -> Option<&str> {
    let row = row.trim_matches(is_gap);
    let inner = row.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?;
    (!has_lone_bracket(inner) && !inner.contains(':')).then_some(inner)
}

/// Whether a field is what networkx writes after an edge: `{}` or `{'weight': 2}`.
pub(crate) fn is_attributes(field: &str) -> bool {
    field == "{}" || field.starts_with("{'") && field.contains("':")
}

/// The fields of a row, which is not cut within brackets.
pub(super) fn whole_fields(row: &str, separator: Separator) -> Vec<String> {
    let fields = separator.fields(row);
    if !fields.iter().any(|field| has_lone_bracket(field)) {
        return fields;
    }
    let moved = |code: Option<u32>, letter| code.and_then(char::from_u32).unwrap_or(letter);
    let (mut masked, mut depth) = (String::new(), 0);
    for (word, gap) in words(row) {
        let is_quoted = quoted_name(word).is_some();
        for letter in word.chars().chain(gap.chars()) {
            depth += if is_quoted { 0 } else { depth_change(letter) };
            let is_hidden = depth > 0 && (is_gap(letter) || letter.is_ascii());
            masked.push(moved(is_hidden.then(|| u32::from(letter) + HIDDEN), letter));
        }
    }
    if depth != 0 {
        return fields;
    }
    let shown = |letter| moved(u32::from(letter).checked_sub(HIDDEN), letter);
    separator.fields(&masked).iter().map(|field| field.chars().map(shown).collect()).collect()
}
