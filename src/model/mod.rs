//! A game as the engine holds it: its rules, and the parts that it has beside them.
//!
//! | Part | Gives |
//! |---|---|
//! | [`Tabulation`] | An index and a solver. Every game has one: `solve/plain/` makes it from the rules |
//! | [`Tree`](crate::search::Tree) | A quick search, with the game's key and hints |
//! | [`Theory`] | Answers without a table, or more to say |
//! | [`Census`] | Quick answers about a whole table |
//! | [`BulkCheck`] | A quick check of every value |
//! | [`Audit`] | For a user's game: checks of its own code |

mod any_index;
mod any_theory;
mod audit;
mod bulk_backup;
mod census;
mod family;
mod full_check;
mod kind;
mod lookahead;
mod lookup;
mod parts;
mod searching;
mod table_index;
mod tabulation;
mod tally;
mod theory;

pub(crate) use any_index::{AnyIndex, Holder, any_index};
pub(crate) use audit::Audit;
pub(crate) use bulk_backup::{BulkBackup, add_codes, first_difference, with_code};
pub(crate) use census::{Census, ValueOf};
pub(crate) use family::Family;
pub(crate) use full_check::{BulkCheck, Finding, FullCheck};
pub(crate) use kind::Kind;
pub(crate) use lookup::{Found, Lookup, Values};
pub(crate) use parts::{Model, Parts, Tuned};
pub(crate) use table_index::{Read, TableIndex, back_up};
pub(crate) use tabulation::{Goal, IndexOf, Smaller, Tabulation};
pub(crate) use tally::{CountPart, CountParts, Group, Tally};
pub(crate) use theory::{Theory, Valuer, best_line, standard_answer};
