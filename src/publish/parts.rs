//! Fitting a site to a host that limits the size of files, or renames some.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::Sha256;
use crate::{Error, Info, Result};

/// Below this the pages alone would not fit, and a large table would make millions of files.
const SMALLEST_PART: u64 = 16 << 10;

pub(super) fn check_part_size(bytes: u64) -> Result<()> {
    if bytes >= SMALLEST_PART {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "a part size of {bytes} bytes is below the least, 16 KiB; a good one is 25 MiB"
    )))
}

/// The name, in characters that no host changes. If any had to go, a digest keeps it distinct.
pub(super) fn safe_name(name: &str) -> String {
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let safe = name.replace(|letter| !is_safe(letter), "_");
    if safe == name {
        return safe;
    }
    format!("{safe}-{}", &Sha256::of_bytes(name.as_bytes())[..8])
}

/// What the names of a table's parts start with. The digest keeps a cache from mixing the parts of
/// two editions.
pub(super) fn prefix(table: &Info, sha256: &str) -> String {
    format!("{}.{sha256:.8}.", safe_name(table.file.trim_end_matches(".tb")))
}

/// Whether a site's file is a table or a part of one, as opposed to a page or the explorer's.
pub(super) fn holds_a_table(name: &str) -> bool {
    name.contains('_') && (name.ends_with(".tb") || name.ends_with(".bin"))
}

/// How a table is stored on a site. By default it is one file, under its own name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Layout {
    /// The files that hold its bytes in place of that one, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) parts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part_bytes: Option<u64>,
}

impl Layout {
    /// With safe names, and no file over `most` bytes. `old` is how the site stores the table.
    pub(super) fn within(most: u64, table: &Info, sha256: &str, old: Option<&Self>) -> Self {
        if Self::default().is_within(most, table) {
            return Self::default();
        }
        let (prefix, count) = (prefix(table, sha256), table.bytes.div_ceil(most));
        // The names sort.
        let name = |number: u64, digits: usize| format!("{prefix}{number:0digits$}.bin");
        let mut digits = count.to_string().len();
        match old.filter(|old| old.parts.first().is_some_and(|it| it.starts_with(&prefix))) {
            Some(old) if old.part_bytes == Some(most) => return old.clone(),
            // Parts of another size must stay as they are until the new ones are all there.
            Some(old) if old.parts[0] == name(1, digits) => digits += 1,
            _ => {}
        }
        Self { parts: (1..=count).map(|it| name(it, digits)).collect(), part_bytes: Some(most) }
    }

    /// Whether the table's files have safe names, and none has over `most` bytes.
    pub(super) fn is_within(&self, most: u64, table: &Info) -> bool {
        self.part_bytes.unwrap_or(u64::MAX).min(table.bytes) <= most
            && (!self.parts.is_empty() || safe_name(&table.file) == table.file)
    }

    /// Where each part lies in a table of so many `bytes`.
    pub(super) fn spans(&self, bytes: u64) -> impl Iterator<Item = Range<u64>> {
        let each = self.part_bytes.unwrap_or(bytes).min(bytes);
        (0..bytes.div_ceil(each)).map(move |number| number * each..bytes.min((number + 1) * each))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tablebase;

    #[test]
    fn parts_in_the_order_of_their_names_make_up_the_table() {
        let tables = Tablebase::new("tables").metric(crate::Metric::Distance);
        let table = tables.table("chomp:8x10").unwrap().stored().unwrap();
        let info = Info { file: table.info().file_name(), ..table.info().clone() };
        let mut old: Option<Layout> = None;
        for most in [1000, info.bytes / 2, info.bytes - 1] {
            let layout = Layout::within(most, &info, "01234567", old.as_ref());
            assert!(layout.parts.is_sorted());
            assert!(old.is_none_or(|old| old.parts.iter().all(|it| !layout.parts.contains(it))));
            let mut joined = Vec::new();
            for (_, span) in layout.parts.iter().zip(layout.spans(info.bytes)) {
                assert!((1..=most).contains(&(span.end - span.start)));
                table
                    .read(span, |piece| Ok(std::io::Write::write_all(&mut joined, piece)?))
                    .unwrap();
            }
            assert!(joined == std::fs::read(&table.info().file).unwrap());
            old = Some(layout);
        }
    }

    #[test]
    fn names_that_differ_only_in_unsafe_characters_stay_apart() {
        assert_ne!(safe_name("a,b"), safe_name("a+b"));
    }
}
