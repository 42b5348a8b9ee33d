//! What the site tells a visitor of a table's game: who wins it, and what can read the table.

use std::time::Duration;

use crate::text::{link, table_arguments};
use crate::{
    About, Answer, ErrorKind, Info, Metric, Outcome, Query, Request, Result, Table, Tablebase,
};

/// What can make sense of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reader {
    /// `tablebase`, and the explorer too.
    Stock,
    /// `tablebase`, given the file or the values that the table was made from.
    StockWithSource,
    /// The program that is publishing it, of this name, which adds the game.
    Own(String),
    /// Some other program, which adds the game.
    Unknown,
}

pub(super) struct Summary {
    /// As a command takes it.
    pub(super) spec: String,
    pub(super) metric: Metric,
    pub(super) reader: Reader,
    /// None unless the game's rules are at hand, and some table holds its start.
    pub(super) start: Option<Answer>,
    pub(super) is_solitaire: bool,
}

impl Summary {
    /// `about` and `table` are the game, as far as this program knows it.
    pub(super) fn new(info: &Info, about: Option<&About>, table: Option<&Table>) -> Result<Self> {
        let stock = Tablebase::new("").about(&info.game).ok();
        let reader = match (about, stock) {
            (None, _) => Reader::Unknown,
            // A game of one's own may take the name of one that is built in.
            (Some(own), Some(stock)) if own.rules == stock.rules => {
                table.map_or(Reader::StockWithSource, |_| Reader::Stock)
            }
            (Some(_), _) => {
                let program = std::env::current_exe().ok();
                let name = program.as_ref().and_then(|path| path.file_stem()?.to_str());
                name.map_or(Reader::Unknown, |name| Reader::Own(name.to_owned()))
            }
        };
        let spec = match (table, &reader) {
            (Some(table), _) => table.spec(),
            (None, Reader::Unknown) => info.game.clone(),
            (None, _) => "SPEC".to_owned(),
        };
        let request = Request::new().moves(true);
        let start = match table
            .map(|table| table.with_time(Duration::ZERO).prober()?.ask(Query::Start, &request))
        {
            // An endgame's table lacks the start.
            Some(Err(error)) if error.kind() == ErrorKind::NoTable => None,
            start => start.transpose()?,
        };
        Ok(Self {
            spec,
            metric: Metric::named(&info.metric).unwrap_or_default(),
            reader,
            start,
            is_solitaire: table.is_some_and(Table::is_solitaire),
        })
    }

    pub(super) fn is_explored(&self) -> bool {
        self.reader == Reader::Stock
    }

    /// The address of its start in the explorer.
    pub(super) fn link(&self) -> String {
        let address = format!("explorer.html?game={}", link(&self.spec));
        match self.metric {
            Metric::Outcome => address,
            metric => format!("{address}&metric={metric}"),
        }
    }

    pub(super) fn program(&self) -> &str {
        match &self.reader {
            Reader::Stock | Reader::StockWithSource => "tablebase",
            Reader::Own(name) => name,
            Reader::Unknown => "PROGRAM",
        }
    }

    /// The spec and metric as a command takes them.
    pub(super) fn arguments(&self) -> String {
        table_arguments(&self.spec, self.metric)
    }

    /// Who wins from the start, under best play.
    pub(super) fn winner(&self) -> &'static str {
        match (self.start.as_ref().map(|start| start.outcome), self.is_solitaire) {
            (None, _) => "not known here",
            (Some(Outcome::Win), true) => "the lone player",
            (Some(Outcome::Win), false) => "the first player",
            (Some(Outcome::Loss), true) => "nobody",
            (Some(Outcome::Loss), false) => "the second player",
            (Some(Outcome::Draw), _) => "nobody: a draw",
        }
    }
}
