//! What a game is: the [`Game`] trait, and the types that go with it.

mod about;
mod answer;
mod definition;
mod diagram;
pub(crate) mod exact;
mod family;
mod full_check;
pub(crate) mod grid;
mod index;
mod key;
pub(crate) mod numbers;
pub(crate) mod ranking;
mod rules;
mod situation;
mod spec;
mod stored_name;
mod table_index;
mod tally;
mod tuned;
mod value;

pub use crate::metric::Metric;
pub use about::About;
pub use answer::{Answer, Defence, Move, Request, Source, Step, Why};
pub use definition::{Extent, Game, Visit};
pub use diagram::{Cell, Diagram};
pub(crate) use diagram::{Edge, Form, GROUND};
pub(crate) use family::Family;
pub(crate) use full_check::{Finding, FullCheck};
pub use grid::{Board, Square};
pub use index::Index;
pub use key::Key;
pub use numbers::whole_number;
pub use rules::Rules;
pub use situation::{LegalMove, Situation};
pub use spec::Spec;
pub(crate) use spec::misere_option;
pub(crate) use stored_name::{digest_name, stored_name};
pub(crate) use table_index::TableIndex;
pub(crate) use tally::{CountPart, CountParts, Group, Tally};
pub use tuned::Rectangle;
pub(crate) use tuned::{
    Found, Holder, Lookup, Tuned, Valuer, best_line, other_endings, refuse_metric, standard_answer,
};
pub(crate) use value::Backup;
pub use value::{Outcome, Value};
