//! Red-blue trees of any size, folded from the leaves in linear time.
//!
//! A player's best cut in a tree always costs them 1/2^k for some k, and the tree's value is a
//! multiple of that cost. Standing the tree on an edge is linear between integers, so it divides
//! the cost by a power of two. One fold thus finds both the value and the best cut.

use std::convert::Infallible;

use super::parts::Part;
use crate::values::{Binary, Dyadic, Side};

/// Orders cuts from the dearest to the cheapest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    /// The cut costs 1/2^halvings.
    halvings: i64,
    pub(super) place: usize,
}

pub(super) fn value(tree: &Part) -> Dyadic {
    fold(tree, Side::Left).value.to_dyadic()
}

pub(super) fn best_cut(tree: &Part, side: Side) -> Option<Cut> {
    fold(tree, side).best_cut
}

#[derive(Default)]
struct Branches {
    value: Binary,
    best_cut: Option<Cut>,
}

/// Values are as `side` sees them: its own edges count as Left's.
fn fold(tree: &Part, side: Side) -> Branches {
    let Ok(whole) = tree.fold_tree(|branches: &mut Branches, place, mut top: Branches| {
        let is_own = tree.edges[place].colour.is_cut_by(side);
        let below = top.value.integer_below();
        let halvings = if is_own { -below } else { below + 1 }.max(0);
        let best_cut = match top.best_cut {
            Some(cut) => Some(Cut { halvings: cut.halvings + halvings, ..cut }),
            None => is_own.then_some(Cut { halvings: halvings - 1, place }),
        };
        top.value.stand_on(if is_own { Side::Left } else { Side::Right });
        branches.value.add(top.value);
        branches.best_cut = branches.best_cut.max(best_cut);
        Ok::<(), Infallible>(())
    });
    whole
}
