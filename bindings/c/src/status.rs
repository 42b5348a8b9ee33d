//! How a failure or a panic becomes a status code and a message.

use std::any::Any;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tablebase::{Error, ErrorKind, Remedy, Result};

pub(crate) type Status = i32;

pub(crate) const OK: Status = 0;
pub(crate) const BAD_INPUT: Status = 1;
const INTERNAL: Status = 8;

/// A place in the caller's memory to write a result to, or null.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// `tablebase_error`.
pub(crate) type Message = [u8; 1024];

pub(crate) fn status_of(error: &Error) -> Status {
    match error.kind() {
        ErrorKind::BadInput => BAD_INPUT,
        ErrorKind::NoTable => 2,
        ErrorKind::Damaged => 3,
        ErrorKind::TooLarge => 4,
        ErrorKind::Io | ErrorKind::ClosedPipe => 5,
        ErrorKind::NotShown => 6,
        ErrorKind::Cancelled => 7,
        _ => INTERNAL,
    }
}

/// Runs the body of an exported function, so that no panic leaves it.
#[inline]
pub(crate) fn guarded(message: Out<Message>, body: impl FnOnce() -> Result<()>) -> Status {
    // A panic leaves a prober fit for use: its caches mark an entry only once that is whole.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => OK,
        Ok(Err(error)) => fail(status_of(&error), &describe(&error), message),
        Err(panic) => fail(INTERNAL, &describe_panic(&*panic), message),
    }
}

#[cold]
fn fail(status: Status, text: &str, message: Out<Message>) -> Status {
    if let Some(message) = message {
        let bytes = message.write([0; _]);
        let fits = |&end: &usize| text.is_char_boundary(end);
        let end = (0..bytes.len()).rfind(fits).unwrap_or(0);
        bytes[..end].copy_from_slice(&text.as_bytes()[..end]);
    }
    status
}

/// The reason, and the remedy in the terms of the header or else of the program.
#[cold]
fn describe(error: &Error) -> String {
    let constant =
        |metric: &tablebase::Metric| format!("TABLEBASE_{}", metric.name().to_uppercase());
    let remedy = match error.remedy() {
        Some(Remedy::Generate { spec, metric }) => {
            format!("make it with tablebase_generate, for {spec:?} and {}", constant(metric))
        }
        Some(Remedy::UseMetric(metric)) => format!("use {}", constant(metric)),
        Some(Remedy::Replace) => "copy it again, or delete it and generate it".to_owned(),
        Some(Remedy::Upgrade) => "upgrade tablebase, or delete it and generate it".to_owned(),
        Some(Remedy::LeaveOut("moves")) => "use tablebase_probe, which lists no moves".to_owned(),
        Some(Remedy::AllowTime) => "give it more time, with tablebase_open_within".to_owned(),
        Some(Remedy::ListGames) => "the command `tablebase games` lists them all".to_owned(),
        _ => return error.to_string(),
    };
    format!("{}; {remedy}", error.reason())
}

#[cold]
fn describe_panic(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
    format!("a fault in tablebase: {}; please report it", text.unwrap_or("no cause is known"))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn outcome_of(body: impl FnOnce() -> Result<()>) -> (Status, String) {
        let mut message = MaybeUninit::new([1; _]);
        let status = guarded(Some(&mut message), body);
        // SAFETY: it was made with a value.
        let bytes = unsafe { message.assume_init() };
        (status, CStr::from_bytes_until_nul(&bytes).unwrap().to_str().unwrap().to_owned())
    }

    #[test]
    fn a_panic_becomes_a_status() {
        let expected = "a fault in tablebase: no such slot; please report it";
        assert_eq!(outcome_of(|| panic!("no such slot")), (INTERNAL, expected.to_owned()));
    }

    #[test]
    fn a_long_message_is_cut_between_letters() {
        let long = || Err(Error::bad_input("é".repeat(600)));
        assert_eq!(outcome_of(long), (BAD_INPUT, "é".repeat(511)));
    }
}
