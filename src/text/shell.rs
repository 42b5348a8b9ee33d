//! Commands that are suggested to a user, fit to be pasted into a shell.

use crate::metric::Metric;

/// The text as one word, in quotes if it needs them.
pub(crate) fn shell_word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || ":,.=+-_/".contains(letter)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// What names a table after a command such as `generate`.
pub(crate) fn table_arguments(spec: &str, metric: Metric) -> String {
    let flag =
        if metric == Metric::Outcome { String::new() } else { format!(" --metric {metric}") };
    shell_word(spec) + &flag
}
