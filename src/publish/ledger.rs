//! The hidden list of the files that publishing wrote into a folder, with their digests.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

pub(super) const LEDGER: &str = ".tablebase-published";

pub(super) struct Ledger {
    /// Name and digest. During an update a name may stand twice, with its old digest and its new.
    pub(super) written: BTreeSet<(String, String)>,
}

impl Ledger {
    pub(super) fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
        let lines = text.lines().filter_map(|line| line.split_once("  "));
        let written = lines
            .filter(|(_, name)| !name.contains('/'))
            .map(|(sha256, name)| (name.to_owned(), sha256.to_owned()));
        Self { written: written.collect() }
    }

    /// The names that start with `prefix`.
    pub(super) fn names(&self, prefix: &str) -> BTreeSet<&str> {
        let from_prefix = self.written.range((prefix.to_owned(), String::new())..);
        from_prefix.map(|(name, _)| &**name).take_while(|name| name.starts_with(prefix)).collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names(name).contains(name)
    }

    pub(super) fn text(&self) -> String {
        self.written.iter().map(|(name, sha256)| format!("{sha256}  {name}\n")).collect()
    }
}
