//! The index of a game of dominoes: of every set of free cells, or of the balanced ones.

use crate::bits::{Vector, VectorWidth};
use crate::error::Result;
use crate::game::TableIndex;
use crate::kernels::balanced::BalancedIndex;
use crate::kernels::subset::{Field, SubsetIndex};
use crate::table::{Layout, SectionBytes};

pub(crate) enum DominoIndex {
    Every(SubsetIndex),
    Balanced(BalancedIndex),
}

/// Implements each method by the same one of the index inside.
macro_rules! of_either {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) -> $output:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self $(, $argument: $type)*) -> $output {
            match self {
                Self::Every(index) => index.$name($($argument),*),
                Self::Balanced(index) => index.$name($($argument),*),
            }
        }
    )*};
}

impl Layout for DominoIndex {
    of_either! {
        fn slots(&self) -> u64;
        fn block_slots(&self) -> usize;
        fn has_unstored_slots(&self) -> bool;
        fn mark_stored(&self, width: VectorWidth, first: u64, mask: &mut [Vector]) -> Result<()>;
    }
}

impl TableIndex for DominoIndex {
    type Position = Field;

    of_either! {
        fn slot(&self, field: &Field) -> Result<Option<u64>>;
        fn stored_slot(&self, field: &Field) -> Result<Option<u64>>;
        fn position(&self, slot: u64) -> Result<Option<Field>>;
        fn copies(&self, field: &Field) -> Vec<Field>;
        fn copy_count(&self, field: &Field) -> u64;
        fn sections(&self) -> Vec<SectionBytes<'_>>;
    }
}
