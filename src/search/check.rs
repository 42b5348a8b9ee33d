//! Holding a game's hints against its plain rules, near the ends of random plays.

use std::sync::Arc;

use super::limits::{Allowance, Limits};
use super::memory::Search;
use super::scale::Scale;
use super::tree::{Tree, plain_tree};
use crate::error::{Error, Result};
use crate::game::{AnyGame, AnyPosition, Bounds, Game, Metric};
use crate::text::quote;

const LONGEST_PLAY: usize = 300;
const BYTES: u64 = 16 << 20;

/// Goes back from the end of each of so many `plays` from `first`, for as long as the plain rules
/// give the value at once. `check` is called with each position on the way.
pub(crate) fn check_hints(
    (tree, rules): (&Arc<dyn Tree>, &AnyGame),
    scale: Scale,
    (first, plays): (&AnyPosition, usize),
    check: &dyn Fn(&AnyPosition) -> Result<()>,
) -> Result<()> {
    let [hinted, plain] =
        [tree.clone(), plain_tree(rules)].map(|it| Search::new(it, rules.clone(), scale, BYTES));
    let metric = [Metric::Distance, Metric::Score, Metric::Nimber][scale as usize];
    let (limits, mut random) = (Limits::none(), fastrand::Rng::with_seed(0));
    let value = |search: &Search, position: &_| {
        Ok::<_, Error>(search.value(position, (metric, true), &Allowance::new(&limits), None)?.ok())
    };
    for _ in 0..plays {
        let next =
            |position: &_| random.choice(rules.options(position)).map(|(_, reached)| reached);
        let play =
            Vec::from_iter(std::iter::successors(Some(first.clone()), next).take(LONGEST_PLAY));
        play.iter().try_for_each(check)?;
        for position in play.iter().rev() {
            let (lead, level) = rules.split_lead(position).unwrap_or_else(|| (0, position.clone()));
            let Some(truth) = value(&plain, &level)? else { break };
            let Bounds { low, high } = tree.bounds(&level).and(Bounds::of(truth));
            let method = match value(&hinted, &level)? {
                _ if low > high => "`bounds`",
                Some(found) if found != truth && scale == Scale::Nimber => "`parts` or `bounds`",
                Some(found) if found != truth => "`search_moves` or `bounds`",
                _ => continue,
            };
            let (truth, position) = (truth.gaining(lead), quote(&rules.write(position)));
            let number = truth.number().map(|it| format!(" of {metric} {it}")).unwrap_or_default();
            return Err(Error::bad_input(format!(
                "the rules make {position} a {}{number}, and the game's hints do not; mend {method}",
                truth.outcome
            )));
        }
    }
    Ok(())
}
