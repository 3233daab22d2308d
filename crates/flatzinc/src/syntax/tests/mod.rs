//! What the readers make of good and of bad files.

mod hostile;
mod json;
mod text;

use std::sync::Arc;

use ferz_csp::Domain;

use super::parse;
use crate::program::{Annotation, Program, Term};

/// One model in both formats. They also seed the fuzzer.
const TEXT_SAMPLE: &str = include_str!("samples/model.fzn");
const JSON_SAMPLE: &str = include_str!("samples/model.json");

#[track_caller]
fn read(source: &str) -> Program {
    parse(source).unwrap_or_else(|fault| panic!("{fault:?} in {source:.200}"))
}

/// The program without what depends on the layout or the format of its file.
#[track_caller]
fn meaning(source: &str) -> Program {
    let mut program = read(source);
    program.calls.iter_mut().for_each(|call| call.offset = 0);
    program.outputs.iter_mut().for_each(|output| output.dimensions.clear());
    program
}

/// Asserts a fault with `words` in its message, at the place that `^` marks in the source.
#[track_caller]
fn assert_refused(marked: &str, words: &str) {
    let fault = parse(&marked.replace('^', "")).expect_err(marked);
    assert!(fault.message.contains(words), "{fault:?} in {marked:.200}");
    assert_eq!(Some(fault.offset), marked.find('^'), "{fault:?} in {marked:.200}");
}

fn calls(program: &Program) -> Vec<(&str, Vec<Term>)> {
    let calls = program.calls.iter().map(|call| {
        let arguments = call.arguments.start as usize..call.arguments.end as usize;
        (&*program.predicates[call.predicate as usize], program.arguments[arguments].to_vec())
    });
    calls.collect()
}

fn set(values: impl Into<Domain>) -> Term {
    Term::Set(Arc::new(values.into()))
}

fn array<const N: usize>(terms: [Term; N]) -> Term {
    Term::Array(terms.into())
}

fn atom(name: &str) -> Annotation {
    Annotation::Call(name.to_owned(), Vec::new())
}
