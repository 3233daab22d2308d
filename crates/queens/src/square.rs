//! A square, and its names.

use std::fmt;

/// A square of a board, counted from 0 at the top left. It displays counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl Square {
    /// The square in this row and column.
    pub fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// For messages. As far as the letters go, it begins with the name that chess gives it.
    pub(crate) fn describe(self, size: usize) -> String {
        match ('a'..='z').nth(self.column).filter(|_| size <= 26) {
            Some(file) => format!("{file}{} ({self})", size - self.row),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counted = |index: usize| index as u128 + 1;
        write!(formatter, "row {}, column {}", counted(self.row), counted(self.column))
    }
}
