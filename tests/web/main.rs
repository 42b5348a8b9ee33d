//! Publishing, remote tables, the server and `play`, tested through the program.

mod committed;
mod host;
mod play;
mod publish;
mod remote;
mod scratch;
mod serve;
