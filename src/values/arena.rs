//! The store in which one calculation keeps its values, each once, and the limits on its work.
//!
//! Equal values have equal [`Id`]s, so sums and comparisons are remembered by pairs of integers.

use std::sync::Arc;

use foldhash::HashMap;

use super::dyadic::Dyadic;
use super::form::{Form, Value};
use super::sides::{Colour, Side};
use super::simple::Simple;
use crate::error::Error;

/// A step is about one comparison of two values; this many take a few seconds at most.
const MOST_STEPS: u64 = 60_000_000;
/// Charged for each value stored, so that the steps bound the memory too.
const STEPS_TO_STORE: u64 = 60;
/// Keeps the recursion within a thread's default stack, even without optimisation.
const DEEPEST: u32 = 500;
const MOST_TERMS: u64 = 100_000;
const MOST_UPS: u64 = u32::MAX as u64;

/// The result of work that may pass a limit.
pub(crate) type Bounded<T> = Result<T, Limit>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Steps,
    Depth,
    Terms,
    Ups,
}

impl std::fmt::Display for Limit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Steps => write!(
                out,
                "finding the exact value takes more than the limit of {MOST_STEPS} steps"
            ),
            Self::Depth => {
                write!(out, "the exact value nests deeper than the limit of {DEEPEST} levels")
            }
            Self::Terms => {
                write!(out, "the exact value is longer than the limit of {MOST_TERMS} terms")
            }
            Self::Ups => {
                write!(out, "the exact value has more than the limit of {MOST_UPS} ups or downs")
            }
        }
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::bad_input(format!("{limit}; try a smaller game"))
    }
}

/// A value in an [`Arena`]; by default, zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(u32);

impl Id {
    pub(crate) const ZERO: Self = Self(0);
}

/// Left's options and Right's, each in order of `Id`.
pub(super) type Options = [Arc<[Id]>; 2];

struct Node {
    simple: Option<Arc<Simple>>,
    /// For a simple value, filled in when first needed.
    options: Option<Options>,
    /// The numbers that best play first reaches when Left starts and when Right does.
    stops: [Id; 2],
    /// How many simple values it takes to write out.
    terms: u64,
}

#[derive(Default)]
pub(crate) struct Arena {
    nodes: Vec<Node>,
    simples: HashMap<Arc<Simple>, Id>,
    /// The value of each form met, whether canonical or not.
    pub(super) forms: HashMap<Options, Id>,
    pub(super) sums: HashMap<(Id, Id), Id>,
    pub(super) negatives: HashMap<Id, Id>,
    pub(super) on_edges: HashMap<(Colour, Id), Id>,
    pub(super) at_most: HashMap<(Id, Id), bool>,
    steps_left: u64,
    depth: u32,
}

impl Arena {
    pub(crate) fn new() -> Self {
        Self::with_spare_steps(0)
    }

    /// For a caller with plain work in proportion to its input, which should not count.
    pub(crate) fn with_spare_steps(spare: u64) -> Self {
        let mut arena = Self { steps_left: MOST_STEPS + spare, ..Self::default() };
        arena.number(Dyadic::default()).expect("zero passes no limit");
        arena
    }

    pub(crate) fn number(&mut self, number: Dyadic) -> Bounded<Id> {
        self.simple(Simple { number, ..Simple::default() })
    }

    pub(crate) fn nimber(&mut self, nimber: u32) -> Bounded<Id> {
        self.simple(Simple { nimber, ..Simple::default() })
    }

    /// The nimber in a value that is a number plus ups plus a nimber.
    pub(crate) fn nimber_part(&self, game: Id) -> Option<u32> {
        self.as_simple(game).map(|simple| simple.nimber)
    }

    /// The value written out, to outlive the arena.
    pub(crate) fn value(&mut self, game: Id) -> Bounded<Value> {
        if self.node(game).terms > MOST_TERMS {
            return Err(Limit::Terms);
        }
        self.export(game).map(Value)
    }

    /// Counts work towards the limit. Searches charge for their own positions too.
    pub(crate) fn charge(&mut self, steps: u64) -> Bounded<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 { Err(Limit::Steps) } else { Ok(()) }
    }

    /// Runs one level of a recursion whose result will be remembered.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Bounded<T>) -> Bounded<T> {
        self.charge(STEPS_TO_STORE / 6)?;
        if self.depth == DEEPEST {
            return Err(Limit::Depth);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn simple(&mut self, simple: Simple) -> Bounded<Id> {
        self.charge(4 + simple.number.bits() / 64)?;
        if let Some(&known) = self.simples.get(&simple) {
            return Ok(known);
        }
        if simple.ups.unsigned_abs() > MOST_UPS {
            return Err(Limit::Ups);
        }
        self.charge(STEPS_TO_STORE + simple.number.bits() / 32)?;
        let stop =
            if simple.is_number() { self.next_id() } else { self.simple(simple.with(0, 0))? };
        let (id, simple) = (self.next_id(), Arc::new(simple));
        self.simples.insert(simple.clone(), id);
        self.nodes.push(Node { simple: Some(simple), options: None, stops: [stop; 2], terms: 1 });
        Ok(id)
    }

    /// Stores a form as it stands. It must not equal a number, so both sides have an option.
    pub(super) fn store(&mut self, options: Options) -> Bounded<Id> {
        self.charge(STEPS_TO_STORE)?;
        let stops = Side::BOTH.map(|side| {
            self.best_stop(&options[side as usize], side).expect("only numbers lack an option")
        });
        let all = options.iter().flat_map(|list| list.iter());
        let terms = all.map(|&option| self.node(option).terms).fold(0, u64::saturating_add);
        let id = self.next_id();
        self.nodes.push(Node { simple: None, options: Some(options), stops, terms });
        Ok(id)
    }

    pub(super) fn as_simple(&self, game: Id) -> Option<&Simple> {
        self.node(game).simple.as_deref()
    }

    pub(super) fn as_number(&self, game: Id) -> Option<&Dyadic> {
        self.as_simple(game).filter(|simple| simple.is_number()).map(|simple| &simple.number)
    }

    pub(super) fn stop(&self, game: Id, starter: Side) -> Id {
        self.node(game).stops[starter as usize]
    }

    /// The options worth playing. A number has none, for nobody moves in a number while anything
    /// else is left.
    pub(super) fn options(&mut self, game: Id, side: Side) -> Bounded<Arc<[Id]>> {
        if let Some(options) = &self.node(game).options {
            return Ok(options[side as usize].clone());
        }
        let simple = self.node(game).simple.clone().expect("a form is stored with its options");
        let mut list = |side| {
            // Charged first, so that a huge nimber is refused before it fills the memory.
            self.charge(simple.options(side).len() as u64 * STEPS_TO_STORE / 2)?;
            let options = simple.options(side).map(|option| self.simple(option));
            let mut options = options.collect::<Bounded<Vec<Id>>>()?;
            options.sort_unstable();
            Ok(options.into())
        };
        self.nodes[game.0 as usize].options = Some([list(Side::Left)?, list(Side::Right)?]);
        self.options(game, side)
    }

    pub(super) fn import(&mut self, form: &Form) -> Bounded<Id> {
        let options = match form {
            Form::Simple(simple) => return self.simple(simple.clone()),
            Form::Options(options) => options,
        };
        let mut imported = [Vec::new(), Vec::new()];
        for (imported, options) in imported.iter_mut().zip(options) {
            for option in options {
                imported.push(self.nested(|arena| arena.import(option))?);
            }
        }
        self.already_canonical(imported)
    }

    fn export(&mut self, game: Id) -> Bounded<Form> {
        if let Some(simple) = self.as_simple(game).cloned() {
            self.charge(simple.number.bits() / 8)?;
            return Ok(Form::Simple(simple));
        }
        self.map_options(game, Self::export).map(Form::with_options)
    }

    /// Recurses into every option of both sides.
    pub(super) fn map_options<T>(
        &mut self,
        game: Id,
        mut map: impl FnMut(&mut Self, Id) -> Bounded<T>,
    ) -> Bounded<[Vec<T>; 2]> {
        self.nested(|arena| {
            let mut mapped = [Vec::new(), Vec::new()];
            for side in Side::BOTH {
                for &option in arena.options(game, side)?.iter() {
                    mapped[side as usize].push(map(arena, option)?);
                }
            }
            Ok(mapped)
        })
    }

    fn node(&self, game: Id) -> &Node {
        &self.nodes[game.0 as usize]
    }

    fn next_id(&self) -> Id {
        Id(self.nodes.len() as u32)
    }
}
