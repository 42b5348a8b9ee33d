//! Coins in a row: a move takes the coin at either end, and the larger total wins.
//!
//! A position is the stretch left and the mover's lead. An answer also has the stretch's *margin*,
//! which is its score with no lead.

mod values;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use self::values::coins_in;
use crate::error::{Error, Result};
use crate::game::numbers::{triangular_cell, triangular_slot, within};
use crate::game::{
    About, Answer, AnyGame, Diagram, Game, Metric, Request, Spec, Value, Visit, stored_name,
};
use crate::metric::{Reason, code_of_score};
use crate::model::{
    AnyIndex, Goal, IndexOf, Lookup, Parts, TableIndex, Tabulation, Theory, Tuned, any_index,
    standard_answer,
};
use crate::slabs::{Estimate, Solver};
use crate::solve::General;
use crate::table::Layout;
use crate::text::{normalise, number};

const LARGEST_LEAD: u64 = 1_000_000_000_000_000_000;

pub(crate) struct Row {
    coins: Vec<i64>,
    total: i64,
    spec: String,
    table_name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stretch {
    /// Counted from 0, and 0 for an empty stretch.
    first: usize,
    length: usize,
    /// Of the player to move.
    lead: i64,
}

/// The end taken from, and the coin's value.
pub(crate) struct Take(&'static str, i64);

impl Game for Row {
    type Position = Stretch;
    type Move = Take;

    const ABOUT: About = About::new("row:8,15,3,7", "2..4,-8")
        .spec("row:V1,V2,... or row:FILE")
        .aliases(&["coins-in-a-row"])
        .rules(
            "Coins of these values lie in a row, and a move takes the coin at either end. The \
             larger total wins, and equal totals draw.",
        )
        .notation(
            "A position is the places of the first and last coins left, or `empty`, then the \
             lead of the player to move unless it is 0: 2..4,-8. A move is left or right.",
        )
        .limits("5,000 coins, of whole values from 0 to 10^14. No nimbers.")
        .stage("coins left");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let (text, coins) = (spec.text(), coins_in(spec)?);
        let listed =
            format!("row:{}", coins.iter().map(i64::to_string).collect::<Vec<_>>().join(","));
        let spec = if values::is_path(&text) { format!("row:{text}") } else { listed.clone() };
        Ok(Self { total: coins.iter().sum(), coins, spec, table_name: stored_name(listed) })
    }

    fn start(&self) -> Stretch {
        Stretch { first: 0, length: self.coins.len(), lead: 0 }
    }

    fn moves(
        &self,
        &Stretch { first, length, lead }: &Stretch,
        mut visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        let mut take = |end, coin: i64, first| {
            let first = if length > 1 { first } else { 0 };
            visit(Take(end, coin), &Stretch { first, length: length - 1, lead: -lead - coin })
        };
        if length > 0 {
            take("left", self.coins[first], first + 1)?;
        }
        if length > 1 {
            take("right", self.coins[first + length - 1], first)?;
        }
        ControlFlow::Continue(())
    }

    fn is_scored(&self) -> bool {
        true
    }

    fn points(&self, _: &Stretch, &Take(_, coin): &Take) -> i64 {
        coin
    }

    fn split_lead(&self, stretch: &Stretch) -> Option<(i64, Stretch)> {
        Some((stretch.lead, Stretch { lead: 0, ..*stretch }))
    }

    fn stage(&self, stretch: &Stretch) -> u64 {
        stretch.length as u64
    }

    fn parse(&self, text: &str) -> Result<Stretch> {
        let text = normalise(text).replace("...", "..").replace(" ..", "..").replace(".. ", "..");
        let (places, lead) = text.split_once([',', ';', ' ', '\n']).unwrap_or((&text, "0"));
        let lead = lead.trim_start_matches([',', ';', ' ']);
        let size =
            within("the lead", number(lead.strip_prefix('-').unwrap_or(lead))?, 0, LARGEST_LEAD)?;
        let lead = if lead.starts_with('-') { -(size as i64) } else { size as i64 };
        if places == "empty" {
            return Ok(Stretch { first: 0, length: 0, lead });
        }
        let (first, last) = (places.split_once("..").or_else(|| places.split_once('-')))
            .ok_or_else(|| {
                Error::bad_input("the coins left are written FIRST..LAST, or `empty`")
            })?;
        let first = within("the first place", number(first)?, 1, self.coins.len() as u64)?;
        let last = within("the last place", number(last)?, first, self.coins.len() as u64)?;
        Ok(Stretch { first: first as usize - 1, length: (last - first) as usize + 1, lead })
    }

    fn write(&self, &Stretch { first, length, lead }: &Stretch) -> String {
        let places = match length {
            0 => "empty".to_owned(),
            _ => format!("{}..{}", first + 1, first + length),
        };
        if lead == 0 { places } else { format!("{places},{lead:+}") }
    }

    fn write_move(&self, Take(end, _): &Take, _: &Self::Position) -> String {
        (*end).to_owned()
    }

    fn diagram(&self, &Stretch { first, length, .. }: &Stretch) -> Option<Diagram> {
        Some(Diagram::coins(self.coins[first..first + length].iter().copied()))
    }

    fn cells_touched(&self, stretch: &Stretch, Take(end, _): &Take) -> Vec<usize> {
        vec![if *end == "left" { 0 } else { stretch.length - 1 }]
    }
}

impl Layout for Row {
    fn slots(&self) -> u64 {
        triangular_slot(self.coins.len() as u64, 0)
    }

    fn block_slots(&self) -> usize {
        1 << 10
    }
}

/// A stretch's row is the number of coins gone, and its column the number gone from the left.
impl TableIndex for Row {
    type Position = Stretch;

    fn moves_go_up(&self) -> bool {
        true
    }

    fn slot(&self, &Stretch { first, length, .. }: &Stretch) -> Result<Option<u64>> {
        Ok((length > 0).then(|| triangular_slot((self.coins.len() - length) as u64, first as u64)))
    }

    fn position(&self, slot: u64) -> Result<Option<Stretch>> {
        let (gone, first) = triangular_cell(slot);
        Ok(Some(Stretch {
            first: first as usize,
            length: self.coins.len() - gone as usize,
            lead: 0,
        }))
    }

    /// Every coin is taken, so the distance is known too.
    fn decode(&self, metric: Metric, stretch: &Stretch, code: u64) -> Value {
        Value { distance: Some(stretch.length as u64), ..metric.decode(code) }
    }
}

impl Tuned for Row {
    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn table_name(&self) -> Option<String> {
        Some(self.table_name.clone())
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.theory()
    }
}

impl Tabulation for Row {
    fn refusal(&self, metric: Metric, _: &AnyGame) -> Option<Reason> {
        metric.ruled_out_unless_impartial("it is won on points")
    }

    fn estimate(&self, _metric: Metric) -> Result<Estimate> {
        let general = Estimate::general(self.slots(), self.slots(), 1.0, code_of_score(self.total));
        // Margins hardly pack at all.
        Ok(Estimate { table_bytes: 2 * general.table_bytes, ..general })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(General::new(self, self, metric, code_of_score(self.total)))
    }
}

impl Theory for Row {
    fn answer(
        &self,
        stretch: &Stretch,
        request: &Request,
        lookup: &Lookup<Self>,
    ) -> Result<Answer> {
        let score = |stretch: &Stretch| {
            Ok::<_, Error>(self.value(request.metric, stretch, lookup)?.0.score.unwrap_or(0))
        };
        let mut answer = standard_answer(self, stretch, request, lookup)?;
        answer.extra.insert("margin".into(), (score(stretch)? - stretch.lead).into());
        for (Take(end, _), rest) in self.options(stretch) {
            if let Some(step) = answer.moves.iter_mut().find(|step| step.name == end) {
                step.extra.insert("margin".into(), (-score(&rest)? - stretch.lead).into());
            }
        }
        Ok(answer)
    }
}
