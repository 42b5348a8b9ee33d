//! Tables on a published site, read in place through HTTP ranges or downloaded whole.

mod client;
mod download;
mod ranges;
mod url;

use std::sync::{Arc, OnceLock};

use self::client::{Client, unlike_manifest};
use self::ranges::Ranges;
use self::url::Url;
use crate::error::Result;
use crate::store::{Entry, MANIFEST, Manifest, Store};
use crate::table::TableFile;
use crate::text::link;

/// Room for 40,000 tables.
const LONGEST_MANIFEST: u64 = 16 << 20;

pub(crate) struct Site {
    url: Url,
    client: Client,
    manifest: OnceLock<Manifest>,
}

impl Site {
    /// Takes the address of the site's folder or of any page in it. Nothing is requested yet.
    pub(crate) fn new(typed: &str) -> Result<Self> {
        let url = Url::of_site(typed)?;
        Ok(Self { client: Client::new(&url, client::PATIENCE), url, manifest: OnceLock::new() })
    }

    fn manifest(&self) -> Result<&Manifest> {
        if let Some(manifest) = self.manifest.get() {
            return Ok(manifest);
        }
        let url = self.url_of(MANIFEST);
        let manifest =
            Manifest::from_json(&self.client.whole(&url, LONGEST_MANIFEST)?, &url.to_string())?;
        Ok(self.manifest.get_or_init(|| manifest))
    }

    fn entry(&self, file_name: &str) -> Result<Option<&Entry>> {
        Ok(self.manifest()?.tables.iter().find(|entry| entry.file == file_name))
    }

    fn url_of(&self, file_name: &str) -> Url {
        self.url.join(&link(file_name))
    }
}

impl Store for Site {
    fn place(&self) -> String {
        self.url.to_string()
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
