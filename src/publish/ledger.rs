//! The hidden list of the files that publishing wrote into a folder, with their digests.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

pub(super) const LEDGER: &str = ".tablebase-published";

#[derive(Default)]
pub(super) struct Ledger {
    /// Name and digest. During an update a name may stand twice, with its old digest and its new.
    pub(super) written: BTreeSet<(String, String)>,
}

impl Ledger {
    pub(super) fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
        let lines = text.lines().filter_map(|line| line.split_once("  "));
        let mut ledger = Self::default();
        for (sha256, name) in lines.filter(|(_, name)| !name.contains('/')) {
            ledger.add(name, sha256);
        }
        ledger
    }

    pub(super) fn add(&mut self, name: &str, sha256: &str) {
        self.written.insert((name.to_owned(), sha256.to_owned()));
    }

    /// The names that start with `prefix`, in order.
    pub(super) fn names(&self, prefix: &str) -> Vec<&str> {
        let from_prefix = self.written.range((prefix.to_owned(), String::new())..);
        let names = from_prefix.map(|(name, _)| &**name);
        let mut names = Vec::from_iter(names.take_while(|name| name.starts_with(prefix)));
        names.dedup();
        names
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names(name).first() == Some(&name)
    }

    /// As `sha256sum` prints it.
    pub(super) fn text(&self) -> String {
        self.written.iter().map(|(name, sha256)| format!("{sha256}  {name}\n")).collect()
    }
}
