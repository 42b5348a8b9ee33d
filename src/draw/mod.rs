//! Pictures of positions and of values, as SVG and as TikZ.
//!
//! `grid`, `counters` and `graph` each lay out one form of diagram as the shapes of a [`Picture`],
//! which `svg` and `tikz` then write.

mod caption;
mod counters;
mod graph;
mod grid;
mod picture;
mod position;
mod style;
mod svg;
mod thermograph;
mod tikz;

pub use picture::Picture;
pub(crate) use position::Scene;
