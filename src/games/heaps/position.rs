//! What the heap games share: lists of heaps, their limits, and the form of a spec.

use smallvec::SmallVec;

use crate::error::{Error, Remedy, Result};
use crate::game::numbers::within;
use crate::game::{Request, Spec};
use crate::text::{normalise, numbers};

pub(super) const LARGEST_HEAP: u32 = 1_000_000;
const MOST_HEAPS: u64 = 100;
/// A line of play looks at about the square of this many moves.
const MOST_COUNTERS_IN_A_LINE: u64 = 2000;

pub(super) type Heaps = SmallVec<[u32; 4]>;

/// A list of heaps as typed, with any empty ones.
pub(super) fn heaps_in(text: &str, largest: u32) -> Result<Heaps> {
    let heaps = numbers(&normalise(text).replace('+', ","))?;
    heaps.into_iter().map(|heap| Ok(within("a heap", heap, 0, largest.into())? as u32)).collect()
}

/// A list as it is written, which is `0` if it is empty.
pub(super) fn joined(heaps: &[u32], separator: &str) -> String {
    let sizes: Vec<_> = heaps.iter().map(u32::to_string).collect();
    if sizes.is_empty() { "0".to_owned() } else { sizes.join(separator) }
}

pub(super) fn check_count(heaps: Heaps) -> Result<Heaps> {
    within("the number of heaps", heaps.len() as u64, 0, MOST_HEAPS).map(|_| heaps)
}

pub(super) fn counters(heaps: &Heaps) -> u64 {
    heaps.iter().copied().map(u64::from).sum()
}

/// The heaps to move in, each with its place. Of equal heaps, only the first is given.
#[inline]
pub(super) fn distinct(heaps: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    heaps.iter().copied().enumerate().filter(|(place, heap)| !heaps[..*place].contains(heap))
}

pub(super) fn check_line(heaps: &Heaps, request: &Request) -> Result<()> {
    if request.one_turn {
        return Ok(());
    }
    within("for a line of play, the counters", counters(heaps), 0, MOST_COUNTERS_IN_A_LINE)
        .map(drop)
        .map_err(|error| error.with_remedy(Remedy::LeaveOut("line")))
}

/// The heap and the setting of a spec like `game:HEAP,name=SETTING`.
pub(super) fn heap_and_setting(
    spec: &mut Spec,
    name: &'static str,
    largest: u32,
) -> Result<(u32, String)> {
    let setting = spec.setting(name, |text| Ok(text.to_owned()))?.ok_or_else(|| {
        Error::bad_input(format!("the heap's size must be followed by `,{name}=` and its value"))
    })?;
    Ok((spec.number("the heap", 0..=largest.into())? as u32, setting))
}
