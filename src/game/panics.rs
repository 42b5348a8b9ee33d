//! Naming the position at which a game's code has panicked.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::definition::Game;
use crate::bits::Unsigned;

/// Runs `call`, which hands the position to the game's code.
#[inline(always)]
pub(crate) fn at_position<G: Game, T>(
    game: &G,
    position: &G::Position,
    call: impl FnOnce() -> T,
) -> T {
    // It takes a copy, so that the caller's position can stay in registers.
    #[cold]
    fn report_position<G: Game>(game: &G, position: G::Position) {
        match catch_unwind(AssertUnwindSafe(|| game.write(&position))) {
            Ok(text) => report(&format!("the position {text:?}")),
            Err(_) => report("a position that `write` panics on too"),
        }
    }
    watch(
        #[inline(always)]
        || report_position(game, position.clone()),
        call,
    )
}

/// The same for a slot or a key, as `what` says.
#[inline(always)]
pub(crate) fn at_number<T>(what: &str, number: impl Unsigned, call: impl FnOnce() -> T) -> T {
    #[cold]
    fn report_number(what: &str, number: Option<u128>) {
        report(&format!("the {what} {}", number.unwrap_or_default()));
    }
    watch(move || report_number(what, number.to_u128()), call)
}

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
fn report(given: &str) {
    let _ = writeln!(io::stderr(), "note: the game's code panicked at {given}");
}
