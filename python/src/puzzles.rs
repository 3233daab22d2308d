//! The queens counters and the puzzle solvers. `ferz.queens` and `ferz.puzzles` document them.

use ferz_puzzles::{
    Answer, Cancel, Graph, Grid, Nonogram, Puzzle, Regions, Search, Sudoku, SudokuSolver, Verdict,
};
use ferz_queens::{Board, Error, Limit, Monitor, Position, Queens, Square};
use pyo3::prelude::*;

use crate::arguments::{List, Seconds};
use crate::background::{Outbox, Replies};
use crate::errors::{Stopped, invalid};

/// A time limit, and a number of threads.
type Limits = (Option<Seconds>, usize);

fn exception(error: Error) -> PyErr {
    match error {
        Error::Stopped(limit) => Stopped::new_err((
            limit.to_string(),
            if limit == Limit::Time { "time" } else { "cancelled" },
        )),
        mistake => invalid(mistake),
    }
}

fn columns(board: Board) -> Vec<usize> {
    board.columns().collect()
}

fn with_search(
    (time_limit, threads): Limits,
    counts: bool,
    job: impl FnOnce(Search, &Outbox) -> PyResult<()> + Send + 'static,
) -> PyResult<Replies> {
    let cancel = Cancel::new();
    let search = Search::new()
        .threads(threads)
        .time_limit(time_limit.map(|limit| limit.0))
        .cancel_with(&cancel);
    Replies::start(
        move || cancel.cancel(),
        move |outbox| job(if counts { search.counting() } else { search }, outbox),
    )
}

/// The verdict, the rows of a solution, and the count.
fn reply(answer: Answer) -> (&'static str, Option<Vec<Vec<u16>>>, Option<u64>) {
    let verdict = match answer.verdict {
        Verdict::Unique => "unique",
        Verdict::Multiple => "multiple",
        Verdict::NoSolution => "none",
        Verdict::Unknown => "unknown",
    };
    let rows =
        |grid: Grid| grid.rows().map(|row| row.iter().map(|&cell| cell.into()).collect()).collect();
    (verdict, answer.solution.map(rows), answer.count)
}

fn solve(puzzle: impl Puzzle + Send + 'static, limits: Limits, counts: bool) -> PyResult<Replies> {
    with_search(limits, counts, move |search, outbox| {
        outbox.stream([Ok(reply(puzzle.solve(&search)))].into_iter())
    })
}

fn read_sudoku(puzzle: &Bound<PyAny>) -> PyResult<Sudoku> {
    if let Ok(text) = puzzle.extract::<String>() {
        return text.parse().map_err(invalid);
    }
    let List(rows) = puzzle.extract::<List<List<u8>>>()?;
    if rows.iter().any(|row| row.0.len() != rows.len()) {
        return Err(invalid(format!("a sudoku of {0} rows needs {0} cells in each", rows.len())));
    }
    Grid::new(rows.len(), rows.into_iter().flat_map(|row| row.0).collect())
        .and_then(Sudoku::new)
        .map_err(invalid)
}

crate::define! {
    fn queens(
        job: String,
        position: (usize, List<[usize; 2]>, List<[usize; 2]>),
        manner: (String, Option<String>, Option<u64>, bool),
        limits: Limits,
    ) -> PyResult<Replies> {
        let ((size, given, blocked), (rule, method, seed, is_unique), (time_limit, threads)) = (position, manner, limits);
        let is_empty = given.0.is_empty() && blocked.0.is_empty();
        let [given, blocked] = [given, blocked].map(|squares| squares.0.into_iter().map(|[row, column]| Square::new(row, column)));
        let queens = if is_empty { Queens::new(size) } else { Queens::completing(Position::new(size, given, blocked).map_err(invalid)?) };
        let (monitor, method) = (Monitor::new(), method.map(|name| name.parse()).transpose().map_err(exception)?);
        let queens = queens.rule(rule.parse().map_err(exception)?).threads(threads).time_limit(time_limit.map(|limit| limit.0));
        let queens = seed.into_iter().fold(method.into_iter().fold(queens, Queens::method), Queens::seed).monitor(&monitor);
        Replies::start(move || monitor.cancel(), move |outbox| match &*job {
            "solve" => outbox.stream([queens.solve().map(|board| board.map(columns)).map_err(exception)].into_iter()),
            "count" => outbox.stream([if is_unique { queens.count_unique() } else { queens.count() }.map_err(exception)].into_iter()),
            _ => {
                let boards = if is_unique { queens.unique_solutions() } else { queens.solutions() };
                outbox.stream(boards.map_err(exception)?.map(|board| board.map(columns).map_err(exception)))
            }
        })
    }

    fn sudokus(puzzles: List<Bound<PyAny>>, limits: Limits, counts: bool) -> PyResult<Replies> {
        let (puzzles, mut solver) = (puzzles.0.iter().map(read_sudoku).collect::<PyResult<Vec<_>>>()?, SudokuSolver::new());
        with_search(limits, counts, move |search, outbox| outbox.stream(puzzles.iter().map(|puzzle| Ok(reply(solver.solve(puzzle, &search))))))
    }

    fn nonogram(rows: List<List<usize>>, columns: List<List<usize>>, limits: Limits, counts: bool) -> PyResult<Replies> {
        let [rows, columns] = [rows, columns].map(|lines| lines.0.into_iter().map(|line| line.0).collect());
        solve(Nonogram::new(rows, columns).map_err(invalid)?, limits, counts)
    }

    fn regions(rows: List<List<String>>, stars: usize, limits: Limits, counts: bool) -> PyResult<Replies> {
        solve(Regions::new(rows.0.into_iter().map(|row| row.0), stars).map_err(invalid)?, limits, counts)
    }

    fn colour(vertices: usize, edges: List<[usize; 2]>, limits: Limits) -> PyResult<Replies> {
        let graph = Graph::new(vertices, edges.0.into_iter().map(Into::into)).map_err(invalid)?;
        let mut replies = with_search(limits, false, move |search, outbox| {
            let best = graph.colour(&search);
            outbox.stream([Ok((best.solution, best.colours, best.lower_bound))].into_iter())
        })?;
        replies.survives_interrupt = true;
        Ok(replies)
    }
}
