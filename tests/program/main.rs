//! The program and the library, used as people use them.

#[cfg(feature = "mpi")]
mod cluster;
mod commands;
mod damage;
mod input;
mod known_answers;
mod large_tables;
mod resuming;
mod stability;
mod support;
