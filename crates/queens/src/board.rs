//! A solved board.

use std::fmt;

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

    /// The number of rows, of columns and of queens.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The column of each row's queen, from the top row down. Columns count from 0.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.columns.iter().map(|&column| column as usize)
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
