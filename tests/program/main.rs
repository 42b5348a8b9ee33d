//! The program and the library, used as people use them.

mod commands;
mod damage;
mod input;
mod known_answers;
mod large_tables;
mod resuming;
mod stability;
mod support;
