//! A spec, `game:size[,option]`, taken apart for its game to read.
//!
//! The spec remembers what has been read. That gives its standard spelling, and lets any word that
//! was not read be refused, so that no game can drop one.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use super::about::About;
use super::grid::Board;
use super::numbers::whole_number;
use crate::error::{Error, Result};
use crate::text::{as_path, dimensions, nearest, normalise, quote};

const LONGEST_SPEC: usize = 1 << 20;
/// May stand before a game's name, which is the only place for it if the spec ends in a path.
const MISERE: &str = "misere";

/// A spec such as `cram:4x5,misere`, as [`Game::from_spec`](super::Game::from_spec) reads it.
#[derive(Clone, Debug)]
pub struct Spec {
    /// As typed, until [`Spec::select`] puts the proper name in its place.
    name: String,
    /// Everything after the colon, as typed.
    text: String,
    /// Normalised, up to the first option.
    size: String,
    /// Normalised, each with any value that it has.
    options: Vec<String>,
    has_misere_prefix: bool,
    may_read_files: bool,
    read: Read,
}

/// What the game has asked for.
#[derive(Clone, Debug, Default)]
struct Read {
    /// In its standard spelling.
    size: Option<String>,
    /// Those that were there, in their standard spelling.
    options: Vec<String>,
    option_names: Vec<&'static str>,
}

impl Spec {
    /// The size, as `read` makes it out from the text before the first option, in lower case.
    /// An option starts at three letters in a row, unless those start the whole text: the size then
    /// runs to the first comma.
    pub fn sized<T: Display>(&mut self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        if self.size.is_empty() && !self.options.is_empty() {
            self.size = self.options.remove(0);
        }
        let size = read(&self.size()?)?;
        self.read.size = Some(size.to_string());
        Ok(size)
    }

    /// A size that is one whole number. `what` names it in an error, as in "the heap".
    pub fn number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        self.sized(|size| whole_number(size, what, range))
    }

    /// A size written `ROWSxCOLUMNS`, with neither above `longest`.
    pub fn board(&mut self, longest: usize) -> Result<Board> {
        self.sized(|size| match dimensions(size)?[..] {
            [0, _] | [_, 0] => {
                Err(Error::bad_input("a board needs at least one row and one column"))
            }
            [rows, columns] if rows.max(columns) <= longest as u64 => {
                Ok(Board { rows: rows as usize, columns: columns as usize })
            }
            [_, _] => Err(Error::bad_input(format!("a side is limited to {longest}"))),
            _ => Err(Error::bad_input("the size must be ROWSxCOLUMNS")),
        })
    }

    /// Whether the spec is just the game's name, for a game whose size may be left out.
    pub fn is_bare(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether the spec has this option, which must be in lower case. Its hyphens, underscores and
    /// spaces need not be typed.
    pub fn flag(&mut self, name: &'static str) -> bool {
        self.read.option_names.push(name);
        let count = self.options.len();
        let joined = |words: &str| words.replace([' ', '-', '_'], "");
        self.options.retain(|option| joined(option) != joined(name));
        let is_prefix = name == MISERE && std::mem::take(&mut self.has_misere_prefix);
        let is_given = is_prefix || self.options.len() < count;
        self.read.options.extend(is_given.then(|| name.to_owned()));
        is_given
    }

    /// The value of an option such as `line=4`, if the spec has it.
    pub fn setting<T: Display>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.read.option_names.push(name);
        let is_it = |option: &mut String| {
            let value = option.strip_prefix(name);
            value.is_some_and(|value| !value.starts_with(char::is_alphabetic))
        };
        let value = match &self.options.extract_if(.., is_it).collect::<Vec<_>>()[..] {
            [] => return Ok(None),
            [option] => normalise(option[name.len()..].trim_start_matches([' ', '=', ':'])),
            _ => return Err(Error::bad_input(format!("`{name}` is given twice"))),
        };
        if value.is_empty() {
            return Err(Error::bad_input(format!("the value after `{name}=` is missing")));
        }
        let value = read(&value)?;
        self.read.options.push(format!("{name}={value}"));
        Ok(Some(value))
    }

    /// Everything after the colon as one value, for a spec of any other form.
    pub fn value<T: FromStr<Err: Display> + Display>(&mut self) -> Result<T> {
        let text = self.text();
        if text.is_empty() {
            return Err(Error::bad_input("the part after the colon is missing"));
        }
        let value: T = parse_as_typed(&text)?;
        self.read.size = Some(value.to_string());
        Ok(value)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.len() > LONGEST_SPEC {
            return Err(Error::bad_input(format!("a spec is limited to {LONGEST_SPEC} bytes")));
        }
        let text = text.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\"'“”".contains(it));
        let (name, rest) = text.split_once([':', '：']).unwrap_or((text, ""));
        Ok(Self::of(name, rest))
    }

    /// A spec that must name this game.
    pub(crate) fn of_game(text: &str, about: &About) -> Result<Self> {
        let mut spec = Self::parse(text)?;
        spec.select(&[about], |about| about.names()).map_err(|_| {
            Error::bad_input(format!(
                "{} is no spec of {}, such as {}",
                quote(text),
                about.name,
                about.example_spec
            ))
        })?;
        Ok(spec)
    }

    fn of(name: &str, text: &str) -> Self {
        let rest = normalise(text);
        let starts_word = |three: &[u8]| three.iter().all(u8::is_ascii_alphabetic);
        let (size, words) =
            rest.split_at(rest.as_bytes().windows(3).position(starts_word).unwrap_or(rest.len()));
        Self {
            name: name.to_owned(),
            text: text.trim().to_owned(),
            size: size.trim_end_matches(|it| is_separator(it) || it == ' ').to_owned(),
            options: options_in(words),
            has_misere_prefix: false,
            may_read_files: true,
            read: Read::default(),
        }
    }

    /// Takes out `,opening=N`, which any game's spec may end in, and returns N.
    pub(crate) fn take_opening(&mut self) -> Result<Option<u64>> {
        let Some(start) = self.text.to_ascii_lowercase().rfind("opening") else { return Ok(None) };
        let (before, after) = (&self.text[..start], &self.text[start + "opening".len()..]);
        let (moves, rest) = after.split_at(after.find(',').unwrap_or(after.len()));
        let moves = moves
            .trim_start()
            .strip_prefix('=')
            .filter(|_| before.is_empty() || before.ends_with([',', ';', ' ']));
        let Some(moves) = moves else { return Ok(None) };
        let moves = whole_number(moves, "the moves of an opening", 0..=1000)?;
        let others =
            Self::of(&self.name, &(before.trim_end_matches([',', ';', ' ']).to_owned() + rest));
        *self = Self {
            has_misere_prefix: self.has_misere_prefix,
            may_read_files: self.may_read_files,
            ..others
        };
        Ok(Some(moves))
    }

    /// For a spec that comes from someone else, such as a request to the server.
    pub(crate) fn without_files(self) -> Self {
        Self { may_read_files: false, ..self }
    }

    /// Finds the one of `choices` that the spec names, or else the one that was likely meant. The
    /// names of a choice start with its proper one.
    pub(crate) fn select<'a, T, Names: Iterator<Item = &'static str>>(
        &mut self,
        choices: &'a [T],
        names: impl Fn(&T) -> Names,
    ) -> Result<&'a T, Option<&'a T>> {
        let named = |key: &str| choices.iter().find(|it| names(it).any(|it| name_key(it) == key));
        let find = |name: &str| {
            let key = name_key(name);
            let after_prefix = || Some((named(key.strip_prefix(MISERE)?)?, true));
            named(&key).map(|choice| (choice, false)).or_else(after_prefix)
        };
        // With no colon, as in `chomp 4x7`, the size starts at the first digit.
        if let Some(digit) = self.name.find(|letter: char| letter.is_ascii_digit())
            && self.text.is_empty()
            && find(&self.name).is_none()
        {
            let (name, text) = self.name.split_at(digit);
            *self = Self { may_read_files: self.may_read_files, ..Self::of(name, text) };
        }
        let Some((choice, has_misere_prefix)) = find(&self.name) else {
            let key = name_key(&self.name);
            let key = key.strip_prefix(MISERE).unwrap_or(&key);
            let guess = nearest(key, choices.iter().flat_map(&names));
            return Err(guess.and_then(|name| named(&name_key(name))));
        };
        self.name = names(choice).next().unwrap_or_default().to_owned();
        self.has_misere_prefix = has_misere_prefix;
        Ok(choice)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether this game takes the spec from the other one of its name.
    pub(crate) fn is_taken_by(&self, about: &About) -> bool {
        about.name == self.name && about.takes_size.is_some_and(|takes| takes(&self.size))
    }

    /// The size as normalised text, which must be there.
    pub(crate) fn size(&mut self) -> Result<String> {
        if self.size.is_empty() {
            return Err(Error::bad_input("the size is missing"));
        }
        Ok(self.read.size.insert(self.size.clone()).clone())
    }

    /// Everything after the colon, as typed. A game that takes it for a path must first ask
    /// [`Spec::allow_file`].
    pub(crate) fn text(&mut self) -> String {
        self.options.clear();
        self.read.size.insert(self.text.clone()).clone()
    }

    /// The file that the spec names, and whether `misere-` stands before the game's name.
    pub(crate) fn path_and_misere(&mut self) -> Result<(String, bool)> {
        self.allow_file()?;
        let path = as_path(&self.text()).to_owned();
        if path.is_empty() {
            return Err(Error::bad_input("the file's name is missing"));
        }
        if let Some((file, word)) = path.rsplit_once(',')
            && name_key(word) == MISERE
            && !Path::new(&path).exists()
        {
            return Err(Error::bad_input(format!(
                "all that follows the colon is the file's name; write {MISERE}-{}:{file}",
                self.name
            )));
        }
        Ok((path, self.flag(MISERE)))
    }

    /// The value of a setting as it was typed, for one that names a file.
    pub(crate) fn path_set_as(&self, name: &str) -> Result<String> {
        self.allow_file()?;
        let start = self.text.to_ascii_lowercase().find(name).map(|at| at + name.len());
        let value = start.map_or("", |at| self.text[at..].trim_start_matches([' ', '=', ':']));
        let path = options_in(value).into_iter().next().unwrap_or_default();
        Ok(as_path(&path).trim_end_matches(['"', '\'', '”']).to_owned())
    }

    pub(crate) fn allow_file(&self) -> Result<()> {
        if self.may_read_files {
            return Ok(());
        }
        Err(Error::bad_input("only games that name no file are answered on request"))
    }

    /// Runs a game's reader, and refuses whatever that leaves unread.
    pub(crate) fn read<T>(mut self, reader: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let read = reader(&mut self)?;
        if self.flag("normal") && self.read.options.iter().any(|option| option == MISERE) {
            return Err(Error::bad_input("play is either normal or misere, not both"));
        }
        let Self { name, size, options, has_misere_prefix, .. } = &self;
        if self.read.size.is_none() && !size.is_empty() {
            return Err(Error::bad_input(format!("{name} takes no size")));
        }
        let prefix = has_misere_prefix.then_some(MISERE);
        let Some(unknown) = prefix.or(options.first().map(String::as_str)) else { return Ok(read) };
        let known: Vec<_> =
            self.read.option_names.iter().copied().filter(|&it| it != "normal").collect();
        let hint = match nearest(unknown, known.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None if known.is_empty() => "it has none".to_owned(),
            None => format!("it has {}", known.join(", ")),
        };
        Err(Error::bad_input(format!("{name} has no option {} ({hint})", quote(unknown))))
    }

    /// What has been read, spelled the same way however it was typed.
    pub(crate) fn standard(&self) -> String {
        let words: Vec<&str> =
            self.read.size.iter().chain(&self.read.options).map(|it| &**it).collect();
        if words.is_empty() {
            self.name.clone()
        } else {
            format!("{}:{}", self.name, words.join(","))
        }
    }
}

fn is_separator(letter: char) -> bool {
    ",;:".contains(letter)
}

/// An option starts with a letter. Any other piece continues a value, as in `take=1,3`.
fn options_in(words: &str) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for piece in words.split_inclusive(is_separator) {
        match options.last_mut() {
            Some(last) if !piece.trim_start().starts_with(char::is_alphabetic) => *last += piece,
            _ => options.push(piece.to_owned()),
        }
    }
    options.iter().map(|it| it.trim_matches(|it| is_separator(it) || it == ' ').into()).collect()
}

/// What a game's spec ends in, for its kind of play.
pub(crate) fn misere_option(is_misere: bool) -> &'static str {
    if is_misere { ",misere" } else { "" }
}

/// A name without the marks that people may or may not put between its words.
fn name_key(name: &str) -> String {
    normalise(name).replace([' ', '-', '_', '\''], "")
}

/// Parses the text as it is or, failing that, without what people and spreadsheets add to it.
pub(super) fn parse_as_typed<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().or_else(|fault: T::Err| {
        let (trimmed, plain) = (text.trim(), normalise(text));
        let unmarked = trimmed.strip_prefix('\'').unwrap_or(trimmed);
        let spaceless = plain.replace(' ', "");
        let spellings = [trimmed, unmarked, &plain, &spaceless, &spaceless.to_uppercase()];
        let value = spellings.into_iter().find_map(|spelling| spelling.parse().ok());
        value.ok_or_else(|| Error::bad_input(fault.to_string()))
    })
}
