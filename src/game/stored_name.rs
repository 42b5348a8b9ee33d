//! The names that tables are stored under, where a spec is too long or names a file.

const LONGEST_PLAIN: usize = 100;

/// The spec itself if it is short, and otherwise the game's name with a digest of the spec.
pub(crate) fn stored_name(spec: String) -> String {
    match spec.split_once(':') {
        Some((game, _)) if spec.len() > LONGEST_PLAIN => {
            digest_name(game, blake3::hash(spec.as_bytes()))
        }
        _ => spec,
    }
}

pub(crate) fn digest_name(game: &str, digest: blake3::Hash) -> String {
    format!("{game}:{}", &digest.to_hex()[..32])
}
