//! What `ferz queens` prints, and its exit statuses.

use std::collections::BTreeSet;

use crate::{assert_transcript, ferz, transcript};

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
        "ferz queens solve 12 --seed 1 --format list",
        "ferz queens solve 3 --seed 1",
        "ferz queens solve 7 --rule toroidal --format list",
        "ferz queens solve 99999999 --rule toroidal",
        "ferz queens solve 10 --rule knight --format list",
        "ferz queens solve 9 --rule knight",
        "ferz queens solve 4 --format svg",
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
        "ferz queens all 5 --unique --format list",
        "ferz queens all 10 --rule knight --format list",
        "ferz queens all 10 --format svg --limit 1 --solver join",
        "ferz queens all 11 --format svg",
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
        "ferz queens count 13 --rule toroidal",
        "ferz queens count 12 --rule knight --unique",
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
        "ferz queens solve 4096 --solver csp --time-limit 0.01",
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
        "ferz queens solve 200000001",
        "ferz queens solve 8 --seed -1",
        "ferz queens solve 8 --seed 1 --solver bitmask",
        "ferz queens count 8 --rule knight --solver simd",
        "ferz queens count 8 --rule knight --shard 1/2",
        "ferz queens count 8 --solver fast",
        "ferz queens count 8 --threads 0",
        "ferz queens count 8 --time-limit -1",
        "ferz queens count 8 --time-limit nan",
        "ferz queens all 8 --limit 0",
        "ferz queens compare 9..8",
        "ferz queens compare 8..33",
        "ferz queens trace 33",
        "ferz queens trace 4 -o no/such/folder",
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
        "ferz queens merge -h",
        "ferz queens complete -h",
        "ferz queens check -h",
        "ferz queens compare -h",
        "ferz queens trace -h"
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
    assert!(text.contains("! solver: formula\n"), "{text}");
}

#[test]
fn stats_go_to_standard_error() {
    let text = transcript(&["ferz queens count 4 --solver scan --stats"]);
    assert!(text.contains("\n2\n! solver: scan\n! nodes: 16\n! failures: 4\n! time: "), "{text}");
}

#[test]
fn complete() {
    assert_transcript!([
        "ferz queens complete - --size 8 <<< b4 d5",
        "ferz queens complete - --size 8 --count <<< b4 d5",
        "ferz queens complete - --format json <<< .x..\n....\n....\n....",
        "ferz queens complete - <<< .xx.\n....\n....\n....",
        "ferz queens complete - --size 8 <<< b4 d6",
        "ferz queens complete - --size 8 --count <<< b4 d6",
        "ferz queens complete - --size 10 --rule knight <<< b4 d5",
        "ferz queens complete - --size 100 --count --time-limit 0.05 <<< b4 d5",
        "ferz queens complete - --size 5000 <<< b4 d5",
        "ferz queens complete - <<< b4 d5",
        "ferz queens complete - <<< ...\n..\n...",
        "ferz queens complete missing.txt",
    ]);
}

#[test]
fn check() {
    assert_transcript!([
        "ferz queens check - <<< 2 4 1 3",
        "ferz queens check - <<< 1 3 0 2\n0 2 1 3\n0 2 0 3",
        "ferz queens check - --rule toroidal <<< 2 4 1 3",
        "ferz queens check - <<< QQ\n..",
        "ferz queens check - --size 8 <<< a8",
        "ferz queens check - <<< 2 4 1 3\n2 4 1 9\n3 1 4 2",
        "ferz queens check - <<< ",
    ]);
}

#[test]
fn every_printed_form_passes_the_check() {
    for format in ["board", "list", "json", "svg"] {
        for (command, boards) in [("solve 70", 1), ("solve 1", 1), ("all 6", 4)] {
            let printed = ferz(&format!("queens {command} --format {format}"), b"").stdout;
            let verdicts = ferz("queens check -", &printed).stdout;
            assert_eq!(verdicts, "valid\n".repeat(boards).as_bytes(), "{command} as {format}");
        }
    }
}

#[test]
fn other_encodings_are_read() {
    let units = || "# Échiquier\r\n2 4 1 3\r\n".encode_utf16();
    let little: Vec<u8> = [0xFEFF].into_iter().chain(units()).flat_map(u16::to_le_bytes).collect();
    let big = [0xFEFF].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect();
    let latin = units().map(|unit| unit as u8).collect();
    for bytes in [little, big, latin] {
        assert_eq!(ferz("queens check -", &bytes).stdout, b"valid\n");
    }
    let unmarked: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    assert_eq!(ferz("queens check -", &unmarked).status.code(), Some(2));
}

#[test]
fn a_comparison_has_every_solver_and_marks_those_without_a_count() {
    let rows = |arguments: &str| {
        let output = ferz(&format!("queens compare {arguments} --format json"), b"");
        (
            output.status.code(),
            serde_json::from_slice::<Vec<serde_json::Value>>(&output.stdout).unwrap(),
        )
    };
    let (status, small) = rows("5..6");
    assert_eq!((status, small.len()), (Some(0), 18));
    let solvers = "scan flags bitmask csp-listing csp-sharing csp-symmetry csp simd join";
    for (row, solver) in small.iter().zip(solvers.split(' ').cycle()) {
        assert_eq!(
            (&row["solver"], &row["count"]),
            (&solver.into(), &if row["n"] == 5 { 10 } else { 4 }.into())
        );
        assert_eq!(row["nodes"].is_null(), solver == "join");
        assert!(row["speed"].as_f64() > Some(0.0));
    }
    let (status, large) = rows("24..25 --time-limit 0.01");
    assert_eq!(status, Some(3));
    assert!(
        large.iter().all(|row| row["status"] == if row["n"] == 24 { "timeout" } else { "skipped" }
            && row["count"].is_null())
    );

    let (_, starved) = rows("30 --time-limit 0.01 --threads 1024");
    assert_eq!(starved.len(), 9);

    let table = String::from_utf8(ferz("queens compare 4", b"").stdout).unwrap();
    assert_eq!(
        table.lines().map(|line| line.chars().count()).collect::<Vec<_>>(),
        [70; 10],
        "{table}"
    );
    let chart = String::from_utf8(ferz("queens compare 4..5 --format svg", b"").stdout).unwrap();
    assert_eq!(chart.matches("<circle class=\"done\"").count(), 12);
}

#[test]
fn completions_know_the_commands_and_their_values() {
    for shell in ["bash", "zsh", "fish"] {
        let script = String::from_utf8(ferz(&format!("completions {shell}"), b"").stdout).unwrap();
        assert!(
            ["nonogram", "compare", "toroidal"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
}
