//! The model of a sudoku. It is compiled once for a shape, and the clues are assumptions.

use std::collections::HashMap;

use ferz_csp::{IntVar, Model, Solver, all_different};

use super::{Clue, Shape, Sudoku};
use crate::{Answer, Search, Stopped};

fn compile(shape: Shape) -> (Vec<IntVar>, Solver) {
    let (size, Shape { height, width }) = (shape.size(), shape);
    let mut model = Model::new();
    let cells = model.int_vars(size * size, 1..=size as i64);
    let at = |row: usize, column: usize| cells[row * size + column];
    for unit in 0..size {
        let (top, left) = (unit / height * height, unit % height * width);
        model.post(all_different((0..size).map(|column| at(unit, column))));
        model.post(all_different((0..size).map(|row| at(row, unit))));
        model
            .post(all_different((0..size).map(|cell| at(top + cell / width, left + cell % width))));
    }
    (cells, model.solver().expect("the model has no mistake"))
}

/// Solves one sudoku after another without compiling a model for each.
///
/// ```
/// use ferz_puzzles::{Search, Sudoku, SudokuSolver, Verdict};
///
/// let list = "1.....2..3.....4\n1..1............\n";
/// let (mut solver, mut verdicts) = (SudokuSolver::new(), Vec::new());
/// for sudoku in Sudoku::read_all(list.as_bytes()) {
///     verdicts.push(solver.solve(&sudoku?, &Search::new()).verdict);
/// }
/// assert_eq!(verdicts, [Verdict::Unique, Verdict::NoSolution]);
/// # Ok::<(), ferz_puzzles::ReadError>(())
/// ```
#[derive(Debug, Default)]
pub struct SudokuSolver {
    models: HashMap<Shape, (Vec<IntVar>, Solver)>,
}

impl SudokuSolver {
    /// A solver that has compiled nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds a solution, and whether it is the only one.
    pub fn solve(&mut self, sudoku: &Sudoku, search: &Search) -> Answer {
        let run = search.start();
        let (cells, solver) = self.with_clues(sudoku);
        run.judge(solver, cells, sudoku.size())
    }

    /// Clues that leave no solution, but would leave one without any of them; or `None` if there is a
    /// solution.
    ///
    /// # Errors
    ///
    /// If the search is stopped.
    pub fn clash(
        &mut self,
        sudoku: &Sudoku,
        search: &Search,
    ) -> Result<Option<Vec<Clue>>, Stopped> {
        let (_, solver) = self.with_clues(sudoku);
        let places = search.start().ask(solver, Solver::conflicting_assumptions)?;
        let clues: Vec<Clue> = sudoku.givens().collect();
        Ok(places.map(|places| places.into_iter().map(|place| clues[place]).collect()))
    }

    pub(super) fn model(&mut self, shape: Shape) -> (&[IntVar], &mut Solver) {
        let (cells, solver) = self.models.entry(shape).or_insert_with(|| compile(shape));
        (cells, solver)
    }

    fn with_clues(&mut self, sudoku: &Sudoku) -> (&[IntVar], &mut Solver) {
        let (cells, solver) = self.model(sudoku.shape);
        let given = cells.iter().zip(sudoku.clues.cells()).filter(|(_, value)| **value != 0);
        solver.assume(given.map(|(cell, &value)| cell.is(value.into())));
        (cells, solver)
    }
}
