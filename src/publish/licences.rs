//! The notices and licences that must go wherever the explorer's WebAssembly modules do.

use spdx::text::LICENSE_TEXTS;

use super::output::File;
use crate::explorer::NOTICES;

const LICENCES: [(&str, &str); 7] = [
    standard("Apache-2.0"),
    standard("BSD-2-Clause"),
    standard("BSD-3-Clause"),
    standard("BSL-1.0"),
    standard("MIT"),
    standard("Unicode-3.0"),
    standard("Zlib"),
];

/// A licence's name and text. It is looked up while compiling, so the program holds no others.
const fn standard(name: &str) -> (&'static str, &'static str) {
    let mut place = 0;
    while !LICENSE_TEXTS[place].0.eq_ignore_ascii_case(name) {
        place += 1;
    }
    LICENSE_TEXTS[place]
}

/// Each licence has a file to itself, so that all fit the least part size.
pub(super) fn files() -> impl Iterator<Item = File> {
    let file = |(name, text): (&str, &str)| {
        File::text(format!("explorer-licence-{name}.txt"), text.to_owned())
    };
    LICENCES.map(file).into_iter().chain([File::text("explorer-notices.txt", NOTICES.to_owned())])
}
