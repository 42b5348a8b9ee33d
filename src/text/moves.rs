//! A move as people type it, matched against the legal ones.

use super::words::normalise;

/// The runs of letters and of digits in a move, whatever stands between them.
fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = normalise(text).chars().collect();
    let kind = |letter: &char| (letter.is_alphabetic(), letter.is_ascii_digit());
    let runs = letters.chunk_by(|letter, next| kind(letter) == kind(next));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

fn is_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}

/// The same move named from its other end, for a pair of cells or numbers.
fn reversed(name: &str) -> Option<String> {
    let (first, second) = name.split_once(['-', ','])?;
    let is_pair = name.contains(|letter: char| letter.is_ascii_digit());
    is_pair.then(|| format!("{second} {first}"))
}

/// Which of `names` is meant, if just one is. Letter case, spaces and punctuation are free, a pair
/// may come in either order, and the numbers alone will do: `3 4` is `r3c4`.
pub(crate) fn move_named<'a>(
    typed: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    if let Some(exact) = names.clone().position(|name| name == typed.trim()) {
        return Some(exact);
    }
    let typed = words(typed);
    let is_spelled = |name: &str| {
        let words = words(name);
        words == typed || words.iter().filter(|word| is_number(word)).eq(&typed)
    };
    let is_meant =
        |name: &str| is_spelled(name) || reversed(name).is_some_and(|it| is_spelled(&it));
    let mut meant = names.enumerate().filter(|(_, name)| !typed.is_empty() && is_meant(name));
    meant.next().filter(|_| meant.next().is_none()).map(|(place, _)| place)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 8] = ["r3c4", "r4c3", "r1c1-r1c2", "+7", "1,2", "left", "Fork", "fork"];

    fn meant(typed: &str) -> Option<&str> {
        move_named(typed, NAMES.into_iter()).map(|place| NAMES[place])
    }

    #[test]
    fn a_move_is_known_in_its_usual_spellings() {
        for (name, spellings) in [
            ("r3c4", &["R3C4", " r3 c4 ", "3 4", "(3, 4)", "ｒ３ｃ４"][..]),
            ("r1c1-r1c2", &["r1c2-r1c1", "r1c1 r1c2", "r1c1–r1c2", "r1c1r1c2", "1,2 1,1"]),
            ("+7", &["7", "+ 7"]),
            ("1,2", &["2,1", "1 2"]),
            ("left", &["Left"]),
            ("Fork", &["Fork"]),
        ] {
            spellings.iter().for_each(|typed| assert_eq!(meant(typed), Some(name), "{typed}"));
        }
    }

    #[test]
    fn a_doubtful_move_is_not_guessed() {
        for typed in ["", "?", "c3r4", "34", "r3", "FORK"] {
            assert_eq!(meant(typed), None, "{typed}");
        }
    }
}
