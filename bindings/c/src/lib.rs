//! The C interface. `include/tablebase.h` documents each function and type.
//!
//! Every exported function asks the same of its caller: that each pointer is null, or points to
//! what the header says for as long as the call lasts. The comments below call that "the contract".

mod answer;
mod arguments;
mod probe;
mod status;
mod tables;
