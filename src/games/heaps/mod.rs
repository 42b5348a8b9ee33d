//! Heap games that a spec describes in full: subtraction games and octal games.

mod nimbers;
mod octal;
mod period;
mod subtraction;

pub(crate) use self::octal::Octal;
pub(crate) use self::subtraction::Subtraction;
use crate::error::{Error, Result};
use crate::game::Spec;
use crate::game::numbers::within;
use crate::text::{normalise, number};

const LARGEST_HEAP: u64 = 100_000;

/// The heap and the setting of a spec like `game:HEAP,name=SETTING`.
fn heap_and_setting(spec: &Spec, name: &str) -> Result<(u32, String)> {
    // The setting is taken from the raw text, in which spaces still separate numbers.
    let text = normalise(&spec.raw);
    let is_only_option = spec.options.first().is_some_and(|option| option.starts_with(name));
    let setting = text.split_once(name).filter(|_| is_only_option);
    let setting =
        setting.map(|(_, setting)| normalise(setting.trim_start_matches([' ', '=', ':'])));
    let setting = setting.filter(|setting| !setting.is_empty()).ok_or_else(|| {
        Error::bad_input(format!("the heap's size must be followed by `,{name}=` and its value"))
    })?;
    Ok((within("the heap", number(spec.size()?)?, 0, LARGEST_HEAP)? as u32, setting))
}
