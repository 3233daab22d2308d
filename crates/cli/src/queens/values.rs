//! The values of the flags of `ferz queens`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ferz_queens::{Job, Method, Rule};

pub(super) fn parse_checkpoint(text: &str) -> Result<PathBuf, &'static str> {
    match text {
        "" | "-" => Err("a checkpoint is read and written, so it must be a file"),
        path => Ok(path.into()),
    }
}

pub(super) fn method_parser() -> impl TypedValueParser<Value = Method> {
    let names = Method::ALL.iter().map(|method| method.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Method>())
}

pub(super) fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    let names = Rule::ALL.iter().map(|rule| rule.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Rule>())
}

pub(super) fn parse_up_to(text: &str, most: usize) -> Result<usize, String> {
    let size = text.parse().ok().filter(|&size| size <= most);
    size.ok_or_else(|| format!("expected a whole number from 0 to {most}"))
}

pub(super) fn parse_sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (from, to) =
        text.split_once("..=").or_else(|| text.split_once("..")).unwrap_or((text, text));
    let [from, to] = [from, to].map(|size| parse_up_to(size, largest(Job::Count)));
    Some(from?..=to?)
        .filter(|sizes| !sizes.is_empty())
        .ok_or_else(|| "a range begins with its lesser end".to_owned())
}

/// The largest n that any method accepts.
pub(super) fn largest(job: Job) -> usize {
    Method::ALL.iter().filter_map(|method| method.max_size(job)).max().unwrap_or(0)
}
