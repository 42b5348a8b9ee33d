//! Every method against a plain search by the rules, on seeded random drawings.

use fastrand::Rng;
use foldhash::HashMap;

use super::analysis::Analysis;
use super::drawing::{Drawing, Edge};
use super::fusion::Fused;
use super::parts::{Part, parts};
use super::{kernel, red_blue, rules, search, tree};
use crate::Tablebase;
use crate::values::Colour::{self, Blue, Green, Red};
use crate::values::{Arena, Id, Side};

/// `branches` edges that each reach a new node from one of the last `spread`, and `others` anywhere.
fn random_drawing(
    random: &mut Rng,
    colours: &[Colour],
    branches: u32,
    spread: u32,
    others: u32,
) -> Drawing {
    let mut ends: Vec<[u32; 2]> =
        (1..=branches).map(|node| [random.u32(node.saturating_sub(spread)..node), node]).collect();
    ends.extend((0..others).map(|_| [(); 2].map(|()| random.u32(0..=branches))));
    random.shuffle(&mut ends);
    let mut drawing = Drawing::default();
    for mut ends in ends {
        random.shuffle(&mut ends);
        drawing.add(ends, colours[random.usize(..colours.len())]).unwrap();
    }
    drawing
}

fn small_drawings(colours: &[Colour], count: usize) -> impl Iterator<Item = Drawing> {
    let mut random = Rng::with_seed(5);
    (0..count).map(move |_| {
        let (branches, spread, others) = (random.u32(0..8), random.u32(1..5), random.u32(0..4));
        random_drawing(&mut random, colours, branches, spread, others)
    })
}

fn plain_wins(
    edges: &[Edge],
    known: &mut HashMap<(u32, Side), bool>,
    set: u32,
    side: Side,
) -> bool {
    if let Some(&wins) = known.get(&(set, side)) {
        return wins;
    }
    let wins = rules::cuts(edges, set, side)
        .any(|(_, left)| !plain_wins(edges, known, left, side.other()));
    known.insert((set, side), wins);
    wins
}

fn plain_value(edges: &[Edge], arena: &mut Arena, known: &mut HashMap<u32, Id>, set: u32) -> Id {
    if let Some(&value) = known.get(&set) {
        return value;
    }
    let options = Side::BOTH.map(|side| {
        rules::cuts(edges, set, side)
            .map(|(_, left)| plain_value(edges, arena, known, left))
            .collect()
    });
    let value = arena.game(options).unwrap();
    known.insert(set, value);
    value
}

fn check_against_plain_search(drawing: Drawing) {
    let edges = drawing.edges();
    let all = (1 << edges.len()) - 1;
    let mut analysis = Analysis::new(edges).unwrap();
    let (mut values, mut outcomes) = (HashMap::default(), HashMap::default());
    assert_eq!(
        analysis.value,
        plain_value(edges, &mut analysis.arena, &mut values, all),
        "{edges:?}"
    );
    for side in Side::BOTH {
        let wins = plain_wins(edges, &mut outcomes, all, side);
        assert_eq!(analysis.arena.class(analysis.value).unwrap().is_won_by_starting(side), wins);

        let mut cuts = analysis.cuts(side).unwrap();
        for (place, &(_, earlier)) in cuts.iter().enumerate() {
            for &(_, later) in &cuts[place..] {
                let order = analysis.arena.compare(later, earlier).unwrap();
                assert!(!order.is_some_and(|order| side.liking(order).is_gt()), "{edges:?}");
            }
        }
        cuts.sort_unstable();
        let plain =
            rules::cuts(edges, all, side).map(|(place, left)| (place as u32 + 1, values[&left]));
        assert_eq!(cuts, plain.collect::<Vec<_>>(), "{edges:?}");

        let cut = analysis.winning_cut(side).unwrap();
        assert_eq!(cut.is_some(), wins, "{edges:?}");
        if let Some((edge, _)) = cut {
            assert!(!plain_wins(edges, &mut outcomes, all ^ 1 << (edge - 1), side.other()));
        }
    }
}

#[test]
fn green_drawings_agree_with_plain_search() {
    small_drawings(&[Green], 2000).for_each(check_against_plain_search);
}

#[test]
fn red_blue_drawings_agree_with_plain_search() {
    small_drawings(&[Blue, Red], 2000).for_each(check_against_plain_search);
}

#[test]
fn mixed_drawings_agree_with_plain_search() {
    small_drawings(&[Blue, Red, Green], 2000).for_each(check_against_plain_search);
}

fn nimber(parts: &[Part]) -> u32 {
    parts.iter().fold(0, |sum, part| sum ^ Fused::new(part).nimber())
}

#[test]
fn fusion_finds_a_cut_to_every_smaller_nimber() {
    let mut random = Rng::with_seed(5);
    for _ in 0..1500 {
        let (spread, others) = (random.u32(1..4), random.u32(0..6));
        for part in parts(random_drawing(&mut random, &[Green], 80, spread, others).edges()) {
            let fused = Fused::new(&part);
            for target in 0..fused.nimber() {
                assert_eq!(nimber(&part.without(fused.cut_to(target).unwrap())), target);
            }
        }
    }
}

#[test]
fn the_fold_finds_the_best_cut_in_a_tree() {
    let mut random = Rng::with_seed(5);
    for _ in 0..300 {
        for part in parts(random_drawing(&mut random, &[Blue, Red], 60, 4, 0).edges()) {
            let mut analysis = Analysis::new(&part.edges).unwrap();
            for side in Side::BOTH {
                let cuts = analysis.cuts(side).unwrap();
                let found = tree::best_cut(&part, side).map(|cut| part.edges[cut.place].number);
                let left = cuts.iter().find(|cut| Some(cut.0) == found);
                assert_eq!(left.map(|cut| cut.1), cuts.first().map(|cut| cut.1));
            }
        }
    }
}

#[test]
fn the_two_searches_agree_on_larger_red_blue_parts() {
    let mut random = Rng::with_seed(5);
    for branches in 8..20 {
        let drawing = random_drawing(&mut random, &[Blue, Red], branches, 2, 5);
        for part in parts(drawing.edges()) {
            let mut arena = Arena::new();
            let by_forms = search::solve(&mut arena, &part).unwrap().0;
            assert_eq!(arena.number(red_blue::solve(&part).0).unwrap(), by_forms);
        }
    }
}

#[test]
fn deep_drawings_need_no_stack_and_get_a_winning_cut() {
    let mut random = Rng::with_seed(5);
    for (colours, spread, others) in [(&[Green][..], 1, 1), (&[Green], 3, 50), (&[Blue, Red], 2, 0)]
    {
        let drawing = random_drawing(&mut random, colours, 100_000, spread, others);
        let mut analysis = Analysis::new(drawing.edges()).unwrap();
        let class = analysis.arena.class(analysis.value).unwrap();
        for side in Side::BOTH {
            assert_eq!(
                analysis.winning_cut(side).unwrap().is_some(),
                class.is_won_by_starting(side)
            );
        }
    }
}

#[test]
fn the_kernel_agrees_with_plain_search_on_every_set_of_edges() {
    let folder = tempfile::tempdir().unwrap();
    let (tables, file) = (Tablebase::new(folder.path()).threads(1), folder.path().join("drawing"));
    let drawings = small_drawings(&[Blue, Red, Green], 400);
    for drawing in drawings.filter(|drawing| drawing.edges().len() >= kernel::FEWEST_EDGES) {
        let line =
            |edge: &Edge| format!("{} {} {}\n", edge.ends[0], edge.ends[1], edge.colour.letter());
        let text: String = drawing.edges().iter().map(line).collect();
        std::fs::write(&file, text.replace('0', "G")).unwrap();
        let spec = format!("hackenbush:{}", file.display());
        if tables.generate(&spec).is_err_and(|error| error.to_string().contains("the ground")) {
            continue;
        }
        let (mut rows, mut known) = (Vec::new(), HashMap::default());
        tables.export(&spec, &mut rows).unwrap();
        let wins = str::from_utf8(&rows).unwrap().lines().skip(1).map(|row| row.ends_with("win"));
        let plain = (0..2 << drawing.edges().len()).map(|slot| {
            plain_wins(drawing.edges(), &mut known, slot >> 1, Side::BOTH[slot as usize & 1])
        });
        assert!(wins.eq(plain), "{text}");
    }
}
