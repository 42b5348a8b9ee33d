//! Fitting a site to a host that limits the size of files, or renames some.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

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
fn safe_name(name: &str) -> String {
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let safe = name.replace(|letter| !is_safe(letter), "_");
    if safe == name {
        return safe;
    }
    format!("{safe}-{}", &Sha256::of_bytes(name.as_bytes())[..8])
}

/// How a table is stored on a site. By default it is one file, under its own name.
#[derive(Default, Serialize)]
pub(super) struct Layout {
    /// The files that hold its bytes in place of that one, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part_bytes: Option<u64>,
    /// What the names of its parts and pages start with.
    #[serde(skip)]
    pub(super) stem: Option<String>,
}

impl Layout {
    /// With safe names, and no file over `most` bytes.
    pub(super) fn within(most: u64, table: &Info, sha256: &str) -> Self {
        let own_stem = table.file.trim_end_matches(".tb");
        let stem = safe_name(own_stem);
        if stem == own_stem && table.bytes <= most {
            return Self::default();
        }
        // The digest keeps a cache from mixing the parts of two editions, and the names sort.
        let (edition, count) = (&sha256[..8], table.bytes.div_ceil(most));
        let digits = count.to_string().len();
        let parts = (1..=count).map(|number| format!("{stem}.{edition}.{number:0digits$}.bin"));
        Self { parts: parts.collect(), part_bytes: Some(most), stem: Some(stem) }
    }

    /// Each part's name and content, given the table's path and length.
    pub(super) fn cut(&self, table: &Path, bytes: u64) -> impl Iterator<Item = (&String, Part)> {
        let each = self.part_bytes.unwrap_or(bytes).min(bytes);
        let part = move |number: u64| Part {
            table: table.to_owned(),
            range: number * each..bytes.min((number + 1) * each),
        };
        self.parts.iter().zip((0..).map(part))
    }
}

/// Some bytes of a table's file.
pub(super) struct Part {
    table: PathBuf,
    range: Range<u64>,
}

impl Part {
    pub(super) fn bytes(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Copies it to `out`, and gives the digest of what was copied.
    pub(super) fn copy_to(&self, out: impl io::Write) -> io::Result<String> {
        let mut file = fs::File::open(&self.table)?;
        file.seek(SeekFrom::Start(self.range.start))?;
        Sha256::of_copy(file.take(self.bytes()), out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tablebase;

    #[test]
    fn parts_in_the_order_of_their_names_make_up_the_table() {
        let path = Path::new("tables/chomp_8x10.distance.tb");
        let tables = Tablebase::new("tables").metric(crate::Metric::Distance);
        let mut info = tables.info("chomp:8x10").unwrap();
        info.file = info.file_name();
        for most in [1000, info.bytes / 2, info.bytes - 1] {
            let (layout, mut joined) = (Layout::within(most, &info, "01234567"), Vec::new());
            assert!(layout.parts.is_sorted());
            for (_, part) in layout.cut(path, info.bytes) {
                assert!((1..=most).contains(&part.bytes()));
                part.copy_to(&mut joined).unwrap();
            }
            assert!(joined == fs::read(path).unwrap());
        }
    }

    #[test]
    fn names_that_differ_only_in_unsafe_characters_stay_apart() {
        assert_ne!(safe_name("a,b"), safe_name("a+b"));
    }
}
