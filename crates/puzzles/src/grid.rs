//! A rectangle of small numbers.

use crate::Invalid;
use crate::error::ensure;

/// A rectangle of small numbers: the digits of a sudoku, or 1 for a filled cell or a star.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: usize,
    cells: Vec<u8>,
}

impl Grid {
    /// The grid whose rows, one after the other, are `cells`.
    ///
    /// # Errors
    ///
    /// Unless there is at least one row, and all are whole.
    pub fn new(width: usize, cells: Vec<u8>) -> Result<Self, Invalid> {
        let is_whole = !cells.is_empty() && cells.len().is_multiple_of(width);
        ensure!(is_whole, "{} cells do not make rows of {width}", cells.len());
        Ok(Self { width, cells })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        self.cells.chunks(self.width)
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = u8> + Clone {
        self.rows().map(move |row| row[column])
    }

    /// Fails unless the grid has this shape, and only cells up to `most`.
    pub(crate) fn expect(&self, width: usize, height: usize, most: usize) -> Result<(), Invalid> {
        let shape = (self.width, self.height());
        ensure!(shape == (width, height), "the grid is not {width} wide and {height} high");
        ensure!(
            self.cells.iter().all(|&cell| usize::from(cell) <= most),
            "a cell is greater than {most}"
        );
        Ok(())
    }
}
