//! The positions that play can reach, found by search for a game that has no rule for them.

use std::ops::ControlFlow;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{Error, Remedy, Result};
use crate::game::Game;
use crate::progress::Cancel;
use crate::text::grouped;

const MOST_POSITIONS: usize = 10_000_000;

/// Digests of the positions' text. A set of slots would not do, since play may reach a position
/// and not its mirror image.
#[derive(Default)]
pub(super) struct Reached(HashSet<u128>);

impl Reached {
    pub(super) fn search<G: Game>(game: &G, cancel: &Cancel) -> Result<Self> {
        let (mut reached, mut unexplored) = (Self::default(), vec![game.start()]);
        reached.insert(&game.write(&unexplored[0]));
        while let Some(position) = unexplored.pop() {
            cancel.check()?;
            let _ = game.moves(&position, |_, child: &G::Position| {
                if reached.insert(&game.write(child)) {
                    unexplored.push(child.clone());
                }
                ControlFlow::Continue(())
            });
            reached.check_size()?;
        }
        Ok(reached)
    }

    pub(super) fn has(&self, position: &str) -> bool {
        self.0.contains(&xxh3_128(position.as_bytes()))
    }

    fn insert(&mut self, position: &str) -> bool {
        self.0.insert(xxh3_128(position.as_bytes()))
    }

    fn check_size(&self) -> Result<()> {
        if self.0.len() <= MOST_POSITIONS {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "in this game the positions that play reaches are found by a search, which is limited \
             to {}",
            grouped(MOST_POSITIONS as u64)
        ))
        .with_remedy(Remedy::LeaveOut("reachable")))
    }
}
