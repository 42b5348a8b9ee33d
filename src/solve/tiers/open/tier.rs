//! An open tier of a game as a [`Graph`], and the choice of its solver.

use std::ops::Range;

use super::descent::descend;
use super::graph::{Cursor, Graph, Wanted};
use super::parents::by_stored_moves;
use super::retrograde::{Analysis, Followers};
use super::scores;
use super::unmoves::{Unmoves, check_unmoves};
use crate::bits::Unsigned;
use crate::error::{Error, Result};
use crate::game::{Metric, has_no};
use crate::slabs::Task;
use crate::solve::tiers::checkpoint::Checkpoint;
use crate::solve::tiers::finder::Finder;
use crate::solve::tiers::links::{Links, Valuation};
use crate::solve::tiers::network::{Lists, Moves, Portion};
use crate::solve::tiers::reader::{Inputs, Reader, Source};

/// The most slots in an open tier, unless it has an index and is solved by un-moves.
pub(crate) const MOST_OPEN_SLOTS: u64 = 1_000_000_000;
/// Without un-moves: a word for its code, and about one more on the way there.
pub(crate) const OPEN_BYTES_A_SLOT: u64 = 8;

/// Gives each thread its own way to the codes of later tiers.
type NewInputs<'a, 'b, K> = dyn Fn() -> Box<Inputs<'b, K>> + Sync + 'a;

/// The code at each place of a tier.
pub(crate) type Codes = Box<dyn Fn(u64) -> u32 + Send + Sync>;

/// An inner move leads from `parent` to `child`. See [`Analysis::spread`] for `last_early_win`.
pub(crate) fn solve_open<K: Unsigned>(
    source: Source<K>,
    inputs: &NewInputs<K>,
    [parent, child]: [K; 2],
    last_early_win: Option<u32>,
    task: &Task,
) -> Result<Codes> {
    let Source { network, plan, tier, valuation } = source;
    let Valuation { metric, must_end, .. } = valuation;
    let slots = plan.tiers[tier].slots.end - plan.tiers[tier].slots.start;
    let check_size = || match slots {
        ..=MOST_OPEN_SLOTS => Ok(()),
        _ => Err(Error::bad_input(format!(
            "the tier of {} has {slots} slots, and one with moves inside it is limited to \
             {MOST_OPEN_SLOTS}; cut it into smaller tiers, or give it an index and un-moves",
            network.name(child)
        ))),
    };
    if plan.key_bytes() > 0 {
        check_size()?;
        task.make_room(slots * (4 + plan.key_bytes()), 0, "a tier with moves inside it")?;
    }
    let graph = OpenTier { source, inputs, keys: plan.finder(&plan.tiers[tier])? };
    let mut parents = Lists::default();
    network.unmoves(&[child], &mut parents);
    let of_analysis = |analysis: Analysis| -> Codes { Box::new(move |place| analysis.code(place)) };
    if metric == Metric::Distance && !must_end && !parents.items.is_empty() {
        let portion = network.portion(parent)?;
        let follower = || Unmoves::new(source, &graph.keys, inputs(), portion);
        let (followers, is_split) =
            (Followers::new(portion, false, follower), portion == Portion::Exits);
        let places = graph.keys.len() as u64;
        let path = task.folder.as_ref().map(|folder| folder.join(format!("tier-{tier}")));
        let checkpoint =
            &mut path.map(|it| Checkpoint::new(it, &format!("{} {slots} {is_split}", task.table)));
        if let Some(mut analysis) = Analysis::begin((places, false), &followers, checkpoint, task)?
        {
            check_unmoves(source, &graph.keys, &followers)?;
            analysis.spread(&followers, last_early_win, checkpoint, task)?;
            return Ok(of_analysis(analysis));
        }
    }
    check_size()?;
    let listed = |codes: Vec<u32>| -> Codes { Box::new(move |place| codes[place as usize]) };
    match (descend(&graph, valuation, task)?, metric) {
        (Some(codes), _) => Ok(listed(codes)),
        (None, Metric::Distance) if !must_end => by_stored_moves(&graph, task).map(of_analysis),
        (None, Metric::Nimber) => Err(has_no("this game", metric, "a position can repeat")),
        (None, Metric::DelayedScore) => {
            let name = |place: u32| network.name(graph.keys.key(place.into()));
            scores::solve(&graph, valuation, task, &name).map(listed)
        }
        (None, Metric::Outcome | Metric::Distance | Metric::Score) => {
            Err(Error::bad_input(format!(
                "a position can repeat in the tier of {}, so the game has no `longest_play`; remove it",
                network.name(child)
            )))
        }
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

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        let (inputs, reader) = ((self.inputs)(), Reader::default());
        Box::new(TierCursor { tier: self, inputs, reader, keys: Vec::new() })
    }
}

impl<K: Unsigned> Cursor for TierCursor<'_, '_, K> {
    fn children(&mut self, places: Range<u32>, wanted: Wanted) -> Result<Links<'_>> {
        let OpenTier { source, keys: own, .. } = self.tier;
        self.keys.clear();
        self.keys.extend(places.take(Moves::<K>::BATCH).map(|place| own.key(place.into())));
        self.reader.make_moves(*source, &self.keys, false)?;
        let inputs = (wanted != Wanted::Inner).then_some(&mut *self.inputs);
        self.reader.look_up(source.network, Some(own), inputs)
    }
}
