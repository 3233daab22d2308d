//! Text FlatZinc.

use ferz_csp::{Consistency, Domain};

use super::{TEXT_SAMPLE, array, assert_refused, atom, calls, meaning, read, set};
use crate::program::Term::{Bool, Float, Int, Var};
use crate::program::{Annotation, Goal, Output, Variable};

#[test]
fn reads_every_part_of_a_model() {
    let program = read(TEXT_SAMPLE);
    let variable = |domain, is_bool, is_introduced| Variable { domain, is_bool, is_introduced };
    let variables = [
        variable(Some((1..=9).into()), false, false),
        variable(Some([1, 2, 7].into()), false, true),
        variable(Some((0..=1).into()), true, true),
        variable(None, false, false),
    ];
    assert_eq!(program.variables, variables);

    let expected_calls = [
        ("set_in", vec![Var(0), set(2..=5)]),
        ("int_lin_le", vec![array([Int(2), Int(-3)]), array([Var(0), Var(1)]), Int(16)]),
        ("set_in_reif", vec![Var(1), set([1, 2, 4]), Var(2)]),
        ("bool_clause", vec![array([Var(2), Bool(true)]), array([])]),
    ];
    assert_eq!(calls(&program), expected_calls);
    let strengths: Vec<_> = program.calls[1..].iter().map(|call| call.consistency).collect();
    assert_eq!(strengths, [Consistency::Domain, Consistency::Default, Consistency::Bounds]);
    assert_eq!(Some(program.calls[1].offset), TEXT_SAMPLE.find("int_lin_le"));

    let all = array([Var(0), Var(1), Int(4)]);
    let output = |name: &str, value, dimensions| Output { name: name.into(), value, dimensions };
    let outputs = [
        output("x", Var(0), vec![]),
        output("alias", Var(0), vec![]),
        output("all", all.clone(), vec![(0, 0), (1, 3)]),
    ];
    assert_eq!(program.outputs, outputs);

    let call = |name: &str, arguments| Annotation::Call(name.into(), arguments);
    let term = Annotation::Term;
    let steps = vec![
        call("int_search", vec![term(all), atom("first_fail"), atom("indomain_min")]),
        call("note", vec![atom(""), term(set(1..=2)), term(array([Var(3), Int(1)]))]),
    ];
    let search = [
        call("seq_search", vec![Annotation::List(steps)]),
        call("restart_geometric", vec![term(Float(1.5)), term(Int(100))]),
    ];
    assert_eq!(program.search, search);
    assert_eq!(program.goal, Goal::Maximize(Var(0)));
}

#[test]
fn layout_does_not_matter() {
    for variant in [
        TEXT_SAMPLE.replace('\n', "\r\n"),
        TEXT_SAMPLE.replace('\n', "\r"),
        TEXT_SAMPLE.replace(' ', "\t\u{A0}"),
        TEXT_SAMPLE.replace(", ", " /* ; \n */,% é\n"),
        TEXT_SAMPLE.replace(" :: ", "::").replace("..", " .. "),
        TEXT_SAMPLE.trim_end().trim_end_matches(';').to_owned(),
    ] {
        assert_eq!(meaning(&variant), meaning(TEXT_SAMPLE), "{variant}");
    }
}

#[test]
fn invalid_bytes_may_be_in_comments_and_strings_only() {
    read("% caf\u{FFFD}\nsolve :: note(\"\u{FFFD}\") satisfy;");
    assert_refused("var int: caf^\u{FFFD};", "not valid text");
}

#[test]
fn reads_every_form_of_integer() {
    let program = read(
        "constraint p(0x1F, -0xe, 0o17, 007, +3, -9223372036854775808, 9223372036854775807);
         solve satisfy;",
    );
    assert_eq!(program.arguments, [31, -14, 15, 7, 3, i64::MIN, i64::MAX].map(Int));
}

#[test]
fn unbounded_ends_become_the_limits_of_i64() {
    for (domain, expected) in [
        ("-infinity..5", Domain::from(-i64::MAX..=5)),
        ("0..infinity", (0..=i64::MAX).into()),
        ("-9223372036854775808..9223372036854775807", (i64::MIN..=i64::MAX).into()),
        ("-9223372036854775807..0", (-i64::MAX..=0).into()),
        ("3..1", Domain::default()),
        ("{}", Domain::default()),
    ] {
        let program = read(&format!("var {domain}: x; solve satisfy;"));
        assert_eq!(program.variables[0].domain, Some(expected), "{domain}");
    }
}

#[test]
fn an_array_creates_its_variables_or_restricts_its_elements() {
    let program = read(
        "array [1..2] of var 1..3: xs :: output_array([1..2]);
         constraint int_lt(xs[1], xs[2]);
         array [1..2] of var 2..2: ys = [xs[2], 7];
         array [1..0] of var int: none :: output_array([1..0, 5..9]) = [];
         solve satisfy",
    );
    assert_eq!(program.variables.len(), 2);
    let expected = [
        ("int_lt", vec![Var(0), Var(1)]),
        ("set_in", vec![Var(1), set([2])]),
        ("set_in", vec![Int(7), set([2])]),
    ];
    assert_eq!(calls(&program), expected);
    assert_eq!(program.predicates, ["int_lt", "set_in"]);
    assert_eq!(program.outputs[1].dimensions, [(1, 0), (5, 9)]);
}

#[test]
fn parameters_and_quoted_names_resolve() {
    let program = read(
        "set of int: S = 2..4; par int: n = 3; bool: yes = true; float: rate = 2;
         var S: 'a b' :: output_var; var set of int: fixed = {1};
         solve :: restart(rate) minimize 'a b';
         constraint p(S, n, yes, fixed);",
    );
    assert_eq!(program.variables[0].domain, Some((2..=4).into()));
    assert_eq!(program.outputs[0].name, "'a b'");
    assert_eq!(program.arguments, [set(2..=4), Int(3), Bool(true), set([1])]);
    assert_eq!(
        program.search,
        [Annotation::Call("restart".into(), vec![Annotation::Term(Int(2))])]
    );
}

#[test]
fn refuses_sets_of_floats_and_set_variables() {
    assert_refused("var {0.5, 1.5}: ^f;", "`f` is a float variable whose domain is no range");
    assert_refused("constraint p(^1.0..1e3);", "Ferz solves integer and Boolean models");
    assert_refused("var set of 1..3: ^s;", "`s` is a set variable; flatten the model with Ferz's");
}

#[test]
fn points_at_each_mistake() {
    for (marked, words) in [
        ("^ \n", "the file is empty"),
        ("var int: x;^\n", "expected a solve item"),
        ("constraint p(1,^", "the file ends here"),
        ("solve satisfy; ^solve satisfy;", "only one solve item"),
        ("solve ^maximise x;", "found `maximise`"),
        ("solve minimize ^[1];", "the objective must be"),
        ("var int: x ^var int: y;", "expected `;`, found `var`"),
        ("var int: x; var bool: ^x;", "`x` is declared twice"),
        ("var int: ^true;", "cannot be declared"),
        ("constraint p(^y);", "`y` is not declared"),
        ("var int: x = ^x;", "`x` is not declared"),
        ("int: ^n;", "needs a value"),
        ("var bool: ^b = 1;", "is given an integer"),
        ("var int: x; int: ^n = x;", "is given a variable"),
        ("var bool: b; array [1..1] of var int: ^a = [b];", "is given a Boolean variable"),
        ("array [1..3] of int: ^a = [1, 2];", "has length 3, but its value has length 2"),
        ("array [^0..1] of int: a = [1, 2];", "must start at 1"),
        ("array [1..2] of var int: ^a :: output_array([1..3]);", "does not fit"),
        ("array [1..2] of var int: a; constraint p(a[^0]);", "indices 1..2, but not 0"),
        ("array [1..2] of var int: a; constraint p([^a]);", "cannot contain an array"),
        ("int: n = 1; constraint p(^n[1]);", "is not an array"),
        ("constraint p(^12abc);", "`12abc` is not a number"),
        ("constraint p(^0x);", "is not a number"),
        ("constraint p(^9223372036854775808);", "to 9223372036854775807"),
        ("var ^0..1152921504606846977: x;", "..1152921504606846976"),
        ("var ^2000000000000000000..infinity: x;", "reaches 2000000000000000000"),
        ("var ^{9223372036854775807}: x;", "the limit for a variable"),
        ("constraint p(1) :: note(^\"oops);\nsolve satisfy;", "never closed"),
        ("constraint p(1) :: note([1^);", "expected `]`, found `)`"),
        ("solve satisfy; ^/* oops", "this comment is never closed"),
        ("^include \"globals.mzn\";", "if this is a MiniZinc model"),
        ("int: n = 3; var 1..^n: x;", "if this is a MiniZinc model"),
        ("var int: x; constraint x ^> 1;", "if this is a MiniZinc model"),
        ("^\0", "the character U+0000"),
    ] {
        assert_refused(marked, words);
    }
}
