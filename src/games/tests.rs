//! Every kernel against the general solver, and every index against itself.

use std::sync::Arc;

use super::chomp::{Chomp, ChompIndex, SolidChomp};
use super::divisor::Divisor;
use super::dominoes::Dominoes;
use super::knight::Knight;
use super::packing::Packing;
use super::tictactoe::TicTacToe;
use super::{connect4, quixo};
use crate::bits::VectorWidth;
use crate::catalogue::Catalogue;
use crate::game::{AnyPosition, Game, Metric, Spec, spot_check};
use crate::kernels::balanced::BalancedIndex;
use crate::kernels::subset::SubsetIndex;
use crate::model::{AnyIndex, Kind, Model, TableIndex, Tuned};
use crate::slabs::{Budget, Job, OneProcess, Run, Solver, Task};
use crate::solve::General;
use crate::table::{Identity, Medium, Table, TableFile};

pub(crate) fn game<G: Tuned>(spec: &str) -> G {
    let spec = Kind::tuned::<G>().iter().find_map(|it| Spec::of_game(spec, it.about).ok());
    spec.unwrap().read(G::from_spec).unwrap()
}

pub(crate) fn model(spec: &str) -> Arc<Model> {
    Catalogue::built_in().find(spec).unwrap().0
}

pub(crate) fn new_index(game: &Model) -> Arc<dyn AnyIndex> {
    game.new_index(&Task::unlimited(), Metric::Outcome).unwrap()
}

pub(crate) fn solved(solver: &dyn Solver, index: &dyn AnyIndex) -> Table {
    let bytes = table_bytes(solver, index, VectorWidth::widest(), 2, u64::MAX);
    Table::new(TableFile::new(Box::new(bytes), "test".into()).unwrap(), index.layout()).unwrap()
}

pub(crate) fn table_bytes(
    solver: &dyn Solver,
    index: &dyn AnyIndex,
    width: VectorWidth,
    threads: usize,
    cache_bytes: u64,
) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let identity = Identity {
        game: "test".into(),
        metric: "test".into(),
        index_version: 1,
        ..Identity::default()
    };
    let (output, layout) = (Medium::memory(), index.layout());
    let budget = Budget { cache_bytes, ..Budget::UNLIMITED };
    let job = Job {
        width,
        budget,
        ..Job::in_memory(&identity, &*layout, index.sections(), &output, &pool)
    };
    solver.run(&Run { job, processes: &OneProcess, report: &|_, _| () }).unwrap();
    output.into_bytes().unwrap()
}

/// Equal bytes mean equal values in every stored slot and equal counts over every position. With
/// no memory to keep slabs in, each one read is rebuilt from the journal.
pub(crate) fn kernel_agrees_on<G: Tuned + Clone, I: TableIndex<Position = G::Position>>(game: &G) {
    let model = Model::tuned(game.clone());
    for &metric in Metric::ALL.iter().filter(|&&metric| model.check_metric(metric).is_ok()) {
        let index = &*model.new_index(&Task::unlimited(), metric).unwrap();
        let general =
            General::new(game, index.get::<I>(), model.stored_metric(metric), u32::MAX.into());
        let general = table_bytes(&general, index, VectorWidth::widest(), 2, u64::MAX);
        for (width, threads) in
            VectorWidth::available().into_iter().zip([2, 1, 3].into_iter().cycle())
        {
            for cache_bytes in [u64::MAX, 0] {
                let tuned = table_bytes(
                    &*model.solver(index, metric, &|_| None),
                    index,
                    width,
                    threads,
                    cache_bytes,
                );
                let (spec, width) = (&model.spec, width.name());
                assert!(tuned == general, "{spec} by {metric}, {width} within {cache_bytes}");
            }
        }
    }
}

fn kernel_equals_general_solver<G: Tuned + Clone, I: TableIndex<Position = G::Position>>(
    specs: &[&str],
) {
    specs.iter().for_each(|spec| kernel_agrees_on::<G, I>(&game(spec)));
}

#[test]
fn the_chomp_kernel_equals_the_general_solver() {
    let sizes = [
        "1x1", "1x9", "9x1", "2x2", "2x300", "3x70", "4x30", "5x3", "6x12", "12x5", "9x9", "10x10",
    ];
    let specs = sizes.map(|size| format!("chomp:{size}"));
    kernel_equals_general_solver::<Chomp, ChompIndex>(&specs.each_ref().map(String::as_str));
}

/// The last two have values that just pass a word of a cell, and a byte.
#[test]
fn the_chomp_kernel_equals_the_general_solver_in_misere_play() {
    let mut random = fastrand::Rng::with_seed(18);
    let sizes = [(); 5].map(|()| (random.u32(2..9), random.u32(2..9)));
    for (rows, columns) in sizes.into_iter().chain([(1, 1), (2, 1), (1, 64), (1, 1100)]) {
        kernel_equals_general_solver::<Chomp, ChompIndex>(&[&format!(
            "chomp:{rows}x{columns},misere"
        )]);
    }
}

#[test]
fn the_subset_kernel_equals_the_general_solver_on_dominoes() {
    for size in ["1x1", "1x2", "2x2", "1x17", "17x1", "2x9", "3x3", "3x5", "6x3", "4x4", "4x5"] {
        let specs =
            [format!("cram:{size}"), format!("cram:{size},misere"), format!("domineering:{size}")];
        kernel_equals_general_solver::<Dominoes, SubsetIndex>(
            &specs.each_ref().map(String::as_str),
        );
    }
}

#[test]
fn the_balanced_kernel_equals_the_general_solver() {
    for size in ["1x1", "1x2", "1x3", "2x2", "1x17", "2x9", "3x3", "3x5", "6x3", "4x4", "4x5"] {
        kernel_equals_general_solver::<Dominoes, BalancedIndex>(&[
            &format!("cram:{size},reachable"),
            &format!("cram:{size},misere,reachable"),
        ]);
    }
}

#[test]
fn the_subset_kernel_equals_the_general_solver_on_knights() {
    for size in ["1x1", "1x5", "2x2", "2x7", "3x3", "3x4", "5x3", "4x4"] {
        kernel_equals_general_solver::<Knight, SubsetIndex>(&[
            &format!("knight:{size}"),
            &format!("knight:{size},misere"),
            &format!("knight-tour:{size}"),
        ]);
    }
}

#[test]
fn the_divisor_kernel_equals_the_general_solver() {
    kernel_equals_general_solver::<Divisor, Divisor>(&[
        "divisor:2",
        "divisor:3",
        "divisor:100",
        "divisor:140000",
    ]);
}

/// Follows random play, checking that text and slots round-trip, and that symmetric copies share
/// their slot and have the same moves.
fn index_is_consistent(specs: &[&str]) {
    let mut random = fastrand::Rng::with_seed(8);
    for spec in specs {
        let model = model(spec);
        let (game, index, mut position) = (&model.rules, new_index(&model), model.rules.start());
        let slots_after = |position: &AnyPosition| {
            let mut slots: Vec<_> =
                game.options(position).iter().map(|(_, it)| index.slot(it).unwrap()).collect();
            slots.sort_unstable();
            slots
        };
        for _ in 0..300 {
            let text = game.write(&position);
            assert!(game.parse(&text).unwrap() == position, "{spec} {text}");
            if let Some(slot) = index.slot(&position).unwrap() {
                let copies = index.copies(&position);
                assert!(slot < index.slots() && copies.contains(&position), "{spec} {text}");
                // Coins spells one position in several ways, when more may be taken than is left.
                let named = index.position(slot).unwrap().unwrap();
                assert!(copies.contains(&named) || spec.starts_with("coins"), "{spec} {text}");
                assert_eq!(index.slot(&named).unwrap(), Some(slot), "{spec} {text}");
                assert_eq!(slots_after(&named), slots_after(&position), "{spec} {text}");
                assert_eq!(copies.len() as u64, index.copy_count(&position), "{spec} {text}");
                let copy = random.choice(copies).unwrap();
                assert_eq!(index.slot(&copy).unwrap(), Some(slot), "{spec} {text}");
                assert_eq!(slots_after(&copy), slots_after(&position), "{spec} {text}");
            }
            position =
                random.choice(game.options(&position)).map_or(game.start(), |(_, after)| after);
        }
    }
}

#[test]
fn text_slots_and_symmetries_agree_in_every_game() {
    index_is_consistent(&["chomp:1x1", "chomp:23x23", "chomp:4x100", "chomp:40x6"]);
    index_is_consistent(&["chomp:3x2x3", "chomp:4x2x2,misere"]);
    index_is_consistent(&[
        "cram:6x6",
        "cram:1x36",
        "cram:5x7,misere",
        "cram:6x7,reachable",
        "cram:5x9,reachable",
        "cram:6x6,misere,reachable",
        "domineering:5x5",
        "domineering:9x4",
    ]);
    index_is_consistent(&["knight:5x6", "knight:5x5", "knight-tour:3x10", "knight:2x2"]);
    index_is_consistent(&[
        "tictactoe:3x3",
        "tictactoe:4x4,misere",
        "tictactoe:3x3x3",
        "tictactoe:5x3,line=3",
        "tictactoe:2x3x2,line=3",
    ]);
    index_is_consistent(&["divisor:12345"]);
    index_is_consistent(&["hackenbush:BRRGB+GGBR+B"]);
    index_is_consistent(&["multiply:100000"]);
    index_is_consistent(&["coins:300"]);
    index_is_consistent(&["blackboard:30,41"]);
    index_is_consistent(&["triangle:20"]);
    index_is_consistent(&["ukodus:4"]);
    index_is_consistent(&["quixo:5x5"]);
    index_is_consistent(&["connect4:4x4", "connect4:1x9"]);
    index_is_consistent(&["subtraction:500,take=1+3+4"]);
    index_is_consistent(&["nim:3,9,5,3"]);
    index_is_consistent(&["octal:60,code=0.77"]);
    index_is_consistent(&["graph:tests/data/graph.txt"]);
}

#[test]
fn the_games_on_the_public_trait_pass_its_self_test() {
    for spec in ["connect4:4x3", "connect4:2x5", "connect4:15x1"] {
        crate::self_test::<connect4::ConnectFour>(spec).unwrap();
    }
    crate::self_test::<SolidChomp>("chomp:2x4x3,misere").unwrap();
    for spec in ["quixo:2x2", "quixo:3x3"] {
        crate::self_test::<quixo::Quixo>(spec).unwrap();
    }
}

/// The index folds together just the positions that `symmetries` does, whose moves must agree.
fn symmetries_are_those_of_the_index<G: Tuned + Clone>(game: &G) {
    let (model, mut random) = (Model::tuned(game.clone()), fastrand::Rng::with_seed(3));
    let index = new_index(&model);
    let slots = std::iter::repeat_with(|| random.u64(..index.slots()));
    for (nth, position) in
        slots.filter_map(|slot| index.position(slot).unwrap()).take(50).enumerate()
    {
        let mut copies = Vec::from_iter(
            index.copies(&position).iter().map(|it| it.get::<G::Position>().clone()),
        );
        copies.sort_unstable();
        assert!(
            game.class(position.get()) == copies,
            "{} {}",
            model.spec,
            game.write(position.get())
        );
        spot_check(game, position.get(), nth).unwrap();
    }
}

#[test]
fn a_tuned_game_gives_its_symmetries_as_any_other_does() {
    fn check<G: Tuned + Clone>(specs: &[&str]) {
        specs.iter().for_each(|spec| symmetries_are_those_of_the_index(&game::<G>(spec)));
    }
    check::<Dominoes>(&[
        "cram:4x4",
        "cram:3x5,reachable",
        "domineering:4x4",
        "domineering:3x4,torus",
    ]);
    check::<Knight>(&["knight:4x4", "knight-tour:3x5"]);
    check::<TicTacToe>(&["tictactoe:3x3", "tictactoe:2x2x3,line=2", "tictactoe:3x4,line=3"]);
    check::<Packing>(&[
        "packing:examples/trominoes.txt",
        "packing:tests/data/partizan-packing.txt",
    ]);
}

/// Whether it is stored or not, and in every orientation.
pub(crate) fn every_position_follows_from_its_children(game: &Model, metric: Metric) {
    let index = &*game.new_index(&Task::unlimited(), metric).unwrap();
    let table = solved(&*game.solver(index, metric, &|_| None), index);
    let positions = (0..index.slots()).filter_map(|slot| index.position(slot).unwrap());
    for position in positions.flat_map(|it| index.copies(&it)) {
        let [stored, expected] = [AnyIndex::look_up, AnyIndex::back_up]
            .map(|code| code(index, metric, &position, &|slot| table.get(slot)).unwrap());
        assert_eq!(stored, expected, "{} {}", game.spec, game.rules.write(&position));
    }
}

#[test]
fn unstored_positions_get_their_own_values() {
    for (spec, metric) in [
        ("cram:4x4", Metric::Nimber),
        ("cram:3x5", Metric::Nimber),
        ("cram:3x5,misere", Metric::Distance),
        ("cram:4x4,reachable", Metric::Nimber),
        ("domineering:4x4", Metric::Distance),
        ("knight:3x4", Metric::Distance),
        ("knight:3x4,misere", Metric::Nimber),
        ("tictactoe:3x3,misere", Metric::Distance),
    ] {
        every_position_follows_from_its_children(&model(spec), metric);
    }
}
