//! What the benchmarks share: building a baseline, and timing.
//!
//! A benchmark has no use for a result if any step fails, so these functions panic.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// Compiles `benches/baselines/{source}` for this processor, and returns the program's path.
/// `flags` follow the source on the command line, so they may name libraries.
pub fn build_baseline(compiler: &str, source: &str, flags: &[&str]) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/baselines").join(source);
    let benchmark = env::current_exe().expect("the benchmark has a path");
    let program = benchmark.with_file_name(source.file_stem().expect("the source has a name"));
    let mut command = Command::new(compiler);
    run(command.args(["-O3", "-march=native"]).arg(&source).args(flags).arg("-o").arg(&program));
    program
}

/// Runs `command` to its successful end, and returns its standard output, trimmed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

/// What `work` returns, and the wall-clock time that it takes.
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// The process's peak resident memory, where Linux reports it.
pub fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim().trim_end_matches(" kB").parse::<u64>().ok()? * 1024 / 1_000_000)
}

/// The first number among the benchmark's arguments, as in `cargo bench --bench NAME -- 14`.
pub fn number_argument() -> Option<usize> {
    env::args().skip(1).find_map(|argument| argument.parse().ok())
}

/// The manual, so that `cargo test` runs its Rust code.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!(concat!(env!("OUT_DIR"), "/tutorial.md"))]
    mod tutorial {}
    #[doc = include_str!("../../docs/modelling.md")]
    mod modelling {}
    #[doc = include_str!("../../docs/packing.md")]
    mod packing {}
    #[doc = include_str!("../../docs/search.md")]
    mod search {}
    #[doc = include_str!("../../docs/optimising.md")]
    mod optimising {}
    #[doc = include_str!("../../docs/scheduling.md")]
    mod scheduling {}
    #[doc = include_str!("../../docs/routing.md")]
    mod routing {}
    #[doc = include_str!("../../docs/propagators.md")]
    mod propagators {}
    #[doc = include_str!("../../docs/configuring.md")]
    mod configuring {}
    #[doc = include_str!("../../docs/queens.md")]
    mod queens {}
    #[doc = include_str!("../../docs/boards.md")]
    mod boards {}
    #[doc = include_str!("../../docs/comparing.md")]
    mod comparing {}
    #[doc = include_str!("../../docs/puzzles.md")]
    mod puzzles {}
    #[doc = include_str!("../../docs/long-counts.md")]
    mod long_counts {}
}
