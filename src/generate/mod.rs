//! Generating a table.

mod resources;
mod run;
mod workspace;

pub(crate) use resources::{Plan, thread_pool, usable_memory};
pub(crate) use run::{Event, Generated, Settings, generate, solve_in_memory};
