//! Where a [`Tablebase`](super::Tablebase) keeps its tables: a folder, or somewhere read-only.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::store::{Folder, Store};
use crate::text::{url_in, without_password};

#[derive(Clone)]
pub(super) enum Place {
    Folder(Folder),
    #[cfg(feature = "remote")]
    Site(Arc<crate::remote::Site>),
    /// One table on its own, or a mirror.
    ReadOnly(Arc<dyn Store>),
    /// A URL that cannot be used. The error is reported when something is asked of it.
    Refused(String, Error),
}

impl Place {
    pub(super) fn new(folder_or_url: PathBuf) -> Self {
        let Some(url) = url_in(&folder_or_url) else {
            return Self::Folder(Folder::new(folder_or_url));
        };
        Self::site(url).unwrap_or_else(|error| Self::Refused(without_password(url), error))
    }

    #[cfg(feature = "remote")]
    fn site(url: &str) -> Result<Self> {
        Ok(Self::Site(Arc::new(crate::remote::Site::new(url)?)))
    }

    #[cfg(not(feature = "remote"))]
    fn site(_url: &str) -> Result<Self> {
        Err(Error::bad_input("reading tables from a URL needs the feature `remote`; turn it on"))
    }

    /// The path, or the URL without its password.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Refused(url, _) => url.clone(),
            _ => self.store().map(|store| store.place()).unwrap_or_default(),
        }
    }

    /// For reading.
    pub(super) fn store(&self) -> Result<Arc<dyn Store>> {
        match self {
            Self::Folder(folder) => Ok(Arc::new(folder.clone())),
            #[cfg(feature = "remote")]
            Self::Site(site) => Ok(site.clone()),
            Self::ReadOnly(store) => Ok(store.clone()),
            Self::Refused(_, error) => Err(error.clone()),
        }
    }

    /// For writing.
    pub(super) fn folder(&self) -> Result<&Folder> {
        match self {
            Self::Folder(folder) => Ok(folder),
            _ => Err(Error::bad_input(format!(
                "this needs a folder, and {} is not one; name a folder in its place",
                self.name()
            ))),
        }
    }
}
