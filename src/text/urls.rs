//! The addresses of a site: telling a URL from a path, showing one safely, and the names in one.

use std::path::Path;

/// The file that lists the tables of a published site.
pub(crate) const MANIFEST: &str = "manifest.json";

/// What was given for a folder, if it is a URL.
pub(crate) fn url_in(place: &Path) -> Option<&str> {
    let place = place.to_str()?;
    let (scheme, _) = place.split_once("://")?;
    (!scheme.contains('/')).then_some(place)
}

/// What was typed as a URL, with `***` for any user name and password. The name goes too, since
/// some hosts take a token there.
pub(crate) fn without_password(typed: &str) -> String {
    let (scheme, rest) = typed.split_at(typed.find("://").map_or(0, |at| at + "://".len()));
    // A password may have a `/` or `@` in it, and a path may have an `@`. In doubt, more is hidden.
    let ends_login = |&at: &usize| {
        rest[..at].split_once('/').is_none_or(|(before_slash, _)| before_slash.contains(':'))
    };
    match rest.rmatch_indices('@').map(|(at, _)| at).find(ends_login) {
        Some(at) => format!("{scheme}***{}", &rest[at..]),
        None => typed.to_owned(),
    }
}

/// A file's name within a URL. Some hosts read a plus as a space; no other letter needs escaping.
pub(crate) fn link(file_name: &str) -> String {
    file_name.replace('+', "%2B")
}
