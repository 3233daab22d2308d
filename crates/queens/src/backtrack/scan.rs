//! `scan`: a square is tested against the queen of every earlier row.

use super::Attacks;

pub(crate) struct Scan {
    columns: Vec<usize>,
}

impl Scan {
    fn is_safe(&self, row: usize, column: usize) -> bool {
        let mut earlier = self.columns[..row].iter().enumerate();
        earlier.all(|(above, &other)| other != column && other.abs_diff(column) != row - above)
    }
}

impl Attacks for Scan {
    type Square = usize;
    /// The first column that has not been tried.
    type Untried = usize;

    fn new(size: usize) -> (Self, usize) {
        (Self { columns: vec![0; size] }, 0)
    }

    fn next_safe(&self, row: usize, untried: &mut usize) -> Option<usize> {
        let column = (*untried..self.columns.len()).find(|&column| self.is_safe(row, column))?;
        *untried = column + 1;
        Some(column)
    }

    fn place(&mut self, row: usize, column: usize, _: &usize) -> usize {
        self.columns[row] = column;
        0
    }

    fn column(square: usize) -> usize {
        square
    }
}
