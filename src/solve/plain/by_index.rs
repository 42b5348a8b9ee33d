//! The tables of a game that has an [`Index`].

use std::sync::Arc;

use super::checked::ByIndex;
use super::estimate;
use super::network::{Numbering, RulesNetwork};
use crate::error::{Error, Result};
use crate::game::{Absent, Game, Index, Metric, stored_form};
use crate::model::{AnyIndex, Goal, IndexOf, Read, TableIndex, Tabulation, any_index, back_up};
use crate::slabs::{Estimate, Run, SolveWith, Solver};
use crate::solve::general::General;
use crate::solve::tiers::{self, TierPlan};
use crate::table::Layout;

const SLOTS_SAMPLED: u64 = 512;

impl<G: Game, I: Index<G::Position>> ByIndex<G, I> {
    /// Heeded only for a single tier. The table is then solved by a memoised search.
    fn longest_play(&self) -> Option<u64> {
        self.plain
            .game
            .longest_play()
            .filter(|_| self.index.tiers().iter().all(|&start| start == 0))
    }

    fn sample(&self) -> estimate::Sample<G::Position> {
        let (slots, mut random) = (self.slots, fastrand::Rng::with_seed(0));
        let tried = slots.min(SLOTS_SAMPLED);
        let start = |nth: u64| (u128::from(nth) * u128::from(slots) / u128::from(tried)) as u64;
        let slot = |nth: u64| random.u64(start(nth)..start(nth + 1));
        let filled = |slot| Some((slot, self.position_in(slot, true)?));
        ((0..tried).map(slot).filter_map(filled).collect(), tried)
    }

    /// The first slot of each tier, of which there is one at least.
    fn tiers(&self) -> Result<Vec<u64>> {
        let mut starts = self.index.tiers();
        if !starts.is_sorted() || starts.last() > Some(&self.slots) {
            return Err(Error::bad_input(
                "the tiers of the game's index must start at slots that rise, up to `slots`",
            ));
        }
        starts.insert(0, 0);
        starts.dedup();
        Ok(starts)
    }
}

impl<G: Game, I: Index<G::Position> + 'static> Tabulation for ByIndex<G, I> {
    fn stored_metric(&self, metric: Metric) -> Metric {
        self.plain.stored_metric(metric)
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let (game, slots, starts) = (&*self.plain.game, self.slots, self.tiers()?);
        let metric = if game.is_scored() { Metric::Score } else { metric };
        let codes =
            (self.longest_play().map(|it| metric.largest_code(it)), metric == Metric::Outcome);
        estimate::indexed(game, (slots, &starts), &|| self.sample(), &|it| self.slot(it), codes)
    }

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        let game = self.plain.game.clone();
        match table {
            IndexOf::New(..)
                if game.table_size().is_some() && game.fit(&game.start(), &game).is_none() => {}
            IndexOf::New(..) => {
                _ = self.slot(&game.start())?.ok_or_else(|| self.left_out(&game.start()))?
            }
            IndexOf::Stored(file) if file.header().sections.is_empty() => {}
            IndexOf::Stored(file) => return Err(file.wrong_index()),
        }
        any_index(game, self)
    }

    fn solver<'a>(&'a self, goal @ Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(SolveWith(move |run: &Run| {
            let network = RulesNetwork::new(&self.plain, Numbering::<_, _, Absent>::Index(self));
            let Some(moves) = self.longest_play() else {
                return tiers::solve(
                    &network,
                    &TierPlan::of_index(&self.tiers()?, self.slots),
                    goal,
                    run,
                );
            };
            // The solver of tiers makes these checks slab by slab.
            tiers::check_symmetries(&network, (self.slots, &|slot| slot), 1)?;
            General::new(network.game, self, metric, metric.largest_code(moves)).run(run)
        }))
    }
}

impl<G: Game, I: Index<G::Position>> Layout for ByIndex<G, I> {
    fn slots(&self) -> u64 {
        self.slots
    }
}

impl<G: Game, I: Index<G::Position> + 'static> TableIndex for ByIndex<G, I> {
    type Position = G::Position;

    fn moves_go_up(&self) -> bool {
        let rises = |(slot, position): (u64, G::Position)| {
            let children = self.plain.game.options(&position).into_iter();
            let slots = children
                .filter_map(|(_, it)| self.index.slot(&stored_form(&*self.plain.game, &it)));
            slots.map(|child| child.cmp(&slot) as i64).sum::<i64>()
        };
        self.sample().0.into_iter().map(rises).sum::<i64>() > 0
    }

    #[inline]
    fn slot(&self, position: &G::Position) -> Result<Option<u64>> {
        self.checked_slot(&stored_form(&*self.plain.game, position))
    }

    fn label(&self, position: &G::Position) -> u64 {
        self.index.slot(&stored_form(&*self.plain.game, position)).unwrap_or(u64::MAX)
    }

    #[inline]
    fn position(&self, slot: u64) -> Result<Option<G::Position>> {
        Ok(self.position_in(slot, true))
    }

    fn copies(&self, position: &G::Position) -> Vec<G::Position> {
        self.plain.game.class(position)
    }

    fn copy_count(&self, position: &G::Position) -> u64 {
        self.plain.game.class_size(position)
    }

    fn derive(
        &self,
        _: &impl Game,
        metric: Metric,
        position: &G::Position,
        _: Read,
    ) -> Result<u64> {
        let game = &*self.plain.game;
        if game.is_finished(position) {
            return back_up(game, metric, position, |_| Ok(0));
        }
        Err(self.plain.outside(position))
    }
}
