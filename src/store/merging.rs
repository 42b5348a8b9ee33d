//! Turning the ranges that a probe lacks into few requests.

use super::partial_table::Lack;

/// Ranges this near are always joined: the headers of a request and its reply take as much.
const NEAR_BYTES: u64 = 1 << 10;
/// The most that one round fetches between ranges, to spare requests a wait for a connection.
const MOST_BYTES_BETWEEN: u64 = 256 << 10;

/// Joins near ranges, and then the nearest of the rest until each has a connection to itself.
pub(super) fn merged(mut lacks: Vec<Lack>, connections: usize) -> Vec<Lack> {
    lacks.sort_by(|a, b| (a.file_name(), a.range.start).cmp(&(b.file_name(), b.range.start)));
    join(&mut lacks, |gap| gap <= NEAR_BYTES);
    let mut gaps: Vec<u64> = lacks.windows(2).filter_map(|pair| gap(&pair[0], &pair[1])).collect();
    gaps.sort_unstable();
    gaps.truncate(lacks.len().saturating_sub(connections));
    let mut between = 0;
    gaps.retain(|gap| {
        between += gap;
        between <= MOST_BYTES_BETWEEN
    });
    join(&mut lacks, |gap| gaps.binary_search(&gap).map(|chosen| gaps.remove(chosen)).is_ok());
    lacks
}

/// The bytes between two ranges, if they are of one file.
fn gap(earlier: &Lack, later: &Lack) -> Option<u64> {
    (earlier.file_name() == later.file_name())
        .then(|| later.range.start.saturating_sub(earlier.range.end))
}

fn join(sorted: &mut Vec<Lack>, mut is_bridged: impl FnMut(u64) -> bool) {
    sorted.dedup_by(|later, earlier| {
        let is_joined = gap(earlier, later).is_some_and(&mut is_bridged);
        if is_joined {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        is_joined
    });
}
