//! Claims about strategies, each checked in full for the size it names.
//!
//! A strategy is played against every reply, or a certificate is found and then checked by separate
//! code. A verdict says exactly what was covered.

mod cards;
mod chomp;
mod cram;
mod in_a_row;
mod knight;
mod row;
mod strategy;
mod ukodus;
mod verdict;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use self::verdict::Verdict;
use crate::api::Catalogue;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Spec;
use crate::game::grid::Board;
use crate::game::numbers::{pair, plain_size, within};
use crate::games::hackenbush::prove_mirror;
use crate::games::row::coins_in;
use crate::store::Store;
use crate::text::{nearest, quote};

/// How long a search for a certificate goes on, unless told otherwise.
pub(crate) const PATIENCE: Duration = Duration::from_secs(25);

/// What a check may draw on.
pub(crate) struct Means<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) patience: Duration,
}

pub(crate) struct Claim {
    pub(crate) name: &'static str,
    /// What follows the colon, in general and in an example.
    pub(crate) form: &'static str,
    pub(crate) example: &'static str,
    pub(crate) says: &'static str,
    check: fn(&Spec, &Means) -> Result<Verdict>,
}

pub(crate) const CLAIMS: &[Claim] = &[
    Claim {
        name: "chomp-two-rows",
        form: "N",
        example: "20",
        says: "leaving rows of k+1 and k wins 2xN against every reply",
        check: |spec, _| Ok(chomp::two_rows(size(spec, 1, 500)?)),
    },
    Claim {
        name: "chomp-square",
        form: "N",
        example: "20",
        says: "biting r2c2 and then mirroring wins NxN against every reply",
        check: |spec, _| Ok(chomp::square(size(spec, 1, 200)?)),
    },
    Claim {
        name: "chomp-first-wins",
        form: "RxC",
        example: "8x10",
        says: "every rectangle in the box but 1x1 is a win",
        check: |spec, means| chomp::first_wins(board(spec, 100_000)?, means),
    },
    Claim {
        name: "cram-mirror",
        form: "RxC",
        example: "4x5",
        says: "answering by half-turn wins: for the second player, or for the first after a centre \
               domino",
        check: |spec, _| {
            board(spec, 1000).map(|(rows, columns)| cram::mirror(Board { rows, columns }))
        },
    },
    Claim {
        name: "knight-pairing",
        form: "RxC",
        example: "8x8",
        says: "the squares pair off by knight's moves, so the second player wins",
        check: |spec, _| board(spec, 64).map(|(rows, columns)| knight::pairing(rows, columns)),
    },
    Claim {
        name: "cards-end",
        form: "P,N",
        example: "10,9",
        says: "with P people and N cards, every order of play ends",
        check: |spec, _| deal(spec).and_then(|(people, cards)| cards::check(people, cards, true)),
    },
    Claim {
        name: "cards-never-end",
        form: "P,N",
        example: "10,10",
        says: "with P people and N cards, no order of play ends",
        check: |spec, _| deal(spec).and_then(|(people, cards)| cards::check(people, cards, false)),
    },
    Claim {
        name: "row-parity",
        form: "V1,V2,...",
        example: "8,15,3,7",
        says: "keeping to the odd or to the even places gives the first player at least half",
        check: |spec, _| Ok(row::parity(&coins_in(&spec.raw)?)),
    },
    Claim {
        name: "in-a-row-pairing",
        form: "K",
        example: "9",
        says: "a periodic pairing of cells puts a pair into every K in a row",
        check: |spec, means| {
            Ok(in_a_row::pairing(size(spec, 1, 1000)?, Instant::now() + means.patience))
        },
    },
    Claim {
        name: "ukodus-mirror",
        form: "N",
        example: "16",
        says: "the half-turn answer is always legal",
        check: |spec, _| match size(spec, 1, 64)? {
            side if side.isqrt().pow(2) == side => Ok(ukodus::mirror(side.isqrt())),
            _ => Err(Error::bad_input("a grid's side is a square number, such as 4, 9 or 16")),
        },
    },
    Claim {
        name: "hackenbush-mirror",
        form: "DRAWING",
        example: "BRR+GB",
        says: "beside its copy with blue and red swapped, copying each cut wins for the second player",
        check: |spec, _| match prove_mirror(&spec.raw) {
            Ok(covered) => Ok(Verdict::shown(format!("In this drawing, {covered}."))),
            Err(flaw) if flaw.kind() == ErrorKind::NotShown => {
                Ok(Verdict::not_shown(flaw.to_string()))
            }
            Err(error) => Err(error),
        },
    },
];

fn size(spec: &Spec, least: u64, most: u64) -> Result<usize> {
    Ok(plain_size(spec, "the size", least, most)? as usize)
}

fn board(spec: &Spec, longest: u64) -> Result<(usize, usize)> {
    spec.flags([])?;
    spec.board(longest)
}

fn deal(spec: &Spec) -> Result<(usize, u32)> {
    spec.flags([])?;
    let (people, cards) = pair(spec.size()?, "people,cards")?;
    let people = within("the number of people", people, 3, 1000)?;
    Ok((people as usize, within("the number of cards", cards, 0, 1_000_000)? as u32))
}

/// Checks a claim as typed, such as `cards-end:10,9`.
pub(crate) fn prove(text: &str, means: &Means) -> Result<(&'static Claim, Verdict)> {
    let mut spec = Spec::parse(text)?;
    let Some(claim) = CLAIMS.iter().find(|claim| Spec::name_key(claim.name) == spec.name) else {
        let guess = nearest(&spec.name, CLAIMS.iter().map(|claim| claim.name));
        let hint = guess.map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default();
        return Err(Error::bad_input(format!(
            "there is no claim {}{hint}; `tablebase prove --help` lists them all",
            quote(text)
        )));
    };
    spec.name = claim.name.to_owned();
    let verdict = (claim.check)(&spec, means).map_err(|cause| match cause.kind() {
        ErrorKind::BadInput => Error::bad_input(format!(
            "bad claim {}: {cause}. A good one is {}:{}",
            quote(text),
            claim.name,
            claim.example
        )),
        _ => cause,
    })?;
    Ok((claim, verdict))
}
