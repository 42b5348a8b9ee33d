//! A table's outcomes by stage of the game: counted in a small table, estimated in a large one.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::error::Result;
use crate::game::{TableIndex, Tuned};
use crate::store::GameTable;
use crate::table::{Counts, Layout};

const MOST_SLOTS_COUNTED: u64 = 3_000_000;
const SLOTS_SAMPLED: u64 = 200_000;

/// A table's outcomes by [stage](crate::game::Game::stage).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// Symmetric copies included.
    pub by_stage: BTreeMap<u64, Counts>,
    /// How many slots were read, if not all.
    pub sample: Option<u64>,
}

/// Reads one slot of each run, chosen with a fixed seed so that the result can be reproduced.
pub(crate) fn survey<G: Tuned>(table: &GameTable<G>) -> Result<Survey> {
    let (game, index, slots) = (&table.game, &table.index, table.index.slots());
    let run = if slots <= MOST_SLOTS_COUNTED { 1 } else { slots.div_ceil(SLOTS_SAMPLED) };
    let (mut by_stage, mut random) = (BTreeMap::<u64, Counts>::new(), Rng::with_seed(0));
    for first in (0..slots).step_by(run as usize) {
        let length = run.min(slots - first);
        let slot = first + random.u64(..length);
        let Some(position) = index.position(slot)? else { continue };
        if index.slot(&position)? != Some(slot) {
            continue;
        }
        let found = table.value(&position)?.outcome.counted(length * index.copy_count(&position));
        let counts = by_stage.entry(game.stage(&position)).or_default();
        *counts = *counts + found;
    }
    Ok(Survey { by_stage, sample: (run > 1).then(|| slots.div_ceil(run)) })
}
