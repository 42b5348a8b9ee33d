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
    match bytes.max(1).ilog(1000) {
        0 => format!("{bytes} B"),
        power => {
            let prefix = ["k", "M", "G", "T", "P", "E"][power as usize - 1];
            format!("{:.2} {prefix}B", bytes as f64 / 1000_f64.powi(power as i32))
        }
    }
}

/// `1.2 billion`.
pub(crate) fn rounded(number: f64) -> String {
    let scales = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];
    match scales.into_iter().find(|&(scale, _)| number >= scale) {
        Some((scale, name)) => format!("{:.1} {name}", number / scale),
        None => grouped(number as u64),
    }
}

/// `0.25 s`, `42 s`, `3.5 min`, `2.1 h` or `12 days`.
pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{seconds:.2} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{} days", rounded(seconds / 86_400.0)),
    }
}
