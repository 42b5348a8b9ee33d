//! A spec, `game:size[,option]`, taken apart.

use crate::error::{Error, Result};
use crate::text::{dimensions, nearest, normalise, quote};

const LONGEST_SPEC: usize = 1 << 20;

pub(crate) struct Spec {
    /// The game's name as [`Spec::name_key`] gives it; the catalogue replaces it by the proper one.
    pub(crate) name: String,
    /// Everything after the colon, as typed, for games that name a file.
    pub(crate) raw: String,
    /// Normalised, up to the first option.
    pub(crate) size: String,
    /// Normalised, without spaces.
    pub(crate) options: Vec<String>,
}

impl Spec {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.len() > LONGEST_SPEC {
            return Err(Error::bad_input(format!("a spec is limited to {LONGEST_SPEC} bytes")));
        }
        let text = text.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\"'“”".contains(it));
        let (name, raw) = text.split_once([':', '：']).unwrap_or_else(|| {
            text.split_at(text.find(|it: char| it.is_ascii_digit()).unwrap_or(text.len()))
        });
        let rest = normalise(raw);
        let starts_word = |three: &[u8]| three.iter().all(u8::is_ascii_alphabetic);
        let (size, options) =
            rest.split_at(rest.as_bytes().windows(3).position(starts_word).unwrap_or(rest.len()));
        let is_separator = |letter: char| ",;:".contains(letter);
        let options = options.split(is_separator).map(|option| option.replace(' ', ""));
        let mut options: Vec<String> = options.filter(|option| !option.is_empty()).collect();
        let mut name = Self::name_key(name);
        if let Some(game) = name.strip_prefix("misere").filter(|game| !game.is_empty()) {
            name = game.to_owned();
            options.push("misere".to_owned());
        }
        let size = size.trim_end_matches(|letter| is_separator(letter) || letter == ' ').to_owned();
        Ok(Self { name, raw: raw.trim().to_owned(), size, options })
    }

    /// A name without the marks that people may or may not put between its words.
    pub(crate) fn name_key(name: &str) -> String {
        normalise(name).replace([' ', '-', '_', '\''], "")
    }

    /// Which of `names` are among the options. Any other option is an error.
    pub(crate) fn flags<const N: usize>(&self, names: [&str; N]) -> Result<[bool; N]> {
        let has = |name: &str| self.options.iter().any(|option| option == name);
        if has("normal") && has("misere") {
            return Err(Error::bad_input("play is either normal or misere, not both"));
        }
        let is_known = |option: &str| option == "normal" || names.contains(&option);
        let Some(unknown) = self.options.iter().find(|option| !is_known(option)) else {
            return Ok(names.map(has));
        };
        let hint = match nearest(unknown, names.into_iter()) {
            Some(name) => format!(" (did you mean `{name}`?)"),
            None if N == 0 => " (it has none)".to_owned(),
            None => format!(" (it has {})", names.join(", ")),
        };
        Err(Error::bad_input(format!("{} has no option {}{hint}", self.name, quote(unknown))))
    }

    /// The size, which must be there.
    pub(crate) fn size(&self) -> Result<&str> {
        if self.size.is_empty() {
            Err(Error::bad_input("the size is missing"))
        } else {
            Ok(&self.size)
        }
    }

    /// The rows and columns of a board whose sides are at most `longest`.
    pub(crate) fn board(&self, longest: u64) -> Result<(usize, usize)> {
        match dimensions(self.size()?)?[..] {
            [0, _] | [_, 0] => {
                Err(Error::bad_input("a board needs at least one row and one column"))
            }
            [rows, columns] if rows.max(columns) <= longest => {
                Ok((rows as usize, columns as usize))
            }
            [_, _] => Err(Error::bad_input(format!("a side is limited to {longest}"))),
            _ => Err(Error::bad_input("the size must be ROWSxCOLUMNS")),
        }
    }
}
