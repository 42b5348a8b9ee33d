//! Reading a number of bytes, as options take it.

/// `K`, `M` and `G` are powers of 1024, as in Slurm and Docker; `kB`, `MB` and `GB` are powers of 1000.
pub(super) fn parse_bytes(typed: &str) -> Result<u64, String> {
    let is_decimal = typed.trim().ends_with(['b', 'B']);
    let sizes = if is_decimal {
        parse_size::Config::new()
    } else {
        parse_size::Config::new().with_binary()
    };
    sizes
        .parse_size(typed.trim())
        .map_err(|cause| format!("{cause}; write a size such as 512M or 2G"))
}
