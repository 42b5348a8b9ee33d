//! Text of any length, fitted into a picture.

use super::picture::{Picture, text_width};
use super::style::Style;

pub(super) const LINE_LETTERS: usize = 60;
const MOST_LINES: usize = 60;

/// At most so many letters, and then dots.
pub(super) fn shortened(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl Picture {
    /// Adds centred lines at the foot, broken at a space where there is one.
    pub(super) fn caption(&mut self, style: &str, mut text: &str) {
        let height = Style::named(style).font_size * 3 / 2;
        for number in 1..=MOST_LINES {
            let end = match text.char_indices().nth(LINE_LETTERS) {
                Some((end, _)) if number < MOST_LINES => {
                    text[..end].rfind(' ').map_or(end, |it| it + 1)
                }
                _ => text.len(),
            };
            let line = shortened(text[..end].trim_end(), LINE_LETTERS);
            self.widen(text_width(style, &line) + 16);
            self.text(style, [self.size[0] / 2, self.size[1] + height / 2 - 4], line);
            self.size[1] += height;
            text = &text[end..];
            if text.is_empty() {
                break;
            }
        }
    }
}
