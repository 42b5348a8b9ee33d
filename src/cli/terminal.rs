//! Making text fit for a terminal.

use textwrap::{Options, WordSplitter};

const WIDTH: usize = 100;

/// Text that may come from a user's file, with nothing left in it that could drive a terminal.
pub(super) fn visible(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// `text` filled to the right of `label`. No line ends within a word, so a flag or a move stays whole.
pub(super) fn filled(label: &str, text: &str) -> String {
    let indent = " ".repeat(label.len());
    let layout = Options::new(WIDTH).initial_indent(label).subsequent_indent(&indent);
    visible(&textwrap::fill(text, layout.word_splitter(WordSplitter::NoHyphenation)))
}
