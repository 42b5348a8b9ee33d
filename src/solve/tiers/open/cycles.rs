//! Whether a position can repeat, for callers that want no values.

use std::ops::Range;

use super::descent::descend;
use super::graph::{Cursor, Graph, Wanted};
use crate::error::Result;
use crate::game::Metric;
use crate::slabs::Task;
use crate::solve::tiers::links::{Link, Links, Valuation};
use crate::solve::tiers::network::Row;

/// For positions numbered below `len`. `children` appends those one move away from one.
pub(crate) fn has_cycle(len: usize, children: impl Fn(u32, &mut Vec<u32>) + Sync) -> bool {
    let valuation = Valuation {
        metric: Metric::Outcome,
        is_misere: false,
        must_end: true,
        ends_at_exits: false,
    };
    matches!(descend(&Listed { len, children: &children }, valuation, &Task::unlimited()), Ok(None))
}

type Children<'a> = &'a (dyn Fn(u32, &mut Vec<u32>) + Sync);

struct Listed<'a> {
    len: usize,
    children: Children<'a>,
}

struct ListedCursor<'a> {
    children: Children<'a>,
    places: Vec<u32>,
    links: Vec<Link>,
    row: [Row; 1],
}

impl Graph for Listed<'_> {
    fn len(&self) -> usize {
        self.len
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        let row = [Row { end: 0, known: 0, has_more: false }];
        Box::new(ListedCursor { children: self.children, places: vec![], links: vec![], row })
    }
}

impl Cursor for ListedCursor<'_> {
    fn children(&mut self, places: Range<u32>, _: Wanted) -> Result<Links<'_>> {
        (self.children)(places.start, &mut self.places);
        self.links.clear();
        let link = |to| Link { to, is_inner: true, ..Link::default() };
        self.links.extend(self.places.drain(..).map(link));
        self.row[0].end = self.links.len() as u32;
        Ok(Links { rows: &self.row, links: &self.links })
    }
}
