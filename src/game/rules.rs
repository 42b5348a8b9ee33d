//! The shortest way to define a game, by its position type alone. It is a [`Game`] by that.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::str::FromStr;

use super::about::About;
use super::definition::{Game, Visit};
use super::index::Index;
use super::spec::{Spec, parse_as_typed};
use crate::error::Result;
use crate::metric::Outcome;

/// A two-player game, given by its position type. [`Game`] offers more, and is faster.
///
/// The players alternate. Positions may repeat, and endless play is a draw. The game's specs are
/// its name, a colon and any position to start from, and a table holds all that play can reach
/// from there. `Display` and `FromStr` must undo each other, since tables store that text.
///
/// ```
/// use std::{fmt, num::ParseIntError, str::FromStr};
/// use tablebase::{Outcome, Rules, Tablebase};
///
/// /// Take a square number of counters from a heap.
/// #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
/// struct Heap(u32);
///
/// impl Rules for Heap {
///     const EXAMPLE: &str = "squares:30";
///
///     fn moves(&self) -> Vec<Self> {
///         (1..=self.0.isqrt()).map(|root| Heap(self.0 - root * root)).collect()
///     }
/// }
///
/// impl fmt::Display for Heap {
///     fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
///         self.0.fmt(out)
///     }
/// }
///
/// impl FromStr for Heap {
///     type Err = ParseIntError;
///
///     fn from_str(text: &str) -> Result<Self, Self::Err> {
///         text.parse().map(Heap)
///     }
/// }
///
/// tablebase::self_test::<Heap>("squares:30")?;
///
/// # let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path()).with_game::<Heap>();
/// tables.generate("squares:1000")?;
/// assert_eq!(tables.open("squares:1000")?.probe("34")?.outcome, Outcome::Loss);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Rules: Clone + Ord + Display + FromStr<Err: Display> + Send + Sync + 'static {
    /// A small spec, such as `"wythoff:10,14"`. The part before the colon names the game, in
    /// lower-case letters, digits and hyphens.
    const EXAMPLE: &'static str;

    /// How the game is played, for the `games` command.
    const DESCRIPTION: &'static str = "";

    /// Raise this whenever the rules change. A table that was made under others is then refused.
    const VERSION: u32 = 0;

    /// The positions one move away, always the same ones. None, if the game is over.
    fn moves(&self) -> Vec<Self>;

    /// The outcome for the player to move, when there is no move.
    fn ending(&self) -> Outcome {
        Outcome::Loss
    }

    /// Optional: the position's images under all the game's symmetries. Only one of them is then
    /// solved and stored. The position itself and repeats may be listed or not.
    fn symmetries(&self) -> Vec<Self> {
        Vec::new()
    }

    /// Optional: a numbering of the positions for the game that starts here.
    fn index(&self) -> Option<Box<dyn Index<Self>>> {
        None
    }
}

/// The game that starts from this position.
impl<P: Rules> Game for P {
    type Position = P;
    type Move = ();

    const ABOUT: About = {
        let name = About::new(P::EXAMPLE, "").name;
        assert!(name.len() < P::EXAMPLE.len(), "Rules::EXAMPLE needs a colon and a position");
        About::new(P::EXAMPLE, P::EXAMPLE.split_at(name.len() + 1).1)
            .rules(P::DESCRIPTION)
            .notation(
                "Any position may follow the colon, as the start. A move is the position moved to.",
            )
            .limits("A billion positions, and all must fit in memory.")
    };

    fn from_spec(spec: &mut Spec) -> Result<P> {
        spec.value()
    }

    fn start(&self) -> P {
        self.clone()
    }

    fn moves(&self, position: &P, mut visit: impl Visit<P>) -> ControlFlow<()> {
        Rules::moves(position).iter().try_for_each(|child| visit((), child))
    }

    fn parse(&self, text: &str) -> Result<P> {
        parse_as_typed(text)
    }

    fn write(&self, position: &P) -> String {
        position.to_string()
    }

    fn ending(&self, position: &P) -> Outcome {
        Rules::ending(position)
    }

    fn version(&self) -> u32 {
        P::VERSION
    }

    fn symmetries(&self, position: &P, visit: impl FnMut(&P)) {
        Rules::symmetries(position).iter().for_each(visit);
    }

    fn index(&self) -> Option<impl Index<P> + 'static> {
        Rules::index(self)
    }
}
