//! What `ferz queens` prints, and its exit statuses.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use insta::assert_snapshot;

macro_rules! assert_transcript {
    ($lines:expr) => {
        insta::with_settings!({ omit_expression => true }, { assert_snapshot!(transcript(&$lines)) })
    };
}

/// Runs each line, which may begin with `FERZ_SIMD=…`, and records it as a terminal would.
fn transcript(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let mut words = line.split(' ').peekable();
        let cap = words.next_if(|word| word.contains('=')).and_then(|word| word.split_once('='));
        let mut ferz = Command::new(env!("CARGO_BIN_EXE_ferz"));
        let output = ferz.env_clear().envs(cap).args(words.skip(1)).output().unwrap();
        write!(text, "$ {line}\n{}", String::from_utf8(output.stdout).unwrap()).unwrap();
        for error in String::from_utf8(output.stderr).unwrap().lines() {
            writeln!(text, "{}", format!("! {error}").trim_end()).unwrap();
        }
        writeln!(text, "[{}]\n", output.status.code().unwrap()).unwrap();
    }
    text
}

#[test]
fn solve() {
    assert_transcript!([
        "ferz queens solve 8",
        "ferz queens solve 8 --format list --solver scan",
        "ferz queens solve 4 --format json",
        "ferz queens solve 0",
        "ferz queens solve 0 --format json",
        "ferz queens solve 1",
        "ferz queens solve 2",
        "ferz queens solve 3 --format json",
        "ferz queens solve 3 --solver csp",
    ]);
}

#[test]
fn all() {
    assert_transcript!([
        "ferz queens all 4",
        "ferz queens all 4 --format json",
        "ferz queens all 6 --format list --limit 100",
        "ferz queens all 6 --format list --solver csp",
        "ferz queens all 14 --format list --limit 3 --threads 2",
        "ferz queens all 5 --format json --limit 1",
        "ferz queens all 0 --format list",
        "ferz queens all 0 --format json",
        "ferz queens all 3",
        "ferz queens all 3 --format json",
    ]);
}

#[test]
fn count() {
    assert_transcript!([
        "ferz queens count 0",
        "ferz queens count 3",
        "ferz queens count 8 --solver flags",
        "ferz queens count 8 --solver csp --threads 2",
        "ferz queens count 8 --unique",
        "ferz queens count 8 --time-limit 1e300",
        "FERZ_SIMD=avx512 ferz queens count 12",
        "FERZ_SIMD=avx2 ferz queens count 12",
        "FERZ_SIMD=portable ferz queens count 12 --threads 3",
    ]);
}

#[test]
fn time_limits() {
    assert_transcript!([
        "ferz queens count 31 --time-limit 0.2",
        "ferz queens count 30 --unique --time-limit 0",
        "ferz queens solve 64 --solver bitmask --time-limit 0.05",
        "ferz queens solve 4096 --time-limit 0.01",
        "ferz queens all 64 --format json --time-limit 0.05",
        "ferz queens all 64 --format json --time-limit 0",
    ]);
}

#[test]
fn bad_input() {
    assert_transcript!([
        "ferz queens count -1",
        "ferz queens count eight",
        "ferz queens count 33",
        "ferz queens count 99999999999999999999999",
        "ferz queens all 65 --format json",
        "ferz queens solve 65 --solver bitmask",
        "ferz queens solve 4097 --format board",
        "ferz queens solve 8.5",
        "ferz queens count 8 --solver fast",
        "ferz queens count 8 --threads 0",
        "ferz queens count 8 --time-limit -1",
        "ferz queens count 8 --time-limit nan",
        "ferz queens all 8 --limit 0",
        "FERZ_SIMD=sse ferz queens count 8",
    ]);
}

#[test]
fn help() {
    assert_transcript!([
        "ferz --help",
        "ferz queens --help",
        "ferz queens solve -h",
        "ferz queens all -h",
        "ferz queens count -h",
        "ferz queens merge -h"
    ]);
}

#[test]
fn boards_beyond_64_are_listed_unless_a_drawing_is_asked_for() {
    let queens_drawn = |line| transcript(&[line]).matches('Q').count();
    assert_eq!(queens_drawn("ferz queens solve 64"), 64);
    assert_eq!(queens_drawn("ferz queens solve 65 --format board"), 65);
    assert_eq!(queens_drawn("ferz queens solve 65 --format json"), 65);

    let text = transcript(&["ferz queens solve 65 --stats"]);
    let columns = text.lines().nth(1).unwrap().split(' ').map(|column| column.parse().unwrap());
    assert_eq!(columns.collect::<BTreeSet<usize>>(), (1..=65).collect());
    assert!(text.contains("! solver: csp\n"), "{text}");
}

#[test]
fn stats_go_to_standard_error() {
    let text = transcript(&["ferz queens count 4 --solver scan --stats"]);
    assert!(text.contains("\n2\n! solver: scan\n! nodes: 16\n! failures: 4\n! time: "), "{text}");
}
