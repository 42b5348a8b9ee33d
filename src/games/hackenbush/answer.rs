//! What a probe says of a drawing. Outcomes come from a table if there is one, and otherwise from
//! the exact values. Where a value is out of reach, a small drawing still gets its outcomes.

use serde_json::{Value as Json, json};

use super::analysis::Analysis;
use super::drawing::MOST_EDGES_LISTED;
use super::notation::{SIDES, runs};
use super::parts::{edge_numbers, parts};
use super::rules::{Hackenbush, Position};
use crate::error::{Error, Remedy, Result};
use crate::game::exact::{self, outcome_for};
use crate::game::ranking::{self, Choose, follow, last_move};
use crate::game::{Answer, Metric, Move, Request, Source, Step};
use crate::model::{Found, Lookup, Theory, best_line, standard_answer};
use crate::values::{Bounded, Class, Id, Side};

/// How many parts are named in the notes for people, and in JSON.
const MOST_PARTS_NOTED: usize = 20;
const MOST_PARTS_LISTED: usize = 100_000;
/// Above this many edges, a line of play takes any winning cut, which is quicker than the best.
const MOST_EDGES_RANKED_IN_A_LINE: usize = 200;

impl Theory for Hackenbush {
    fn value(&self, metric: Metric, position: &Position, lookup: &Lookup<Self>) -> Result<Found> {
        if self.fits_a_table()
            && let Some(found) = lookup.stored_or_solved(metric, position)?
        {
            return Ok(found);
        }
        if !Metric::Nimber.serves(metric) {
            return lookup.searched(metric, position, || lookup.missing(metric, position));
        }
        let mut analysis = Analysis::new(&self.edges_left(position))?;
        Ok(found_by(&mut analysis, position.side)?)
    }

    fn answer(
        &self,
        position: &Position,
        request: &Request,
        lookup: &Lookup<Self>,
    ) -> Result<Answer> {
        if request.why && position.numbers().len() > MOST_EDGES_LISTED {
            let message = format!("the defences are listed for at most {MOST_EDGES_LISTED} edges");
            return Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut("why")));
        }
        let by_table = !Metric::Nimber.serves(request.metric)
            || (self.fits_a_table() && lookup.stored(request.metric, position)?.is_some());
        let tabled =
            by_table.then(|| standard_answer(self, position, request, lookup)).transpose()?;
        let outcomes_only = |limit: Error| {
            if !self.fits_a_table() {
                return Err(limit);
            }
            if lookup.stored_or_solved(request.metric, position)?.is_none() {
                return Err(lookup
                    .missing(request.metric, position)
                    .at("the exact value is out of reach"));
            }
            standard_answer(self, position, request, lookup)
        };
        let mut answer;
        match (Analysis::new(&self.edges_left(position)), tabled) {
            (Ok(mut analysis), Some(tabled)) => {
                answer = tabled;
                add_values(&mut answer, &mut analysis)?;
                add_values_left(&mut answer, position.side, &mut analysis);
            }
            (Ok(mut analysis), None) => {
                answer =
                    Answer::new(self, position, request, found_by(&mut analysis, position.side)?);
                // First, since the cuts may use up the steps allowed.
                add_values(&mut answer, &mut analysis)?;
                if let Err(limit) = add_play(&mut answer, self, position, &mut analysis) {
                    Answer { moves: answer.moves, line: answer.line, .. } = outcomes_only(limit)?;
                }
            }
            (Err(limit), tabled) => {
                let note = format!("no value is given: {limit}");
                answer = tabled.map_or_else(|| outcomes_only(limit), Ok)?;
                let turned = Position { side: position.side.other(), ..position.clone() };
                let for_other = self.value(request.metric, &turned, lookup)?.0.outcome;
                let class = exact::class_with(position.side, answer.outcome, for_other);
                add_class(&mut answer, class);
                answer.notes.push(note);
            }
        }
        add_loose_edges(&mut answer, self, position);
        Ok(answer)
    }

    fn line(
        &self,
        position: &Position,
        request: &Request,
        lookup: &Lookup<Self>,
    ) -> Result<Vec<Step>> {
        if self.fits_a_table() && lookup.stored_or_solved(request.metric, position)?.is_some() {
            return best_line(self, position, request, lookup);
        }
        line_by_values(self, position, request)
    }

    fn chosen_step(&self, position: &Position, choose: Choose) -> Result<Step> {
        let cuts = self.open_cuts(position);
        let cut = cuts[choose(&Vec::from_iter(cuts.iter().map(u32::to_string)))?];
        Ok(Step::new(self, position, (&cut, &self.after_cut(position, cut))))
    }

    /// The value is given anyway, so asking for it does no harm.
    fn extras(&self) -> &'static [&'static str] {
        &["value"]
    }
}

fn line_by_values(game: &Hackenbush, start: &Position, request: &Request) -> Result<Vec<Step>> {
    if start.numbers().len() > MOST_EDGES_LISTED {
        let message = format!("a line of play is limited to {MOST_EDGES_LISTED} edges");
        return Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut("line")));
    }
    follow(game, start, request, |position| {
        let Some(&any_cut) = game.open_cuts(position).last() else { return Ok(None) };
        let edges = game.edges_left(position);
        let is_ranked = edges.len() <= MOST_EDGES_RANKED_IN_A_LINE;
        if let Some(wins_at_once) = is_ranked.then(|| last_move(game, position)).flatten() {
            return Ok(Some(wins_at_once));
        }
        let mut analysis = Analysis::new(&edges)?;
        let best = match is_ranked {
            true => analysis.cuts(position.side)?.first().copied(),
            false => analysis.winning_cut(position.side)?,
        };
        let cut = best.map_or(any_cut, |(cut, _)| cut);
        Ok(Some((cut, game.after_cut(position, cut))))
    })
}

fn found_by(analysis: &mut Analysis, side: Side) -> Bounded<Found> {
    let is_one_search = analysis.parts.len() == 1 && analysis.searched();
    let source = if is_one_search { Source::Solved } else { Source::Theory };
    Ok((exact::worth(&mut analysis.arena, analysis.value, side)?, source))
}

/// Adds the line and the moves, if asked for.
fn add_play(
    answer: &mut Answer,
    game: &Hackenbush,
    position: &Position,
    analysis: &mut Analysis,
) -> Result<()> {
    let request = answer.request;
    if request.line {
        answer.line = line_by_values(game, position, &request)?;
    }
    if !request.moves {
        return Ok(());
    }
    let cuts = if position.numbers().len() <= MOST_EDGES_LISTED {
        analysis.cuts(position.side)
    } else {
        let note = format!("above {MOST_EDGES_LISTED} edges, the only cut shown is one that wins");
        answer.notes.push(note);
        analysis.winning_cut(position.side).map(Vec::from_iter)
    };
    let to_move = |(cut, left): (u32, Id)| {
        let reached = game.after_cut(position, cut);
        let make = |value| Move::new(game, position, (&cut, &reached), &request, value);
        exact::move_leaving(&mut analysis.arena, left, position.side, make)
    };
    answer.moves =
        cuts.and_then(|cuts| cuts.into_iter().map(to_move).collect()).map_err(|limit| {
            Error::bad_input(format!("for the cuts, {limit}"))
                .with_remedy(Remedy::LeaveOut("moves"))
        })?;
    ranking::sort(&mut answer.moves);
    Ok(())
}

/// Adds to a table's moves the values they leave, where those can be had.
fn add_values_left(answer: &mut Answer, side: Side, analysis: &mut Analysis) {
    if !answer.moves.is_empty() {
        let cuts = analysis.cuts(side).unwrap_or_default().into_iter();
        let cuts: Vec<_> = cuts.map(|(cut, left)| (cut.to_string(), left)).collect();
        exact::add_values_left(&mut answer.moves, &mut analysis.arena, &cuts);
    }
}

fn add_class(answer: &mut Answer, class: Class) {
    let [blue, red] = Side::BOTH.map(|side| outcome_for(class, side));
    answer.extra.insert("class".into(), class.name(SIDES).into());
    answer.extra.insert("outcomes".into(), json!({"blue": blue, "red": red}));
    answer.notes.push(format!("moving first, blue has a {blue} and red has a {red}"));
}

fn add_values(answer: &mut Answer, analysis: &mut Analysis) -> Result<()> {
    let Analysis { arena, parts, value, .. } = analysis;
    add_class(answer, arena.class(*value)?);
    match arena.value(*value) {
        Ok(value) => {
            answer.set_exact_value(value.clone());
            answer.extra.insert("is_number".into(), value.is_number().into());
            if !value.is_number() {
                answer.notes.push("because of the green edges, the value is not a number".into());
            }
        }
        Err(limit) => answer.notes.push(format!("the value is not a number, and {limit}")),
    }
    let mut listed = Vec::new();
    for solved in parts.iter().take(MOST_PARTS_LISTED) {
        let numbers = edge_numbers(std::slice::from_ref(&solved.part));
        let value = arena.value(solved.value).ok().map(|value| value.to_string());
        if parts.len() > 1 && listed.len() < MOST_PARTS_NOTED {
            let value = value.as_deref().unwrap_or("too long to print");
            answer.notes.push(format!("part with {}: {value}", edges_named(&numbers)));
        }
        listed.push(json!({"edges": numbers, "value": value}));
    }
    if parts.len() > MOST_PARTS_NOTED {
        let more = parts.len() - MOST_PARTS_NOTED;
        answer.notes.push(format!(
            "and {more} more parts; the field `parts` lists up to {MOST_PARTS_LISTED}"
        ));
    }
    if listed.len() < parts.len() {
        answer.extra.insert("part_count".into(), parts.len().into());
    }
    answer.extra.insert("parts".into(), Json::Array(listed));
    Ok(())
}

fn add_loose_edges(answer: &mut Answer, game: &Hackenbush, position: &Position) {
    let standing = edge_numbers(&parts(&game.edges_left(position)));
    let mut loose = position.numbers().to_vec();
    loose.retain(|number| standing.binary_search(number).is_err());
    if !loose.is_empty() {
        let named = edges_named(&loose);
        answer.notes.insert(0, format!("warning: left out, having no path to the ground: {named}"));
        answer.extra.insert("ungrounded".into(), loose.into());
    }
}

/// `edge 3`, `edges 1-4,7`, or a count where the list would be long.
fn edges_named(numbers: &[u32]) -> String {
    match (numbers, runs(numbers, 3)) {
        ([number], _) => format!("edge {number}"),
        (_, list) if list.len() <= 100 => format!("edges {list}"),
        _ => format!("{} edges, from edge {}", numbers.len(), numbers[0]),
    }
}
