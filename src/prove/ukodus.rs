//! Ukodus: the second player writes the same number in the half-turned cell.
//!
//! Call two cells rivals if they share a row, a column or a box. Suppose the grid equals its own
//! half-turn and a number goes legally into cell c. If the half-turn maps rivals to rivals, the
//! number was legal in the turned cell too; if no cell is a rival of its own image, it still is.
//! The grid then equals its half-turn again, so these two facts cover every play.

use super::verdict::Verdict;
use crate::game::Board;

/// Checks both facts on the grid whose boxes are `box_side` cells wide.
pub(super) fn mirror(box_side: usize) -> Verdict {
    let cells = box_side.pow(4);
    match flaw(box_side, |cell| cells - 1 - cell) {
        Some(flaw) => Verdict::not_shown(flaw),
        None => Verdict::shown(format!(
            "On this grid, none of the {cells} cells shares a row, column or box with its image, \
             and each of the {} pairs of cells shares one exactly when their images do. So from a \
             symmetric grid the answer is legal and restores the symmetry, in every play.",
            cells * (cells - 1) / 2
        )),
    }
}

/// Why answering in `image(cell)` can be illegal, if it can.
fn flaw(box_side: usize, image: impl Fn(usize) -> usize) -> Option<String> {
    let side = box_side * box_side;
    let name = |cell: usize| Board { rows: side, columns: side }.square(cell);
    let units = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        [row, column, row / box_side * box_side + column / box_side]
    };
    let units: Vec<_> = (0..side * side).map(units).collect();
    let shared = |a: usize, b: usize| (0..3).find(|&kind| units[a][kind] == units[b][kind]);
    for cell in 0..side * side {
        if let Some(kind) = shared(cell, image(cell)) {
            let unit = ["row", "column", "box"][kind];
            let (cell, image) = (name(cell), name(image(cell)));
            return Some(format!(
                "After a 1 in {cell}, the answer 1 in {image} repeats it in the same {unit}."
            ));
        }
        let treated_alike =
            |other| shared(cell, other).is_some() == shared(image(cell), image(other)).is_some();
        if let Some(other) = (0..cell).find(|&other| !treated_alike(other)) {
            return Some(format!("{} and {} meet unlike their images.", name(other), name(cell)));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_half_turn_works_on_even_grids_only() {
        for box_side in 1..=5 {
            assert_eq!(mirror(box_side).shown, box_side % 2 == 0, "boxes of {box_side}");
        }
        assert!(mirror(3).grounds.contains("r1c5, the answer 1 in r9c5"));
    }

    #[test]
    fn an_answer_that_tears_the_boxes_apart_is_caught() {
        let shifted = |cell: usize| (cell / 4 + 2) % 4 * 4 + (cell % 4 + 1) % 4;
        assert!(flaw(2, shifted).unwrap().contains("unlike their images"));
    }
}
