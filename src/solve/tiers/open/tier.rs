//! An open tier of a game as a [`Graph`], and the choice of its solver.

use std::ops::Range;

use super::descent::descend;
use super::graph::{Cursor, Graph, Wanted};
use super::unmoves::check_unmoves;
use super::{retrograde, scores};
use crate::bits::Unsigned;
use crate::error::{Error, Result};
use crate::game::{Metric, has_no};
use crate::slabs::Task;
use crate::solve::tiers::finder::Finder;
use crate::solve::tiers::links::{Links, Valuation};
use crate::solve::tiers::network::Moves;
use crate::solve::tiers::reader::{Inputs, Reader, Source};

/// The most slots in an open tier, so that the code of any distance fits in 32 bits.
pub(crate) const MOST_OPEN_SLOTS: u64 = 1_000_000_000;
/// A word for its code, and about one more while it waits to be decided or passed on.
pub(crate) const OPEN_BYTES_A_SLOT: u64 = 8;

/// Gives each thread its own way to the codes of later tiers.
type NewInputs<'a, 'b, K> = dyn Fn() -> Box<Inputs<'b, K>> + Sync + 'a;

/// The code of each of the tier's keys. An inner move leads to `child`.
pub(crate) fn solve_open<K: Unsigned>(
    source: Source<K>,
    inputs: &NewInputs<K>,
    child: K,
    metric: Metric,
    task: &Task,
) -> Result<Vec<u32>> {
    let Source { network, plan, tier } = source;
    let slots = plan.tiers[tier].slots.end - plan.tiers[tier].slots.start;
    if slots > MOST_OPEN_SLOTS {
        return Err(Error::bad_input(format!(
            "the tier of {} has {slots} slots, and one with moves inside it is limited to \
             {MOST_OPEN_SLOTS}; cut it into smaller tiers",
            network.name(child)
        )));
    }
    // The estimate has allowed for the tiers of an index.
    if plan.key_bytes() > 0 {
        task.make_room(slots * (4 + plan.key_bytes()), 0, "a tier with moves inside it")?;
    }
    let graph = OpenTier { source, inputs, keys: plan.finder(&plan.tiers[tier])? };
    let mut parents = Moves::default();
    network.unmoves(&[child], &mut parents);
    let check = || {
        let Some(audit) = network.audit() else { return Ok(()) };
        let position = |place| network.position(graph.keys.key(place));
        check_unmoves(&graph, plan.tiers.len(), &|parent, child| {
            Some(audit.unmove_fault(&position(parent)?, &position(child)?))
        })
    };
    if metric == Metric::Distance
        && !parents.children.is_empty()
        && let Some(codes) = retrograde::by_unmoves(&graph, check, task)?
    {
        return Ok(codes);
    }
    let valuation = Valuation { metric, is_misere: network.is_misere() };
    match (descend(&graph, valuation, task)?, metric) {
        (Some(codes), _) => Ok(codes),
        (None, Metric::Distance) => retrograde::by_stored_moves(&graph, task),
        (None, Metric::Nimber) => Err(has_no("this game", metric, "a position can repeat")),
        (None, Metric::DelayedScore) => {
            scores::solve(&graph, valuation, task, &|place| network.name(graph.keys.key(place)))
        }
        (None, Metric::Outcome | Metric::Score) => Err(Error::bad_input(format!(
            "a position can repeat in the tier of {}, so the game has no `longest_play`; remove it",
            network.name(child)
        ))),
    }
}

struct OpenTier<'a, 'b, K> {
    source: Source<'a, K>,
    inputs: &'a NewInputs<'a, 'b, K>,
    keys: Finder<K>,
}

struct TierCursor<'a, 'b, K> {
    tier: &'a OpenTier<'a, 'b, K>,
    inputs: Box<Inputs<'b, K>>,
    reader: Reader<K>,
    keys: Vec<K>,
}

impl<K: Unsigned> Graph for OpenTier<'_, '_, K> {
    fn len(&self) -> usize {
        self.keys.len()
    }

    fn cursor(&self) -> impl Cursor {
        TierCursor { tier: self, inputs: (self.inputs)(), reader: Reader::default(), keys: vec![] }
    }
}

impl<K: Unsigned> Cursor for TierCursor<'_, '_, K> {
    fn children(&mut self, places: Range<u32>, wanted: Wanted) -> Result<Links<'_>> {
        let OpenTier { source, keys: own, .. } = self.tier;
        self.keys.clear();
        self.keys.extend(places.take(Moves::<K>::BATCH).map(|place| own.key(place)));
        self.reader.make_moves(*source, &self.keys, wanted == Wanted::Enough)?;
        let inputs = (wanted != Wanted::Inner).then_some(&mut *self.inputs);
        self.reader.look_up(source.network, own, inputs)
    }

    fn parents(&mut self, places: &[u32]) -> Links<'_> {
        let OpenTier { source, keys: own, .. } = self.tier;
        self.keys.clear();
        self.keys.extend(places.iter().take(Moves::<K>::BATCH / 8).map(|&place| own.key(place)));
        self.reader.parents(source.network, own, &self.keys)
    }
}
