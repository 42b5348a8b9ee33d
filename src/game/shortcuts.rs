//! Checks, at one position, of the methods that spare the solver work: symmetries, un-moves, split moves and leads.
//! A mistake in one of those gives a wrong table that agrees with itself.

use std::ops::ControlFlow;

use super::definition::Game;
use super::points::{lead, stored_form};
use crate::error::{Error, Result};
use crate::metric::Outcome;
use crate::text::quote;

/// Of a larger class, only so many images are held against the rules.
const MOST_IMAGES: usize = 48;

pub(super) fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::bad_input(fault())) }
}

/// Sorted, with no repeats.
pub(super) fn as_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

pub(super) fn name<G: Game>(game: &G, position: &G::Position) -> String {
    quote(&game.write(position))
}

/// Tries one image of the position and one of its children, both picked by `nth`. Returns the
/// number of images, on which the cost depends.
pub(crate) fn spot_check<G: Game>(game: &G, position: &G::Position, nth: usize) -> Result<usize> {
    let (images, options) = (other_images(game, position)?, game.options(position));
    ensure(game.is_finished(position) == options.is_empty(), || {
        format!("`is_finished` and `moves` disagree on {}", name(game, position))
    })?;
    check_points(game, position, &options)?;
    check_split(game, position, &options)?;
    if !images.is_empty() {
        check_image(game, position, &images[nth % images.len()])?;
    }
    if !options.is_empty() {
        other_images(game, &options[nth % options.len()].1)?;
    }
    Ok(images.len())
}

/// One part of the moves, each with the position that it leads to.
pub(super) fn split_options<G: Game>(
    game: &G,
    position: &G::Position,
    are_inner: bool,
) -> Vec<(G::Move, G::Position)> {
    let mut options = Vec::new();
    let _ = game.split_moves(position, are_inner, |step, child: &G::Position| {
        options.push((step, child.clone()));
        ControlFlow::Continue(())
    });
    options
}

pub(super) fn check_split<G: Game>(
    game: &G,
    position: &G::Position,
    options: &[(G::Move, G::Position)],
) -> Result<()> {
    let effect = |(step, child): &(G::Move, G::Position)| {
        (child.clone(), game.keeps_turn(position, step), game.points(position, step))
    };
    let parts = [false, true].map(|are_inner| split_options(game, position, are_inner));
    let split = Vec::from_iter(parts.iter().flatten().map(effect));
    let whole = Vec::from_iter(options.iter().map(effect));
    ensure(split == whole || as_set(split) == as_set(whole), || {
        format!("the two parts of `split_moves` are not the `moves` of {}", name(game, position))
    })
}

/// A lead that a game keeps but does not own to, or counts in two ways, would give wrong outcomes.
pub(super) fn check_points<G: Game>(
    game: &G,
    position: &G::Position,
    options: &[(G::Move, G::Position)],
) -> Result<()> {
    for (step, reached) in options {
        let (points, keeps_turn) = (game.points(position, step), game.keeps_turn(position, step));
        let [from, to] = [position, reached].map(|it| move || name(game, it));
        if !game.is_scored() {
            let has_none =
                points == 0 && !(game.ending_points(reached) != 0 && game.is_finished(reached));
            ensure(has_none, || {
                format!(
                    "the move from {} to {} has points, but the game has no `is_scored`",
                    from(),
                    to()
                )
            })?;
            continue;
        }
        let (ahead, after) = (lead(game, position).saturating_add(points), lead(game, reached));
        let is_counted = after == if keeps_turn { ahead } else { ahead.saturating_neg() };
        ensure(is_counted || game.split_lead(position).is_none(), || {
            format!(
                "`split_lead` gives {after} for {}, which the `points` of the move from {} do not make",
                to(),
                from()
            )
        })?;
        let by_points = || Outcome::of_margin(after.saturating_add(game.ending_points(reached)));
        ensure(!game.is_finished(reached) || game.ending(reached) == by_points(), || {
            format!(
                "the `ending` of {} is not what its points make it; remove that method, and give any lead by `split_lead`",
                to()
            )
        })?;
    }
    Ok(())
}

pub(super) fn check_symmetries<G: Game>(game: &G, position: &G::Position) -> Result<()> {
    let images = other_images(game, position)?;
    images.iter().take(MOST_IMAGES).try_for_each(|image| check_image(game, position, image))
}

/// The images but for the position itself, if the quicker ways to them agree with `symmetries`.
fn other_images<G: Game>(game: &G, position: &G::Position) -> Result<Vec<G::Position>> {
    let mut images = vec![position.clone()];
    game.symmetries(position, |image| images.push(image.clone()));
    images = as_set(images);
    let name = || name(game, position);
    ensure(game.canonical(position) == images[0], || {
        format!("`canonical` is not the least of {} and its `symmetries`", name())
    })?;
    ensure(game.class(position) == images, || {
        format!("`class` does not list {} and its `symmetries` in order", name())
    })?;
    ensure(game.class_size(position) == images.len() as u64, || {
        format!("`class_size` does not count {} and its `symmetries`", name())
    })?;
    images.retain(|image| image != position);
    Ok(images)
}

/// Two positions are worth the same if they end alike and their moves lead to the same classes.
fn check_image<G: Game>(game: &G, position: &G::Position, image: &G::Position) -> Result<()> {
    let fault = |fault: String| {
        let [position, image] = [position, image].map(|it| name(game, it));
        format!("`symmetries` gives {image} as an image of {position}, but {fault}")
    };
    ensure(game.canonical(image) == game.canonical(position), || {
        fault("their own images differ. List them all, so that they form a group".to_owned())
    })?;
    let effect = |from: &G::Position, (step, reached): &(G::Move, G::Position)| {
        (stored_form(game, reached), game.keeps_turn(from, step), game.points(from, step))
    };
    let effects = |from| as_set(game.options(from).iter().map(|it| effect(from, it)).collect());
    let [own, images] = [position, image].map(effects);
    for (from, others) in [(position, &images), (image, &own)].into_iter().filter(|_| own != images)
    {
        let is_lacking = |it: &_| others.binary_search(&effect(from, it)).is_err();
        if let Some((step, reached)) = &game.options(from).into_iter().find(is_lacking) {
            let (step, from) = (quote(&game.write_move(step, reached)), name(game, from));
            let lacking = format!("the move {step} from {from} has no counterpart in the other");
            return Err(Error::bad_input(fault(lacking)));
        }
    }
    let ending = |it| (game.ending(it), game.ending_points(it));
    ensure(!own.is_empty() || ending(position) == ending(image), || {
        fault("their `ending` differs".to_owned())
    })
}

/// The error for two canonical positions of which `moves` and `unmoves` disagree on whether the one
/// leads to the other. A wrong symmetry has that effect too, so it is ruled out first.
pub(crate) fn unmove_fault<G: Game>(game: &G, parent: &G::Position, child: &G::Position) -> Error {
    if let Err(fault) = check_symmetries(game, parent).and(check_symmetries(game, child)) {
        return fault;
    }
    let mut listed = Vec::new();
    game.unmoves(child, |it| listed.push(it.clone()));
    let (images, to) = (game.class(parent), name(game, child));
    Error::bad_input(match images.iter().find(|image| listed.contains(image)) {
        Some(from) => {
            format!("{} is among the `unmoves` of {to}, but has no move to it", name(game, from))
        }
        None => {
            let leads_there = |from: &_| game.options(from).iter().any(|(_, it)| it == child);
            let from = name(game, images.iter().find(|it| leads_there(it)).unwrap_or(parent));
            format!("{from} has a move to {to}, but is not among its `unmoves`")
        }
    })
}
