//! Why a file cannot be run.

use std::{fmt, io};

use crate::syntax::Fault;

/// How many characters of a line are quoted on each side of a fault.
const CONTEXT: usize = 60;

/// Why FlatZinc could not be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not FlatZinc, or asks for something that Ferz does not do.
    #[error(transparent)]
    Input(InputError),
    /// The engine refused the model or a setting.
    #[error(transparent)]
    Engine(#[from] ferz_csp::Error),
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

/// A fault at a place in the text. It displays as `line:column: message`, and then the offending
/// text with a mark under it.
#[derive(Clone, Debug)]
pub struct InputError {
    line: usize,
    column: usize,
    message: String,
    /// The line's text before and from the fault, shortened if it is long.
    excerpt: [String; 2],
}

impl InputError {
    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The character within the line, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Error {
    pub(crate) fn at(text: &str, Fault { offset, message }: Fault) -> Self {
        let (before, after) = text.split_at_checked(offset).unwrap_or((text, ""));
        let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = 1 + before[start..].chars().count();
        let visible = |character: char| if character.is_control() { ' ' } else { character };
        let lead = before[start..].chars().skip(column.saturating_sub(CONTEXT + 1)).map(visible);
        let rest = after
            .chars()
            .take_while(|character| !matches!(character, '\n' | '\r'))
            .take(CONTEXT)
            .map(visible);
        Self::Input(InputError { line, column, message, excerpt: [lead.collect(), rest.collect()] })
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, message, excerpt: [lead, rest] } = self;
        write!(f, "{line}:{column}: {message}")?;
        if lead.is_empty() && rest.is_empty() {
            return Ok(());
        }
        write!(f, "\n  {lead}{rest}\n  {:indent$}^", "", indent = lead.chars().count())
    }
}

impl std::error::Error for InputError {}
