//! A published site as a store: a [`Mirror`] that fetches for itself, and follows the manifest as
//! it changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::client::{Client, PATIENCE};
use super::persistence::PAUSES;
use super::url::Url;
use crate::error::Result;
use crate::store::{Mirror, Store};
use crate::table::TableFile;
use crate::text::MANIFEST;

/// Room for 40,000 tables.
const LONGEST_MANIFEST: u64 = 16 << 20;
/// How long a manifest is used before it is read again.
const MANIFEST_LIFETIME: Duration = Duration::from_secs(5);

pub(crate) struct Site {
    pub(super) client: Arc<Client>,
    /// None until the manifest is first needed.
    edition: Mutex<Option<Edition>>,
}

/// The site under one manifest.
struct Edition {
    mirror: Mirror,
    manifest: blake3::Hash,
    /// How many came before it.
    number: u64,
    expires: Instant,
}

impl Site {
    /// Takes the address of the site's folder or of any page in it. Nothing is requested yet.
    pub(crate) fn new(typed: &str) -> Result<Self> {
        let client = Arc::new(Client::new(Url::of_site(typed)?, PATIENCE)?);
        Ok(Self { client, edition: Mutex::default() })
    }

    pub(super) fn mirror(&self) -> Result<Mirror> {
        self.renew();
        let mut edition = self.edition.lock();
        let edition = match &mut *edition {
            Some(edition) => edition,
            none => none.insert(self.read_manifest(PAUSES)?),
        };
        Ok(edition.mirror.clone())
    }

    fn read_manifest(&self, pauses: &[u64]) -> Result<Edition> {
        let manifest = self.client.whole(MANIFEST, LONGEST_MANIFEST, pauses)?;
        Ok(Edition {
            mirror: Mirror::with_origin(&self.place(), &manifest, Some(self.client.clone()))?,
            manifest: blake3::hash(&manifest),
            number: 0,
            expires: Instant::now() + MANIFEST_LIFETIME,
        })
    }

    /// Reads an expired manifest again. Other threads go on with the old one meanwhile, and it
    /// stays in use if the host fails.
    fn renew(&self) {
        match &mut *self.edition.lock() {
            Some(old) if old.expires <= Instant::now() => old.expires = Instant::now() + PATIENCE,
            _ => return,
        }
        let read = self.read_manifest(&[]);
        let mut edition = self.edition.lock();
        let Some(old) = &mut *edition else { return };
        match read {
            Ok(new) if new.manifest != old.manifest => {
                self.client.forget_redirects();
                *old = Edition { number: old.number + 1, ..new };
            }
            _ => old.expires = Instant::now() + MANIFEST_LIFETIME,
        }
    }
}

impl Store for Site {
    fn place(&self) -> String {
        self.client.site.to_string()
    }

    fn file_names(&self) -> Result<Vec<String>> {
        self.mirror()?.file_names()
    }

    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>> {
        self.mirror()?.open(file_name)
    }

    fn revision(&self) -> u64 {
        self.renew();
        self.edition.lock().as_ref().map_or(0, |edition| edition.number)
    }

    fn fetches(&self) -> bool {
        true
    }

    fn distrust_copies(&self) {
        if let Some(edition) = &mut *self.edition.lock() {
            edition.mirror.forget();
            edition.expires = Instant::now();
        }
        self.client.forget_redirects();
    }
}
