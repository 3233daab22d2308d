//! `flags`: a flag for each column and diagonal tests a square in constant time.

use super::Attacks;

pub(crate) struct Flags {
    size: usize,
    columns: Vec<bool>,
    rising: Vec<bool>,
    falling: Vec<bool>,
}

impl Flags {
    fn is_safe(&self, row: usize, column: usize) -> bool {
        !(self.columns[column] | self.rising[row + column] | self.falling[self.size + column - row])
    }

    fn mark(&mut self, row: usize, column: usize, taken: bool) {
        self.columns[column] = taken;
        self.rising[row + column] = taken;
        self.falling[self.size + column - row] = taken;
    }
}

impl Attacks for Flags {
    type Square = usize;
    /// The first column that has not been tried.
    type Untried = usize;

    fn new(size: usize) -> (Self, usize) {
        let [columns, rising, falling] = [size, 2 * size, 2 * size].map(|len| vec![false; len]);
        (Self { size, columns, rising, falling }, 0)
    }

    fn next_safe(&self, row: usize, untried: &mut usize) -> Option<usize> {
        let column = (*untried..self.size).find(|&column| self.is_safe(row, column))?;
        *untried = column + 1;
        Some(column)
    }

    fn place(&mut self, row: usize, column: usize, _: &usize) -> usize {
        self.mark(row, column, true);
        0
    }

    fn lift(&mut self, row: usize, column: usize) {
        self.mark(row, column, false);
    }

    fn column(square: usize) -> usize {
        square
    }
}
