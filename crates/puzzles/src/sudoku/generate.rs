//! Making a sudoku: fill a grid at random, and take away each clue that the others imply.

use ferz_csp::{Fact, Solver};
use oorandom::Rand32;

use super::{Shape, Sudoku, SudokuSolver};
use crate::error::ensure;
use crate::search::{Stopped, grid_of};
use crate::{Grid, Invalid, Search};

impl SudokuSolver {
    /// The most rows of a generated sudoku. Proving a larger one minimal takes hours.
    pub const MAX_GENERATED_SIZE: usize = 16;

    /// A random sudoku with one solution, that would have more without any of its clues; or `None` if
    /// the search was stopped. The same release makes the same one of the same `seed` and `number`.
    ///
    /// ```
    /// use ferz_puzzles::{Puzzle, Search, SudokuSolver, Verdict};
    ///
    /// let sudoku = SudokuSolver::new().generate(9, 2024, 0, &Search::new())?.expect("nothing stops it");
    /// assert_eq!(sudoku.solve(&Search::new()).verdict, Verdict::Unique);
    /// # Ok::<(), ferz_puzzles::Invalid>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no sudoku of this size, or it is beyond [`Self::MAX_GENERATED_SIZE`].
    pub fn generate(
        &mut self,
        size: usize,
        seed: u64,
        number: u64,
        search: &Search,
    ) -> Result<Option<Sudoku>, Invalid> {
        ensure!(
            size <= Self::MAX_GENERATED_SIZE,
            "a generated sudoku has at most {} rows",
            Self::MAX_GENERATED_SIZE
        );
        // Threads would race to fill the grid.
        let clues = self.minimal_clues(
            Shape::usual(size)?,
            Rand32::new_inc(seed, number),
            &search.clone().threads(1),
        );
        clues.ok().map(|clues| Sudoku::new(Grid::new(size, clues)?)).transpose()
    }

    fn minimal_clues(
        &mut self,
        shape: Shape,
        mut random: Rand32,
        search: &Search,
    ) -> Result<Vec<u8>, Stopped> {
        let (size, mut run) = (shape.size(), search.start());
        let (cells, solver) = self.model(shape);
        let mut shuffled = || {
            let mut order: Vec<usize> = (0..cells.len()).collect();
            order.sort_by_cached_key(|_| random.rand_u32());
            order
        };

        // Random numbers in random cells, as far as they leave a solution, decide the grid.
        let (mut wishes, mut filled) = (Vec::<Fact>::new(), None);
        for (cell, draw) in shuffled().into_iter().zip(shuffled()).take(cells.len() / 4) {
            wishes.push(cells[cell].is((draw % size) as i64 + 1));
            match run.ask(solver.assume(wishes.iter().copied()), Solver::solve)? {
                None => drop(wishes.pop()),
                solution => filled = solution,
            }
        }
        let mut clues =
            grid_of(&filled.expect("one clue leaves a solution"), cells, size).cells().to_vec();

        for cell in shuffled() {
            let value = std::mem::take(&mut clues[cell]);
            let others = cells
                .iter()
                .zip(&clues)
                .filter(|(_, clue)| **clue != 0)
                .map(|(cell, &clue)| cell.is(clue.into()));
            solver.assume(others.chain([cells[cell].is_not(value.into())]));
            if run.ask(solver, Solver::solve)?.is_some() {
                clues[cell] = value;
            }
        }
        Ok(clues)
    }
}
