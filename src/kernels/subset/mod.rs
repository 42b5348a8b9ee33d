//! Games whose moves use up cells of a board: Cram, Domineering and the knight games. They share
//! one index and one kernel.
//!
//! A position is a set of free cells and a *plane*: the side to move in Domineering, the knight's
//! square in the knight games, and always 0 in Cram. The knight's own square counts as free until
//! it leaves. Every move joins an even cell to an odd one, as colours go on a chessboard.

mod census;
mod check;
mod field;
mod index;
mod kernel;
mod numbering;
mod plan;
mod scheme;

pub(crate) use self::census::tally;
pub(crate) use self::check::bulk_check;
pub(crate) use self::field::Field;
pub(crate) use self::index::SubsetIndex;
pub(crate) use self::kernel::SubsetKernel;
pub(crate) use self::numbering::Numbering;
pub(crate) use self::plan::estimate;
pub(crate) use self::scheme::{Kind, Scheme};
