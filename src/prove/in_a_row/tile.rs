//! A periodic pairing of the cells, as the search gives it to the check.

/// A step from a cell to another, in rows and columns.
pub(super) type Step = (i64, i64);

/// A square tile, repeated over the whole grid, that gives the step to each cell's partner.
pub(super) type Tile = Vec<Vec<Option<Step>>>;
