//! What a game is: the [`Game`] trait, and the types that go with it.

mod about;
mod answer;
mod any_game;
mod any_position;
mod audit;
mod board_text;
mod bounds;
mod definition;
mod diagram;
mod encoding;
pub(crate) mod exact;
mod fingerprint;
pub(crate) mod grid;
mod index;
mod key;
pub(crate) mod numbers;
mod panics;
mod points;
pub(crate) mod ranking;
mod refusal;
mod rules;
pub mod sets;
mod shortcuts;
mod situation;
mod spec;
mod stored_name;

pub use crate::metric::{Metric, Outcome, Value};
pub use about::About;
pub use answer::{Answer, Defence, Move, Request, Source, Step, Why};
pub(crate) use any_game::{AnyGame, PositionList};
pub(crate) use any_position::AnyPosition;
pub(crate) use audit::{check_rules, find_fault};
pub use bounds::Bounds;
pub(crate) use bounds::WIN_AT_ONCE;
pub use definition::{Extent, Game, Visit};
pub use diagram::{Cell, Diagram};
pub(crate) use diagram::{Edge, Form, GROUND};
pub(crate) use encoding::{Encoding, cells_with};
pub(crate) use fingerprint::{
    FINGERPRINT_MOVES, fingerprint, fingerprint_of_text, sample_of_play, sample_of_table,
};
pub use grid::{Board, Rectangle, Square};
pub use index::Index;
pub use key::Key;
pub(crate) use key::key_label;
pub use numbers::whole_number;
pub(crate) use panics::{at_number, at_position};
pub(crate) use points::{ending_of, lead, stored_form, value_of_move, wins_at_once};
pub(crate) use refusal::has_no;
pub use rules::Rules;
pub(crate) use shortcuts::{spot_check, unmove_fault};
pub use situation::{LegalMove, Situation};
pub use spec::Spec;
pub(crate) use spec::misere_option;
pub(crate) use stored_name::{digest_name, stored_name};
