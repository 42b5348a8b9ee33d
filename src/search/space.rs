//! A game as the search sees it. Any [`Game`] is one, through [`Hinted`].

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::names::Names;
use super::transpositions::Key;
use crate::error::Error;
use crate::game::{
    AnyPosition, Bounds, Game, Index, Key as Packing, Value, at_position, ending_of, stored_form,
};
use crate::metric::Ending;
use crate::text::quote;

/// Where a move leads.
#[derive(Clone)]
pub(crate) struct Child<P> {
    /// With no lead.
    pub(crate) position: P,
    /// For the player to move there.
    pub(crate) bounds: Bounds,
    pub(crate) keeps_turn: bool,
    pub(crate) points: i64,
    /// The highest is tried first.
    pub(crate) rank: i32,
}

pub(crate) trait Space: Send + Sync + 'static {
    type Position: Clone;

    /// Whether keys take more than 64 bits.
    const IS_WIDE: bool;

    /// A position of the game's rules, with no lead, as this has it.
    fn adopt(&self, position: &AnyPosition) -> Self::Position;

    /// A position of the rules that is worth the same.
    fn release(&self, position: &Self::Position) -> AnyPosition;

    /// The eighths of the memory that go to `names`, for positions that have no key of their own.
    fn eighths_for_names(&self) -> u64 {
        0
    }

    /// It sets `fault` if the key is not the position's alone.
    fn key(&self, position: &Self::Position, names: &Names, fault: &mut Option<Error>) -> Key;

    /// How the game stands, if it is finished.
    fn ending(&self, position: &Self::Position) -> Option<Ending>;

    /// They are exact for a finished game.
    fn bounds(&self, position: &Self::Position) -> Bounds;

    /// With `are_all_wanted`, none is left out, and their bounds are not needed.
    fn moves(
        &self,
        position: &Self::Position,
        are_all_wanted: bool,
        visit: impl FnMut(Child<Self::Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// See [`Game::parts`].
    fn parts(&self, position: &Self::Position, visit: impl FnMut(&Self::Position, u32)) -> bool;
}

/// A game with its hints, and its key or else any index.
pub(super) struct Hinted<G: Game, K>(
    pub(super) Arc<G>,
    pub(super) Option<K>,
    pub(super) OnceLock<Option<Box<dyn Index<G::Position>>>>,
);

impl<G: Game, K> Hinted<G, K> {
    fn index(&self) -> Option<&dyn Index<G::Position>> {
        self.2.get_or_init(|| Some(Box::new(self.0.index()?))).as_deref()
    }

    /// An index need not hold every position, nor tell apart those that it does not hold.
    fn without_key(&self, least: &G::Position, names: &Names) -> Key {
        let index = self.index();
        let slot = index.and_then(|index| {
            let is_own =
                |&slot: &u64| slot < index.slots() && index.position(slot).as_ref() == Some(least);
            index.slot(least).filter(is_own)
        });
        slot.map_or_else(|| names.key(self.0.write(least)), |slot| Key::new(slot, true))
    }
}

impl<G: Game, K: Packing<G::Position> + 'static> Space for Hinted<G, K> {
    type Position = G::Position;

    const IS_WIDE: bool = size_of::<K::Bits>() > 8;

    fn adopt(&self, position: &AnyPosition) -> G::Position {
        position.get::<G::Position>().clone()
    }

    #[inline(always)]
    fn release(&self, position: &G::Position) -> AnyPosition {
        AnyPosition::of(position).into_owned()
    }

    fn eighths_for_names(&self) -> u64 {
        if self.1.is_some() { 0 } else { self.index().map_or(7, |_| 2) }
    }

    #[inline(always)]
    fn key(&self, position: &G::Position, names: &Names, fault: &mut Option<Error>) -> Key {
        let least = stored_form(&*self.0, position);
        let Some(packing) = &self.1 else { return self.without_key(&least, names) };
        let bits = packing.pack(&least);
        if packing.unpack(bits) != least {
            *fault = Some(misread(self.0.write(&least)));
        }
        Key::new(bits, false)
    }

    #[inline(always)]
    fn ending(&self, position: &G::Position) -> Option<Ending> {
        self.0.is_finished(position).then(|| ending_of(&*self.0, position))
    }

    #[inline(always)]
    fn bounds(&self, position: &G::Position) -> Bounds {
        match self.ending(position) {
            Some(ending) if self.0.is_scored() => Bounds::of(Value::of_score(ending.points)),
            Some(ending) => Bounds::of(ending.outcome.after(0)),
            None if self.0.is_scored() => self.0.bounds(position),
            None => {
                self.0.bounds(position).and(Bounds::no_win_before(1)).and(Bounds::no_loss_before(1))
            }
        }
    }

    #[inline(always)]
    fn moves(
        &self,
        position: &G::Position,
        are_all_wanted: bool,
        mut visit: impl FnMut(Child<G::Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let game = &*self.0;
        let mut add = inlined(
            #[inline(always)]
            |step: G::Move, reached: &G::Position, rank| {
                let reached =
                    game.split_lead(reached).map_or_else(|| reached.clone(), |(_, it)| it);
                let bounds = if are_all_wanted { Bounds::UNKNOWN } else { self.bounds(&reached) };
                let points = game.points(position, &step);
                let keeps_turn = game.keeps_turn(position, &step);
                visit(Child { position: reached, bounds, keeps_turn, points, rank })
            },
        );
        at_position(
            game,
            position,
            #[inline(always)]
            || match are_all_wanted {
                true => game.moves(position, |step, reached: &_| add(step, reached, 0)),
                false => game.search_moves(position, add),
            },
        )
    }

    #[inline(always)]
    fn parts(&self, position: &G::Position, visit: impl FnMut(&G::Position, u32)) -> bool {
        self.0.parts(position, visit)
    }
}

/// Only a closure that is an argument can have an attribute.
#[inline(always)]
fn inlined<M, P, F: FnMut(M, &P, i32) -> ControlFlow<()>>(closure: F) -> F {
    closure
}

#[cold]
fn misread(position: String) -> Error {
    Error::bad_input(format!(
        "the key of {} unpacks as another position; make it hold all that tells positions apart",
        quote(&position)
    ))
}
