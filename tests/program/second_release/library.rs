//! The Rust of its manual, on smaller boards.

use std::cell::Cell;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tablebase::game::Value;
use tablebase::{
    Column, Credit, ErrorKind, Event, Generated, Metric, MoveGraph, Outcome, Picture, Plan, Remedy,
    Request, Result, Row, Sampling, Selection, SolvedGraph, Stats, Table, Tablebase,
};
use tempfile::tempdir;

use super::STORED;
use super::dots::Dots;

#[test]
fn positions_are_probed_as_text_and_as_numbers() -> Result<()> {
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path()).memory_map(false).read_files(false);
    let by_nimber = tables.clone().metric(Metric::Nimber).threads(8);
    by_nimber.generate("cram:3x3")?;
    let cram = by_nimber.open("cram:3x3")?;
    let value: Value = cram.value("..x/.../xx.")?;
    assert_eq!((value.outcome, value.nimber, value.distance), (Outcome::Win, Some(3), None));
    assert_eq!(cram.value(&0b100_111_011)?, value);

    let boards: Vec<u64> = vec![0b000_000_011, 0, 1 << 9];
    let values: Vec<Result<Value>> = cram.values(&boards);
    let nimbers = Vec::from_iter(values.into_iter().map(|value| value.ok()?.nimber));
    assert_eq!(nimbers, [Some(1), Some(0), None]);
    let request = Request::default();
    let answers = cram.ask_each(&boards[..2], &request, |answer| answer.finished);
    assert!(request.is_brief() && answers.collect::<Result<Vec<_>>>()? == [false, true]);

    let domineering = tables.open("domineering:2x2")?;
    let outcomes = [domineering.value(&[0b0011, 0])?, domineering.value(&[0b0011, 1])?];
    assert_eq!(outcomes.map(|it| it.outcome), [Outcome::Loss, Outcome::Win]);
    assert_eq!(tables.open("chomp:3x7")?.value(&[7, 6])?.outcome, Outcome::Loss);
    let from_file = tables.open(&format!("graph:{STORED}/graph.txt"));
    assert_eq!(from_file.unwrap_err().kind(), ErrorKind::BadInput);
    Ok(())
}

#[test]
fn answers_are_explained_and_drawn() -> Result<()> {
    let chomp = Tablebase::new(STORED).open("chomp:3x3")?;
    let mut request = Request::default();
    (request.why, request.moves, request.drawing) = (true, true, true);
    request.most_bytes = 1u64 << 20;
    let answer = chomp.ask_after("start", "r2c2 r1c3", &request)?;
    assert_eq!((&*answer.position, answer.after.len()), ("2,1,1", 2));
    let thermograph = Picture::thermograph(&"{3||1|0}".parse()?)?;
    for picture in [answer.picture(), chomp.draw("3,2")?, thermograph] {
        assert!(picture.svg().contains("<svg") && picture.tikz().contains("tikzpicture"));
    }
    let why = chomp.ask("2,2", &request)?.why.unwrap();
    assert_eq!((&*why.turn[0].name, why.defences.len()), ("r2c2", 2));
    assert!(why.defences.iter().all(|it| it.turn.len() == 1 && it.reply[0].position == "1"));
    Ok(())
}

#[test]
fn a_table_is_planned_generated_and_questioned() -> Result<()> {
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path()).metric(Metric::Nimber);
    let table: Table = tables.table("chomp:2x2")?;
    let Plan { positions, memory_bytes, least_memory_bytes, .. } = table.plan(None)?;
    assert!(positions == 5u64 && least_memory_bytes <= memory_bytes);

    let reports = Cell::new(0);
    let generated = table.generate(None, |event| {
        if let Event::Progress { done, total, .. } = event {
            reports.set(reports.get() + u32::from(done <= total));
        }
    })?;
    assert!(matches!(generated, Generated::Now(_)) && reports.get() > 0);
    assert!(matches!(table.generate(None, |_| ())?, Generated::Before(_)));
    let mut sampling = Sampling::default();
    (sampling.positions, sampling.seed) = (Some(5u64), 7u64);
    assert_eq!(table.verify(sampling, |_| ())?.seed, 7);

    let stats: Stats = table.stats(|_| ())?;
    let values = Vec::from_iter(stats.values.iter().map(|it| (it.nimber, it.positions)));
    assert_eq!(values, [(Some(0), 2), (Some(1), 2), (Some(2), 1)]);
    let stages = Vec::from_iter(table.quick_stats()?.stages.iter().map(|it| (it.stage, it.wins)));
    assert_eq!(stages, [(1, 0), (2, 2), (3, 0), (4, 1)]);

    let mut selection = Selection::default();
    (selection.nimber, selection.columns) = (Some(2..=2), vec![Column::BestMove]);
    let rows: Vec<Row> = table.rows(&selection)?.collect::<Result<_>>()?;
    assert_eq!((&*rows[0].position, rows[0].best_move.as_deref()), ("2,2", Some("r2c2")));
    assert_eq!(table.rows(&selection)?.write_csv(Vec::new())?, 1);

    let stored = tables.file("chomp_2x2.nimber.tb")?;
    assert_eq!(tables.table_in(&stored).unwrap().spec(), "chomp:2x2");
    assert_eq!(tables.list()?.count(), 1);
    let mut credit = Credit::default();
    credit.author = Some("A. Author".to_owned());
    assert!(stored.info().bibtex(&credit).contains("A. Author"));
    tables.publish(&folder.path().join("site"), &credit, |_| ())?;
    assert!(folder.path().join("site/manifest.json").exists());
    assert!(table.fetch("no URL", |_| ()).is_err());
    Ok(())
}

#[test]
fn errors_give_their_remedy_as_data() -> Result<()> {
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path());
    let error = tables.open("chomp:19x19")?.probe("start").unwrap_err();
    let Some(Remedy::Generate { spec, metric }) = error.remedy() else { panic!("{error}") };
    assert_eq!((spec.as_str(), *metric), ("chomp:19x19", Metric::Outcome));
    let cancelled = tables.cancel_on(Arc::new(AtomicBool::new(true)));
    assert_eq!(cancelled.generate("chomp:8x10").unwrap_err().kind(), ErrorKind::Cancelled);
    Ok(())
}

#[test]
fn a_game_of_your_own_is_tested_generated_and_probed() -> Result<()> {
    let _: fn() -> ExitCode = tablebase::run::<Dots>;
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path()).with_game::<Dots>();
    for steps in ["", ",key", ",key,tiers,turn,bounded", ",index,tiers,turn", ",index,bounded"] {
        let spec = format!("dots:1x2{steps}");
        tablebase::self_test::<Dots>(&spec)?;
        tables.generate(&spec)?;
        let dots = tables.open(&spec)?;
        // The line between the boxes closes both.
        assert_eq!(dots.value_of(&(0b111_0111_u64, 0_i8))?.outcome, Outcome::Win, "{spec}");
        assert_eq!(dots.value(&0b111_0111)?.outcome, Outcome::Win, "{spec}");
        assert_eq!(dots.probe("start")?.outcome, Outcome::Draw, "{spec}");
    }
    Ok(())
}

#[test]
fn a_move_graph_is_solved_and_saved() -> Result<()> {
    let mut nim_heap = MoveGraph::misere();
    for heap in 0..4 {
        (0..heap).try_for_each(|left| nim_heap.add_move(left, false))?;
        nim_heap.end_position(Outcome::Win)?;
    }
    let mut bytes = Vec::new();
    nim_heap.solve(Metric::Distance, None)?.write_to(&mut bytes)?;
    let solved = SolvedGraph::from_bytes(&bytes)?;
    assert_eq!((solved.moves(3)?[0].0, solved.counts().losses), (1u32, 1u64));
    assert_eq!(solved.solve_by(Metric::Nimber, None)?.value(0)?.nimber, Some(1));
    Ok(())
}
