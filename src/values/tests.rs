//! Exact values against known answers, and against the laws that they must obey.

use std::cmp::Ordering::{Equal, Greater, Less};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn value(text: &str) -> Value {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn expressions_have_their_known_values() {
    for (typed, expected) in [
        ("BR", "1/2"),
        ("BRR", "1/4"),
        ("BRRR", "1/8"),
        ("BRRB", "3/8"),
        ("BRBR", "5/8"),
        ("BRB", "3/4"),
        ("BRBB", "7/8"),
        ("bbr", "3/2"),
        ("RRBB", "-5/4"),
        ("G", "*"),
        ("BG", "1*"),
        ("GB", "^*"),
        ("GGG + GG", "*"),
        ("{|}", "0"),
        ("{0|*}", "^"),
        ("{*|0}", "v"),
        ("{0|^}", "^^*"),
        ("{*|*}", "0"),
        ("{^|v}", "*"),
        ("{0,*,*3|0,*,*3}", "*2"),
        ("{-3|5}", "0"),
        ("{5/4|2}", "3/2"),
        ("{1*|}", "1"),
        ("{|-1000000000000}", "-1000000000001"),
        ("{3||2|1}", "{3|{2|1}}"),
        ("{1/4|1/2} - BRRB + *", "*"),
        ("{2|-1/2} + {1/2|-2}", "0"),
        ("1 ± 1", "{2|0}"),
        ("+-1 + *", "{1*|-1*}"),
        ("1 + -1", "0"),
        ("-1 1/4", "-5/4"),
        ("−1¼ + .375", "-7/8"),
        ("3/6 + ↑ + ⇑", "1/2+^3"),
        ("2 - 1^", "1v"),
        ("-1^", "-1^"),
        ("1/36893488147419103232 + 1", "36893488147419103233/36893488147419103232"),
    ] {
        assert_eq!(value(typed).to_string(), expected, "{typed}");
    }
}

#[test]
fn what_cgsuite_prints_is_read() {
    for (printed, meant) in [
        ("Tiny(1)", "{0||0|-1}"),
        ("Tiny(0)", "^"),
        ("Miny({3|1})", "{{{3|1}|0}|0}"),
        ("-1/2Tiny(2)", "-1/2 + {0||0|-2}"),
        ("^[2]", "{^|*}"),
        ("^<2>", "{0|v*}"),
        ("^[3]", "^ + ^<2> + ^<3>"),
        ("1v[2]*", "1 - {^|*} + *"),
        ("{v<2>|0}", "{{^*|0}|0}"),
        ("+-{1,1*}", "{1,1*|-1,-1*}"),
        ("+-(1,1*)", "{1,1*|-1,-1*}"),
        ("+-{3|1}", "{3|1||-1|-3}"),
    ] {
        assert_eq!(value(printed), value(meant), "{printed}");
    }
}

#[test]
fn an_expression_with_two_readings_is_refused() {
    for (typed, readings) in [
        ("3+-1", "3+-1 is {4|2}"),
        ("{1 +- 1|0}", "3+-1 is {4|2}"),
        ("1^3", "a power or some ups"),
        ("1/4^3*", "a power or some ups"),
        ("2.↑", "a multiple or a sum"),
        ("3*^", "a multiple or a sum"),
        ("{1,000|0}", "such as 1,000"),
    ] {
        let message = typed.parse::<Value>().unwrap_err().to_string();
        assert!(message.contains(readings), "{typed}: {message}");
    }
    for (typed, meant) in
        [("3 + -1", "2"), ("3±1", "{4|2}"), ("3+(+-1)", "{4|2}"), ("{1,0|0}", "{1|0}"), ("2.", "2")]
    {
        assert_eq!(value(typed).to_string(), meant, "{typed}");
    }
}

#[test]
fn temperatures_means_and_stops_are_the_known_ones() {
    for (typed, expected) in [
        ("{2|-1/2}", "5/4 3/4 2 -1/2"),
        ("{3||1|0}", "5/4 7/4 3 1"),
        ("{10|4||2}", "2 4 4 2"),
        ("7", "-1 7 7 7"),
        ("-3/8", "-1/8 -3/8 -3/8 -3/8"),
        ("1/2^*", "0 1/2 1/2 1/2"),
        ("1 + Tiny(5)", "0 1 1 1"),
    ] {
        let it = value(typed);
        let found =
            format!("{} {} {} {}", it.temperature(), it.mean(), it.left_stop(), it.right_stop());
        assert_eq!(found, expected, "{typed}");
    }
}

#[test]
fn only_numbers_become_floats() {
    let long = format!(
        "-{}/{}",
        num_bigint::BigInt::from(3) << 2000 | num_bigint::BigInt::from(1),
        num_bigint::BigInt::from(4) << 2000
    );
    assert_eq!(["5/4", &long, "1*"].map(|it| value(it).to_f64()), [Some(1.25), Some(-0.75), None]);
}

#[test]
fn comparisons_are_the_known_ones() {
    for (first, second, expected) in [
        ("^", "0", Some(Greater)),
        ("^", "*", None),
        ("^", "*2", Some(Greater)),
        ("^^", "*", Some(Greater)),
        ("^1000", "1/1024", Some(Less)),
        ("{0|{0|-1}}", "^", Some(Less)),
        ("{1|-1}", "1", None),
        ("BR + BR", "1", Some(Equal)),
    ] {
        assert_eq!(value(first).compare(&value(second)).unwrap(), expected, "{first}, {second}");
    }
}

#[test]
fn bad_expressions_are_refused_with_the_cause() {
    let deep = "{".repeat(100_000);
    let flower = format!("G{}", "B".repeat(100_000));
    for (typed, cause) in [
        ("", "expected a value"),
        ("1 +", "at the end"),
        ("1 2", "`+` or `-`"),
        ("{1}", "`|`"),
        ("{1|2", "`}`"),
        ("{1|2|3}", "add braces"),
        ("BRX", "B, R and G"),
        ("1/3", "dyadic"),
        ("0.1", "dyadic"),
        ("1/0", "zero"),
        ("1/2^3", "power"),
        ("Tiny 1", "`(`"),
        ("^<0>", "from 1 up"),
        ("^[2", "`]`"),
        ("^[501]", "limit"),
        ("3-{1,2}", "`±`"),
        ("*99999999999", "limit"),
        ("*4000000000 + {1|-1}", "limit of 60000000 steps"),
        ("^4000000000 + ^4000000000", "ups"),
        (&deep, "500 levels"),
        (&flower, "500 levels"),
    ] {
        let message = typed.parse::<Value>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_deepest_value_can_be_used() {
    let deepest = value(&format!("{}-1{}", "{0|".repeat(500), "}".repeat(500)));
    assert_eq!(value(&deepest.to_string()), deepest);
    assert_eq!(-(-deepest.clone()), deepest);
    assert_eq!(deepest.temperature(), value("0"));
    assert_eq!(deepest.compare(&deepest).unwrap(), Some(Equal));
}

#[test]
fn there_are_22_games_born_by_day_two() {
    let mut arena = Arena::new();
    let mut born = vec![Id::ZERO];
    for expected in [4, 22] {
        let subset = |set: usize| (0..born.len()).filter(move |place| set >> place & 1 == 1);
        let subsets: Vec<Vec<Id>> = (0..1 << born.len())
            .map(|set| subset(set).map(|place| born[place]).collect())
            .collect();
        let pairs = subsets.iter().flat_map(|left| subsets.iter().map(move |right| [left, right]));
        born = pairs.map(|pair| arena.game(pair.map(Vec::clone)).unwrap()).collect();
        born.sort_unstable();
        born.dedup();
        assert_eq!(born.len(), expected);
    }
}

#[test]
fn stalks_are_found_however_the_number_is_typed() {
    for (typed, expected) in
        [("0", ""), ("-5/4", "RRBB"), ("1 1/4", "BBRR"), ("0.375", "BRRB"), ("3/2^3", "BRRB")]
    {
        assert_eq!(stalk_for(typed).unwrap(), expected, "{typed}");
    }
    for (typed, cause) in [("1/3", "no finite stalk"), ("*", "not a number"), ("2^70", "limit")] {
        assert!(stalk_for(typed).unwrap_err().to_string().contains(cause), "{typed}");
    }
}

/// A game as its bare options, which the definitions apply to directly.
#[derive(Clone, Debug)]
struct Plain([Vec<Plain>; 2]);

impl Plain {
    fn at_most(&self, other: &Self) -> bool {
        !self.0[0].iter().any(|left| other.at_most(left))
            && !other.0[1].iter().any(|right| right.at_most(self))
    }

    fn plus(&self, other: &Self) -> Self {
        Self([0, 1].map(|side| {
            let in_other = other.0[side].iter().map(|option| self.plus(option));
            self.0[side].iter().map(|option| option.plus(other)).chain(in_other).collect()
        }))
    }

    fn text(&self) -> String {
        let list = |side: usize| self.0[side].iter().map(Self::text).collect::<Vec<_>>().join(",");
        format!("{{{}|{}}}", list(0), list(1))
    }

    fn value(&self) -> Value {
        value(&self.text())
    }
}

fn games(depth: u32) -> BoxedStrategy<Plain> {
    let Some(shallower) = depth.checked_sub(1) else {
        return Just(Plain(Default::default())).boxed();
    };
    let option = prop_oneof![games(0), games(shallower), games(shallower)];
    prop::array::uniform2(prop::collection::vec(option, 0..3)).prop_map(Plain).boxed()
}

fn simples() -> impl Strategy<Value = String> {
    (-2..3, 0..4, 0..4, 0..4)
        .prop_map(|(halves, ups, downs, nimber)| format!("({halves}/2 + ^{ups}v{downs}*{nimber})"))
}

fn hot_games() -> impl Strategy<Value = Value> {
    let stop = (-16..16).prop_map(|quarters: i32| format!("{quarters}/4"));
    let text = stop.prop_recursive(3, 24, 4, |option| {
        prop::array::uniform2(prop::collection::vec(option, 1..3))
            .prop_map(|[left, right]| format!("{{2+({})|{}}}", left.join("),2+("), right.join(",")))
    });
    text.prop_map(|text| value(&text))
}

/// The stops of a game cooled by `tax`, from the definition: the options are cooled and taxed,
/// unless a smaller tax has already left the game a number, give or take an infinitesimal. All
/// figures are in 256ths, and the result has an entry for each tax up to 16.
fn cooled_stops(game: &Form) -> Vec<[i64; 2]> {
    let [lefts, rights] = match game {
        Form::Simple(simple) => {
            return vec![[(simple.number.to_f64().unwrap() * 256.0) as i64; 2]; 4096];
        }
        Form::Options(options) => {
            options.each_ref().map(|it| Vec::from_iter(it.iter().map(cooled_stops)))
        }
    };
    let mut stops: Vec<[i64; 2]> = Vec::new();
    for tax in 0..4096 {
        let left = lefts.iter().map(|it| it[tax][1]).max().unwrap() - tax as i64;
        let right = rights.iter().map(|it| it[tax][0]).min().unwrap() + tax as i64;
        stops
            .push(stops.last().copied().filter(|last| last[0] == last[1]).unwrap_or([left, right]));
    }
    stops
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_compare_as_their_games_do(first in games(4), second in games(4)) {
        let order = first.value().compare(&second.value()).unwrap();
        prop_assert_eq!(order.is_some_and(Ordering::is_le), first.at_most(&second));
        prop_assert_eq!(order.is_some_and(Ordering::is_ge), second.at_most(&first));
        prop_assert_eq!(order == Some(Equal), first.value() == second.value());
    }

    #[test]
    fn the_value_of_a_sum_is_the_sum_of_the_values(first in games(3), second in games(2)) {
        prop_assert_eq!(first.value().plus(&second.value()).unwrap(), first.plus(&second).value());
    }

    #[test]
    fn a_game_less_itself_is_zero(game in games(5)) {
        prop_assert_eq!(game.value().plus(&-game.value()).unwrap(), value("0"));
    }

    #[test]
    fn what_is_added_can_be_taken_away(game in games(4), first in simples(), second in simples()) {
        let sum = value(&format!("{first} + {} + {second}", game.text()));
        prop_assert_eq!(value(&format!("{sum} - ({first} + {second})")), game.value());
    }

    #[test]
    fn a_stalk_has_the_value_it_was_made_for(numerator: i128, whole in -40..40, power in 127..200) {
        let number = format!("{whole} + {numerator}/{}", num_bigint::BigInt::from(1) << power);
        prop_assert_eq!(value(&stalk_for(&number).unwrap()), value(&number));
    }

    #[test]
    fn a_stalk_is_found_again_from_its_value(stalk in "[BR]{1,90}") {
        prop_assert_eq!(stalk_for(&value(&stalk).to_string()).unwrap(), stalk);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn walls_follow_the_stops_of_the_cooled_game(game in hot_games()) {
        let (graph, stops) = (game.thermograph(), cooled_stops(&game.0));
        let scaled = |number: &Value| (number.to_f64().unwrap() * 256.0) as i64;
        for (side, wall) in [graph.left_wall, graph.right_wall].iter().enumerate() {
            let mut corners = Vec::from_iter(wall.iter().map(|it| (scaled(&it.tax), scaled(&it.stop))));
            corners.push((4095, scaled(&graph.mean)));
            for pair in corners.windows(2) {
                let [(low, from), (high, to)] = [pair[0], pair[1]];
                let on_wall = |tax| from + (to - from) * (tax - low) / (high - low);
                prop_assert!((low..=high).all(|tax| stops[tax as usize][side] == on_wall(tax)));
            }
        }
        let frozen = stops.iter().position(|[left, right]| left == right).unwrap();
        prop_assert_eq!(scaled(&graph.temperature).max(0), frozen as i64);
    }

    #[test]
    fn means_add_and_a_sum_is_no_hotter_than_its_parts(first in hot_games(), second in hot_games()) {
        let sum = first.plus(&second).unwrap();
        prop_assert_eq!(sum.mean(), first.mean().plus(&second.mean()).unwrap());
        let [sum, first, second] = [sum, first, second].map(|it| it.temperature().to_f64().unwrap());
        prop_assert!(sum <= first.max(second));
    }
}
