//! A solved board.

use std::fmt;

use crate::check::first_attack;
use crate::{Attack, Rule, Square};

/// A solution: a queen in every row, and no two that attack each other.
///
/// Boards of one size are ordered lexicographically by their columns. A board displays as a line
/// of `Q` and `.` for each row.
///
/// ```
/// let board = ferz_queens::Queens::new(4).solve()?.expect("4 queens fit");
/// assert!(board.columns().eq([1, 3, 0, 2]));
/// assert_eq!(board.to_string(), ".Q..\n...Q\nQ...\n..Q.\n");
/// # Ok::<(), ferz_queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    /// Half the memory of `usize`, which counts on giant boards.
    columns: Box<[u32]>,
}

impl Board {
    pub(crate) fn new(columns: impl IntoIterator<Item = usize>) -> Self {
        Self { columns: columns.into_iter().map(|column| column as u32).collect() }
    }

    pub(crate) fn from_columns(columns: Vec<u32>) -> Self {
        Self { columns: columns.into() }
    }

    /// The number of rows, of columns and of queens.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The column of each row's queen, from the top row down. Columns count from 0.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.columns.iter().map(|&column| column as usize)
    }

    /// The squares of the queens, from the top row down.
    pub fn queens(&self) -> impl ExactSizeIterator<Item = Square> + Clone {
        self.columns().enumerate().map(|(row, column)| Square::new(row, column))
    }

    /// Whether this is a solution under `rule`, in linear time and under a byte for each row.
    ///
    /// # Errors
    ///
    /// Two queens that attack each other.
    pub fn check(&self, rule: Rule) -> Result<(), Attack> {
        first_attack(self.queens(), self.size(), rule).map_or(Ok(()), Err)
    }

    /// Whether no rotation or reflection of the board comes before it.
    pub(crate) fn is_first_of_its_class(&self) -> bool {
        let mut transposed = vec![0; self.size()];
        self.queens().for_each(|queen| transposed[queen.column] = queen.row as u32);
        let own = || self.columns.iter().copied();
        let mirror = |column| self.size() as u32 - 1 - column;
        [&self.columns[..], &transposed].into_iter().all(|image| {
            let image = || image.iter().copied();
            own().le(image())
                && own().le(image().rev())
                && own().le(image().map(mirror))
                && own().le(image().rev().map(mirror))
        })
    }

    /// Each row as text, from the top down: `Q` for the queen and `.` for the other squares.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = String> {
        self.columns().map(|queen| {
            (0..self.size()).map(|column| if column == queen { 'Q' } else { '.' }).collect()
        })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(formatter, "{row}"))
    }
}
