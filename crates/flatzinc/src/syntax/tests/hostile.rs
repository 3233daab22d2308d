//! Files that are damaged, or that test the limits.

use super::{JSON_SAMPLE, TEXT_SAMPLE, assert_refused, read};
use crate::syntax::parse;

#[test]
fn every_truncated_file_is_refused() {
    for sample in [TEXT_SAMPLE, JSON_SAMPLE] {
        for length in 0..sample.trim_end().trim_end_matches(';').len() {
            let fault = parse(&sample[..length]).expect_err(&sample[..length]);
            assert!(fault.offset <= length);
        }
    }
}

#[test]
fn a_stray_character_anywhere_leaves_the_fault_on_a_boundary() {
    for sample in [TEXT_SAMPLE, JSON_SAMPLE] {
        for stray in ["é", "\\é", "\"", "'", "[", "}", "-", "/*", "\0"] {
            for place in 0..sample.len() {
                let damaged = [&sample[..place], stray, &sample[place..]].concat();
                if let Err(fault) = parse(&damaged) {
                    assert!(damaged.is_char_boundary(fault.offset), "{fault:?} in {damaged}");
                }
            }
        }
    }
}

#[test]
fn nesting_stops_at_100_levels() {
    for (before, open, close, after) in [
        ("solve :: ", "f(", ")", " satisfy;"),
        ("solve :: ", "[", "]", " satisfy;"),
        ("constraint p() :: ", "f(", ")", "; solve satisfy;"),
        (r#"{"solve": {"method": "satisfy"}, "new": "#, "[", "]", "}"),
        (
            r#"{"variables": {}, "arrays": {}, "solve": {"method": "satisfy", "ann": ["#,
            r#"{"id": "f", "args": ["#,
            "]}",
            "]}}",
        ),
    ] {
        let nested =
            |depth| [before, &open.repeat(depth), "1", &close.repeat(depth), after].concat();
        read(&nested(100));
        for depth in [101, 100_000] {
            assert!(parse(&nested(depth)).unwrap_err().message.contains("limit of 100 levels"));
        }
    }
}

#[test]
fn a_claimed_length_costs_nothing() {
    assert_refused("array [^1..268435457] of var int: x;", "the limit is 268435456");
    assert_refused("array [^1..9223372036854775807] of int: x = [];", "the limit is 268435456");
    assert_refused("array [1..268435456] of int: ^x = [1];", "its value has length 1");
    assert_refused("array [1..268435456] of var int: ^x;", "the limit is 4194304");
    assert_refused("array [1..2000000] of var {1, 3, 5}: ^x;", "the limit is 4194304");
}

#[test]
fn renaming_an_array_cannot_take_quadratic_time() {
    let rename = |index| format!("array [int] of var int: y{index} = x;");
    let renames: String = (0..10_000).map(rename).collect();
    let source = format!("array [1..10000] of var int: x; {renames} solve satisfy;");
    assert!(parse(&source).unwrap_err().message.contains("imply too many elements"));
}

#[test]
fn a_huge_token_is_cut_short_in_the_message() {
    for token in ["x", "9"] {
        let fault = parse(&format!("constraint p({});", token.repeat(100_000))).unwrap_err();
        assert!(fault.message.len() < 200, "{fault:?}");
    }
}
