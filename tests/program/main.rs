//! The program and the library, used as people use them.

mod claims;
#[cfg(feature = "mpi")]
mod cluster;
mod commands;
mod damage;
mod graphs;
mod hackenbush;
mod input;
mod known_answers;
mod large_tables;
mod own_game;
mod resuming;
mod scans;
mod small_games;
mod stability;
mod support;
