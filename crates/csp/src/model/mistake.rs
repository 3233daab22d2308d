//! Where in the user's program a mistake was made.

use std::fmt;
use std::panic::Location;

use super::Error;

/// A line of the user's program.
pub(crate) type Line = &'static Location<'static>;

/// The first mistake in a model, with its origin. See [`Model::mistake`](crate::Model::mistake).
#[derive(Clone)]
#[non_exhaustive]
pub struct Mistake {
    /// What [`Model::solver`](crate::Model::solver) returns.
    pub error: Error,
    /// What is at fault, and where it was made.
    pub origin: Origin,
}

/// A variable or a constraint, and the call that made it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Origin {
    /// How messages call it: by its name, if it has one.
    pub subject: String,
    /// The place of the call in your program.
    pub location: &'static Location<'static>,
}

/// What a call to a model was making.
pub(crate) enum Subject {
    Variable,
    Interval,
    Name(String),
    Definition,
    /// The constraint's place among those that were posted, counted from 1.
    Numbered(usize),
    Named(String),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable => f.write_str("a new variable"),
            Self::Interval => f.write_str("a new interval"),
            Self::Name(name) => write!(f, "the variable `{name}`"),
            Self::Definition => f.write_str("a definition"),
            Self::Numbered(number) => write!(f, "constraint {number}"),
            Self::Named(name) => write!(f, "the constraint `{name}`"),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.subject, self.location)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, in {}", self.error.clone().with_origin(None), self.origin)
    }
}

/// This is the message too, since `unwrap` and a `main` that fails print it.
impl fmt::Debug for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Mistake {}
