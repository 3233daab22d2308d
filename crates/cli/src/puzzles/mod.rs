//! `ferz sudoku`, `nonogram`, `regions` and `colour`.

mod arguments;
mod colour;
mod picture;
mod report;
mod session;
mod text;

use std::path::Path;

pub(crate) use arguments::Command;
use arguments::{Asking, Generating};
use ferz_puzzles::{Nonogram, Puzzle, ReadError, Regions, Sudoku, SudokuSolver, Verdict};
use report::{Report, Shown};
use session::Session;

use crate::arguments::Format;
use crate::input;
use crate::output::Output;
use crate::status::{Failure, Status};

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result<Status, Failure> {
        match self {
            Self::Sudoku { file: Some(file), boxes, asking, .. } => {
                sudoku(&file, boxes, &asking, output)
            }
            Self::Sudoku { generating, asking, .. } => generate(&generating, &asking, output),
            Self::Nonogram { file, asking } => {
                one_by_one(&file, Nonogram::read_all(input::stream(&file)?), &asking, output)
            }
            Self::Regions { file, stars, asking } => {
                one_by_one(&file, Regions::read_all(input::stream(&file)?, stars), &asking, output)
            }
            Self::Colour { file, format, flags } => colour::run(&file, format, &flags, output),
        }
    }
}

/// Sudokus are quick and come in lists, so each thread takes its own.
fn sudoku(
    file: &Path,
    boxes: Option<(usize, usize)>,
    asking: &Asking,
    output: &mut Output,
) -> Result<Status, Failure> {
    let puzzles = Sudoku::read_all(input::stream(file)?);
    let (session, format) =
        (&Session::start(&asking.flags)?, asking.format.unwrap_or(Format::Board));
    let worker = || {
        let mut solver = SudokuSolver::new();
        move |read: Result<Sudoku, ReadError>| {
            let sudoku = match (read, boxes) {
                (Ok(sudoku), Some((height, width))) => {
                    sudoku.with_boxes(height, width).map_err(|error| error.to_string())
                }
                (read, _) => read.map_err(|error| error.to_string()),
            };
            let sudoku = match sudoku {
                Ok(sudoku) => sudoku,
                Err(message) => return Report::error(file, &message, format),
            };
            let answer = solver.solve(&sudoku, &session.search(asking.count));
            let clash = (answer.verdict == Verdict::NoSolution)
                .then(|| solver.clash(&sudoku, &session.search(false)).ok().flatten());
            Report::answer(
                &sudoku,
                &answer,
                &clash.flatten().unwrap_or_default(),
                asking.count,
                format,
            )
        }
    };
    session.print_all(puzzles, session.threads, worker, output)
}

/// Each puzzle gets all the threads.
fn one_by_one<P: Puzzle + Shown>(
    file: &Path,
    puzzles: impl Iterator<Item = Result<P, ReadError>> + Send,
    asking: &Asking,
    output: &mut Output,
) -> Result<Status, Failure> {
    let (session, format) =
        (Session::start(&asking.flags)?, asking.format.unwrap_or(Format::Board));
    let solve = |read: Result<P, ReadError>| match read {
        Ok(puzzle) => {
            let answer = puzzle.solve(&session.search(asking.count).threads(session.threads));
            Report::answer(&puzzle, &answer, &[], asking.count, format)
        }
        Err(error) => Report::error(file, &error.to_string(), format),
    };
    session.print_all(puzzles, 1, || solve, output)
}

fn generate(flags: &Generating, asking: &Asking, output: &mut Output) -> Result<Status, Failure> {
    let (session, format) =
        (&Session::start(&asking.flags)?, asking.format.unwrap_or(Format::List));
    let (size, seed) = (flags.size.unwrap_or(9), flags.seed.unwrap_or(0));
    let no_time = session.search(false).time_limit(std::time::Duration::ZERO);
    SudokuSolver::new()
        .generate(size, seed, 0, &no_time)
        .map_err(|error| Failure::Error(error.to_string()))?;
    let worker = || {
        let mut solver = SudokuSolver::new();
        move |number| {
            let sudoku = solver.generate(size, seed, number, &session.search(false)).ok().flatten();
            let solved = sudoku.and_then(|sudoku| {
                Some((solver.solve(&sudoku, &session.search(false)).solution?, sudoku))
            });
            solved.map_or_else(Report::nothing, |(solution, sudoku)| {
                Report::new_sudoku(&sudoku, &solution, format)
            })
        }
    };
    session.print_all(0..flags.generate.map_or(0, Into::into), session.threads, worker, output)
}
