//! A game that is not built in. Its code is not taken on trust, and a panic in it names the position.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::about::About;
use super::definition::{Extent, Game, Visit};
use super::diagram::Diagram;
use super::index::Index;
use super::key::Key;
use super::spec::Spec;
use super::value::Outcome;
use crate::bits::Unsigned;
use crate::error::Result;

pub(crate) struct Own<G>(Arc<G>);

/// Runs `call`, and `on_panic` if that unwinds. It costs nothing otherwise, while catching the panic
/// would keep the call from being inlined.
#[inline(always)]
fn watch<T>(on_panic: impl Fn(), call: impl FnOnce() -> T) -> T {
    struct Guard<F: Fn()>(F);

    impl<F: Fn()> Drop for Guard<F> {
        #[inline(always)]
        fn drop(&mut self) {
            self.0();
        }
    }

    let guard = Guard(on_panic);
    let result = call();
    std::mem::forget(guard);
    result
}

/// Follows the panic's own message on standard error.
#[cold]
fn report(method: &str, given: &str) {
    let _ = writeln!(io::stderr(), "note: the game panicked in `{method}`, given {given}");
}

/// It takes a copy, so that the caller's position can stay in registers.
#[cold]
fn report_position<G: Game>(game: &G, method: &str, position: G::Position) {
    match catch_unwind(AssertUnwindSafe(|| game.write(&position))) {
        Ok(text) => report(method, &format!("the position {text:?}")),
        Err(_) => report(method, "a position that `write` panics on too"),
    }
}

/// Implements each method, whose first argument is a position, by the game's own.
macro_rules! watched {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, position: &G::Position $(, $argument: $type)*) -> $output {
            watch(
                #[inline(always)]
                || report_position(&*self.0, stringify!($name), position.clone()),
                #[inline(always)]
                || self.0.$name(position $(, $argument)*),
            )
        }
    )*};
}

impl<G: Game> Game for Own<G> {
    type Position = G::Position;
    type Move = G::Move;
    const ABOUT: About = About { is_own: true, ..G::ABOUT };

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        G::from_spec(spec).map(|game| Self(Arc::new(game)))
    }

    watched! {
        fn moves(visit: impl Visit<Self>) -> ControlFlow<()>;
        fn ending() -> Outcome;
        fn keeps_turn(step: &G::Move) -> bool;
        fn sides() -> Option<[&'static str; 2]>;
        fn diagram() -> Option<Diagram>;
        fn cells_touched(step: &G::Move) -> Vec<usize>;
        fn stage() -> u64;
        fn symmetries(visit: impl FnMut(&G::Position)) -> ();
        fn canonical() -> G::Position;
        fn class() -> Vec<G::Position>;
        fn class_size() -> u64;
        fn tier() -> u32;
        fn unmoves(visit: impl FnMut(&G::Position)) -> ();
        fn is_finished() -> bool;
    }

    fn write_move(&self, step: &G::Move, reached: &G::Position) -> String {
        let on_panic = || report_position(&*self.0, "write_move", reached.clone());
        watch(on_panic, || self.0.write_move(step, reached))
    }

    fn parse(&self, text: &str) -> Result<G::Position> {
        watch(|| report("parse", &format!("the text {text:?}")), || self.0.parse(text))
    }

    fn parse_numbers(&self, numbers: &[u64]) -> Result<G::Position> {
        watch(|| report("parse_numbers", &format!("{numbers:?}")), || self.0.parse_numbers(numbers))
    }

    fn key(&self) -> Option<impl Key<G::Position> + 'static> {
        Some(Watched { game: self.0.clone(), numbering: self.0.key()? })
    }

    fn index(&self) -> Option<impl Index<G::Position> + 'static> {
        Some(Watched { game: self.0.clone(), numbering: self.0.index()? })
    }

    fn start(&self) -> G::Position {
        self.0.start()
    }

    fn write(&self, position: &G::Position) -> String {
        self.0.write(position)
    }

    fn is_misere(&self) -> bool {
        self.0.is_misere()
    }

    fn version(&self) -> u32 {
        self.0.version()
    }

    fn longest_play(&self) -> Option<u64> {
        self.0.longest_play()
    }

    fn extent(&self) -> Option<Extent> {
        self.0.extent()
    }
}

/// A game's key or index.
struct Watched<G, N> {
    game: Arc<G>,
    numbering: N,
}

#[cold]
fn report_number(method: &str, number: impl Unsigned) {
    report(method, &format!("the number {}", number.to_u128().unwrap_or_default()));
}

impl<G: Game, K: Key<G::Position>> Key<G::Position> for Watched<G, K> {
    type Bits = K::Bits;

    #[inline(always)]
    fn pack(&self, position: &G::Position) -> K::Bits {
        let on_panic = || report_position(&*self.game, "pack", position.clone());
        watch(on_panic, || self.numbering.pack(position))
    }

    #[inline(always)]
    fn unpack(&self, key: K::Bits) -> G::Position {
        watch(move || report_number("unpack", key), || self.numbering.unpack(key))
    }
}

impl<G: Game, I: Index<G::Position>> Index<G::Position> for Watched<G, I> {
    fn slots(&self) -> u64 {
        self.numbering.slots()
    }

    fn tiers(&self) -> Vec<u64> {
        self.numbering.tiers()
    }

    #[inline(always)]
    fn slot(&self, position: &G::Position) -> Option<u64> {
        let on_panic = || report_position(&*self.game, "slot", position.clone());
        watch(on_panic, || self.numbering.slot(position))
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<G::Position> {
        watch(move || report_number("position", slot), || self.numbering.position(slot))
    }
}
