//! What can be wrong with a puzzle, its text or its solution.

/// Why something is no puzzle, or no solution of one. Rows and columns in it count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Invalid {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn at(self, line: usize) -> ReadError {
        ReadError { line, cause: self }
    }
}

/// Returns an [`Invalid`] with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Invalid::new(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ReadError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: Invalid,
}

impl ReadError {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        Invalid::new(message).at(line)
    }
}
