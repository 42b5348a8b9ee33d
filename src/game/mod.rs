//! What a game is: the [`Game`] trait, and the types that go with it.

mod about;
mod answer;
mod audit;
mod backup;
mod board_text;
mod definition;
mod diagram;
pub(crate) mod exact;
#[path = "../model/family.rs"]
mod family;
mod fingerprint;
#[path = "../model/full_check.rs"]
mod full_check;
pub(crate) mod grid;
mod index;
mod key;
#[path = "../model/lookup.rs"]
mod lookup;
pub(crate) mod numbers;
mod own;
pub(crate) mod ranking;
mod refusal;
mod rules;
mod shortcuts;
mod situation;
mod spec;
mod stored_name;
#[path = "../model/table_index.rs"]
mod table_index;
#[path = "../model/tally.rs"]
mod tally;
mod tuned;
#[path = "../metric/value.rs"]
mod value;

pub use crate::metric::Metric;
pub use about::About;
pub use answer::{Answer, Defence, Move, Request, Source, Step, Why};
pub(crate) use audit::{check_rules, find_fault};
pub(crate) use backup::Backup;
pub use definition::{Extent, Game, Visit};
pub use diagram::{Cell, Diagram};
pub(crate) use diagram::{Edge, Form, GROUND};
pub(crate) use family::Family;
pub(crate) use fingerprint::{FINGERPRINT_MOVES, fingerprint, sample_of_play, sample_of_table};
pub(crate) use full_check::{Finding, FullCheck};
pub use grid::{Board, Square};
pub use index::Index;
pub use key::Key;
pub(crate) use key::key_label;
pub(crate) use lookup::{Found, Lookup};
pub use numbers::whole_number;
pub(crate) use own::Own;
pub(crate) use refusal::{other_endings, refuse_metric};
pub use rules::Rules;
pub(crate) use shortcuts::{spot_check, unmove_fault};
pub use situation::{LegalMove, Situation};
pub use spec::Spec;
pub(crate) use spec::misere_option;
pub(crate) use stored_name::{digest_name, stored_name};
pub(crate) use table_index::TableIndex;
pub(crate) use tally::{CountPart, CountParts, Group, Tally};
pub use tuned::Rectangle;
pub(crate) use tuned::{Holder, Tuned, Valuer, best_line, standard_answer};
pub use value::{Outcome, Value};
