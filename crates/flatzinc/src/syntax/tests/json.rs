//! FlatZinc JSON.

use super::{JSON_SAMPLE, TEXT_SAMPLE, assert_refused, meaning, read};
use crate::program::Goal;
use crate::program::Term::Var;

#[test]
fn gives_the_same_program_as_text() {
    assert_eq!(meaning(JSON_SAMPLE), meaning(TEXT_SAMPLE));
    assert_eq!(Some(read(JSON_SAMPLE).calls[1].offset), JSON_SAMPLE.find("int_lin_le"));
}

#[test]
fn keys_come_in_any_order() {
    let mut sections = [
        r#""solve": {"ann": [{"args": ["a"], "id": "f"}], "objective": "z", "method": "minimize"}"#,
        r#""constraints": [{"ann": ["domain"], "args": ["a", "y"], "id": "p"}]"#,
        r#""arrays": {"a": {"new": [{}], "a": ["z"]}}"#,
        r#""variables": {"z": {"rhs": "y", "type": "int"}, "y": {"rhs": "x", "type": "int"},
                         "x": {"domain": [[1, 3]], "type": "int"}}"#,
        r#""output": ["z"], "new": null"#,
    ];
    let expected = meaning(
        "var 1..3: x; var int: z :: output_var = x; constraint p([x], x) :: domain;
         solve :: f([x]) minimize x;",
    );
    for _ in 0..sections.len() {
        sections.rotate_left(1);
        for _ in 0..2 {
            sections.reverse();
            assert_eq!(meaning(&format!("{{{}}}", sections.join(","))), expected);
        }
    }
}

#[test]
fn escapes_in_names_are_decoded() {
    let program = read(
        r#"{"constraints": [{"id": "é\u00e9\ud83d\ude00\"\\\/\t.", "args": []}],
            "solve": {"method": "satisfy"}}"#,
    );
    assert_eq!(program.predicates, ["éé😀\"\\/\t."]);
}

#[test]
fn a_long_chain_of_aliases_resolves() {
    let link = |index| format!(r#""x{index}": {{"type": "int", "rhs": "x{}"}},"#, index + 1);
    let links: String = (0..50_000).map(link).collect();
    let program = read(&format!(
        r#"{{"variables": {{{links} "x50000": {{"type": "int"}}}},
            "solve": {{"method": "minimize", "objective": "x0"}}}}"#
    ));
    assert_eq!(program.goal, Goal::Minimize(Var(0)));
}

#[test]
fn points_at_each_mistake() {
    for (members, words) in [
        (r#""variables": {^"f": {"domain": [[0.5, 1], [2, 3]], "type": "float"}}"#, "no range"),
        (r#""variables": {^"s": {"type": "set of int"}}"#, "`s` is a set variable"),
        (r#""variables": {"x": {"type": ^"integer"}}"#, "found `integer`"),
        (r#""variables": {"x": ^{}}"#, r#"needs the key "type""#),
        (r#""variables": {"x": {"type": "int"}, ^"x": {"type": "int"}}"#, "declared twice"),
        (r#""variables": {"x": {"type": "int", "rhs": ^"x"}}"#, "defined as itself"),
        (r#""variables": {"x": {"type": "int", "rhs": ^"y"}}"#, "`y` is not declared"),
        (r#""variables": {^"x": {"type": "int", "rhs": true}}"#, "is given a Boolean"),
        (r#""variables": {"x": {"type": "int", "domain": [^1, 3]}}"#, "expected `[`"),
        (r#""variables": {"x": {"type": "int", "domain": ^[[1, 2.5]]}}"#, "does not fit"),
        (r#""variables": {"x": {"type": "int", "domain": ^[[0, 2000000000000000000]]}}"#, "limit"),
        (r#""constraints": [{"id": "p", "args": [[^[1]]]}]"#, "cannot contain an array"),
        (r#""constraints": [{"id": "p", "args": [^{"string": ""}]}]"#, "only in an annotation"),
        (r#""constraints": [{"id": "p", "args": [^99999999999999999999]}]"#, "too large"),
        (r#""constraints": [^{"id": "p"}]"#, r#"needs the key "args""#),
        (r#""constraints": [^{"args": []}]"#, r#"needs the key "id""#),
        (r#""constraints": [], ^"constraints": []"#, "given twice"),
        (r#""output": [^"\q"]"#, "escape"),
        (r#""output": [] ^"solve": {}"#, "expected `,` or `}`"),
        (r#""solve": ^{"method": "minimize"}"#, r#"needs the key "objective""#),
        (r#""solve": {"method": ^"min"}"#, "found `min`"),
    ] {
        assert_refused(&format!("{{{members}}}"), words);
    }
    assert_refused(" ^{}", r#"needs the key "solve""#);
    assert_refused("{} ^{}", "expected the end of the file");
    assert_refused(r#"{"output": [^"#, "the file ends here");
}
