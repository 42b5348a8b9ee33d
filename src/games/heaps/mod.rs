//! Games with heaps of counters: Nim, subtraction games and octal games.

mod code;
mod forecast;
mod nim;
mod nimbers;
mod octal;
mod partitions;
mod period;
mod position;
mod subtraction;

pub(crate) use self::nim::Nim;
pub(crate) use self::octal::Octal;
pub(crate) use self::subtraction::Subtraction;
