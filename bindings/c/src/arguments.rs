//! Checks what C passes, and turns it into Rust's types.

use std::ffi::{CStr, c_char};
use std::slice;

use tablebase::{Error, Metric, Result};

#[cold]
fn null(name: &str) -> Error {
    Error::bad_input(format!("`{name}` is null; pass a valid pointer"))
}

#[inline]
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// A `const char *`. Only C makes one, so the contract holds for it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    #[inline]
    pub(crate) fn read(&self, name: &str) -> Result<&str> {
        if self.0.is_null() {
            return Err(null(name));
        }
        // SAFETY: it is not null, and by the contract it ends in a zero byte.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map_err(|_| Error::bad_input(format!("`{name}` is not UTF-8; convert it to that")))
    }
}

/// Fails if the array cannot exist, as when a negative count has been cast.
#[inline]
fn check_array<T>(first: *const T, count: usize, name: &str) -> Result<()> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::bad_input(format!(
            "`{name}` cannot hold {count} items; check the count"
        )));
    }
    if first.is_null() { Err(null(name)) } else { Ok(()) }
}

/// # Safety
///
/// `first` is null, or points to `count` items that do not change during `'a`.
#[inline]
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(first, count, name)?;
    // SAFETY: it is not null, and the caller answers for the rest.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// # Safety
///
/// `first` is null, or points to `count` items that nothing else uses during `'a`.
pub(crate) unsafe fn array_mut<'a, T>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(first, count, name)?;
    // SAFETY: it is not null, and the caller answers for the rest.
    Ok(unsafe { slice::from_raw_parts_mut(first, count) })
}

pub(crate) fn metric(code: i32) -> Result<Metric> {
    match code {
        0 => Ok(Metric::Outcome),
        1 => Ok(Metric::Distance),
        2 => Ok(Metric::Nimber),
        3 => Ok(Metric::Score),
        _ => Err(Error::bad_input(format!(
            "there is no metric {code}; use TABLEBASE_OUTCOME, TABLEBASE_DISTANCE, TABLEBASE_NIMBER \
             or TABLEBASE_SCORE"
        ))),
    }
}
