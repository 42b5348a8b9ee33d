//! Limits on memory. That a cap holds for large tables is checked by a script.

use crate::support::Folder;

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_is_heeded() {
    use crate::support::text;

    let folder = Folder::new();
    let words = "generate cram:5x6 --force --json";
    let whole = folder.stdout(words);
    for (limit, threads) in [("-v 90000", 1), ("-v 300000", 12), ("-d 60000", 0)] {
        let limited = folder.run_limited(limit, &format!("{words} --threads {threads}"));
        assert_eq!(text(&limited.stdout), whole, "{limit}: {}", text(&limited.stderr));
    }
    for limit in ["-v 200000", "-d 200000"] {
        let refused = folder.run_limited(limit, "generate divisor:300000000");
        assert_eq!(refused.status.code(), Some(1), "{limit}");
        assert!(text(&refused.stderr).contains("can be used here"), "{}", text(&refused.stderr));
    }
}

#[test]
fn the_memory_that_a_dry_run_expects_would_do_as_a_cap() {
    let folder = Folder::new();
    for spec in ["chomp:4x4", "cram:5x5", "cram:6x6"] {
        let plan = folder.json(&format!("generate {spec} --dry-run"));
        assert!(plan["memory_bytes"].as_u64() >= plan["least_memory_bytes"].as_u64(), "{plan}");
        folder.stdout(&format!("generate {spec} --dry-run --memory {}", plan["memory_bytes"]));
    }
}
