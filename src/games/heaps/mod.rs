//! Heap games that a spec describes in full: subtraction games and octal games.

mod nimbers;
mod octal;
mod period;
mod subtraction;

pub(crate) use self::octal::Octal;
pub(crate) use self::subtraction::Subtraction;
use crate::error::{Error, Result};
use crate::game::Spec;

const LARGEST_HEAP: u64 = 100_000;

/// The heap and the setting of a spec like `game:HEAP,name=SETTING`.
fn heap_and_setting(spec: &mut Spec, name: &'static str) -> Result<(u32, String)> {
    let setting = spec.setting(name, |text| Ok(text.to_owned()))?.ok_or_else(|| {
        Error::bad_input(format!("the heap's size must be followed by `,{name}=` and its value"))
    })?;
    Ok((spec.number("the heap", 0..=LARGEST_HEAP)? as u32, setting))
}
