//! `tablebase play`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::Args;

use super::answer::print_answer;
use super::context::Context;
use super::options::{Budget, position_in};
use super::terminal::{filled, visible};
use crate::text::{Lines, move_named, normalise, quote};
use crate::{Answer, Error, ErrorKind, Metric, Outcome, Prober, Request, Result, Source};

const COMMANDS: &str = "Type a move, or: moves, hint, undo, rules, quit.";
const MOST_MOVES_NAMED: usize = 12;

/// Play a game against the table
///
/// At the prompt, type a move, or: moves, hint, undo, rules, quit.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase play chomp:4x7
  tablebase play tictactoe:3x3,misere --second
  tablebase play cram:4x5 --hints --metric distance")]
pub(super) struct Arguments {
    /// The game
    spec: String,
    /// The position to start from [default: the start]
    position: Vec<String>,
    /// Let the table move first
    #[arg(long)]
    second: bool,
    /// Show what every move is worth, at each of your turns
    #[arg(long)]
    hints: bool,
    #[command(flatten)]
    budget: Budget,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let game = context.table(&arguments.spec)?;
    let (about, alone) = (game.about(), game.is_solitaire());
    if context.json {
        return Err(Error::bad_input(
            "play prints no JSON; for that, use `tablebase probe --json`",
        ));
    }
    if alone && arguments.second {
        return Err(Error::bad_input("this game has only one player; leave out --second"));
    }
    if game.is_scored() && game.metric() == Metric::Outcome {
        context.set_options(|tables| tables.metric(Metric::Score));
    }
    arguments.budget.apply(&arguments.spec, context);
    let prober = context.table(&arguments.spec)?.prober()?;
    let request = Request::new().moves(true).drawing(true);
    let position = position_in(&arguments.position);
    let now = prober.ask(position.as_deref(), &request)?;
    let mut play = Play {
        may_repeat: game.may_repeat(),
        prober,
        request,
        now,
        is_yours: !arguments.second,
        lead: 0,
        earlier: Vec::new(),
        alone,
        hints: arguments.hints,
        rules: filled("", &format!("{}\n{}", about.rules, about.notation)),
        input: None,
        out: &mut context.out,
    };
    play.say(&format!("{}\n{}\n{COMMANDS}", game.spec(), play.rules))?;
    play.play_out()
}

struct Play<'a, Out> {
    prober: Prober,
    request: Request,
    now: Answer,
    is_yours: bool,
    /// Your lead, in a game whose positions keep no count of the points.
    lead: i64,
    /// The positions so far, each with whether it was your turn and with that lead.
    earlier: Vec<(String, bool, i64)>,
    /// One player makes all the moves.
    alone: bool,
    may_repeat: bool,
    hints: bool,
    rules: String,
    /// Opened after the first prompt, since opening waits for input.
    input: Option<Lines>,
    out: &'a mut Out,
}

impl<Out: Write> Play<'_, Out> {
    fn play_out(&mut self) -> Result<()> {
        loop {
            let Answer { drawing, position, .. } = &self.now;
            let board = if drawing.is_empty() { position } else { drawing };
            self.say(&format!("\n{}\n", board.trim_end()))?;
            if let Some(score) = self.now.score.filter(|_| self.now.finished) {
                return self.say(&match self.lead + if self.is_yours { score } else { -score } {
                    margin @ 1.. => format!("You win by {margin}."),
                    0 => "The game is a draw.".to_owned(),
                    margin => format!("You lose: the table wins by {}.", -margin),
                });
            }
            if self.now.finished {
                let yours =
                    if self.is_yours { self.now.outcome } else { self.now.outcome.reversed() };
                return self.say(match (yours, self.alone) {
                    (Outcome::Win, _) => "You win.",
                    (Outcome::Loss, false) => "You lose: the table wins.",
                    (Outcome::Loss, true) => "You lose: no move is left.",
                    (Outcome::Draw, _) => "The game is a draw.",
                });
            }
            if !self.is_yours {
                self.table_moves()?;
            } else if !self.you_move()? {
                return Ok(());
            }
        }
    }

    fn table_moves(&mut self) -> Result<()> {
        // Winning moves can go round a cycle for ever, which a line of best play never does.
        let is_repeat = self.earlier.iter().any(|(position, ..)| *position == self.now.position);
        let is_stored_win = (self.now.outcome, self.now.source) == (Outcome::Win, Source::Table);
        let best = if is_repeat || self.may_repeat && is_stored_win {
            let request = self.request.line(true);
            let line = self.prober.ask(&self.now.position, &request)?.line;
            line.into_iter()
                .next()
                .map(|step| (step.name, step.position, step.keeps_turn, step.points))
        } else {
            self.now
                .moves
                .first()
                .cloned()
                .map(|step| (step.name, step.position, step.keeps_turn, step.points))
        };
        let (name, position, keeps_turn, points) = best.ok_or_else(|| {
            Error::new(ErrorKind::NotShown, "no move could be valued; try a smaller game")
        })?;
        self.say(&format!("The table plays {name}."))?;
        self.advance(&position, keeps_turn, points)
    }

    /// Asks until the position changes. Tells whether you want to go on.
    fn you_move(&mut self) -> Result<bool> {
        if self.hints {
            self.hint()?;
        }
        while let Some(typed) = self.ask()? {
            if let Some(chosen) = move_named(&typed, self.now.moves.iter().map(|it| &*it.name)) {
                let chosen = self.now.moves[chosen].clone();
                return self
                    .advance(&chosen.position, chosen.keeps_turn, chosen.points)
                    .map(|()| true);
            }
            match normalise(&typed).trim_start_matches([':', '/']) {
                "quit" | "q" | "exit" | "resign" => break,
                "undo" | "u" | "back" if self.undo()? => return Ok(true),
                "undo" | "u" | "back" => self.say("There is no move of yours to undo.")?,
                "hint" | "hints" | "h" => self.hint()?,
                "moves" | "m" => self.say(&filled("", &self.move_names(usize::MAX)))?,
                "rules" | "help" | "?" => self.say(&format!("{}\n{COMMANDS}", self.rules))?,
                "" => self.say(COMMANDS)?,
                _ => self.say(&format!(
                    "{} is not a legal move here. Try one of: {}\n{COMMANDS}",
                    quote(typed.trim()),
                    self.move_names(MOST_MOVES_NAMED)
                ))?,
            }
        }
        Ok(false)
    }

    /// The next line typed, or `None` at the end of the input.
    fn ask(&mut self) -> Result<Option<String>> {
        let side = self.now.to_move.map(|side| format!(" ({side})")).unwrap_or_default();
        write!(self.out, "Your move{side}: ")?;
        self.out.flush()?;
        if self.input.is_none() {
            self.input = Some(Lines::open(Path::new("-"))?);
        }
        let line = self.input.as_mut().and_then(Lines::next);
        // A terminal has echoed the end of the line already.
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(self.out)?;
        }
        match line {
            Some((_, Err(error))) if error.kind() == ErrorKind::BadInput => {
                self.say(&error.to_string()).map(|()| Some(String::new()))
            }
            line => line.map(|(_, text)| text).transpose(),
        }
    }

    fn advance(&mut self, position: &str, keeps_turn: bool, points: i64) -> Result<()> {
        let next = self.prober.ask(position, &self.request)?;
        self.earlier.push((
            std::mem::replace(&mut self.now, next).position,
            self.is_yours,
            self.lead,
        ));
        self.lead += if self.is_yours { points } else { -points };
        self.is_yours ^= !keeps_turn;
        Ok(())
    }

    /// Goes back to your last turn, if you have had one.
    fn undo(&mut self) -> Result<bool> {
        let Some(turn) = self.earlier.iter().rposition(|&(_, was_yours, _)| was_yours) else {
            return Ok(false);
        };
        self.now = self.prober.ask(&self.earlier[turn].0, &self.request)?;
        self.lead = self.earlier[turn].2;
        self.earlier.truncate(turn);
        Ok(true)
    }

    fn hint(&mut self) -> Result<()> {
        if self.lead != 0 {
            self.say(&format!("Your lead is {:+}, and these values leave it out.", self.lead))?;
        }
        Ok(print_answer(self.out, &Answer { drawing: String::new(), ..self.now.clone() })?)
    }

    /// In an order that does not give the best away.
    fn move_names(&self, most: usize) -> String {
        let mut names: Vec<&str> = self.now.moves.iter().map(|step| &*step.name).collect();
        names.sort_unstable_by_key(|name| (name.len(), *name));
        if names.len() > most {
            names.splice(most.., ["..."]);
        }
        names.join("  ")
    }

    fn say(&mut self, text: &str) -> Result<()> {
        Ok(writeln!(self.out, "{}", visible(text))?)
    }
}
