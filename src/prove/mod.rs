//! Claims about strategies, each checked in full for the size it names.
//!
//! A strategy is played against every reply, or a certificate is found and then checked by separate
//! code. A verdict says exactly what was covered.

mod cards;
mod chomp;
mod cram;
mod in_a_row;
mod knight;
mod means;
mod row;
mod strategy;
mod ukodus;
mod verdict;

use std::time::{Duration, Instant};

pub(crate) use self::means::Means;
pub use self::verdict::Verdict;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::numbers::{pair, within};
use crate::game::{Game, Spec};
use crate::games::hackenbush::{Hackenbush, prove_mirror};
use crate::games::row::coins_in;
use crate::text::quote;

/// How long a search for a certificate goes on, unless told otherwise.
const PATIENCE: Duration = Duration::from_secs(25);

/// A kind of claim that [`Tablebase::prove`](crate::Tablebase::prove) checks.
#[non_exhaustive]
pub struct Claim {
    /// What stands before the colon.
    pub name: &'static str,
    /// What follows the colon.
    pub form: &'static str,
    /// The same in an example.
    pub example: &'static str,
    /// What is claimed.
    pub says: &'static str,
    read: fn(&mut Spec) -> Result<Check>,
}

impl Claim {
    /// Every kind.
    pub const ALL: &[Self] = CLAIMS;
}

/// The only claim whose check is a search, which takes a time limit.
const SEARCHED: &str = "in-a-row-pairing";

/// The check of a claim at one size, which runs only once the whole spec has been accepted.
type Check = Box<dyn FnOnce(&Means) -> Result<Verdict>>;

/// The check of `size`, if that could be read.
fn checked<T: 'static>(size: Result<T>, check: fn(T, &Means) -> Result<Verdict>) -> Result<Check> {
    size.map(|size| Box::new(move |means: &Means| check(size, means)) as Check)
}

const CLAIMS: &[Claim] = &[
    Claim {
        name: "chomp-two-rows",
        form: "N",
        example: "20",
        says: "leaving rows of k+1 and k wins 2xN against every reply",
        read: |spec| checked(size(spec, 1, 500), |size, _| Ok(chomp::two_rows(size))),
    },
    Claim {
        name: "chomp-square",
        form: "N",
        example: "20",
        says: "biting r2c2 and then mirroring wins NxN against every reply",
        read: |spec| checked(size(spec, 1, 200), |size, _| Ok(chomp::square(size))),
    },
    Claim {
        name: "chomp-first-wins",
        form: "RxC",
        example: "8x10",
        says: "every rectangle in the box but 1x1 is a win",
        read: |spec| checked(spec.board(100_000), chomp::first_wins),
    },
    Claim {
        name: "cram-mirror",
        form: "RxC",
        example: "4x5",
        says: "answering by half-turn wins: for the second player, or for the first after a centre \
               domino",
        read: |spec| checked(spec.board(1000), |board, _| Ok(cram::mirror(board))),
    },
    Claim {
        name: "knight-pairing",
        form: "RxC",
        example: "8x8",
        says: "the squares pair off by knight's moves, so the second player wins",
        read: |spec| checked(spec.board(64), |board, _| Ok(knight::pairing(board))),
    },
    Claim {
        name: "cards-end",
        form: "P,N",
        example: "10,9",
        says: "with P people and N cards, every order of play ends",
        read: |spec| checked(deal(spec), |(people, cards), _| cards::check(people, cards, true)),
    },
    Claim {
        name: "cards-never-end",
        form: "P,N",
        example: "10,10",
        says: "with P people and N cards, no order of play ends",
        read: |spec| checked(deal(spec), |(people, cards), _| cards::check(people, cards, false)),
    },
    Claim {
        name: "row-parity",
        form: "V1,V2,...",
        example: "8,15,3,7",
        says: "keeping to the odd or to the even places gives the first player at least half",
        read: |spec| checked(coins_in(spec), |coins, _| Ok(row::parity(&coins))),
    },
    Claim {
        name: SEARCHED,
        form: "K",
        example: "9",
        says: "a periodic pairing of cells puts a pair into every K in a row",
        read: |spec| {
            checked(size(spec, 1, 1000), |length, means| {
                Ok(in_a_row::pairing(length, Instant::now() + means.patience.unwrap_or(PATIENCE)))
            })
        },
    },
    Claim {
        name: "ukodus-mirror",
        form: "N",
        example: "16",
        says: "the half-turn answer is always legal",
        read: |spec| checked(box_side(spec), |side, _| Ok(ukodus::mirror(side))),
    },
    Claim {
        name: "hackenbush-mirror",
        form: "DRAWING",
        example: "BRR+GB",
        says: "beside its copy with blue and red swapped, copying each cut wins for the second player",
        read: |spec| checked(Hackenbush::from_spec(spec), |game, _| hackenbush_mirror(&game)),
    },
];

fn size(spec: &mut Spec, least: u64, most: u64) -> Result<usize> {
    Ok(spec.number("the size", least..=most)? as usize)
}

fn box_side(spec: &mut Spec) -> Result<usize> {
    match size(spec, 1, 64)? {
        side if side.isqrt().pow(2) == side => Ok(side.isqrt()),
        _ => Err(Error::bad_input("a grid's side is a square number, such as 4, 9 or 16")),
    }
}

fn hackenbush_mirror(game: &Hackenbush) -> Result<Verdict> {
    match prove_mirror(game) {
        Ok(covered) => Ok(Verdict::shown(format!("In this drawing, {covered}."))),
        Err(flaw) if flaw.kind() == ErrorKind::NotShown => Ok(Verdict::not_shown(flaw.to_string())),
        Err(error) => Err(error),
    }
}

fn deal(spec: &mut Spec) -> Result<(usize, u32)> {
    let (people, cards) = pair(&spec.size()?, "people,cards")?;
    let people = within("the number of people", people, 3, 1000)?;
    Ok((people as usize, within("the number of cards", cards, 0, 1_000_000)? as u32))
}

/// Checks a claim as typed, such as `cards-end:10,9`.
pub(crate) fn prove(text: &str, means: &Means) -> Result<Verdict> {
    let mut spec = means.catalogue.parse(text)?;
    let claim = spec.select(CLAIMS, |claim| [claim.name].into_iter()).map_err(|meant| {
        let hint = meant.map(|claim| format!(" (did you mean `{}`?)", claim.name));
        Error::bad_input(format!("there is no claim {}{}", quote(text), hint.unwrap_or_default()))
            .with_remedy(Remedy::ListClaims)
    })?;
    if means.patience.is_some() && claim.name != SEARCHED {
        let message = format!("{} makes no search, so it takes no time limit", claim.name);
        return Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut("seconds")));
    }
    let verdict = spec.read(claim.read).and_then(|check| check(means));
    let verdict = verdict.map_err(|error| match error.kind() {
        ErrorKind::BadInput => error.reworded(|cause| {
            format!(
                "bad claim {}: {cause}. A good one is {}:{}",
                quote(text),
                claim.name,
                claim.example
            )
        }),
        _ => error,
    })?;
    Ok(Verdict { says: claim.says, ..verdict })
}
