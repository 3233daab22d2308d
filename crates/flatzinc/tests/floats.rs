//! Floats that integers determine are solved exactly, and others are refused.

use ferz_flatzinc::{Options, Problem};

const PAIR: &str =
    "var -6..6: a :: output_var; var -6..6: b :: output_var; var float: x; var float: y;
    constraint int2float(a, x); constraint int2float(b, y);";

fn output(source: &str) -> String {
    let (mut options, mut output) = (Options::default(), Vec::new());
    options.all = true;
    Problem::parse(source).unwrap().run(&options, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn each_builtin_has_the_solutions_of_exact_arithmetic() {
    type Meaning = fn(i64, i64) -> bool;
    let cases: [(&str, Meaning); 9] = [
        ("var 0.75..9.0: q; constraint float_div(x, y, q);", |a, b| b != 0 && 4 * a * b >= 3 * b * b),
        ("constraint float_div(x, y, 0.666666666666667);", |a, b| b != 0 && 3 * a == 2 * b),
        ("constraint float_lin_eq([0.1, 0.2], [x, y], 0.3);", |a, b| a + 2 * b == 3),
        ("var bool: r = false; constraint float_lin_lt_reif([0.5, -1.25], [x, y], 1.0, r);", |a, b| 2 * a - 5 * b >= 4),
        (
            "var float: p; var float: q; constraint float_lt(p, q); constraint float_times(x, y, p);
             constraint float_lin_eq([3.0, -1.0], [q, x], 0.5);",
            |a, b| 6 * a * b < 2 * a + 1,
        ),
        (
            "var float: p; var float: q; var float: m; constraint float_div(1.0, x, p);
             constraint float_div(y, 4.0, q); constraint float_max(p, q, m); constraint float_le(m, 0.25);",
            |a, b| !(0..4).contains(&a) && b <= 1,
        ),
        ("var float: s; constraint float_plus(x, 0.5, s); constraint float_abs(s, 2.5);", |a, _| a == 2 || a == -3),
        ("constraint array_float_element(a, [0.5, 2.0, -3.0], y);", |a, b| [(2, 2), (3, -3)].contains(&(a, b))),
        ("constraint array_float_minimum(1.0, [x, y, 1.5]);", |a, b| a.min(b) == 1),
    ];
    for (items, holds) in cases {
        let text = output(&format!("{PAIR} {items} solve satisfy;"));
        let values = text
            .lines()
            .filter_map(|line| line.split_once(" = ")?.1.trim_end_matches(';').parse().ok());
        let mut found: Vec<_> =
            Vec::from_iter(values).chunks(2).map(|pair| (pair[0], pair[1])).collect();
        found.sort_unstable();
        let pairs = (-6..=6).flat_map(|a| (-6..=6).map(move |b| (a, b)));
        assert_eq!(found, Vec::from_iter(pairs.filter(|&(a, b)| holds(a, b))), "{items}");
        assert!(text.ends_with("==========\n"), "{items}");
    }
}

#[test]
fn a_float_can_be_optimised_and_printed() {
    let items =
        "var float: f :: output_var; constraint float_lin_eq([-0.25, 0.5, -1.0], [x, y, f], 0.125);
        constraint int_eq(a, b); solve maximize f;";
    assert!(output(&format!("{PAIR} {items}")).ends_with("f = 1.375;\n----------\n==========\n"));
}

#[test]
fn json_has_floats_too() {
    let source = r#"{"variables": {"a": {"type": "int", "domain": [[1, 9]]}, "x": {"domain": [[6.5, 7.5]], "type": "float"}},
        "constraints": [{"id": "int2float", "args": ["a", "x"]}], "output": ["x"], "solve": {"method": "satisfy"}}"#;
    assert_eq!(output(source), "x = 7.0;\n----------\n==========\n");
}

#[test]
fn a_refusal_says_what_to_change() {
    for (items, words) in [
        (
            "var 0.0..1.0: f; constraint float_le(f, x); solve satisfy;",
            "`f` is a float variable that no integers determine",
        ),
        (
            "var float: f; constraint float_sqrt(x, f); solve satisfy;",
            "`float_sqrt` cannot be worked out exactly",
        ),
        ("var float: f; constraint float_div(x, y, f); solve maximize f;", "use `div`"),
        ("constraint float_le(x, 1e30); solve satisfy;", "no fraction of 64-bit integers"),
        ("constraint int_le(x, 1); solve satisfy;", "`int_le` takes no float variable"),
        ("constraint int_le(a, 1.5); solve satisfy;", "argument 2 must be"),
    ] {
        let message = Problem::parse(format!("{PAIR} {items}")).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
