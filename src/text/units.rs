//! Figures as people read them.

/// `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1.23 MB`.
pub(crate) fn bytes(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        _ => in_units(bytes as f64 / 1e3, &["kB", "MB", "GB", "TB", "PB", "EB"], 2),
    }
}

/// `1.2 billion`.
pub(crate) fn rounded(number: f64) -> String {
    match number {
        1e6.. => in_units(number / 1e6, &["million", "billion", "trillion"], 1),
        _ => grouped(number as u64),
    }
}

/// So many of the first unit, each of the others being a thousand of the one before. The unit is
/// chosen after rounding, so that only the last can come with a figure of 1000 or more.
fn in_units(count: f64, units: &[&str], decimals: usize) -> String {
    let figure = format!("{count:.decimals$}");
    match units {
        [_, larger @ ..] if !larger.is_empty() && figure.find('.') > Some(3) => {
            in_units(count / 1e3, larger, decimals)
        }
        _ => format!("{figure} {}", units[0]),
    }
}

/// `0.25 s`, `42 s`, `3.5 min`, `2.1 h` or `12 days`.
pub(crate) fn duration(seconds: f64) -> String {
    // Each form ends where its figure would round up to the start of the next.
    match seconds {
        ..9.995 => format!("{seconds:.2} s"),
        ..119.5 => format!("{seconds:.0} s"),
        ..7197.0 => format!("{:.1} min", seconds / 60.0),
        ..172_620.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{} days", rounded((seconds / 86_400.0).round())),
    }
}

/// Such as `1 row` or `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_rounds_up_takes_the_next_unit() {
        for (written, expected) in [
            (bytes(999), "999 B"),
            (bytes(1000), "1.00 kB"),
            (bytes(999_994), "999.99 kB"),
            (bytes(999_999), "1.00 MB"),
            (bytes(999_999_999_999), "1.00 TB"),
            (bytes(u64::MAX), "18.45 EB"),
            (rounded(999_999.9), "999,999"),
            (rounded(999.94e6), "999.9 million"),
            (rounded(999.96e6), "1.0 billion"),
            (rounded(2.5e15), "2500.0 trillion"),
            (duration(9.999), "10 s"),
            (duration(119.9), "2.0 min"),
            (duration(7199.0), "2.0 h"),
            (duration(172_799.0), "2 days"),
            (duration(2.9 * 86_400.0), "3 days"),
        ] {
            assert_eq!(written, expected);
        }
    }
}
