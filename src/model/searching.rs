//! Readying the search of a game, for a probe or a book.

use std::path::Path;

use super::parts::Model;
use crate::error::Result;
use crate::game::{AnyPosition, Game, Metric, fingerprint_of_text};
use crate::search::{Scale, Search, check_hints, plain_tree};

/// The random plays on which a user's hints are tried before a first search.
const PLAYS_CHECKED: usize = 16;

impl Model {
    /// Whether nothing says that no position can repeat.
    pub(crate) fn may_repeat(&self) -> bool {
        matches!(self.stored_metric(Metric::Outcome), Metric::Distance | Metric::DelayedScore)
    }

    /// The scale that a search for `metric` works on, and the metric that it must find.
    pub(crate) fn search_aim(&self, metric: Metric, position: &AnyPosition) -> (Scale, Metric) {
        let has_parts = || self.tree.as_ref().is_some_and(|tree| tree.has_parts(position));
        match self.stored_metric(metric) {
            _ if self.rules.is_scored() => (Scale::Score, Metric::Score),
            stored @ Metric::Nimber => (Scale::Nimber, stored),
            stored @ Metric::Outcome if has_parts() => (Scale::Nimber, stored),
            stored => (Scale::Distance, stored),
        }
    }

    /// A search within so many `bytes`, which keeps its costly results in any `folder`. A user's
    /// hints and symmetries are first tried on plays from the position `first`.
    pub(crate) fn new_search(
        &self,
        scale: Scale,
        first: &AnyPosition,
        bytes: u64,
        folder: Option<&Path>,
    ) -> Result<Search> {
        let (rules, name) = (&self.rules, &self.table_name);
        let tree = self.tree.clone().unwrap_or_else(|| plain_tree(rules));
        let mut subject = format!("{} {name} {}", env!("CARGO_PKG_VERSION"), rules.version());
        if let Some(audit) = &self.audit {
            let check = |position: &_| audit.spot_check(position, 0).map(drop);
            check_hints((&tree, rules), scale, (first, PLAYS_CHECKED), &check)?;
            subject += &fingerprint_of_text(rules, &|position| tree.bounds(position));
        }
        let search = Search::new(tree, rules.clone(), scale, bytes);
        Ok(match folder {
            Some(folder) => search.kept_in(folder, name, &subject),
            None => search,
        })
    }
}
