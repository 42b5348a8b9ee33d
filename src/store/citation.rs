//! A BibTeX entry for a table.

use super::info::Info;
use crate::text::as_latex;

/// What only a table's maker can say of it. Whatever is `None` is left out of a citation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Credit {
    /// As plain text, with several names joined by `and`.
    pub author: Option<String>,
    /// When it was made.
    pub year: Option<u16>,
    /// Where it can be found.
    pub url: Option<String>,
}

impl Info {
    /// A BibTeX entry that names the table by its values digest.
    pub fn bibtex(&self, credit: &Credit) -> String {
        let Self { game, metric, values_digest, .. } = self;
        let name = format!("tablebase {game} {metric}");
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        let key = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        // Braces keep a style from changing the case of the spec.
        let title = format!("The table of {{{}}} by {}", as_field(game), as_field(metric));
        let (version, digest) = (env!("CARGO_PKG_VERSION"), as_field(values_digest));
        let fields = [
            ("author", credit.author.as_deref().map(as_field)),
            ("title", Some(title)),
            ("year", credit.year.map(|year| year.to_string())),
            ("url", credit.url.as_deref().map(as_url)),
            ("note", Some(format!("Published with tablebase {version}. Values digest {digest}"))),
        ];
        let line =
            |(name, text): (&str, Option<String>)| Some(format!("  {name:6} = {{{}}}", text?));
        let lines: Vec<String> = fields.into_iter().filter_map(line).collect();
        format!("@misc{{{key},\n{}\n}}", lines.join(",\n"))
    }
}

/// Letters, hyphens and apostrophes stay as they are, since BibTeX sorts and shortens names by them.
fn as_field(text: &str) -> String {
    let escaped = |letter: char| match letter {
        // BibTeX counts a brace even after a backslash.
        '{' => r"\textbraceleft{}".to_owned(),
        '}' => r"\textbraceright{}".to_owned(),
        '-' | '\'' => letter.to_string(),
        _ if letter.is_ascii() => as_latex(&letter.to_string()),
        _ => letter.to_string(),
    };
    text.trim().chars().map(escaped).collect()
}

/// Styles print a URL verbatim, so only what would end the field or the line is encoded.
fn as_url(url: &str) -> String {
    let encoded = |letter: char| match letter {
        '{' | '}' | '\\' | '\0'..=' ' => format!("%{:02X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    url.trim().chars().map(encoded).collect()
}
