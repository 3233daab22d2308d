//! What the examples `shop`, `project` and `routing` share: their arguments, reading an instance,
//! and printing plans as lines of JSON.

#![allow(dead_code, reason = "each example uses only a part")]

pub(crate) mod gantt;
pub(crate) mod map;
pub(crate) mod svg;

use std::error::Error;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ferz_csp::{Expr, Model, Solution};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value, or a message for the user.
pub(crate) type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const USAGE: &str = "arguments: [INSTANCE.json] [--svg PICTURE.svg]";

/// The greatest number in an instance, so that no sum over a file overflows.
const MAX_AMOUNT: i64 = 1 << 36;

/// One run of an example.
#[derive(Default)]
pub(crate) struct Run {
    instance: Option<PathBuf>,
    picture: Option<PathBuf>,
}

/// Gives `solve` the instance that the arguments name, or else the JSON in `built_in`. The status
/// is 2 after bad arguments or a bad file, and 1 if there is no plan.
pub(crate) fn main<T: DeserializeOwned>(
    built_in: &str,
    solve: impl FnOnce(&T, &Run) -> Fallible<Option<Solution>>,
) -> ExitCode {
    if std::env::args_os().any(|argument| argument == "--help" || argument == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match Run::from_arguments().and_then(|run| solve(&run.read(built_in)?, &run)) {
        Ok(Some(_)) => ExitCode::SUCCESS,
        Ok(None) => ExitCode::FAILURE,
        Err(error) if is_closed_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
}

impl Run {
    fn from_arguments() -> Fallible<Self> {
        let (mut run, mut arguments) = (Self::default(), std::env::args_os().skip(1));
        while let Some(argument) = arguments.next() {
            if argument == "--svg" {
                run.picture =
                    Some(arguments.next().ok_or("--svg needs the name of a file")?.into());
            } else if run.instance.is_none() && !argument.as_encoded_bytes().starts_with(b"-") {
                run.instance = Some(argument.into());
            } else {
                return Err(format!("unexpected argument {}\n{USAGE}", argument.display()).into());
            }
        }
        Ok(run)
    }

    fn read<T: DeserializeOwned>(&self, built_in: &str) -> Fallible<T> {
        let Some(path) = &self.instance else { return Ok(serde_json::from_str(built_in)?) };
        let text = File::open(path).and_then(|file| io::read_to_string(ferz_text::decode(file)));
        let text = text.map_err(|error| at(path, error))?;
        Ok(serde_json::from_str(&text).map_err(|error| at(path, error))?)
    }

    /// Prints each better solution as `plan` describes it, and returns the best. The picture is
    /// drawn each time, so that an interrupted search leaves that of its last plan.
    pub(crate) fn minimize<P: Serialize>(
        &self,
        model: &Model,
        objective: impl Into<Expr>,
        plan: impl Fn(&Solution) -> P,
        draw: impl Fn(&Solution) -> String,
    ) -> Fallible<Option<Solution>> {
        let (mut solver, mut best) = (model.solver()?, None);
        for solution in solver.minimizing(objective) {
            let solution = solution?;
            let quality = solution.quality().ok_or("an optimised solution has a quality")?;
            let (objective, bound) = (quality.objective, quality.bound);
            let plan = serde_json::to_string(&plan(&solution))?;
            print(&format!(
                r#"{{"objective": {objective}, "bound": {bound}, "solution": {plan}}}"#
            ))?;
            if let Some(path) = &self.picture {
                fs::write(path, draw(&solution)).map_err(|error| at(path, error))?;
            }
            best = Some(solution);
        }
        print(if best.is_some() { r#"{"optimal": true}"# } else { r#"{"infeasible": true}"# })?;
        Ok(best)
    }
}

fn at(path: &Path, error: impl Display) -> String {
    format!("{}: {error}", path.display())
}

fn print(line: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{line}")?;
    out.flush()
}

/// Checks that each of `amounts`, which are `what`, is neither negative nor huge.
pub(crate) fn check_amounts<'a>(
    what: impl Display,
    amounts: impl IntoIterator<Item = &'a i64>,
) -> Fallible {
    match amounts.into_iter().find(|amount| !(0..=MAX_AMOUNT).contains(amount)) {
        Some(amount) => Err(format!("{what}: {amount} is not from 0 to {MAX_AMOUNT}").into()),
        None => Ok(()),
    }
}

/// Checks that each of `indices`, which are `what`, is below `count`.
pub(crate) fn check_indices<'a>(
    what: impl Display,
    indices: impl IntoIterator<Item = &'a usize>,
    count: usize,
) -> Fallible {
    match indices.into_iter().find(|&&index| index >= count) {
        Some(index) => Err(format!("{what}: {index} is not among {count}, counted from 0").into()),
        None => Ok(()),
    }
}

/// Checks that `list`, which is `what`, has the `expected` length.
pub(crate) fn check_length<T>(what: impl Display, list: &[T], expected: usize) -> Fallible {
    match list.len() {
        found if found == expected => Ok(()),
        found => Err(format!("{what}: expected {expected} entries, found {found}").into()),
    }
}

/// Checks that `rows`, which are `what`, are a square of amounts with the given `side`.
pub(crate) fn check_square(what: &str, rows: &[Vec<i64>], side: usize) -> Fallible {
    check_length(what, rows, side)?;
    rows.iter().enumerate().try_for_each(|(index, row)| {
        check_length(format_args!("row {index} of {what}"), row, side)?;
        check_amounts(format_args!("row {index} of {what}"), row)
    })
}
