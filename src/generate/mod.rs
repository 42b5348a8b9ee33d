//! Generating a table.

mod in_memory;
mod plan;
mod run;
mod settings;
#[cfg(test)]
mod tests;
mod workspace;

pub(crate) use in_memory::solve_in_memory;
pub(crate) use plan::Plan;
pub(crate) use run::{Generated, generate};
pub(crate) use settings::Settings;
