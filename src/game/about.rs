//! A game's name and its description for people.

use serde::Serialize;

/// A game as `tablebase games` describes it.
///
/// ```
/// # use tablebase::game::About;
/// const ABOUT: About = About::new("squares:30", "12").rules("Take a square number of counters.");
/// assert_eq!(ABOUT.name, "squares");
/// ```
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct About {
    /// What a spec has before the colon.
    pub name: &'static str,
    /// Other names that are understood.
    pub aliases: &'static [&'static str],
    /// The form of its specs.
    pub spec: &'static str,
    /// How it is played.
    pub rules: &'static str,
    /// How positions and moves are written.
    pub notation: &'static str,
    /// The sizes that are accepted.
    pub limits: &'static str,
    /// A spec.
    pub example_spec: &'static str,
    /// A position of that spec.
    pub example_position: &'static str,
    /// What [`Game::stage`](super::Game::stage) counts.
    #[serde(skip)]
    pub stage: &'static str,
    /// Whether the starts of the smaller sizes belong on a chart beside a table.
    #[serde(skip)]
    pub is_compared_by_size: bool,
    /// Whether every move keeps the turn, so that there is no second player to offer.
    #[serde(skip)]
    pub(crate) is_solitaire: bool,
    /// For a game that shares the name of another: whether a size is its own. The other game takes
    /// the rest, and is the one that is listed.
    #[serde(skip)]
    pub(crate) takes_size: Option<fn(&str) -> bool>,
}

impl About {
    pub(super) const UNNAMED: Self = Self { name: "", ..Self::new("unnamed", "start") };

    /// Takes a small spec and one of its positions, which may be `"start"`. The part of the spec
    /// before the colon names the game.
    ///
    /// # Panics
    ///
    /// Unless that name is in lower-case letters, digits and hyphens. In a constant, that is an
    /// error at compile time.
    pub const fn new(example_spec: &'static str, example_position: &'static str) -> Self {
        let (letters, mut end) = (example_spec.as_bytes(), 0);
        while end < letters.len() && matches!(letters[end], b'a'..=b'z' | b'0'..=b'9' | b'-') {
            end += 1;
        }
        assert!(
            end > 0 && (end == letters.len() || letters[end] == b':'),
            "a game's example must start with its name in lower case, and then a colon"
        );
        Self {
            name: example_spec.split_at(end).0,
            aliases: &[],
            spec: example_spec,
            rules: "",
            notation: "",
            limits: "",
            example_spec,
            example_position,
            stage: "moves open",
            is_compared_by_size: false,
            is_solitaire: false,
            takes_size: None,
        }
    }

    /// Sets the other names that are understood.
    #[must_use]
    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Sets the form of the specs, such as `"chomp:RxC"`.
    #[must_use]
    pub const fn spec(self, spec: &'static str) -> Self {
        Self { spec, ..self }
    }

    /// Says how the game is played.
    #[must_use]
    pub const fn rules(self, rules: &'static str) -> Self {
        Self { rules, ..self }
    }

    /// Says how positions and moves are written.
    #[must_use]
    pub const fn notation(self, notation: &'static str) -> Self {
        Self { notation, ..self }
    }

    /// Says which sizes are accepted.
    #[must_use]
    pub const fn limits(self, limits: &'static str) -> Self {
        Self { limits, ..self }
    }

    /// Names what [`Game::stage`](super::Game::stage) counts, such as `"free cells"`.
    #[must_use]
    pub const fn stage(self, stage: &'static str) -> Self {
        Self { stage, ..self }
    }

    /// The proper name, and then the others.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub(crate) const fn solitaire(self) -> Self {
        Self { is_solitaire: true, ..self }
    }

    pub(crate) const fn only_for_sizes(self, takes_size: fn(&str) -> bool) -> Self {
        Self { takes_size: Some(takes_size), ..self }
    }

    /// Has a published table chart the starts of the smaller sizes, for a game whose size is one
    /// number or a board.
    #[must_use]
    pub const fn compared_by_size(self) -> Self {
        Self { is_compared_by_size: true, ..self }
    }
}
