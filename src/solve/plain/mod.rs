//! Tables for a game that has only its rules: no kernel, and no layout of its own.
//!
//! The game's index numbers the positions. Without one, those that play can reach are found by
//! search and stored with the table, as keys if the game has them and otherwise as text. A
//! position's slot is then its place among them.

mod by_index;
mod by_key;
mod by_order;
mod dictionary;
mod estimate;
mod network;
mod numbering;
mod slots;

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use self::by_index::ByIndex;
use self::slots::Slots;
use super::general::General;
use super::tiers::with_distances;
use crate::error::{Error, Result};
use crate::game::{
    About, Diagram, Game, Index, Key, Metric, Outcome, Spec, Tuned, Visit, refuse_metric,
    stored_name,
};
use crate::slabs::{Estimate, Run, SolveWith, Solver, Task};
use crate::table::TableFile;
use crate::text::quote;

/// Any [`Game`], with all that the engine needs worked out from its rules.
pub(crate) struct Plain<G> {
    game: Arc<G>,
    spec: Arc<str>,
    stores_distances: bool,
    /// By metric. A sample takes too long to repeat for every probe that finds no table.
    estimates: Arc<[OnceLock<Estimate>; Metric::ALL.len()]>,
}

impl<G: Game> Plain<G> {
    pub(crate) fn new(game: G, spec: &str) -> Self {
        let stores_distances = game.longest_play().is_none();
        Self {
            game: Arc::new(game),
            spec: spec.into(),
            stores_distances,
            estimates: Arc::default(),
        }
    }
}

impl<G> Clone for Plain<G> {
    fn clone(&self) -> Self {
        let (game, spec, estimates) =
            (self.game.clone(), self.spec.clone(), self.estimates.clone());
        Self { game, spec, estimates, ..*self }
    }
}

/// Implements each method by the same one of the game inside.
macro_rules! of_the_game {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) -> $output:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self $(, $argument: $type)*) -> $output {
            self.game.$name($($argument),*)
        }
    )*};
}

impl<G: Game> Game for Plain<G> {
    type Position = G::Position;
    type Move = G::Move;
    const ABOUT: About = G::ABOUT;

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self::new(G::from_spec(spec)?, &spec.standard()))
    }

    #[inline(always)]
    fn moves(&self, position: &G::Position, visit: impl Visit<Self>) -> ControlFlow<()> {
        self.game.moves(position, visit)
    }

    of_the_game! {
        fn start(&self) -> G::Position;
        fn parse(&self, text: &str) -> Result<G::Position>;
        fn write(&self, position: &G::Position) -> String;
        fn is_misere(&self) -> bool;
        fn ending(&self, position: &G::Position) -> Outcome;
        fn write_move(&self, step: &G::Move, reached: &G::Position) -> String;
        fn keeps_turn(&self, position: &G::Position, step: &G::Move) -> bool;
        fn version(&self) -> u32;
        fn sides(&self, position: &G::Position) -> Option<[&'static str; 2]>;
        fn diagram(&self, position: &G::Position) -> Option<Diagram>;
        fn cells_touched(&self, position: &G::Position, step: &G::Move) -> Vec<usize>;
        fn stage(&self, position: &G::Position) -> u64;
        fn parse_numbers(&self, numbers: &[u64]) -> Result<G::Position>;
        fn is_finished(&self, position: &G::Position) -> bool;
        fn symmetries(&self, position: &G::Position, visit: impl FnMut(&G::Position)) -> ();
        fn canonical(&self, position: &G::Position) -> G::Position;
        fn class(&self, position: &G::Position) -> Vec<G::Position>;
        fn class_size(&self, position: &G::Position) -> u64;
        fn key(&self) -> Option<impl Key<G::Position> + 'static>;
        fn tier(&self, position: &G::Position) -> u32;
        fn unmoves(&self, position: &G::Position, visit: impl FnMut(&G::Position)) -> ();
        fn index(&self) -> Option<impl Index<G::Position> + 'static>;
        fn longest_play(&self) -> Option<u64>;
    }
}

impl<G: Game> Tuned for Plain<G> {
    type Index = Slots<G>;

    const MAY_SEARCH: bool = true;

    fn spec(&self) -> String {
        self.spec.to_string()
    }

    fn table_name(&self) -> String {
        stored_name(self.spec())
    }

    fn check_metric(&self, metric: Metric) -> Result<()> {
        if self.sides(&self.start()).is_none() {
            return Ok(());
        }
        refuse_metric(metric, Metric::Nimber, &self.spec, "its sides differ")
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let known = &self.estimates[metric as usize];
        // It is made outside the lock, since a rayon thread may take on another probe meanwhile.
        let estimate =
            known.get().map_or_else(|| estimate::estimate(&self.game, metric), |it| Ok(*it))?;
        Ok(*known.get_or_init(|| estimate))
    }

    fn table_index(&self, stored: Option<&Arc<TableFile>>) -> Result<Slots<G>> {
        stored.map_or_else(
            || self.index_within(&Task::unlimited()),
            |file| Slots::open(&self.game, file),
        )
    }

    fn index_within(&self, task: &Task) -> Result<Slots<G>> {
        Slots::find(&self.game, task)
    }

    fn solver<'a>(&'a self, index: &'a Slots<G>, metric: Metric) -> Box<dyn Solver + 'a> {
        Box::new(SolveWith(move |run: &Run| {
            if index.may_leave_out_endings
                && let Some((index, moves)) = ByIndex::of(&self.game).zip(self.game.longest_play())
            {
                index.check_symmetries()?;
                return General::new(self, &index, metric, metric.largest_code(moves)).run(run);
            }
            index.solve(self.stored_metric(metric), run)
        }))
    }

    #[inline]
    fn stored_metric(&self, metric: Metric) -> Metric {
        if self.stores_distances { with_distances(metric) } else { metric }
    }

    /// An unfinished position outside the table is refused, since play from it may never come in.
    fn derive(
        &self,
        index: &Slots<G>,
        metric: Metric,
        position: &G::Position,
        _read: &impl Fn(u64) -> Result<u64>,
    ) -> Result<u64> {
        if index.may_leave_out_endings && self.is_finished(position) {
            return self.back_up(metric, position, |_| Ok(0));
        }
        Err(Error::bad_input(format!(
            "{} cannot be reached from the start of {}; choose a start that leads to it",
            quote(&self.write(position)),
            self.spec
        )))
    }
}
