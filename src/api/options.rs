//! What a [`Tablebase`](super::Tablebase) is made of, and shares with the tables that it hands out.

use std::sync::Arc;
use std::time::Duration;

use super::place::Place;
use crate::bits::VectorWidth;
use crate::game::Metric;
use crate::progress::{Cancel, Event};

#[derive(Clone)]
pub(super) struct Options {
    pub(super) place: Place,
    pub(super) metric: Metric,
    pub(super) threads: usize,
    pub(super) memory: Option<u64>,
    pub(super) time: Duration,
    pub(super) search_report: Option<Arc<dyn Fn(Event) + Send + Sync>>,
    pub(super) force: bool,
    pub(super) width: VectorWidth,
    pub(super) cancel: Cancel,
}
