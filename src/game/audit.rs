//! Checks a game's optional methods against its plain rules, with no table and no solver.

use std::collections::{BTreeSet, HashMap};

use super::definition::Game;
use super::index::Index;
use super::key::Key;
use super::points::stored_form;
use super::shortcuts::{
    as_set, check_points, check_split, check_symmetries, ensure, name, split_options, unmove_fault,
};
use crate::error::Result;
use crate::text::quote;

/// A larger game has this many of its positions checked, from all stages of play.
const MOST_POSITIONS: usize = 20_000;
/// An index may hold positions that play does not reach, so play also starts from so many slots.
const SLOTS_SAMPLED: usize = 500;

/// Fails with the first fault, and the position that shows it.
pub(crate) fn check_rules<G: Game>(game: &G) -> Result<()> {
    let rules = Rules::of(game);
    let reached = rules.explore(game.start(), game.longest_play())?;
    reached.iter().try_for_each(|position| rules.check_position(position))?;
    rules.check_shortcuts(&reached)
}

/// The same for the methods alone that can make a table wrong, from a position that is.
pub(crate) fn find_fault<G: Game>(game: &G, wrong: &G::Position) -> Result<()> {
    let rules = Rules::of(game);
    rules.check_shortcuts(&rules.explore(wrong.clone(), None)?)
}

struct Rules<'a, G, I> {
    game: &'a G,
    index: Option<I>,
    tiers: Vec<u64>,
}

impl<G: Game> Rules<'_, G, ()> {
    fn of(game: &G) -> Rules<'_, G, impl Index<G::Position>> {
        let index = game.index();
        Rules { game, tiers: index.as_ref().map(Index::tiers).unwrap_or_default(), index }
    }
}

impl<G: Game, I: Index<G::Position>> Rules<'_, G, I> {
    fn name(&self, position: &G::Position) -> String {
        name(self.game, position)
    }

    fn children(&self, position: &G::Position) -> Vec<G::Position> {
        self.game.options(position).into_iter().map(|(_, child)| child).collect()
    }

    /// As the solver has it, or `None` for a position that the index leaves out.
    fn tier(&self, position: &G::Position) -> Option<u64> {
        let Some(index) = &self.index else {
            return Some(self.game.key().map_or(0, |_| self.game.tier(position).into()));
        };
        let slot = index.slot(&stored_form(self.game, position))?;
        Some(self.tiers.partition_point(|&start| start <= slot) as u64)
    }

    /// Positions that play reaches from `first`, with no use of symmetry.
    fn explore(
        &self,
        first: G::Position,
        longest_play: Option<u64>,
    ) -> Result<BTreeSet<G::Position>> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut waiting = vec![(first, 0)];
        if let Some(index) = self.index.as_ref().filter(|index| index.slots() > 0) {
            let in_slot = |slot| index.position(slot).filter(|it| index.slot(it) == Some(slot));
            let slots = std::iter::repeat_with(|| random.u64(..index.slots())).take(SLOTS_SAMPLED);
            waiting.extend(slots.filter_map(in_slot).map(|position| (position, 0)));
        }
        let mut reached = BTreeSet::new();
        while reached.len() < MOST_POSITIONS && !waiting.is_empty() {
            // Mostly the latest, so that play goes on to the end.
            let nth = if random.u8(..16) == 0 {
                random.usize(..waiting.len())
            } else {
                waiting.len() - 1
            };
            let (position, moves) = waiting.swap_remove(nth);
            ensure(longest_play.is_none_or(|longest| moves <= longest), || {
                format!("{} is reached in {moves} moves, past `longest_play`", self.name(&position))
            })?;
            if reached.insert(position.clone()) {
                let mut children = self.children(&position);
                children.retain(|child| !reached.contains(child));
                random.shuffle(&mut children);
                waiting.extend(children.into_iter().map(|child| (child, moves + 1)));
            }
        }
        Ok(reached)
    }

    fn check_position(&self, position: &G::Position) -> Result<()> {
        let (game, name) = (self.game, || self.name(position));
        ensure(game.parse(&game.write(position)).is_ok_and(|read| read == *position), || {
            format!("the position written {} does not read back as itself", name())
        })?;
        let children = self.children(position);
        ensure(children == self.children(position), || {
            format!("the moves of {} vary; `moves` must depend on the position alone", name())
        })?;
        ensure(game.is_finished(position) == children.is_empty(), || {
            format!("`is_finished` and `moves` disagree on {}", name())
        })?;
        if let Some(key) = game.key().filter(|_| stored_form(game, position) == *position) {
            let read = key.unpack(key.pack(position));
            ensure(read == *position, || {
                format!("the key of {} unpacks as {}", name(), self.name(&read))
            })?;
        }
        game.class(position).iter().filter(|_| self.index.is_none()).try_for_each(|image| {
            ensure(self.tier(image) == self.tier(position), || {
                format!("{} and its image {} are in different tiers", name(), self.name(image))
            })
        })?;
        check_points(game, position, &game.options(position))?;
        self.check_moves(position)
    }

    fn check_moves(&self, position: &G::Position) -> Result<()> {
        let (game, name, mut named) = (self.game, || self.name(position), HashMap::new());
        let cells = game.diagram(position).map_or(0, |diagram| diagram.cells.len());
        for (step, child) in game.options(position) {
            let (keeps_turn, written) =
                (game.keeps_turn(position, &step), game.write_move(&step, &child));
            let the_move = || format!("the move {} from {}", quote(&written), name());
            let tiers = self.tier(position).zip(self.tier(&child));
            ensure(tiers.is_none_or(|(from, to)| from <= to), || {
                format!("{} lowers the tier", the_move())
            })?;
            let movers = game.sides(position).zip(game.sides(&child));
            ensure(movers.is_none_or(|(from, to)| (from[0] == to[0]) == keeps_turn), || {
                format!("`sides` and `keeps_turn` disagree on who is to move after {}", the_move())
            })?;
            ensure(game.cells_touched(position, &step).iter().all(|&cell| cell < cells), || {
                format!("{} touches a cell that is not in the diagram", the_move())
            })?;
            let earlier = named.insert(written.clone(), child.clone());
            // Two texts that are the same are a fault of the child's.
            ensure(earlier.is_none_or(|it| game.write(&it) == game.write(&child)), || {
                format!("{} has two meanings; `write_move` must tell them apart", the_move())
            })?;
        }
        Ok(())
    }

    fn check_shortcuts(&self, reached: &BTreeSet<G::Position>) -> Result<()> {
        let game = self.game;
        for position in reached {
            check_symmetries(game, position)?;
            check_split(game, position, &game.options(position))?;
            let (tier, inner) = (self.tier(position), split_options(game, position, true));
            ensure(tier.is_none() || inner.iter().all(|(_, it)| self.tier(it) == tier), || {
                let from = self.name(position);
                format!(
                    "`split_moves` gives a move from {from} as inner, but it leaves its tier or the index"
                )
            })?;
        }
        let classes = &as_set(reached.iter().map(|it| stored_form(game, it)).collect());
        let parents = |position: &G::Position| {
            let mut parents = Vec::new();
            game.unmoves(position, |parent| parents.push(stored_form(game, parent)));
            parents
        };
        let children =
            |position| self.children(position).into_iter().map(|it| stored_form(game, &it));
        if classes.iter().all(|position| parents(position).is_empty()) {
            return Ok(());
        }
        for position in classes {
            let is_alike = |other: &G::Position| self.tier(other) == self.tier(position);
            for child in children(position).filter(is_alike) {
                if !parents(&child).contains(position) {
                    return Err(unmove_fault(game, position, &child));
                }
            }
            for parent in parents(position).into_iter().filter(is_alike) {
                let is_held = match &self.index {
                    Some(index) => {
                        index.slot(&parent).is_some_and(|slot| index.position(slot).is_some())
                    }
                    None => classes.binary_search(&parent).is_ok(),
                };
                // The rules are asked only of a parent that is held, since any other may be illegal.
                let leads_here =
                    || self.children(&parent).iter().any(|it| stored_form(game, it) == *position);
                if is_held && !game.is_finished(&parent) && !leads_here() {
                    return Err(unmove_fault(game, &parent, position));
                }
            }
        }
        Ok(())
    }
}
