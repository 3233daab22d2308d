//! A loaded program.

use std::io::{Read, Write};
use std::sync::Arc;

use crate::run::Run;
use crate::translate::{Translation, translate};
use crate::unbounded::{Unbounded, implied_bounds};
use crate::{Error, Options, floats, syntax};

/// A FlatZinc program as a model on the engine.
#[derive(Debug)]
pub struct Problem {
    pub(crate) translation: Arc<Translation>,
    /// Present if it may have solutions beyond the engine's range.
    pub(crate) unbounded: Option<Unbounded>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// All solutions were printed, or the last is optimal.
    Complete,
    /// There is no solution.
    Unsatisfiable,
    /// As many solutions were printed as were asked for. There may be more.
    Satisfied,
    /// The time limit or a cancellation stopped the search.
    Stopped,
    /// The search is complete within the engine's range of values, but there may be a solution, or
    /// a better one, beyond it; see [`Problem::unbounded_variables`].
    OutOfRange,
    /// Every solution is beaten by another.
    Unbounded,
}

impl Problem {
    /// Reads text FlatZinc or FlatZinc JSON, in UTF-8 or, with a byte order mark, UTF-16.
    ///
    /// # Errors
    ///
    /// [`Error::Input`], with the place and the cause.
    pub fn parse(source: impl AsRef<[u8]>) -> Result<Self, Error> {
        syntax::check_file_size(source.as_ref().len()).map_err(|fault| Error::at("", fault))?;
        let mut text = String::with_capacity(source.as_ref().len());
        ferz_text::decode(source.as_ref()).read_to_string(&mut text)?;
        drop(source);
        let problem = syntax::parse(&text).and_then(floats::rewrite).and_then(|program| {
            let bounds = implied_bounds(&program);
            let translation = Arc::new(translate(&program, &bounds, text.trim_end().len())?);
            Ok(Self { translation, unbounded: Unbounded::new(program, bounds) })
        });
        problem.map_err(|fault| Error::at(&text, fault))
    }

    /// The names in the search annotations that mean nothing to Ferz.
    pub fn ignored_annotations(&self) -> impl Iterator<Item = &str> {
        self.translation.search.ignored.iter().map(String::as_str)
    }

    /// The variables that neither their declarations nor the constraints are seen to keep within
    /// the engine's range of values.
    pub fn unbounded_variables(&self) -> impl Iterator<Item = &str> {
        self.unbounded.iter().flat_map(Unbounded::names)
    }

    /// Solves, and writes solutions, the status line and statistics as the specification says.
    /// Each solution is one write. Solutions differ in their output variables.
    ///
    /// If a limit is reached while the model is compiled, this returns at once, and the compiling
    /// ends in the background.
    ///
    /// # Errors
    ///
    /// If an option is beyond the engine's limits, or `out` fails. A stopped search is no error.
    pub fn run(&self, options: &Options, out: impl Write) -> Result<Outcome, Error> {
        Run::new(self, options, out).finish()
    }
}
