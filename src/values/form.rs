//! A value in canonical form, as a tree that stands on its own.

use std::fmt;

use super::simple::Simple;

/// The value of a short game.
///
/// It is parsed from a sum or difference of numbers (`-5/4`, `0.375`), nimbers (`*`, `*2`), ups and
/// downs (`^`, `v*`), forms (`{2|-1/2}`) and Hackenbush stalks (`BRRB`), and prints in a form that
/// parses again. It also reads what CGSuite prints: `Tiny(1)`, `Miny({3|1})`, `^[2]`, `^<2>` and
/// `+-{1,1*}`.
///
/// Canonical forms can grow exponentially, so work that would take more than a few seconds ends in
/// an error that names the limit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value(pub(super) Form);

/// A canonical form written out in full, with its options in the derived order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Form {
    Simple(Simple),
    Options([Vec<Form>; 2]),
}

impl Form {
    pub(super) fn with_options(mut options: [Vec<Self>; 2]) -> Self {
        options.iter_mut().for_each(|list| list.sort_unstable());
        Self::Options(options)
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Simple(simple) => Self::Simple(simple.negated()),
            Self::Options([left, right]) => Self::with_options(
                [right, left].map(|list| list.iter().map(Self::negated).collect()),
            ),
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let options = match self {
            Self::Simple(simple) => return simple.fmt(out),
            Self::Options(options) => options,
        };
        for (opening, list) in ["{", "|"].into_iter().zip(options) {
            for (place, option) in list.iter().enumerate() {
                out.write_str(if place == 0 { opening } else { "," })?;
                option.fmt(out)?;
            }
        }
        out.write_str("}")
    }
}
