//! An answer as text for people.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use serde_json::{Map, Value as Json};

use super::terminal::visible;
use crate::game::Value;
use crate::text::is_plain_ascii;
use crate::{Answer, Move, Outcome, Source, Step, Why};

/// A longer position is left out of the lists of moves.
pub(super) const LONGEST_LISTED: usize = 120;

/// `win, distance 3`.
fn worth(
    Value { outcome, distance, nimber, score, .. }: Value,
    extra: &Map<String, Json>,
) -> String {
    // Growing a string takes the allocator's lock, which would hold up the threads of a batch.
    let mut text = String::with_capacity(24);
    let _ = write!(text, "{outcome:4}");
    let mut add = |name: &str, fact: &dyn Display| text += &format!("  {name} {fact}");
    distance.inspect(|distance| add("distance", distance));
    nimber.inspect(|nimber| add("nimber", nimber));
    score.inspect(|&score| {
        add("score", &format_args!("{}{score}", if score > 0 { "+" } else { "" }))
    });
    for (name, fact) in extra {
        match fact {
            Json::String(fact) => add(name, fact),
            Json::Number(fact) => add(name, fact),
            _ => {}
        }
    }
    text
}

fn worth_of_move(step: &Move) -> String {
    worth(step.value(), &step.extra)
}

fn listed(position: &str) -> &str {
    if position.len() <= LONGEST_LISTED { position } else { "" }
}

fn print_line(out: &mut impl Write, text: &str) -> io::Result<()> {
    writeln!(out, "{}", visible(text.trim_end()))
}

pub(super) fn print_answer(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    print_line(out, &format!("{}  {}", answer.game, listed(&answer.position)))?;
    if !answer.drawing.is_empty() {
        print_line(out, &format!("\n{}", answer.drawing))?;
    }
    let mover = answer.to_move.unwrap_or("the player to move");
    let source = match answer.source {
        Source::Table => "from the table",
        Source::Solved => "solved on the spot",
        Source::Theory => "by theory",
    };
    let to_move = if answer.to_move.is_some() { ", to move" } else { "" };
    let worth = worth(answer.value(), &answer.extra);
    let (outcome, details) = worth.split_at(4);
    print_line(out, &format!("\n{} for {mover}{to_move} ({source}){details}", outcome.trim_end()))?;
    match answer.winner {
        Some(winner) => writeln!(out, "the game is finished, and {winner} has won")?,
        None if answer.finished => writeln!(out, "the game is finished")?,
        None => {}
    }
    answer.notes.iter().try_for_each(|note| print_line(out, note))?;

    let names = answer.moves.iter().map(|it| &it.name).chain(answer.line.iter().map(|it| &it.name));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0).min(LONGEST_LISTED);
    if !answer.moves.is_empty() {
        writeln!(out, "\nmoves, best first:")?;
    }
    for step in &answer.moves {
        print_line(
            out,
            &format!("  {:width$}  {}  {}", step.name, worth_of_move(step), listed(&step.position)),
        )?;
    }
    if !answer.line.is_empty() {
        writeln!(out, "\nbest play:")?;
    }
    for (number, step) in (1..).zip(&answer.line) {
        print_line(out, &format!("{number:4}. {:width$}  {}", step.name, listed(&step.position)))?;
    }
    answer.why.as_ref().map_or(Ok(()), |why| print_why(out, answer.outcome, why))
}

fn names(steps: &[Step], separator: &str) -> String {
    steps.iter().map(|step| &*step.name).collect::<Vec<_>>().join(separator)
}

fn print_why(out: &mut impl Write, outcome: Outcome, why: &Why) -> io::Result<()> {
    let (verb, reply) =
        if outcome == Outcome::Draw { ("holds the draw", "best") } else { ("wins", "winning") };
    let opening = match (why.turn.is_empty(), why.defences.is_empty()) {
        (true, true) => "the game cannot go on to another turn".to_owned(),
        (true, false) => "every move loses. Each, with its winning reply:".to_owned(),
        (false, true) => format!("{} {verb}, and leaves no defence", names(&why.turn, " ")),
        (false, false) => {
            format!("{} {verb}. Each defence, with its {reply} reply:", names(&why.turn, " "))
        }
    };
    print_line(out, &format!("\nwhy: {opening}"))?;
    let rows = why.defences.iter().map(|defence| match defence.reply.last() {
        Some(last) => [
            names(&defence.turn, " "),
            names(&defence.reply, " "),
            listed(&last.position).to_owned(),
        ],
        None => [names(&defence.turn, " "), "(the game is over)".to_owned(), String::new()],
    });
    let rows: Vec<[String; 3]> = rows.collect();
    let [first, second] = [0, 1].map(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(LONGEST_LISTED)
    });
    rows.iter().try_for_each(|[defence, reply, position]| {
        print_line(out, &format!("  {defence:first$}  {reply:second$}  {position}"))
    })
}

/// One line, with tabs between the position, its worth, the moves, the line, the best turn and the
/// defences.
pub(super) fn print_brief(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let worth = worth(answer.value(), &answer.extra);
    let mut fields = Vec::new();
    if answer.request.moves {
        let moves = answer.moves.iter().map(|step| format!("{}={}", step.name, step.outcome));
        fields.push(moves.collect::<Vec<_>>().join(" "));
    }
    if answer.request.line {
        fields.push(names(&answer.line, " "));
    }
    if let Some(Why { turn, defences, .. }) = &answer.why {
        let pairs =
            defences.iter().map(|it| format!("{}={}", names(&it.turn, ";"), names(&it.reply, ";")));
        fields.extend([names(turn, " "), pairs.collect::<Vec<_>>().join(" ")]);
    }
    let mut print = |before: &[u8], field: &str| {
        out.write_all(before)?;
        if is_plain_ascii(field) {
            return out.write_all(field.as_bytes());
        }
        out.write_all(visible(field).as_bytes())
    };
    print(b"", &answer.position)?;
    print(b"\t", worth.trim_end())?;
    fields.iter().try_for_each(|field| print(b"\t", field))?;
    out.write_all(b"\n")
}
