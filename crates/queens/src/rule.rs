//! How queens attack.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Square};

/// How queens attack.
///
/// ```
/// use ferz_queens::{Queens, Rule};
///
/// assert_eq!(Queens::new(11).rule(Rule::Toroidal).count()?, 88);
/// assert_eq!(Queens::new(11).rule(Rule::Knight).count()?, 44);
/// # Ok::<(), ferz_queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Along rows, columns and diagonals.
    #[default]
    Classic,
    /// Likewise, but a diagonal that leaves the board comes back on the other side.
    Toroidal,
    /// As a queen and as a knight.
    Knight,
}

/// How one queen attacks another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Threat {
    /// Along a row.
    Row,
    /// Along a column.
    Column,
    /// Along a diagonal.
    Diagonal,
    /// Along a diagonal that wraps around the edge.
    WrappedDiagonal,
    /// By a knight's move.
    KnightMove,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Classic, Self::Toroidal, Self::Knight];

    /// The name, as [`FromStr`] reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Toroidal => "toroidal",
            Self::Knight => "knight",
        }
    }

    /// How queens on two different squares of a board attack each other, if they do.
    pub(crate) fn threat(self, a: Square, b: Square, size: usize) -> Option<Threat> {
        match (a.row.abs_diff(b.row), a.column.abs_diff(b.column), self) {
            (0, ..) => Some(Threat::Row),
            (_, 0, _) => Some(Threat::Column),
            (rows, columns, _) if rows == columns => Some(Threat::Diagonal),
            (rows, columns, Self::Toroidal) if rows + columns == size => {
                Some(Threat::WrappedDiagonal)
            }
            (1, 2, Self::Knight) | (2, 1, Self::Knight) => Some(Threat::KnightMove),
            _ => None,
        }
    }

    /// The numbers of the two diagonals through a square, each less than twice the size.
    #[inline]
    pub(crate) fn diagonals(self, square: Square, size: usize) -> [usize; 2] {
        let wraps = |line| self == Self::Toroidal && line >= size;
        [square.row + square.column, square.row + size - square.column]
            .map(|line| if wraps(line) { line - size } else { line })
    }

    /// Whether a theorem denies this size a solution: a torus needs one coprime to 6 (Pólya, 1918).
    pub(crate) fn rules_out(self, size: usize) -> bool {
        self == Self::Toroidal && size > 0 && !matches!(size % 6, 1 | 5)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let rule = Self::ALL.iter().find(|rule| rule.name() == name);
        rule.copied().ok_or_else(|| Error::UnknownRule(name.to_owned()))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
