//! The geometry of a flat or solid board: its lines and its symmetries.
//!
//! Cells are numbered row by row and layer by layer, and a set of them has a bit for each.

use std::array::from_fn;
use std::fmt;

use crate::error::{Error, Result};
use crate::game::grid::Board;
use crate::game::sets::members;
use crate::text::dimensions;

/// A table has about three to the power of this many slots, less symmetry.
const MOST_CELLS: u64 = 27;

/// The columns, the rows and the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape([usize; 3]);

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.layers() {
            1 => write!(out, "{}", self.layer()),
            layers => write!(out, "{layers}x{}", self.layer()),
        }
    }
}

impl Shape {
    pub(super) fn read(size: &str) -> Result<Self> {
        let sides = match dimensions(size)?[..] {
            [rows, columns] => [columns, rows, 1],
            [layers, rows, columns] => [columns, rows, layers],
            _ => {
                return Err(Error::bad_input(
                    "the size must be ROWSxCOLUMNS or LAYERSxROWSxCOLUMNS",
                ));
            }
        };
        match sides.into_iter().fold(1, u64::saturating_mul) {
            0 => Err(Error::bad_input("a board needs at least one cell each way")),
            1..=MOST_CELLS => Ok(Self(sides.map(|side| side as usize))),
            _ => Err(Error::bad_input(format!(
                "a board is limited to {MOST_CELLS} cells, as in 5x5, 3x9 or 3x3x3"
            ))),
        }
    }

    pub(super) fn cells(self) -> usize {
        self.0.iter().product()
    }

    pub(super) fn layers(self) -> usize {
        self.0[2]
    }

    pub(super) fn layer(self) -> Board {
        Board { rows: self.0[1], columns: self.0[0] }
    }

    pub(super) fn longest_side(self) -> usize {
        self.0.into_iter().fold(0, usize::max)
    }

    /// The side of a square or a cube.
    pub(super) fn equal_side(self) -> Option<usize> {
        let [columns, rows, layers] = self.0;
        (rows == columns && (layers == 1 || layers == rows)).then_some(rows)
    }

    fn point(self, cell: usize) -> [usize; 3] {
        let [columns, rows, _] = self.0;
        [cell % columns, cell / columns % rows, cell / columns / rows]
    }

    fn cell(self, [column, row, layer]: [usize; 3]) -> usize {
        (layer * self.0[1] + row) * self.0[0] + column
    }

    /// Every set of `length` cells in a row, in any direction.
    pub(super) fn lines(self, length: usize) -> Vec<u32> {
        // Each coordinate falls, stays or rises. The last 13 of the 27 ways are one of each pair of
        // opposite directions.
        let directions = (14..27).map(|way: isize| [way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1]);
        let line = |first: usize, direction: [isize; 3]| {
            let cell = |steps: isize| {
                let point: [usize; 3] = from_fn(|axis| {
                    self.point(first)[axis].wrapping_add_signed(steps * direction[axis])
                });
                (0..3).all(|axis| point[axis] < self.0[axis]).then(|| 1u32 << self.cell(point))
            };
            (0..length as isize).map(cell).sum::<Option<u32>>()
        };
        let mut lines: Vec<u32> = directions
            .flat_map(|direction| (0..self.cells()).filter_map(move |it| line(it, direction)))
            .collect();
        // A line of one cell runs in every direction.
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// The number of symmetries that differ in where they take some cell.
    pub(super) fn symmetries(self) -> usize {
        let stays = |it: &Placement| (0..self.cells()).all(|cell| it.image(1 << cell) == 1 << cell);
        self.placements(self).count() / self.placements(self).filter(stays).count()
    }

    /// Every way to lay this board on `host`. On itself those are its symmetries, the identity
    /// first. Each comes equally often, and their number divides 48.
    pub(super) fn placements(self, host: Self) -> impl Iterator<Item = Placement> + Clone {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let fitting = ORDERS.into_iter().filter(move |axes| axes.map(|it| self.0[it]) == host.0);
        fitting.flat_map(move |axes| {
            (0..8).map(move |mirrored| Placement { from: self, host, axes, mirrored })
        })
    }
}

/// One board laid on another of the same sides.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    from: Shape,
    host: Shape,
    /// The axis that lies along each of the host's.
    axes: [usize; 3],
    /// A bit for each of the host's axes.
    mirrored: u8,
}

impl Placement {
    pub(super) fn image(self, set: u32) -> u32 {
        let image = |cell: usize| {
            self.host.cell(from_fn(|axis| {
                let at = self.from.point(cell)[self.axes[axis]];
                if self.mirrored >> axis & 1 == 0 { at } else { self.host.0[axis] - 1 - at }
            }))
        };
        members(set.into()).map(|cell| 1 << image(cell)).sum()
    }
}
