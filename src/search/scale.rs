//! The three kinds of value that a search can be after, and what is known of one in 32 bits.

use crate::game::Bounds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Outcomes too.
    Distance,
    Score,
    Nimber,
}

/// What is known of a value, which is nothing by default. It is either two bounds of 16 bits, each
/// counted from its far end; or a nimber under [`EXACT`]; or a bit for each nimber ruled out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Known(pub(super) u32);

const EXACT: u32 = 1 << 31;

impl Known {
    /// A bound that does not fit is made looser.
    #[inline(always)]
    pub(super) fn of_bounds(Bounds { low, high }: Bounds) -> Self {
        let half = |bound: i32| (bound + 0x8000).clamp(0, 0xffff) as u32;
        Self(half(low) | half(-high) << 16)
    }

    #[inline(always)]
    pub(super) fn bounds(self) -> Bounds {
        let bound = |it: u32| if it == 0 { Bounds::UNKNOWN.low } else { it as i32 - 0x8000 };
        Bounds { low: bound(self.0 & 0xffff), high: -bound(self.0 >> 16) }
    }

    #[inline(always)]
    pub(super) fn of_nimber(nimber: i32, is_it: bool) -> Self {
        Self(if is_it { EXACT | nimber as u32 } else { u32::from(nimber < 31) << (nimber % 32) })
    }

    #[inline(always)]
    pub(super) fn nimber(self) -> Option<i32> {
        (self.0 & EXACT != 0).then_some((self.0 ^ EXACT) as i32)
    }

    #[inline(always)]
    pub(super) fn is_nimber(self, asked: i32) -> Option<bool> {
        let is_ruled_out = self.0 & Self::of_nimber(asked, false).0 != 0;
        self.nimber().map(|nimber| nimber == asked).or(is_ruled_out.then_some(false))
    }
}

impl Scale {
    #[inline(always)]
    pub(super) fn merged(self, Known(one): Known, Known(other): Known) -> Known {
        Known(match self {
            Self::Nimber if (one | other) & EXACT != 0 => one.max(other),
            Self::Nimber => one | other,
            _ => (one & 0xffff).max(other & 0xffff) | (one >> 16).max(other >> 16) << 16,
        })
    }

    /// The answer to a question, if it is known: the bound that settles it, or 1 if the nimber is
    /// the one asked for and 0 if not.
    #[inline(always)]
    pub(super) fn answer(self, known: Known, question: i32) -> Option<i32> {
        match self {
            Self::Nimber => known.is_nimber(question).map(i32::from),
            _ => known.bounds().settling(question),
        }
    }
}
