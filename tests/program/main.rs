//! The program and the library, used as people use them.

mod chomp;
mod claims;
#[cfg(feature = "mpi")]
mod cluster;
mod commands;
mod committed;
mod damage;
mod drawing;
mod explaining;
mod graphs;
mod hackenbush;
mod host;
mod input;
mod known_answers;
mod large_tables;
mod layers;
mod memory;
mod mirror;
mod misere;
mod move_graphs;
mod own_game;
mod parts;
mod play;
mod probing;
mod publish;
mod questions;
mod release;
mod remote;
mod resuming;
mod scans;
mod serve;
mod small_games;
mod specs;
mod stability;
mod support;
mod tiers;
