//! Answering probes.

mod prober;

pub(crate) use prober::GameProber;
