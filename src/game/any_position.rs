//! A position of any game, for the code that is compiled once and not for each.

use std::any::Any;
use std::borrow::Cow;
use std::cmp::Ordering;

use smallbox::{SmallBox, smallbox};

/// What [`Game::Position`](super::Game::Position) must be.
pub(crate) trait Data: Clone + Ord + Send + Sync + 'static {}

impl<P: Clone + Ord + Send + Sync + 'static> Data for P {}

/// It holds up to 112 bytes without allocating, which is a Chomp bar of 24 rows.
pub(crate) struct AnyPosition(SmallBox<dyn Erased, [u128; 7]>);

trait Erased: Any + Send + Sync {
    fn copy(&self) -> AnyPosition;
    fn compare(&self, other: &AnyPosition) -> Ordering;
}

impl<P: Data> Erased for P {
    fn copy(&self) -> AnyPosition {
        AnyPosition::new(self.clone())
    }

    fn compare(&self, other: &AnyPosition) -> Ordering {
        self.cmp(other.get())
    }
}

impl AnyPosition {
    /// One of these stays as it is.
    #[inline(always)]
    pub(crate) fn new(position: impl Data) -> Self {
        let same = (&position as &dyn Any).downcast_ref().cloned();
        same.unwrap_or_else(|| Self(smallbox!(position)))
    }

    /// For generic code, whose position may be one of these already.
    #[inline(always)]
    pub(crate) fn of(position: &impl Data) -> Cow<'_, Self> {
        let same = (position as &dyn Any).downcast_ref();
        same.map_or_else(|| Cow::Owned(Self::new(position.clone())), Cow::Borrowed)
    }

    /// The inverse of [`AnyPosition::of`].
    #[inline(always)]
    pub(crate) fn get<P: Data>(&self) -> &P {
        let position = (self as &dyn Any).downcast_ref();
        let position = position.or_else(|| (&*self.0 as &dyn Any).downcast_ref());
        position.expect("a position goes only to its own game")
    }
}

impl Clone for AnyPosition {
    fn clone(&self) -> Self {
        (*self.0).copy()
    }
}

impl Ord for AnyPosition {
    fn cmp(&self, other: &Self) -> Ordering {
        (*self.0).compare(other)
    }
}

impl PartialOrd for AnyPosition {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for AnyPosition {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for AnyPosition {}
