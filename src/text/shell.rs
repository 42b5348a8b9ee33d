//! Commands that are suggested to a user, fit to be pasted into a shell.

use crate::metric::Metric;

/// The text as one word, in quotes if it needs them.
pub(crate) fn shell_word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || ":,.=+-_/".contains(letter)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// What follows the program's name to generate a table.
pub(crate) fn generate_command(spec: &str, metric: Metric) -> String {
    let flag =
        if metric == Metric::Outcome { String::new() } else { format!(" --metric {metric}") };
    format!("generate {}{flag}", shell_word(spec))
}
