//! Sudoku.

mod generate;
mod model;
mod read;

use std::fmt;

pub use model::SudokuSolver;

use crate::error::ensure;
use crate::{Answer, Grid, Invalid, Puzzle, Search};

/// A sudoku from 4 by 4 to 25 by 25: each row, column and box gets each number once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sudoku {
    clues: Grid,
    shape: Shape,
    symbols: Symbols,
}

/// That of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Shape {
    height: usize,
    width: usize,
}

impl Shape {
    /// The squarest boxes of a grid of `size`, lying flat.
    fn usual(size: usize) -> Result<Self, Invalid> {
        let heights = (2..=size.isqrt().min(Sudoku::MAX_SIZE)).rev();
        let height = heights
            .filter(|_| size <= Sudoku::MAX_SIZE)
            .find(|&height| size.is_multiple_of(height));
        let message = || {
            format!(
                "a sudoku has 4 to {} rows, and not a prime number, but this has {size}",
                Sudoku::MAX_SIZE
            )
        };
        height
            .map(|height| Self { height, width: size / height })
            .ok_or_else(|| Invalid::new(message()))
    }

    fn size(self) -> usize {
        self.height * self.width
    }
}

/// How the values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Symbols {
    Numbers,
    /// A character for each value: the digit of base 36 that is `first` for 1, and so on.
    Characters {
        first: u8,
    },
}

/// A given number. Rows and columns count from 0, but it displays as people write it: `r1c1=5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clue {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
    /// From 1.
    pub value: u8,
}

impl fmt::Display for Clue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "r{}c{}={}", self.row + 1, self.column + 1, self.value)
    }
}

impl Sudoku {
    /// The most rows of a sudoku.
    pub const MAX_SIZE: usize = 25;

    /// The sudoku with these clues, where 0 is a blank. Its boxes are as square as can be, and
    /// otherwise wider than high. The clues may contradict each other.
    ///
    /// # Errors
    ///
    /// If the grid is not square, has no boxes, or has a number beyond its size.
    pub fn new(clues: Grid) -> Result<Self, Invalid> {
        let size = clues.width();
        let shape = Shape::usual(size)?;
        clues.expect(size, size, size)?;
        Ok(Self { clues, shape, symbols: Symbols::Numbers })
    }

    /// The same clues with other boxes.
    ///
    /// # Errors
    ///
    /// Unless a box has as many cells as a row.
    pub fn with_boxes(self, height: usize, width: usize) -> Result<Self, Invalid> {
        let size = self.size();
        ensure!(
            height.checked_mul(width) == Some(size),
            "boxes of {height} by {width} do not fit a grid of {size} rows"
        );
        Ok(Self { shape: Shape { height, width }, ..self })
    }

    /// The number of rows, of columns and of values.
    pub fn size(&self) -> usize {
        self.shape.size()
    }

    /// The height and the width of a box.
    pub fn boxes(&self) -> (usize, usize) {
        (self.shape.height, self.shape.width)
    }

    /// The given numbers, and 0 for each blank.
    pub fn clues(&self) -> &Grid {
        &self.clues
    }

    /// How the puzzle's own text writes `value`, which counts from 1: perhaps `0` or `A`.
    pub fn symbol(&self, value: u8) -> String {
        let character = match self.symbols {
            Symbols::Characters { first } if value > 0 => {
                char::from_digit(u32::from(first) + u32::from(value) - 1, 36)
            }
            _ => None,
        };
        character
            .map_or_else(|| value.to_string(), |character| character.to_ascii_uppercase().into())
    }

    fn givens(&self) -> impl Iterator<Item = Clue> {
        let size = self.size();
        let given = self.clues.cells().iter().enumerate().filter(|(_, value)| **value != 0);
        given.map(move |(cell, &value)| Clue { row: cell / size, column: cell % size, value })
    }
}

impl Puzzle for Sudoku {
    /// A [`SudokuSolver`] is many times faster on a list.
    fn solve(&self, search: &Search) -> Answer {
        SudokuSolver::new().solve(self, search)
    }

    fn check(&self, solution: &Grid) -> Result<(), Invalid> {
        let (size, Shape { height, width }) = (self.size(), self.shape);
        solution.expect(size, size, size)?;
        let mut seen = [[0_u32; Self::MAX_SIZE]; 3];
        for (row, (values, clues)) in solution.rows().zip(self.clues.rows()).enumerate() {
            for (column, (&value, &given)) in values.iter().zip(clues).enumerate() {
                let cell = Clue { row, column, value };
                ensure!(
                    value != 0 && [0, value].contains(&given),
                    "{cell} is blank, or is not its clue"
                );
                let units = [
                    ("row", row),
                    ("column", column),
                    ("box", row / height * height + column / width),
                ];
                for (seen, (kind, unit)) in seen.iter_mut().zip(units) {
                    ensure!(seen[unit] >> value & 1 == 0, "{cell} repeats a number of its {kind}");
                    seen[unit] |= 1 << value;
                }
            }
        }
        Ok(())
    }
}
