//! Showing a position as the sum of its connected parts.

use serde_json::{Value as Json, json};

use super::rules::Dominoes;
use super::values::{canonical_form, is_worth_trying};
use crate::error::{ErrorKind, Result};
use crate::game::grid::Cells;
use crate::game::{Answer, Game, Square};
use crate::kernels::subset::Field;
use crate::model::{Lookup, Tuned};
use crate::values::Value;

/// A longer position or value is left out of the notes for people.
const LONGEST_NOTED: usize = 120;

/// Adds the field `parts`, and a note on each part and on their sum.
pub(super) fn add_parts(
    answer: &mut Answer,
    game: &Dominoes,
    field: &Field,
    lookup: &Lookup<Dominoes>,
) -> Result<()> {
    if game.scheme.is_misere {
        answer.notes.push("in misère play, the values of the parts do not add".to_owned());
        return Ok(());
    }
    if game.has_sides() && !game.has_values() {
        answer.notes.push("exact values are found on flat boards only".to_owned());
        return Ok(());
    }
    let (mut listed, mut terms) = (Vec::new(), Vec::new());
    for part in game.parts(&field.free) {
        let (corner, alone, cut_out) = cut_out(game, &part);
        let (spec, position) =
            (alone.spec(), alone.write(&Field { free: cut_out, ..field.clone() }));
        let (value, nimber) = worth(game, &part, lookup)?;
        let text = value.as_ref().map(Value::to_string);
        let worth = text.as_deref().map_or("out of reach", noted);
        answer.notes.push(format!("part from {corner}, {spec} {}: {worth}", noted(&position)));
        let mut entry = json!({"corner": corner.to_string(), "game": spec, "position": position, "value": text});
        if !game.has_sides() {
            entry["nimber"] = nimber.into();
        }
        listed.push(entry);
        terms.push(value);
    }
    let terms = terms.into_iter().collect::<Option<Vec<Value>>>().filter(|terms| terms.len() > 1);
    answer.notes.extend(terms.and_then(|terms| written_sum(&terms)));
    answer.extra.insert("parts".into(), Json::Array(listed));
    Ok(())
}

/// The first square of a part's bounding box, the game on that box, and the part within it. A part
/// may run across a joined edge, so there the box is the whole board.
fn cut_out(game: &Dominoes, part: &Cells) -> (Square, Dominoes, Cells) {
    if !game.surface.is_flat() {
        return (game.board().square(0), game.clone(), part.clone());
    }
    let (corner, size) = game.board().bounds(part);
    let (_, place) = game.board().placement(part, size).expect("a part fits its bounding box");
    (corner, Dominoes::new(game.scheme.on(size)), Cells::of(size, part.iter().map(place)))
}

/// A part's value and, in Cram, its nimber. The outcome may be known where these are out of reach.
fn worth(
    game: &Dominoes,
    part: &Cells,
    lookup: &Lookup<Dominoes>,
) -> Result<(Option<Value>, Option<u64>)> {
    if game.has_sides() {
        let value = is_worth_trying(game, part).then(|| canonical_form(game, part).ok());
        return Ok((value.flatten(), None));
    }
    match game.nimber_of_part(part, lookup) {
        Ok(nimber) => Ok((Some(format!("*{nimber}").parse()?), Some(nimber))),
        Err(error) if matches!(error.kind(), ErrorKind::NoTable | ErrorKind::BadInput) => {
            Ok((None, None))
        }
        Err(error) => Err(error),
    }
}

/// `the sum: * + *2 = *3`, unless that passes the limits on values.
fn written_sum(terms: &[Value]) -> Option<String> {
    let sum = terms[1..].iter().try_fold(terms[0].clone(), |sum, term| sum.plus(term)).ok()?;
    let terms = terms.iter().map(Value::to_string).collect::<Vec<_>>().join(" + ");
    Some(format!("the sum: {} = {}", noted(&terms), noted(&sum.to_string())))
}

fn noted(text: &str) -> &str {
    if text.len() <= LONGEST_NOTED { text } else { "..." }
}
