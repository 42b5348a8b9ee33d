//! A user's own game, as a list of moves between named positions. Endless play is a draw.
//!
//! A position's slot is its place in the order of first appearance, so the start is slot 0.

mod file;
mod names;
mod syntax;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::file::MoveList;
use crate::error::{Error, Result};
use crate::game::{About, AnyGame, AnyPosition, Game, Metric, Outcome, Spec, Visit, digest_name};
use crate::metric::{Counts, Reason, other_endings};
use crate::model::{AnyIndex, Goal, IndexOf, TableIndex, Tabulation, Tuned, any_index};
use crate::slabs::{Budget, Estimate, Run, SolveWith, Solver};
use crate::solve::tiers::{self, Child, Moves, Network, TierPlan, has_cycle};
use crate::table::Layout;
use crate::text::{Lines, nearest, quote};

/// A mistyped name is compared with at most this many.
const NAMES_SUGGESTED_FROM: usize = 100_000;

pub(crate) struct Graph {
    spec: String,
    table_name: String,
    list: MoveList,
    has_cycle: OnceLock<bool>,
}

impl Game for Graph {
    type Position = u32;
    type Move = ();

    const ABOUT: About = About::new("graph:examples/detour.txt", "fork")
        .spec("[misere-]graph:FILE")
        .rules(
            "The file has one move a line, `from to`, and play starts at its first name. A \
             position with no move is a loss, or with misere- a win, unless a line such as \
             `name = draw` says otherwise. Cycles are allowed, and endless play is a draw.",
        )
        .notation("A position is its name. A move is the name moved to.")
        .limits("100,000,000 moves. Nimbers only without cycles and without other endings.");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (path, is_misere) = spec.path_and_misere()?;
        let list = MoveList::read(Lines::open(Path::new(&path))?, is_misere)?;
        let name = if is_misere { "misere-graph" } else { "graph" };
        let (spec, table_name) = (format!("{name}:{path}"), digest_name(name, list.digest()));
        Ok(Self { spec, table_name, list, has_cycle: OnceLock::new() })
    }

    fn start(&self) -> u32 {
        0
    }

    fn moves(&self, &position: &u32, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        self.list.targets(position).iter().try_for_each(|target| visit((), target))
    }

    fn is_misere(&self) -> bool {
        self.list.is_misere
    }

    fn ending(&self, &position: &u32) -> Outcome {
        self.list.ending(position)
    }

    fn parse(&self, text: &str) -> Result<u32> {
        let (names, name) = (&self.list.names, text.trim());
        let unquoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
        let unquoted = unquoted.map_or_else(|| name.to_owned(), |name| name.replace("\"\"", "\""));
        // An export puts an apostrophe before a name that looks like a formula.
        let spellings = [name, &unquoted, unquoted.strip_prefix('\'').unwrap_or(name)];
        if let Some(position) = spellings.into_iter().find_map(|name| names.number_of(name)) {
            return Ok(position);
        }
        let known = || names.list.iter().take(NAMES_SUGGESTED_FROM);
        let guess = known().find(|known| known.eq_ignore_ascii_case(name));
        let guess = guess.or_else(|| nearest(name, known().filter(|known| known.len() <= 64)));
        let hint = guess.map(|guess| format!(" (did you mean {}?)", quote(guess)));
        Err(Error::bad_input(format!("the file has no such name{}", hint.unwrap_or_default())))
    }

    fn write(&self, &position: &u32) -> String {
        self.list.names.list[position as usize].to_string()
    }
}

impl Layout for Graph {
    fn slots(&self) -> u64 {
        self.list.len() as u64
    }
}

impl TableIndex for Graph {
    type Position = u32;

    fn slot(&self, &position: &u32) -> Result<Option<u64>> {
        Ok(Some(position.into()))
    }

    fn position(&self, slot: u64) -> Result<Option<u32>> {
        Ok(Some(slot as u32))
    }
}

impl Network<u64> for Graph {
    fn is_misere(&self) -> bool {
        Game::is_misere(self)
    }

    fn moves(&self, slots: &[u64], moves: &mut Moves<u64>) -> Result<()> {
        let (list, full) = (&self.list, moves.children.len() + Moves::<u64>::BATCH);
        for &slot in slots {
            let targets = list.targets(slot as u32);
            let child = |&target: &u32| Child { key: target.into(), ..Child::new(false, 0) };
            moves.children.extend(targets.iter().map(child));
            moves.end_row(targets.is_empty().then(|| list.ending(slot as u32)));
            if moves.children.len() >= full {
                break;
            }
        }
        Ok(())
    }

    fn count(&self, _slots: &[u64], codes: &[u32], metric: Metric) -> Counts {
        let counted = |&code: &u32| metric.decode(code.into()).outcome.counted(1);
        codes.iter().map(counted).fold(Counts::default(), |sum, one| sum + one)
    }

    fn position(&self, key: u64) -> Option<AnyPosition> {
        Some(AnyPosition::new(key as u32))
    }

    fn name(&self, slot: u64) -> String {
        quote(&self.write(&(slot as u32)))
    }
}

impl Tuned for Graph {
    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn table_name(&self) -> Option<String> {
        Some(self.table_name.clone())
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.list.warning.clone())
    }
}

impl Tabulation for Graph {
    fn refusal(&self, metric: Metric, _: &AnyGame) -> Option<Reason> {
        let Self { list, has_cycle: known, .. } = self;
        let has_cycle = || has_cycle(list.len(), |from, found| found.extend(list.targets(from)));
        match metric.follows_best_move() {
            false if list.has_other_endings() => Some(other_endings(list.is_misere)),
            false if *known.get_or_init(has_cycle) => Some("a position can repeat"),
            _ => None,
        }
    }

    fn estimate(&self, _metric: Metric) -> Result<Estimate> {
        let (positions, moves) = (self.slots(), self.list.move_count() as u64);
        let letters: usize = self.list.names.list.iter().map(str::len).sum();
        Ok(Estimate {
            positions,
            table_bytes: positions,
            seconds: (positions + moves) as f64 * 50e-9,
            // A move takes eight bytes as it is read, and up to five when it is reversed.
            fixed_bytes: 100 * positions + letters as u64 + 13 * moves,
            ..Estimate::default()
        })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, goal: Goal<'a>) -> Box<dyn Solver + 'a> {
        let plan = TierPlan::of_index(&[0], self.slots());
        Box::new(SolveWith(move |run: &Run| {
            // The estimate knows the number of moves, so the solver need not look for room.
            let job = run.job.within(Budget::UNLIMITED);
            tiers::solve(self, &plan, goal, &Run { job, ..*run })
        }))
    }

    fn stored_metric(&self, metric: Metric) -> Metric {
        metric.in_cycles()
    }
}
