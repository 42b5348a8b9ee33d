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
        ("1+-1", "0"),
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
