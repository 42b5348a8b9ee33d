//! The address of a site or of a file on it. It may hold a password, or a token in its query,
//! which are sent to the host and never shown.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use iri_string::types::{UriAbsoluteStr, UriReferenceStr};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use ureq::http::Uri;

use crate::error::{Error, Result};
use crate::text::{MANIFEST, link, quote, without_password};

/// It is displayed without its password or query.
#[derive(Clone)]
pub(super) struct Url(String);

impl Url {
    /// The folder of a site, with no final slash, from its address or that of any page in it.
    pub(super) fn of_site(typed: &str) -> Result<Self> {
        folder_url(typed).map(Self).ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not the URL of a site. A good one is https://example.org/tables",
                quote(&without_password(typed))
            ))
        })
    }

    /// A file in this folder, with the same query.
    pub(super) fn join(&self, file_name: &str) -> Self {
        let (folder, query) = split_query(&self.0);
        Self(format!("{folder}/{}{query}", link(file_name)))
    }

    pub(super) fn is_https(&self) -> bool {
        self.0.starts_with("https:")
    }

    /// For making a request, and nothing else.
    pub(super) fn with_secrets(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Url {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&without_password(split_query(&self.0).0))
    }
}

/// The value of an `Authorization` header for the user name and password in `url`, if it has any.
pub(super) fn authorization(url: &Uri) -> Option<String> {
    let (login, _) = url.authority()?.as_str().rsplit_once('@')?;
    let login = if login.contains(':') { login.to_owned() } else { format!("{login}:") };
    Some(format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&login)))))
}

/// Where a redirect from `address` leads. The password goes along only if `location` names no host.
pub(super) fn redirected(address: &str, location: &str) -> Option<String> {
    /// What hosts and users leave unescaped, though no URL may have it.
    const STRAY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'^').add(b'{').add(b'|').add(b'}');
    let escaped = |text: &str| utf8_percent_encode(text, STRAY).to_string();
    // The library is strict, so it sees neither the login nor the queries, which may hold anything.
    let url: Uri = address.parse().ok()?;
    let base = format!("{}://host{}", url.scheme()?, escaped(url.path()));
    let (location, query) = split_query(location.split('#').next()?);
    let location = escaped(location);
    let location = UriReferenceStr::new(&location).ok()?;
    let next = location.resolve_against(UriAbsoluteStr::new(&base).ok()?).to_string();
    let next = match location.authority_str() {
        Some(_) => next,
        None => next.replacen("://host", &format!("://{}", url.authority()?), 1),
    };
    Some(next + query)
}

/// The second half is empty, or starts with `?`.
fn split_query(url: &str) -> (&str, &str) {
    url.split_at(url.find('?').unwrap_or(url.len()))
}

fn folder_url(typed: &str) -> Option<String> {
    let typed = typed.trim_matches(|it: char| it.is_whitespace() || "<>\"'".contains(it));
    let (address, query) = split_query(typed.split('#').next()?);
    let (scheme, rest) = address.split_once("://")?;
    // A password with a `#` or `?` in it has been cut in two, and its first half looks like a port.
    if !rest.contains('/') && typed[address.len()..].contains('@') {
        return None;
    }
    let scheme = scheme.to_ascii_lowercase();
    let folder = match rest.rsplit_once('/') {
        Some((folder, page)) if page == MANIFEST || page.ends_with(".html") => folder,
        _ => rest,
    };
    let url = format!("{scheme}://{}{query}", folder.trim_end_matches('/')).replace(' ', "%20");
    let has_host = url.parse::<Uri>().is_ok_and(|url| url.host().is_some());
    (has_host && matches!(&*scheme, "http" | "https")).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_named_by_its_folder_or_any_page() {
        for typed in [
            "https://example.org/tb",
            " HTTPS://example.org/tb// ",
            "<https://example.org/tb/index.html#top>",
            "https://example.org/tb/manifest.json",
            "https://example.org/tb/chomp_8x10.outcome.html",
        ] {
            assert_eq!(folder_url(typed).as_deref(), Some("https://example.org/tb"), "{typed}");
        }
        for typed in ["example.org/tb", "ftp://example.org", "file:///tb", "http://", ""] {
            assert_eq!(folder_url(typed), None, "{typed}");
        }
    }

    #[test]
    fn a_query_is_sent_with_every_file_and_never_shown() {
        let file =
            Url::of_site("https://example.org/tb/index.html?key=a/b#top").unwrap().join("c+d");
        assert_eq!(file.with_secrets(), "https://example.org/tb/c%2Bd?key=a/b");
        assert_eq!(file.to_string(), "https://example.org/tb/c%2Bd");
    }

    #[test]
    fn a_redirect_takes_the_password_to_no_other_host() {
        for (location, expected) in [
            ("x.tb", "https://a:p@ss@example.org/tb/x.tb"),
            ("../a b?sign=[1]#top", "https://a:p@ss@example.org/a%20b?sign=[1]"),
            ("/x,y=z.tb", "https://a:p@ss@example.org/x,y=z.tb"),
            ("//host/x", "https://host/x"),
            ("https://example.org:8443/x?a=|", "https://example.org:8443/x?a=|"),
        ] {
            let next = redirected("https://a:p@ss@example.org/tb/old.tb?key=[k]", location);
            assert_eq!(next.as_deref(), Some(expected));
        }
    }

    #[test]
    fn no_part_of_a_password_is_shown() {
        for login in
            ["ann:secret", "secret", "ann:x@secret", "ann:x/secret", "ann:secret#x", ":secret?"]
        {
            for scheme in ["https://", "ftp://", ""] {
                let typed = format!("{scheme}{login}@example.org/tb");
                let shown =
                    Url::of_site(&typed).map_or_else(|it| it.to_string(), |it| it.to_string());
                assert!(shown.contains(&format!("{scheme}***@example.org/tb")), "{shown}");
                assert!(!shown.contains("secret"), "{shown}");
            }
        }
        let versioned = "https://example.org/tables@v1/a:b";
        assert_eq!(without_password(versioned), versioned);
    }
}
