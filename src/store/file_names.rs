//! What the files of tables are called.
//!
//! `cram:4x5,misere` by distance is `cram_4x5,misere.distance.tb`. The name can be read back, so a
//! table that holds a position is found without opening the others.

use crate::game::Metric;

const LONGEST_PLAIN_NAME: usize = 100;

pub(crate) fn file_name(table_name: &str, metric: Metric) -> String {
    let is_plain = |letter: char| {
        letter.is_ascii_lowercase() || letter.is_ascii_digit() || ",.=+-".contains(letter)
    };
    let (game, size) = table_name.split_once(':').unwrap_or((table_name, ""));
    if table_name.len() <= LONGEST_PLAIN_NAME && game.chars().chain(size.chars()).all(is_plain) {
        return format!("{game}_{size}.{metric}.tb");
    }
    let game: String = game.chars().filter(|&letter| is_plain(letter)).take(40).collect();
    format!("{game}_~{}.{metric}.tb", &blake3::hash(table_name.as_bytes()).to_hex()[..32])
}

/// The reverse of [`file_name`], for the names that it keeps readable. Any other has a `~` after
/// its colon, and only its header tells it.
pub(crate) fn table_of(file_name: &str) -> Option<(String, Metric)> {
    let (stem, metric) = file_name.strip_suffix(".tb")?.rsplit_once('.')?;
    Some((stem.replacen('_', ":", 1), Metric::named(metric)?))
}
