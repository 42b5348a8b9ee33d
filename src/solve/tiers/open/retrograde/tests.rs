use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Analysis, Follower, Followers};
use crate::error::{Error, Result};
use crate::metric::{DRAW, decided};
use crate::slabs::Task;
use crate::solve::tiers::checkpoint::Checkpoint;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::network::{Lists, Portion};

/// A row in which each place has a move to the one before, and the first is lost, as is any beyond the row. It counts
/// the calls for parents, and fails if its moves are counted after one.
struct Row<'a>(&'a AtomicU32);

const PLACES: u64 = 700;

impl Follower for Row<'_> {
    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
        let ending = |place| if place == 0 || place >= PLACES { decided(false, 0) } else { 0 };
        tallies.extend(places.iter().map(|&it| Tally {
            exit: ending(it),
            inner: (1..PLACES).contains(&it).into(),
            keeps_turn: false,
        }));
        if places.len() > 1 && self.0.load(Relaxed) > 0 {
            Err(Error::bad_input("counted again"))
        } else {
            Ok(())
        }
    }

    fn parents(&mut self, places: &[u64], _: bool, _: bool, found: &mut Vec<u64>) {
        self.0.fetch_add(1, Relaxed);
        found.extend(places.iter().map(|place| place + 1).filter(|&it| it < PLACES));
    }
}

/// The same row, and after it as many places that have moves to its first 150 won places. Every second
/// of those can also stay where it is. Any others are gaps. No moves are counted at first.
struct Fans;

impl Fans {
    fn children(place: u64) -> Vec<u64> {
        match place {
            0 => Vec::new(),
            1..PLACES => vec![place - 1],
            _ => (1..300).step_by(2).chain((place % 2 == 1).then_some(place)).collect(),
        }
    }
}

impl Follower for Fans {
    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
        tallies.extend(places.iter().map(|&place| match place {
            0 => Tally { exit: decided(false, 0), inner: 0, keeps_turn: false },
            _ if place >= 2 * PLACES => Tally { exit: 0, inner: 0, keeps_turn: false },
            _ => Tally { exit: 0, inner: Tally::UNCOUNTED, keeps_turn: false },
        }));
        Ok(())
    }

    fn children(&mut self, places: &[u64], most: u32, found: &mut Lists<u64>) -> Result<()> {
        for &place in places {
            found.items.extend(Self::children(place).into_iter().take(most as usize));
            found.ends.push(found.items.len());
        }
        Ok(())
    }

    fn parents(&mut self, places: &[u64], _: bool, _: bool, found: &mut Vec<u64>) {
        for &place in places.iter().filter(|&&it| it < PLACES) {
            found.extend((place + 1 < PLACES).then_some(place + 1));
            found.extend((PLACES..2 * PLACES).filter(|_| place < 300 && place % 2 == 1));
        }
    }
}

#[test]
fn moves_that_are_too_many_for_a_byte_are_counted_late_and_right() {
    // Among many places the counts wait until they fit, and among few the states are widened.
    for (places, bits) in [(2 * PLACES, 16), (2000 * PLACES, 8)] {
        let (task, fans) = (Task::unlimited(), Followers::new(Portion::Exits, false, || Fans));
        let begun = Analysis::begin((places, false), &fans, &mut None, &task);
        let mut analysis = begun.unwrap().unwrap();
        analysis.spread(&fans, None, &mut None, &task).unwrap();
        let expected = |place: u64| match place {
            ..PLACES => decided(place % 2 == 1, place as u32),
            _ if place % 2 == 1 => DRAW,
            _ => decided(false, 300),
        };
        assert!((0..2 * PLACES).all(|place| analysis.code(place) == expected(place)));
        assert_eq!(analysis.states.bits, bits);
    }
}

#[test]
fn rare_distances_keep_a_place_within_a_byte() {
    let (places, task, calls) = (100 * PLACES, Task::unlimited(), AtomicU32::new(0));
    let row = Followers::new(Portion::All, false, || Row(&calls));
    let mut analysis = Analysis::begin((places, false), &row, &mut None, &task).unwrap().unwrap();
    analysis.spread(&row, None, &mut None, &task).unwrap();
    let expected = |place: u64| decided(place % 2 == 1, place as u32);
    assert!((0..places).all(|it| analysis.code(it) == expected(if it < PLACES { it } else { 0 })));
    assert_eq!(analysis.states.bits, 8);
}

#[test]
fn distances_outgrow_a_byte_and_a_saved_analysis_goes_on_where_it_was() {
    let (folder, task, calls) =
        (tempfile::tempdir().unwrap(), Task::unlimited(), AtomicU32::new(0));
    let (path, follower) =
        (folder.path().join("tier"), Followers::new(Portion::All, false, || Row(&calls)));
    let solve = |subject, saves_at_once| {
        let mut checkpoint = Some(Checkpoint::new(path.clone(), subject));
        let mut analysis =
            Analysis::begin((PLACES, false), &follower, &mut checkpoint, &task)?.unwrap();
        checkpoint
            .iter_mut()
            .filter(|_| saves_at_once)
            .for_each(|it| it.due -= std::time::Duration::from_secs(5));
        analysis.spread(&follower, None, &mut checkpoint, &task)?;
        assert!(
            (0..PLACES).all(|place| analysis.code(place) == decided(place % 2 == 1, place as u32))
        );
        Result::<_>::Ok(calls.load(Relaxed))
    };
    assert_eq!(solve("rules", true).unwrap(), PLACES as u32);
    assert_eq!(solve("rules", false).unwrap(), 2 * PLACES as u32 - 1);
    assert!(solve("other rules", false).is_err());
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(100).unwrap() ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert!(solve("rules", false).is_err());
}
