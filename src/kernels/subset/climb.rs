//! How much more a metric takes than outcomes do, for estimates.

use crate::game::Metric;

/// Roughly what a metric's [`Ladder`](crate::kernels::ladder::Ladder) takes, in passes and in bit
/// planes.
pub(crate) struct Climb {
    pub(crate) rungs: u64,
    pub(crate) planes: u64,
    /// The table's size over that of the outcomes.
    pub(crate) coded_planes: f64,
    pub(crate) scratch_planes: u64,
}

impl Climb {
    /// There nimbers stay far below the `longest` game, and distances rather below it.
    pub(super) fn on_rectangle(metric: Metric, longest: u64) -> Self {
        Self::new(metric, longest, if metric == Metric::Nimber { 15 } else { longest * 3 / 4 })
    }

    /// For a game that lasts up to `longest` moves, and whose values are up to `highest`.
    pub(super) fn new(metric: Metric, longest: u64, highest: u64) -> Self {
        let width = |code: u64| u64::from(code.max(1).ilog2()) + 1;
        let (rungs, planes, coded_planes, scratch_planes) = match metric {
            Metric::Outcome => (1, 1, 1.0, 0),
            Metric::Nimber => (longest / 2 + 1, width(highest), 3.2, 3),
            _ => (longest, width(metric.largest_code(highest)), 3.2, 4),
        };
        Self { rungs, planes, coded_planes, scratch_planes }
    }
}
