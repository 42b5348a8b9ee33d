//! Generating a table. To follow a run, start at `run.rs`.

mod advice;
mod drafting;
mod in_memory;
mod plan;
#[cfg(feature = "verify")]
mod resumable;
mod run;
mod settings;
#[cfg(test)]
mod tests;
mod workspace;

pub(crate) use advice::advise_on_missing;
pub(crate) use in_memory::{solve_at_once, solve_in_memory};
pub use plan::Plan;
#[cfg(feature = "verify")]
pub(crate) use resumable::Resumable;
pub use run::Generated;
pub(crate) use run::generate;
pub(crate) use settings::Settings;
