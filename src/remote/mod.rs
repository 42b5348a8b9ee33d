//! Tables on a published site, read in place through HTTP ranges or downloaded whole.

mod client;
mod download;
mod ranges;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::client::Client;
pub(crate) use self::download::Fetched;
use self::ranges::Ranges;
use crate::error::{Error, ErrorKind, Result};
use crate::publish::{Entry, MANIFEST, Manifest, link};
use crate::store::Store;
use crate::table::TableFile;
use crate::text::quote;

/// Room for 40,000 tables.
const LONGEST_MANIFEST: u64 = 16 << 20;

/// What was given for a folder, if it is a URL.
pub(crate) fn url_in(place: &Path) -> Option<&str> {
    let place = place.to_str()?;
    let (scheme, _) = place.split_once("://")?;
    (!scheme.contains('/')).then_some(place)
}

pub(crate) struct Site {
    /// Without a final slash.
    url: String,
    client: Client,
    manifest: OnceLock<Manifest>,
}

impl Site {
    /// Takes the address of the site's folder or of any page in it. Nothing is requested yet.
    pub(crate) fn new(typed: &str) -> Result<Self> {
        let url = folder_url(typed).ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not the URL of a site. A good one is https://example.org/tables",
                quote(typed)
            ))
        })?;
        Ok(Self { client: Client::new(&url, client::PATIENCE), url, manifest: OnceLock::new() })
    }

    fn manifest(&self) -> Result<&Manifest> {
        if let Some(manifest) = self.manifest.get() {
            return Ok(manifest);
        }
        let url = self.url_of(MANIFEST);
        let manifest = Manifest::from_json(&self.client.whole(&url, LONGEST_MANIFEST)?, &url)?;
        Ok(self.manifest.get_or_init(|| manifest))
    }

    fn entry(&self, file_name: &str) -> Result<Option<&Entry>> {
        Ok(self.manifest()?.tables.iter().find(|entry| entry.file == file_name))
    }

    fn url_of(&self, file_name: &str) -> String {
        format!("{}/{}", self.url, link(file_name))
    }
}

fn folder_url(typed: &str) -> Option<String> {
    let typed = typed.trim_matches(|it: char| it.is_whitespace() || "<>\"'".contains(it));
    let (scheme, rest) = typed.split(['#', '?']).next()?.split_once("://")?;
    let scheme = scheme.to_ascii_lowercase();
    let folder = match rest.rsplit_once('/') {
        Some((folder, page)) if page == MANIFEST || page.ends_with(".html") => folder,
        _ => rest,
    };
    let url = format!("{scheme}://{}", folder.trim_end_matches('/').replace(' ', "%20"));
    let has_host = url.parse::<ureq::http::Uri>().is_ok_and(|url| url.host().is_some());
    (has_host && matches!(&*scheme, "http" | "https")).then_some(url)
}

/// The error for a file that is not what the manifest says.
fn unlike_manifest(url: &str, fault: &str) -> Error {
    let message = format!(
        "{url} does not match the site's manifest: {fault}; try again later, or ask the site's \
         owner to publish it again"
    );
    Error::new(ErrorKind::Damaged, message)
}

impl Store for Site {
    fn place(&self) -> String {
        self.url.clone()
    }

    fn file_names(&self) -> Result<Vec<String>> {
        let mut names: Vec<_> = self.manifest()?.tables.iter().map(|it| it.file.clone()).collect();
        names.sort_unstable();
        Ok(names)
    }

    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>> {
        let Some(entry) = self.entry(file_name)? else { return Ok(None) };
        let url = self.url_of(file_name);
        let ranges = Ranges::new(self.client.clone(), url.clone(), entry.bytes);
        let table = TableFile::new(Box::new(ranges), format!("{}/{file_name}", self.url))?;
        if !entry.describes(&table) {
            return Err(unlike_manifest(&url, "it holds other values"));
        }
        Ok(Some(table))
    }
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
            "https://example.org/tb/chomp_8x10.outcome.html?from=mail",
        ] {
            assert_eq!(folder_url(typed).as_deref(), Some("https://example.org/tb"), "{typed}");
        }
        for typed in ["example.org/tb", "ftp://example.org", "file:///tb", "http://", ""] {
            assert_eq!(folder_url(typed), None, "{typed}");
        }
    }
}
