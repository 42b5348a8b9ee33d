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
    matches!(descend(&Listed { len, children }, valuation, &Task::unlimited()), Ok(None))
}

struct Listed<F> {
    len: usize,
    children: F,
}

struct ListedCursor<'a, F> {
    children: &'a F,
    places: Vec<u32>,
    links: Vec<Link>,
    row: [Row; 1],
}

impl<F: Fn(u32, &mut Vec<u32>) + Sync> Graph for Listed<F> {
    fn len(&self) -> usize {
        self.len
    }

    fn cursor(&self) -> impl Cursor {
        let row = [Row { end: 0, known: 0, has_more: false }];
        ListedCursor { children: &self.children, places: Vec::new(), links: Vec::new(), row }
    }
}

impl<F: Fn(u32, &mut Vec<u32>) + Sync> Cursor for ListedCursor<'_, F> {
    fn children(&mut self, places: Range<u32>, _: Wanted) -> Result<Links<'_>> {
        (self.children)(places.start, &mut self.places);
        self.links.clear();
        let link = |to| Link { to, is_inner: true, ..Link::default() };
        self.links.extend(self.places.drain(..).map(link));
        self.row[0].end = self.links.len() as u32;
        Ok(Links { rows: &self.row, links: &self.links })
    }
}
