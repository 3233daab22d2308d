//! The Queens game and Star Battle.

mod model;
mod read;

use std::collections::HashMap;
use std::hash::Hash;

use crate::error::ensure;
use crate::{Answer, Grid, Invalid, Puzzle, Search};

/// A square board with as many regions as rows. Each row, column and region gets the same number of
/// stars, and no two touch, even at a corner. With one star it is the Queens game.
///
/// ```
/// use ferz_puzzles::{Puzzle, Regions, Search};
///
/// let board = Regions::new("AABB CABB CCDB CDDD".split(' ').map(str::chars), 1)?;
/// assert_eq!(board.solve(&Search::new().counting()).count, Some(1));
/// # Ok::<(), ferz_puzzles::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regions {
    regions: Grid,
    stars: usize,
}

impl Regions {
    /// The most rows of a board.
    pub const MAX_SIZE: usize = 100;

    /// The board whose cells have these labels, row by row. Cells with equal labels are a region,
    /// connected or not. Too many stars leave no solution.
    ///
    /// # Errors
    ///
    /// Unless the board is square, has as many regions as rows, and has from 1 to [`Self::MAX_SIZE`] of
    /// both and of stars.
    pub fn new<L: Eq + Hash>(
        rows: impl IntoIterator<Item: IntoIterator<Item = L>>,
        stars: usize,
    ) -> Result<Self, Invalid> {
        let rows: Vec<Vec<L>> = rows.into_iter().map(Vec::from_iter).collect();
        let size = rows.len();
        check_size(size)?;
        ensure!((1..=Self::MAX_SIZE).contains(&stars), "a row has 1 to {} stars", Self::MAX_SIZE);
        if let Some(row) = rows.iter().find(|row| row.len() != size) {
            return Err(Invalid::new(format!(
                "the board is not square: it is {size} high and {} wide",
                row.len()
            )));
        }
        let mut numbers = HashMap::new();
        let number_of = |label| {
            let fresh = numbers.len();
            *numbers.entry(label).or_insert(fresh) as u8
        };
        let cells = rows.into_iter().flatten().map(number_of).collect();
        ensure!(
            numbers.len() == size,
            "the board has {size} rows, so it needs {size} regions, but it has {}",
            numbers.len()
        );
        Ok(Self { regions: Grid::new(size, cells)?, stars })
    }

    /// The region of each cell, numbered from 0 in the order of their first cells.
    pub fn regions(&self) -> &Grid {
        &self.regions
    }

    /// The stars of each row, column and region.
    pub fn stars(&self) -> usize {
        self.stars
    }
}

fn check_size(size: usize) -> Result<(), Invalid> {
    ensure!((1..=Regions::MAX_SIZE).contains(&size), "a board has 1 to {} rows", Regions::MAX_SIZE);
    Ok(())
}

impl Puzzle for Regions {
    fn solve(&self, search: &Search) -> Answer {
        let run = search.start();
        let (cells, mut solver) = model::compile(self);
        run.judge(&mut solver, &cells, self.regions.width())
    }

    fn check(&self, solution: &Grid) -> Result<(), Invalid> {
        let size = self.regions.width();
        solution.expect(size, size, 1)?;
        let stars: Vec<[usize; 3]> = (0..size * size)
            .filter(|&cell| solution.cells()[cell] == 1)
            .map(|cell| [cell / size, cell % size, self.regions.cells()[cell].into()])
            .collect();
        for (kind, name) in ["row", "column", "region"].into_iter().enumerate() {
            for unit in 0..size {
                let found = stars.iter().filter(|star| star[kind] == unit).count();
                ensure!(found == self.stars, "{name} {} has {found} stars", unit + 1);
            }
        }
        for (place, &[row, column, _]) in stars.iter().enumerate() {
            let touches =
                |other: &[usize; 3]| other[0].abs_diff(row) <= 1 && other[1].abs_diff(column) <= 1;
            ensure!(
                !stars[..place].iter().any(touches),
                "the star in row {}, column {} touches another",
                row + 1,
                column + 1
            );
        }
        Ok(())
    }
}
