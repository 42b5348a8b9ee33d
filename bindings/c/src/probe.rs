//! The values of positions, singly and in batches.

use std::mem::MaybeUninit;

use tablebase::{Error, Outcome, Prober, Query, Result};

use crate::arguments::{Text, array, array_mut, required};
use crate::status::{Message, OK, Out, Status, guarded, status_of};

/// `tablebase_value`.
#[repr(C)]
pub(crate) struct Value {
    status: Status,
    outcome: i32,
    distance: i64,
    nimber_or_score: i64,
}

impl Value {
    #[inline]
    pub(crate) fn new(value: tablebase::game::Value) -> Self {
        let outcome = match value.outcome {
            Outcome::Win => 1,
            Outcome::Draw => 0,
            Outcome::Loss => -1,
        };
        let [distance, nimber] =
            [value.distance, value.nimber].map(|it| it.map_or(-1, |it| it as i64));
        Self { status: OK, outcome, distance, nimber_or_score: value.score.unwrap_or(nimber) }
    }

    #[inline]
    fn of(found: &Result<tablebase::game::Value>) -> Self {
        match found {
            Ok(value) => Self::new(*value),
            Err(error) => Self { status: status_of(error), ..Self::new(Outcome::Draw.into()) },
        }
    }
}

#[inline]
fn probe_one<'a>(
    prober: Option<&Prober>,
    position: impl FnOnce() -> Result<Query<'a>>,
    value: Out<Value>,
    error: Out<Message>,
) -> Status {
    guarded(error, || {
        let found = position().and_then(|position| required(prober, "prober")?.value(position));
        required(value, "value")?.write(Value::of(&found));
        found.map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_probe(
    prober: Option<&Prober>,
    position: Text,
    value: Out<Value>,
    error: Out<Message>,
) -> Status {
    probe_one(prober, || position.read("position").map(Query::Text), value, error)
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_probe_bitboard(
    prober: Option<&Prober>,
    bitboard: u64,
    value: Out<Value>,
    error: Out<Message>,
) -> Status {
    probe_one(prober, || Ok(Query::from(&bitboard)), value, error)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tablebase_probe_numbers(
    prober: Option<&Prober>,
    numbers: *const u64,
    width: usize,
    value: Out<Value>,
    error: Out<Message>,
) -> Status {
    // SAFETY: by the contract.
    let numbers = || unsafe { array(numbers, width, "numbers") };
    probe_one(prober, || numbers().map(Query::Numbers), value, error)
}

/// Writes every value, and returns the first failure.
fn hand_over(
    found: impl Iterator<Item = Result<tablebase::game::Value>>,
    values: &mut [MaybeUninit<Value>],
) -> Result<()> {
    let mut failure = None;
    for (index, (found, value)) in found.zip(values).enumerate() {
        value.write(Value::of(&found));
        failure = failure.or_else(|| Some(found.err()?.at(format_args!("at index {index}"))));
    }
    failure.map_or(Ok(()), Err)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tablebase_probe_batch(
    prober: Option<&Prober>,
    positions: *const Text,
    count: usize,
    values: *mut MaybeUninit<Value>,
    error: Out<Message>,
) -> Status {
    guarded(error, || {
        // SAFETY: by the contract.
        let (positions, values) =
            unsafe { (array(positions, count, "positions")?, array_mut(values, count, "values")?) };
        let texts: Vec<_> = positions.iter().map(|text| text.read("position")).collect();
        let mut found =
            required(prober, "prober")?.values(texts.iter().flatten().copied()).into_iter();
        let or_unread =
            |text: Result<_>| text.map_or_else(|fault| Some(Err(fault)), |_| found.next());
        hand_over(texts.into_iter().map_while(or_unread), values)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tablebase_probe_numbers_batch(
    prober: Option<&Prober>,
    numbers: *const u64,
    width: usize,
    count: usize,
    values: *mut MaybeUninit<Value>,
    error: Out<Message>,
) -> Status {
    guarded(error, || {
        if width == 0 {
            return Err(Error::bad_input("`width` is 0; for bitboards it is 1"));
        }
        // SAFETY: by the contract.
        let (numbers, values) = unsafe {
            (
                array(numbers, width.saturating_mul(count), "numbers")?,
                array_mut(values, count, "values")?,
            )
        };
        hand_over(required(prober, "prober")?.values(numbers.chunks(width)).into_iter(), values)
    })
}

fn answer_is_stored(prober: Option<&Prober>, position: Query, is_stored: Out<bool>) -> Result<()> {
    required(is_stored, "is_stored")?.write(required(prober, "prober")?.is_stored(position)?);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_is_stored(
    prober: Option<&Prober>,
    position: Text,
    is_stored: Out<bool>,
    error: Out<Message>,
) -> Status {
    guarded(error, || answer_is_stored(prober, position.read("position")?.into(), is_stored))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tablebase_is_stored_numbers(
    prober: Option<&Prober>,
    numbers: *const u64,
    width: usize,
    is_stored: Out<bool>,
    error: Out<Message>,
) -> Status {
    // SAFETY: by the contract.
    let numbers = || unsafe { array(numbers, width, "numbers") };
    guarded(error, || answer_is_stored(prober, numbers()?.into(), is_stored))
}
