//! The choices in publishing.

use crate::Credit;

/// How to publish a site. By default its tables are whole, and none that it holds is lost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Publishing {
    /// What goes into the BibTeX entry on each table's page.
    pub credit: Credit,
    /// For a host that limits or renames files. No file has more bytes than this, nor a name with
    /// other characters than letters, digits, `.`, `_` and `-`.
    pub part_bytes: Option<u64>,
    /// Whether to remove the site's tables that are not at hand.
    pub prune: bool,
    /// Whether to replace a table of the site that has other values or a newer format.
    pub force: bool,
}
