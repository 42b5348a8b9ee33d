//! Games with no formula for an index. The positions that play can reach are found by search and
//! stored with the table, in order; a position's slot is its place among them.

mod dictionary;
mod index;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::index::Slots;
use super::discover::discover;
use super::network::MOST_POSITIONS;
use super::task::Task;
use super::whole::Whole;
use crate::error::{Error, Result};
use crate::game::{Game, Metric, Notation};
use crate::slabs::{Estimate, Solver};
use crate::table::TableFile;

/// An estimate looks at no more moves than this.
const MOVES_SURVEYED: u64 = 1_000_000;
/// Asking the system how much memory is in use takes too long to do for every position.
const FOUND_BETWEEN_LOOKS: u64 = 1 << 12;

/// A numbering of positions of your own, which [`Rules::index`](crate::Rules::index) may offer.
///
/// It spares the search for positions and their room in the table. Gaps are allowed.
pub trait Index<Position>: Send + Sync {
    /// One more than the highest slot; at most 1,000,000,000.
    fn slots(&self) -> u64;

    /// The slot of a position, or `None` if the table is not to hold it. It must hold the start,
    /// and whatever is one move from a position that it holds.
    fn slot(&self, position: &Position) -> Option<u64>;

    /// The position in a slot, or `None` for a gap.
    fn position(&self, slot: u64) -> Option<Position>;
}

/// All that such a game provides beyond its rules. It is a [`Game`] by that alone.
pub(crate) trait Reachable: Notation<Position: Ord> + Clone {
    /// As [`Game::spec`].
    fn name_and_size(&self) -> String;

    /// The position's images under every symmetry of the game, in any order and with any repeats.
    fn images(&self, position: &Self::Position) -> Vec<Self::Position>;

    /// The least of the position and its images, which stands for them all in the table.
    fn least_image(&self, position: &Self::Position) -> Self::Position {
        self.images(position).into_iter().fold(position.clone(), Ord::min)
    }

    /// The position and its distinct images, in order.
    fn distinct_images(&self, position: &Self::Position) -> Vec<Self::Position> {
        let mut images = self.images(position);
        images.push(position.clone());
        images.sort_unstable();
        images.dedup();
        images
    }

    fn image_count(&self, position: &Self::Position) -> u64 {
        self.distinct_images(position).len() as u64
    }

    fn own_index(&self) -> Option<Box<dyn Index<Self::Position>>> {
        None
    }

    /// How large the game is, by default from the start of a search.
    fn extent(&self) -> Extent {
        let moves = AtomicU64::new(0);
        let children = |position: &Self::Position, found: &mut Vec<Self::Position>| {
            if moves.load(Relaxed) < MOVES_SURVEYED {
                let before = found.len();
                self.least_children(position, found);
                moves.fetch_add((found.len() - before) as u64, Relaxed);
            }
        };
        let found = discover(self.least_image(&self.start()), children, |_| Ok(()));
        let (found, moves) = (found.unwrap_or_default(), moves.into_inner());
        Extent {
            classes: found.len() as u64,
            positions: found.iter().map(|position| self.image_count(position)).sum(),
            moves,
            is_partial: moves >= MOVES_SURVEYED,
        }
    }

    /// Appends the least image of each position one move away.
    fn least_children(&self, position: &Self::Position, found: &mut Vec<Self::Position>) {
        let _ = self.moves(position, |_, child| {
            found.push(self.least_image(child));
            ControlFlow::Continue(())
        });
    }
}

/// The size of a game.
pub(crate) struct Extent {
    /// Positions that differ by more than a symmetry.
    pub(crate) classes: u64,
    pub(crate) positions: u64,
    /// From the classes.
    pub(crate) moves: u64,
    /// Whether the game is larger than this, by an unknown amount.
    pub(crate) is_partial: bool,
}

/// Room for a position's text and value.
const TEXT_AND_VALUE_BYTES: u64 = 10;

/// Room for each position: twice itself while runs are merged, its text and its value.
fn bytes_a_position<Position>() -> u64 {
    2 * size_of::<Position>() as u64 + TEXT_AND_VALUE_BYTES
}

impl<G: Reachable> Game for G {
    type Index = Slots<G>;

    fn spec(&self) -> String {
        self.name_and_size()
    }

    fn table_name(&self) -> String {
        crate::game::stored_name(self.spec())
    }

    fn estimate(&self, _metric: Metric) -> Result<Estimate> {
        const SECONDS_A_MOVE: f64 = 100e-9;
        let Extent { classes, positions, moves, is_partial } = self.extent();
        let slots = self.own_index().map(|index| index.slots());
        slots.map_or(Ok(()), check_count)?;
        let scale = slots.map_or(1.0, |slots| slots as f64 / classes as f64);
        Ok(Estimate {
            positions: slots.filter(|_| is_partial).unwrap_or(positions),
            table_bytes: slots.unwrap_or(4 * classes),
            seconds: (moves + 2 * classes) as f64 * scale * SECONDS_A_MOVE,
            fixed_bytes: slots.map_or(classes * bytes_a_position::<G::Position>(), |it| 5 * it),
            is_lower_bound: is_partial && slots.is_none(),
            ..Estimate::default()
        })
    }

    fn index(&self, stored: Option<&Arc<TableFile>>) -> Result<Slots<G>> {
        stored.map_or_else(|| self.index_within(&Task::unlimited()), |file| Slots::open(self, file))
    }

    fn index_within(&self, task: &Task) -> Result<Slots<G>> {
        let (size, mut next_look) = (size_of::<G::Position>() as u64, FOUND_BETWEEN_LOOKS);
        Slots::find(self, |found| {
            task.cancel.check()?;
            check_count(found)?;
            if found < next_look {
                return Ok(());
            }
            next_look = found + FOUND_BETWEEN_LOOKS;
            // The copy made in a merge is gone before the text and the value come.
            let more = found * size.max(TEXT_AND_VALUE_BYTES);
            let purpose = format!("the {found} positions found so far");
            task.make_room(more, found * size, &purpose)
        })
    }

    fn largest_code(&self, _metric: Metric) -> u64 {
        u32::MAX.into()
    }

    fn general_solver<'a>(&'a self, index: &'a Slots<G>, metric: Metric) -> Box<dyn Solver + 'a> {
        Box::new(Whole {
            rules: self,
            index,
            metric,
            solve: move |task: &Task| index.solve(metric, task),
        })
    }
}

fn check_count(positions: u64) -> Result<()> {
    if positions <= MOST_POSITIONS {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "a game solved from its rules is limited to {MOST_POSITIONS} positions; choose a smaller one"
    )))
}
