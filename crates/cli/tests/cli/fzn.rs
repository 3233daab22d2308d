//! What `ferz fzn` prints, and its exit statuses.

use std::io::Write;
use std::process::{Child, Command, Stdio};

macro_rules! assert_snapshot {
    ($text:expr) => {
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!($text) })
    };
}

const PAIRS: &str = "var 1..3: x; var 1..3: y; var 0..9: hidden; var bool: b :: output_var;
array [1..4] of var int: xs :: output_array([0..1, 1..2]) = [x, y, 7, x];
constraint int_lt(x, y); constraint int_eq_reif(x, 1, b);";

/// Pigeons that do not fit their holes but for the last, so the search never ends. Each numbers the holes
/// from its own place, or presolve would see through it.
fn endless() -> String {
    let names: Vec<String> = (0..40).map(|pigeon| format!("p{pigeon}")).collect();
    let pigeons = (0..40).map(|a| {
        format!(
            "var {}..{}: p{a}; constraint int_lin_le([1, -1], [p{a}, last], {a});",
            a + 1,
            a + 40
        )
    });
    let pairs = (0..40).flat_map(|a| {
        (0..a).map(move |b| format!("constraint int_lin_ne([1, -1], [p{a}, p{b}], {});", a - b))
    });
    format!(
        "var 1..40: last :: output_var; {} solve :: int_search([{}], input_order, indomain_min, complete) minimize last;",
        pigeons.chain(pairs).collect::<String>(),
        names.join(",")
    )
}

fn start(flags: &str, source: &str) -> Child {
    let mut ferz = Command::new(env!("CARGO_BIN_EXE_ferz"));
    ferz.arg("fzn").args(flags.split_whitespace()).arg("-");
    let mut child =
        ferz.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child
}

fn finish(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let errors: String = errors.lines().map(|line| format!("! {line}\n")).collect();
    format!("{out}{errors}[{}]\n", output.status.code().unwrap())
}

fn transcript(runs: &[(&str, &str, &str)]) -> String {
    let run = |&(flags, model, rest): &(&str, &str, &str)| {
        format!("$ {flags} {rest}\n{}\n", finish(start(flags, &format!("{model}\n{rest}"))))
    };
    runs.iter().map(run).collect()
}

#[test]
fn solutions_and_status_lines() {
    assert_snapshot!(transcript(&[
        ("", PAIRS, "solve :: int_search([y, x], input_order, indomain_max, complete) satisfy;"),
        (
            "-a",
            PAIRS,
            "solve :: int_search([hidden, x, y], input_order, indomain_min, complete) satisfy;"
        ),
        (
            "-n 2",
            PAIRS,
            "solve :: seq_search([bool_search([b], input_order, indomain_min, complete)]) satisfy;"
        ),
        ("-f -p 2 -r -7", PAIRS, "solve maximize x;"),
        (
            "-i",
            PAIRS,
            "solve :: restart_luby(5) :: int_search([x, y], magic, indomain, complete) :: spell maximize x;"
        ),
        ("-a", PAIRS, "constraint int_lt(y, x); solve satisfy;"),
        ("", "var int: x :: output_var;", "solve maximize x;"),
        ("", "var 0..9223372036854775807: x :: output_var;", "solve maximize x;"),
        (
            "-a",
            "",
            r#"{"variables": {"x": {"type": "int", "domain": [[4, 5]]}}, "arrays": {"xs": {"a": ["x", 1]}}, "constraints": [], "output": ["xs"], "solve": {"method": "satisfy"}}"#
        ),
    ]));
}

#[test]
fn bad_input() {
    assert_snapshot!(transcript(&[
        ("", "var 1..3: x;", "constraint magic(x); solve satisfy;"),
        ("", "var 1..3: x;", "constraint int_lt(x); solve satisfy;"),
        ("", "var 1..3: x;", "constraint bool_not(x, x); solve satisfy;"),
        ("", "var 1..3: x;", "constraint int_lin_le([1, 2], [x], 0); solve satisfy;"),
        (
            "",
            "var 1..3: x;",
            "constraint int_times(x, 4000000000000000000, 9223372036854775807); constraint int_max(x, x, 9223372036854775807); solve satisfy;"
        ),
        ("", "var 1..3: x;", "constraint ferz_regular([x], 1, 1, [2], 1, {1}); solve satisfy;"),
        ("", "var 1..3: x;", "constraint int_lt(x, y); solve satisfy;"),
        ("", "var 0.0..1.0: x;", "solve satisfy;"),
        ("-p 99999", "", "solve satisfy;"),
        ("", "", ""),
    ]));
}

#[test]
fn a_time_limit_prints_the_best_so_far() {
    assert_eq!(finish(start("-t 1000", &endless())), "last = 40;\n----------\n[0]\n");
    assert_eq!(
        finish(start("-t 50", &endless().replace("1..40: last", "1..39: last"))),
        "=====UNKNOWN=====\n[0]\n"
    );
}

#[cfg(unix)]
#[test]
fn a_signal_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader};

    let mut child = start("-v", &endless());
    let mut errors = BufReader::new(child.stderr.take().unwrap());
    errors.read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(1000));
    super::process::send("TERM", &child);
    assert_eq!(finish(child), "last = 40;\n----------\n[0]\n");
}

#[test]
fn the_log_names_who_found_each_solution() {
    let text = finish(start("-v", &format!("{PAIRS} solve minimize y;")));
    assert!(text.contains("objective 2  bound 2  gap 0.00%  solution by fixed\n"), "{text}");
}

#[test]
fn statistics_follow_the_status_line() {
    let text = finish(start("-s", &format!("{PAIRS} solve minimize y;")));
    assert!(
        text.contains("==========\n%%%mzn-stat: objective=2\n%%%mzn-stat: objectiveBound=2\n"),
        "{text}"
    );
    assert!(text.ends_with("%%%mzn-stat-end\n[0]\n"), "{text}");
}

#[test]
fn a_count_is_of_distinct_outputs_and_its_shards_add_up() {
    let count = |flags: &str, source: &str| finish(start(&format!("--count {flags}"), source));
    let pairs = format!("{PAIRS} solve minimize x;");
    assert_eq!(count("-p 2", &pairs), "3\n[0]\n");
    let share = |index| {
        count(&format!("--shard {index}/2"), &pairs).lines().next().unwrap().parse::<u64>().unwrap()
    };
    assert_eq!(share(1) + share(2), 3);

    let digits: String =
        (0..30).map(|place| format!("var 0..9: d{place} :: output_var;")).collect();
    assert_eq!(
        count("", &format!("{digits} solve satisfy;")),
        format!("1{}\n[0]\n", "0".repeat(30))
    );
    assert!(
        count("", "var int: x :: output_var; solve satisfy;")
            .starts_with("=====UNKNOWN=====\n! warning")
    );
}
