//! Any game's rules and notation behind a pointer. That is a [`Game`] too, so code for every game
//! is compiled once, for it.
//!
//! It has no symmetries, key or index. Only the solvers and indexes need those, and they are the hot
//! loops that are compiled for each game.

use std::any::{Any, type_name};
use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use smallbox::{SmallBox, smallbox};

use super::any_position::AnyPosition;
use super::definition::{Game, Visit};
use super::diagram::Diagram;
use super::panics::at_position;
use crate::error::Result;
use crate::metric::Outcome;

#[derive(Clone)]
pub(crate) struct AnyGame(Arc<dyn Erased>);

pub(crate) struct AnyMove(SmallBox<dyn Any, [usize; 4]>);

impl AnyMove {
    fn get<M: 'static>(&self) -> &M {
        self.0.downcast_ref().expect("a move goes only to its own game")
    }
}

/// Positions of a game's own type, each of which it can [adopt](AnyGame::adopt).
pub(crate) trait PositionList: Send + Sync {
    fn at(&self, place: usize) -> &(dyn Any + Send + Sync);
}

impl<P: Any + Send + Sync> PositionList for Vec<P> {
    fn at(&self, place: usize) -> &(dyn Any + Send + Sync) {
        &self[place]
    }
}

type AnyVisit<'a> = &'a mut dyn FnMut(AnyMove, &AnyPosition) -> ControlFlow<()>;

trait Erased: Any + Send + Sync {
    fn start(&self) -> AnyPosition;
    fn moves(&self, position: &AnyPosition, visit: AnyVisit) -> ControlFlow<()>;
    fn parse(&self, text: &str) -> Result<AnyPosition>;
    fn parse_numbers(&self, numbers: &[u64]) -> Result<AnyPosition>;
    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<AnyPosition>;
    fn legend(&self) -> &'static str;
    fn action_count(&self) -> Option<usize>;
    fn action(&self, position: &AnyPosition, step: &AnyMove) -> Option<usize>;
    fn write(&self, position: &AnyPosition) -> String;
    fn is_misere(&self) -> bool;
    fn ending(&self, position: &AnyPosition) -> Outcome;
    fn write_move(&self, step: &AnyMove, reached: &AnyPosition) -> String;
    fn keeps_turn(&self, position: &AnyPosition, step: &AnyMove) -> bool;
    fn is_scored(&self) -> bool;
    fn points(&self, position: &AnyPosition, step: &AnyMove) -> i64;
    fn ending_points(&self, position: &AnyPosition) -> i64;
    fn split_lead(&self, position: &AnyPosition) -> Option<(i64, AnyPosition)>;
    fn images(&self, position: &AnyPosition) -> Vec<AnyPosition>;
    fn table_size(&self) -> Option<u64>;
    fn fit(&self, position: &AnyPosition, host: &AnyGame) -> Option<AnyPosition>;
    fn smallest_table(&self, position: &AnyPosition) -> Option<String>;
    fn version(&self) -> u32;
    fn sides(&self, position: &AnyPosition) -> Option<[&'static str; 2]>;
    fn diagram(&self, position: &AnyPosition) -> Option<Diagram>;
    fn cells_touched(&self, position: &AnyPosition, step: &AnyMove) -> Vec<usize>;
    fn stage(&self, position: &AnyPosition) -> u64;
    fn longest_play(&self) -> Option<u64>;
    fn is_finished(&self, position: &AnyPosition) -> bool;
    fn adopt(&self, position: &dyn Any) -> Result<AnyPosition, &'static str>;
    fn list(&self, positions: &[AnyPosition]) -> Box<dyn PositionList>;
}

/// Implements the methods that only pass their arguments on. `unwrapped` is for the game's own type,
/// and `watched` for [`AnyGame`].
macro_rules! pass_on {
    ($how:ident) => {
        pass_on!($how fn write(position: AnyPosition) -> String);
        pass_on!($how fn ending(position: AnyPosition) -> Outcome);
        pass_on!($how fn keeps_turn(position: AnyPosition, step: AnyMove) -> bool);
        pass_on!($how fn sides(position: AnyPosition) -> Option<[&'static str; 2]>);
        pass_on!($how fn diagram(position: AnyPosition) -> Option<Diagram>);
        pass_on!($how fn cells_touched(position: AnyPosition, step: AnyMove) -> Vec<usize>);
        pass_on!($how fn stage(position: AnyPosition) -> u64);
        pass_on!($how fn is_finished(position: AnyPosition) -> bool);
        pass_on!($how fn write_move(step: AnyMove, reached: AnyPosition) -> String);
        pass_on!($how fn is_misere() -> bool);
        pass_on!($how fn is_scored() -> bool);
        pass_on!($how fn points(position: AnyPosition, step: AnyMove) -> i64);
        pass_on!($how fn ending_points(position: AnyPosition) -> i64);
        pass_on!($how fn table_size() -> Option<u64>);
        pass_on!($how fn smallest_table(position: AnyPosition) -> Option<String>);
        pass_on!($how fn legend() -> &'static str);
        pass_on!($how fn action_count() -> Option<usize>);
        pass_on!($how fn action(position: AnyPosition, step: AnyMove) -> Option<usize>);
        pass_on!($how fn version() -> u32);
        pass_on!($how fn longest_play() -> Option<u64>);
    };
    (unwrapped fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty) => {
        fn $name(&self, $($argument: &$type),*) -> $output {
            Game::$name(self, $($argument.get()),*)
        }
    };
    (watched fn write $($rest:tt)*) => { pass_on!(plain fn write $($rest)*); };
    (watched fn $name:ident($position:ident: AnyPosition $(, $step:ident: AnyMove)?) -> $output:ty) => {
        fn $name(&self, $position: &AnyPosition $(, $step: &AnyMove)?) -> $output {
            at_position(self, $position, || (*self.0).$name($position $(, $step)?))
        }
    };
    ($how:ident fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty) => {
        fn $name(&self, $($argument: &$type),*) -> $output {
            (*self.0).$name($($argument),*)
        }
    };
}

impl<G: Game> Erased for G {
    pass_on!(unwrapped);

    fn start(&self) -> AnyPosition {
        AnyPosition::new(Game::start(self))
    }

    fn moves(&self, position: &AnyPosition, visit: AnyVisit) -> ControlFlow<()> {
        Game::moves(self, position.get(), |step: G::Move, reached: &G::Position| {
            visit(AnyMove(smallbox!(step)), &AnyPosition::new(reached.clone()))
        })
    }

    fn parse(&self, text: &str) -> Result<AnyPosition> {
        Game::parse(self, text).map(AnyPosition::new)
    }

    fn parse_numbers(&self, numbers: &[u64]) -> Result<AnyPosition> {
        Game::parse_numbers(self, numbers).map(AnyPosition::new)
    }

    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<AnyPosition> {
        Game::parse_cells(self, codes, side).map(AnyPosition::new)
    }

    fn split_lead(&self, position: &AnyPosition) -> Option<(i64, AnyPosition)> {
        Game::split_lead(self, position.get()).map(|(lead, level)| (lead, AnyPosition::new(level)))
    }

    fn fit(&self, position: &AnyPosition, host: &AnyGame) -> Option<AnyPosition> {
        Game::fit(self, position.get(), host.get()).map(AnyPosition::new)
    }

    fn adopt(&self, position: &dyn Any) -> Result<AnyPosition, &'static str> {
        let own = position.downcast_ref::<G::Position>().ok_or(type_name::<G::Position>())?;
        Ok(AnyPosition::new(own.clone()))
    }

    fn images(&self, position: &AnyPosition) -> Vec<AnyPosition> {
        let mut images = vec![position.clone()];
        self.symmetries(position.get(), |image| images.push(AnyPosition::new(image.clone())));
        images
    }

    fn list(&self, positions: &[AnyPosition]) -> Box<dyn PositionList> {
        Box::new(Vec::from_iter(positions.iter().map(|it| it.get::<G::Position>().clone())))
    }
}

impl AnyGame {
    pub(crate) fn new(game: Arc<impl Game>) -> Self {
        Self(game)
    }

    /// The game inside.
    pub(crate) fn get<G: Game>(&self) -> &G {
        (&*self.0 as &dyn Any).downcast_ref().expect("the sizes of a game have one type")
    }

    /// A position that a caller has given by its type, or else the name of the right type.
    #[inline]
    pub(crate) fn adopt<'a>(
        &self,
        position: &'a dyn Any,
    ) -> Result<Cow<'a, AnyPosition>, &'static str> {
        match position.downcast_ref() {
            Some(position) => Ok(Cow::Borrowed(position)),
            None => (*self.0).adopt(position).map(Cow::Owned),
        }
    }

    /// The [class](Game::class) of the position in the game inside.
    pub(crate) fn images(&self, position: &AnyPosition) -> Vec<AnyPosition> {
        let mut images = at_position(self, position, || (*self.0).images(position));
        images.sort_unstable();
        images.dedup();
        images
    }

    /// Keeps positions in no more room than their own type takes.
    pub(crate) fn list(&self, positions: &[AnyPosition]) -> Box<dyn PositionList> {
        (*self.0).list(positions)
    }
}

impl Game for AnyGame {
    type Position = AnyPosition;
    type Move = AnyMove;

    pass_on!(watched);

    fn start(&self) -> AnyPosition {
        (*self.0).start()
    }

    fn moves(&self, position: &AnyPosition, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        at_position(self, position, || (*self.0).moves(position, &mut visit))
    }

    fn parse(&self, text: &str) -> Result<AnyPosition> {
        (*self.0).parse(text)
    }

    fn parse_numbers(&self, numbers: &[u64]) -> Result<AnyPosition> {
        (*self.0).parse_numbers(numbers)
    }

    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<AnyPosition> {
        (*self.0).parse_cells(codes, side)
    }

    fn split_lead(&self, position: &AnyPosition) -> Option<(i64, AnyPosition)> {
        at_position(self, position, || (*self.0).split_lead(position))
    }

    fn fit(&self, position: &AnyPosition, host: &Self) -> Option<AnyPosition> {
        at_position(self, position, || (*self.0).fit(position, host))
    }
}
