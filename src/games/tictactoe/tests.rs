//! The kernel against the general solver on small boards, and against plain search on the cube.

use std::sync::Arc;

use super::index::TicTacToeIndex;
use super::kernel::ClassKernel;
use super::plan::Sizes;
use super::rules::{Marks, TicTacToe};
use crate::bits::VectorWidth;
use crate::game::{Game, Metric};
use crate::games::tests::{game, kernel_agrees_on, solved, table_bytes};
use crate::model::{AnyIndex, Tuned, any_index, back_up};
use crate::slabs::Solver;
use crate::solve::General;
use crate::table::Layout;

fn cube(misere: bool) -> TicTacToe {
    TicTacToe { misere, ..game("tictactoe:3x3x3") }
}

fn erased(game: &TicTacToe, index: TicTacToeIndex) -> Arc<dyn AnyIndex> {
    any_index(Arc::new(game.clone()), Arc::new(index)).unwrap()
}

fn searched(game: &TicTacToe, metric: Metric, marks: &Marks) -> u64 {
    back_up(game, metric, marks, |after| Ok(searched(game, metric, after))).unwrap()
}

#[test]
fn the_boards_have_their_lines() {
    for (size, lines, symmetries) in [
        ("3x3", 8, 8),
        ("4x4", 10, 8),
        ("3x3x3", 49, 48),
        ("5x5,line=4", 28, 8),
        ("3x4,line=3", 14, 4),
        ("3x4,line=4", 3, 4),
        ("1x27,line=5", 23, 2),
        ("2x2x2", 28, 48),
        ("2x3x3,line=3", 16, 16),
        ("2x3,line=1", 6, 4),
        ("1x1", 1, 1),
    ] {
        let game: TicTacToe = game(&format!("tictactoe:{size}"));
        assert_eq!((game.lines.len(), game.shape.symmetries()), (lines, symmetries), "{size}");
    }
}

#[test]
fn the_kernel_equals_the_general_solver_on_random_boards() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut sizes = ["1x1", "3x3", "1x10,line=3"].map(String::from).to_vec();
    while sizes.len() < 9 {
        let sides = [random.usize(1..3), random.usize(1..5), random.usize(1..7)];
        if sides.iter().product::<usize>() <= 10 {
            let ([layers, rows, columns], longest) = (sides, sides.into_iter().max().unwrap());
            sizes.push(format!("{layers}x{rows}x{columns},line={}", random.usize(1..=longest)));
        }
    }
    for size in sizes {
        for play in ["normal", "misere"] {
            kernel_agrees_on::<TicTacToe, TicTacToeIndex>(&game(&format!(
                "tictactoe:{size},{play}"
            )));
        }
    }
}

/// From twelve free cells up, a class has more vectors than those it reads.
#[test]
fn the_kernel_equals_the_general_solver_on_a_board_with_larger_classes() {
    let game: TicTacToe = game("tictactoe:2x7,line=3,misere");
    let index = &*erased(&game, TicTacToeIndex::new(&game).unwrap());
    let bytes =
        |solver: &dyn Solver| table_bytes(solver, index, VectorWidth::widest(), 2, u64::MAX);
    let general =
        General::new(&game, index.get::<TicTacToeIndex>(), Metric::Distance, u32::MAX.into());
    assert!(bytes(&ClassKernel::new(index.get(), Metric::Distance)) == bytes(&general));
}

#[test]
fn the_estimate_is_near_the_truth() {
    for size in ["4x4", "3x5,line=3", "2x2x4,line=2", "1x16,line=4"] {
        let game: TicTacToe = game(&format!("tictactoe:{size}"));
        let (census, index) = (Sizes::sampled(&game), TicTacToeIndex::new(&game).unwrap());
        for (estimated, exact) in
            [(census.positions, index.positions().unwrap()), (census.slots, index.slots())]
        {
            assert!(exact < 2 * estimated && estimated < 2 * exact, "{size}: {estimated}, {exact}");
        }
    }
}

#[test]
fn the_last_plies_of_the_cube_agree_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(9);
    for (misere, metric, least_xs) in [
        (true, Metric::Outcome, 10),
        (false, Metric::Outcome, 11),
        (true, Metric::Distance, 11),
        (false, Metric::Distance, 11),
    ] {
        let game = cube(misere);
        let index = &*erased(&game, TicTacToeIndex::last_plies(&game, least_xs));
        let table = solved(&ClassKernel::new(index.get(), metric), index);
        if least_xs == 10 {
            // Plies 19 to 25, as an independent slot-by-slot solver counts them.
            let counts = table.file().header().counts;
            assert_eq!((counts.positions(), counts.losses), (4_272_967_640, 1_760_083_622));
        }
        let slots = std::iter::repeat_with(|| random.u64(..index.slots()));
        for marks in slots.filter_map(|slot| index.position(slot).unwrap()).take(1500) {
            let marks = index.copies(&marks).into_iter().max().unwrap();
            let stored = index.look_up(metric, &marks, &|slot| table.get(slot)).unwrap();
            assert_eq!(
                stored,
                searched(&game, metric, marks.get()),
                "{} {}",
                game.spec(),
                game.write(marks.get())
            );
        }
    }
}

#[test]
fn the_cube_is_the_same_at_every_width_and_with_no_memory() {
    let game = cube(true);
    let index = &*erased(&game, TicTacToeIndex::last_plies(&game, 12));
    let general = table_bytes(
        &General::new(&game, index.get::<TicTacToeIndex>(), Metric::Distance, u32::MAX.into()),
        index,
        VectorWidth::widest(),
        2,
        u64::MAX,
    );
    for (width, budget) in
        VectorWidth::available().into_iter().zip([0].into_iter().chain(std::iter::repeat(u64::MAX)))
    {
        let tuned =
            table_bytes(&ClassKernel::new(index.get(), Metric::Distance), index, width, 2, budget);
        assert!(tuned == general, "{}", width.name());
    }
}
