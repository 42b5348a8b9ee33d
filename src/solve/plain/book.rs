//! Opening books: for any game, a table of the positions within some moves of the start.
//!
//! They are stored by their text, as a game's with neither index nor key are. A position with a move
//! out of the book is valued by search, and any other from its moves.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::dictionary::Sorted;
use super::shared::TEXT_AND_VALUE_BYTES;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{AnyGame, AnyPosition, Game, Metric, lead};
use crate::metric::Reason;
use crate::model::{
    AnyIndex, Goal, IndexOf, Model, Read, TableIndex, Tabulation, any_index, back_up,
};
use crate::progress::Cancel;
use crate::search::{Allowance, Limits, Search};
use crate::slabs::{Estimate, Solver, Task};
use crate::solve::whole::Whole;
use crate::sys::try_in_parallel;
use crate::table::{Layout, SectionBytes};
use crate::text::quote;

/// The book of a game for so many moves.
pub(crate) fn book(game: Arc<Model>, moves: u64) -> Model {
    let named = |name: &str| format!("{name},opening={moves}");
    let tabulation = Arc::new(Book { game: game.clone(), moves });
    let mut book = Model::new(game.rules.clone(), named(&game.spec), tabulation);
    (book.table_name, book.warnings) = (named(&game.table_name), game.warnings.clone());
    (book.audit, book.book_of) = (game.audit.clone(), Some(game));
    book
}

struct Book {
    game: Arc<Model>,
    moves: u64,
}

/// The position that a book has for this one: the least of its class, with no lead.
fn listed_form(rules: &AnyGame, position: &AnyPosition) -> AnyPosition {
    let level = rules.split_lead(position).map(|(_, level)| level);
    rules.images(level.as_ref().unwrap_or(position)).swap_remove(0)
}

impl Book {
    /// By the fewest moves that lead to them. `watch` is told how many are held, with repeats.
    fn positions(
        &self,
        mut watch: impl FnMut(usize) -> Result<()>,
    ) -> Result<Vec<Vec<AnyPosition>>> {
        let rules = &self.game.rules;
        let (mut plies, mut count) = (vec![vec![listed_form(rules, &rules.start())]], 1);
        while let Some(last) =
            plies.last().filter(|last| plies.len() as u64 <= self.moves && !last.is_empty())
        {
            let mut next = Vec::new();
            for (_, reached) in last.iter().flat_map(|position| rules.options(position)) {
                next.push(listed_form(rules, &reached));
                watch(count + next.len())?;
            }
            next.sort_unstable();
            next.dedup();
            next.retain(|reached| plies.iter().all(|ply| ply.binary_search(reached).is_err()));
            count += next.len();
            plies.push(next);
        }
        Ok(plies)
    }
}

impl Tabulation for Book {
    fn refusal(&self, metric: Metric, rules: &AnyGame) -> Option<Reason> {
        let lacks_it = rules.is_scored() && !Metric::Score.serves(metric);
        self.game.refusal(metric).or(lacks_it.then_some("it is won on points"))
    }

    /// A search finds no delays.
    fn stored_metric(&self, metric: Metric) -> Metric {
        if metric == Metric::Score { metric } else { self.game.stored_metric(metric) }
    }

    /// Only searching will tell how long that takes.
    fn estimate(&self, _: Metric) -> Result<Estimate> {
        let plies = self
            .positions(|held| if held < 10_000 { Ok(()) } else { Err(Error::bad_input("enough")) });
        let positions = plies.map_or(1, |plies| plies.iter().map(Vec::len).sum::<usize>() as u64);
        let table_bytes = positions * TEXT_AND_VALUE_BYTES;
        Ok(Estimate {
            positions,
            table_bytes,
            is_rough: true,
            is_sampled: true,
            is_lower_bound: true,
            ..Estimate::default()
        })
    }

    fn table_index(self: Arc<Self>, table: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        let (rules, mut plies, mut folder) = (&self.game.rules, Vec::new(), None);
        let positions = match table {
            IndexOf::Stored(file) => Sorted::open(file)?,
            IndexOf::New(task, _) => {
                let by_ply = self.positions(
                    task.watch_search(2 * size_of::<AnyPosition>() as u64, TEXT_AND_VALUE_BYTES),
                )?;
                let mut sorted = by_ply.concat();
                sorted.sort_unstable();
                let slot = |position| sorted.partition_point(|it| it < position);
                plies = by_ply.iter().map(|ply| ply.iter().map(slot).collect()).collect();
                folder = task.folder.as_deref().and_then(|work| work.parent()).map(PathBuf::from);
                Sorted::new(rules, sorted)?
            }
        };
        let index = BookIndex {
            game: self.game.clone(),
            positions,
            plies,
            folder,
            search: OnceLock::new(),
        };
        any_index(Arc::new(rules.clone()), Arc::new(index))
    }

    fn solver<'a>(&'a self, Goal { index, metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        let index: &BookIndex = index.get();
        Box::new(Whole { index, metric, solve: move |task: &Task| index.solve(metric, task) })
    }
}

struct BookIndex {
    game: Arc<Model>,
    positions: Sorted<AnyPosition>,
    /// A new book's slots, by the fewest moves that lead to them.
    plies: Vec<Vec<usize>>,
    /// Where the searches for a new book keep their costly results.
    folder: Option<PathBuf>,
    search: OnceLock<Result<Search>>,
}

impl BookIndex {
    fn solve(&self, metric: Metric, task: &Task) -> Result<Vec<u64>> {
        let sorted = self.positions.unsolved();
        let mut codes = vec![None; sorted.len()];
        for ply in self.plies.iter().rev() {
            let threads = rayon::current_num_threads().div_ceil(ply.len().max(1));
            let limits = &Limits { threads, memory: Some(task.room()), ..unhurried(&task.cancel) };
            let solve = |nth: usize| {
                let code_of =
                    |child: &_| Ok(self.slot(child)?.and_then(|slot| codes[slot as usize]));
                let code = self.code(metric, &sorted[ply[nth]], code_of, limits)?;
                task.advance(1).map(|()| code)
            };
            for (&slot, code) in ply.iter().zip(try_in_parallel(ply.len(), &solve)?) {
                codes[slot] = Some(code);
            }
        }
        Ok(codes.into_iter().flatten().collect())
    }

    /// From the children's codes if all are at hand, and otherwise by a search with so many bytes
    /// and threads.
    fn code(
        &self,
        metric: Metric,
        position: &AnyPosition,
        mut code_of: impl FnMut(&AnyPosition) -> Result<Option<u64>>,
        limits: &Limits,
    ) -> Result<u64> {
        let game = &self.game;
        let options = game.rules.options(position);
        let codes = options.iter().map(|(_, child)| code_of(child)).collect::<Result<Vec<_>>>()?;
        if codes.iter().all(Option::is_some) {
            let mut codes = codes.into_iter().flatten();
            return back_up(&game.rules, metric, position, |_| Ok(codes.next().unwrap_or(0)));
        }
        let (scale, asked) = game.search_aim(metric, position);
        let begin = || game.new_search(scale, position, limits.bytes(), self.folder.as_deref());
        let search = self.search.get_or_init(begin).as_ref().map_err(Error::clone)?;
        let found =
            search.value(position, (asked, game.may_repeat()), &Allowance::new(limits), None)?;
        let undecided = |proved| {
            let position = quote(&game.rules.write(position));
            let message = format!(
                "the search of {position} has proved {proved}, and can go no further; make a table of the whole game"
            );
            Error::new(ErrorKind::NotShown, message)
        };
        found
            .map(|value| metric.encode(value.gaining(-lead(&game.rules, position))))
            .map_err(undecided)
    }
}

impl Layout for BookIndex {
    /// Values in no useful order gain little from a large block, and cost more to read.
    fn block_slots(&self) -> usize {
        1 << 11
    }

    fn slots(&self) -> u64 {
        self.positions.count()
    }
}

impl TableIndex for BookIndex {
    type Position = AnyPosition;

    fn slot(&self, position: &AnyPosition) -> Result<Option<u64>> {
        self.positions.find(&self.game.rules, &listed_form(&self.game.rules, position))
    }

    fn label(&self, position: &AnyPosition) -> u64 {
        xxh3_64(self.game.rules.write(&listed_form(&self.game.rules, position)).as_bytes())
    }

    fn position(&self, slot: u64) -> Result<Option<AnyPosition>> {
        self.positions.get(&self.game.rules, slot).map(Some)
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        self.positions.sections()
    }

    fn copies(&self, position: &AnyPosition) -> Vec<AnyPosition> {
        self.game.rules.images(position)
    }

    fn copy_count(&self, position: &AnyPosition) -> u64 {
        self.copies(position).len() as u64
    }

    /// A check searches afresh, and takes nothing from the folder.
    fn back_up(
        &self,
        _: &impl Game,
        metric: Metric,
        position: &AnyPosition,
        mut code_of: impl FnMut(&AnyPosition) -> Result<u64>,
    ) -> Result<u64> {
        let if_held = |child: &_| self.slot(child)?.map(|_| code_of(child)).transpose();
        self.code(metric, position, if_held, &unhurried(&Cancel::default()))
    }

    fn derive(&self, _: &impl Game, _: Metric, _: &AnyPosition, _: Read) -> Result<u64> {
        Err(Error::bad_input("the position is not in the book"))
    }
}

/// With all the time, memory and threads at hand.
fn unhurried(cancel: &Cancel) -> Limits {
    let (time, threads) = (Duration::MAX, rayon::current_num_threads());
    Limits { time, threads, cancel: cancel.clone(), ..Limits::none() }
}
