//! A library user's own game: the public [`Rules`] trait, and the adapter that plays it.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::game;
use crate::game::{About, Listed, Metric, Notation, Outcome, Spec};
use crate::solve::{Index, Reachable, with_distances};
use crate::text::normalise;

/// A two-player game, given by its position type.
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

#[derive(Clone)]
pub(crate) struct Own<P> {
    start: P,
}

impl<P: Rules> Own<P> {
    /// Checked when the user's program is compiled.
    const NAME: &'static str = {
        let (letters, mut end) = (P::EXAMPLE.as_bytes(), 0);
        while end < letters.len() && matches!(letters[end], b'a'..=b'z' | b'0'..=b'9' | b'-') {
            end += 1;
        }
        assert!(
            end > 0 && end < letters.len() && letters[end] == b':',
            "Rules::EXAMPLE must be a name in lower case, a colon and a position"
        );
        P::EXAMPLE.split_at(end).0
    };

    /// The text as it is or, failing that, without what people and spreadsheets add to it.
    fn position_in(text: &str) -> Result<P> {
        text.parse().or_else(|fault: P::Err| {
            let (trimmed, plain) = (text.trim(), normalise(text));
            let unmarked = trimmed.strip_prefix('\'').unwrap_or(trimmed);
            let spaceless = plain.replace(' ', "");
            let spellings = [trimmed, unmarked, &plain, &spaceless, &spaceless.to_uppercase()];
            let position = spellings.into_iter().find_map(|spelling| spelling.parse().ok());
            position.ok_or_else(|| Error::bad_input(fault.to_string()))
        })
    }
}

impl<P: Rules> Listed for Own<P> {
    const ABOUT: &'static [About] = &[About {
        name: Self::NAME,
        aliases: &[],
        spec: P::EXAMPLE,
        rules: P::DESCRIPTION,
        notation: "Any position may follow the colon, as the start. A move is the position moved to.",
        limits: "A billion positions, and all must fit in memory.",
        example_spec: P::EXAMPLE,
        example_position: P::EXAMPLE.split_at(Self::NAME.len() + 1).1,
    }];

    fn from_spec(spec: &Spec) -> Result<Self> {
        if spec.raw.is_empty() {
            return Err(Error::bad_input("the starting position is missing"));
        }
        Ok(Self { start: Self::position_in(&spec.raw)? })
    }
}

impl<P: Rules> game::Rules for Own<P> {
    type Position = P;
    type Move = P;

    fn start(&self) -> P {
        self.start.clone()
    }

    fn moves(
        &self,
        position: &P,
        mut visit: impl FnMut(P, &P) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        position.moves().iter().try_for_each(|child| visit(child.clone(), child))
    }

    fn ending(&self, position: &P) -> Outcome {
        position.ending()
    }

    fn stored_metric(&self, metric: Metric) -> Metric {
        with_distances(metric)
    }
}

impl<P: Rules> Notation for Own<P> {
    fn parse(&self, text: &str) -> Result<P> {
        Self::position_in(text)
    }

    fn write(&self, position: &P) -> String {
        position.to_string()
    }

    fn write_move(&self, reached: &P) -> String {
        reached.to_string()
    }
}

impl<P: Rules> Reachable for Own<P> {
    fn name_and_size(&self) -> String {
        format!("{}:{}", Self::NAME, self.start)
    }

    fn images(&self, position: &P) -> Vec<P> {
        position.symmetries()
    }

    fn own_index(&self) -> Option<Box<dyn Index<P>>> {
        self.start.index()
    }
}
