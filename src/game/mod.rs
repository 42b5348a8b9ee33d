//! What a game is: its rules and notation, what a position is worth, and what a probe answers.

mod answer;
mod definition;
pub(crate) mod exact;
pub(crate) mod grid;
pub(crate) mod numbers;
mod rules;
mod spec;
mod stored_name;
mod value;

pub use answer::{Answer, Move, Source, Step};
pub(crate) use answer::{Request, best_line, option_values, standard_answer};
pub use definition::About;
pub(crate) use definition::{Found, Game, Listed, Lookup, Notation, refuse_metric};
pub(crate) use rules::{Index, Rules};
pub(crate) use spec::Spec;
pub(crate) use stored_name::{digest_name, stored_name};
pub(crate) use value::{Backup, Value};
pub use value::{Metric, Outcome};
