//! Tables for a game that has only its rules: no kernel, and no layout of its own.
//!
//! The game's index numbers the positions. Without one, those that play can reach are found by
//! search and stored with the table, in order, and a position's slot is its place among them.

mod dictionary;
mod estimate;
mod numbered;
mod slots;

use std::ops::ControlFlow;
use std::sync::Arc;

use self::numbered::Numbered;
use self::slots::Slots;
use super::general::General;
use super::network::with_distances;
use super::whole::Whole;
use crate::error::{Error, Result};
use crate::game::{
    About, Diagram, Game, Metric, Outcome, Spec, TableIndex, Tuned, Visit, refuse_metric,
    stored_name,
};
use crate::slabs::{Estimate, Run, Solver, Task};
use crate::table::TableFile;
use crate::text::quote;

/// Asking the system how much memory is in use takes too long to do for every position.
const FOUND_BETWEEN_LOOKS: u64 = 1 << 12;

/// Any [`Game`], with all that the engine needs worked out from its rules.
pub(crate) struct Plain<G> {
    game: Arc<G>,
    spec: Arc<str>,
    stores_distances: bool,
}

impl<G> Clone for Plain<G> {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), spec: self.spec.clone(), ..*self }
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

/// The methods about symmetry and numbering are left out, since only [`Slots`] calls those.
impl<G: Game> Game for Plain<G> {
    type Position = G::Position;
    type Move = G::Move;
    const ABOUT: About = G::ABOUT;

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let game = G::from_spec(spec)?;
        let stores_distances = game.longest_play().is_none();
        Ok(Self { game: Arc::new(game), spec: spec.standard().into(), stores_distances })
    }

    #[inline(always)]
    fn moves(&self, position: &G::Position, visit: impl Visit<Self>) -> ControlFlow<()> {
        self.game.moves(position, visit)
    }

    of_the_game! {
        fn start(&self) -> G::Position;
        fn parse(&self, text: &str) -> Result<G::Position>;
        fn write(&self, position: &G::Position) -> String;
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
    }
}

impl<G: Game> Tuned for Plain<G> {
    type Index = Slots<G>;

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
        estimate::estimate(&self.game, metric)
    }

    fn table_index(&self, stored: Option<&Arc<TableFile>>) -> Result<Slots<G>> {
        stored.map_or_else(
            || self.index_within(&Task::unlimited()),
            |file| Slots::open(&self.game, file),
        )
    }

    fn index_within(&self, task: &Task) -> Result<Slots<G>> {
        let (size, mut next_look) = (size_of::<G::Position>() as u64, FOUND_BETWEEN_LOOKS);
        Slots::find(&self.game, |found| {
            estimate::check_count(found)?;
            if found < next_look {
                return Ok(());
            }
            next_look = found + FOUND_BETWEEN_LOOKS;
            // The copy made in a merge is gone before the text and the value come.
            let more = found * size.max(estimate::TEXT_AND_VALUE_BYTES);
            let purpose = format!("the {found} positions found so far");
            task.cancel.check()?;
            task.make_room(more, found * size, &purpose)
        })
    }

    fn solver<'a>(&'a self, index: &'a Slots<G>, metric: Metric) -> Box<dyn Solver + 'a> {
        if let Some((numbered, moves)) = Numbered::of(&self.game).zip(self.game.longest_play()) {
            let largest_code = metric.largest_code(moves);
            return Box::new(ByIndex { game: self, index: numbered, metric, largest_code });
        }
        let solve = move |task: &Task| index.solve(self.stored_metric(metric), task);
        Box::new(Whole { rules: self, index, metric, solve })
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
        if index.may_leave_out_endings() && self.is_finished(position) {
            return self.back_up(metric, position, |_| Ok(0));
        }
        Err(Error::bad_input(format!(
            "{} cannot be reached from the start of {}; choose a start that leads to it",
            quote(&self.write(position)),
            self.spec
        )))
    }
}

/// The general solver, with the game's own index compiled into it.
struct ByIndex<'a, G, I> {
    game: &'a G,
    index: I,
    metric: Metric,
    largest_code: u64,
}

impl<G: Tuned, I: TableIndex<Position = G::Position>> Solver for ByIndex<'_, G, I> {
    fn run(&self, run: &Run) -> Result<()> {
        General::new(self.game, &self.index, self.metric, self.largest_code).run(run)
    }
}
