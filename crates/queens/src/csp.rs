//! `csp`: the plain model on the general engine.

use std::time::Instant;

use ferz_csp::{
    Branching, Consistency, IntVar, Limit, Model, Restarts, Solution, Solver, Statistics,
};
use ferz_csp::{ValueChoice, VarChoice, all_different};

use crate::monitor::Effort;
use crate::run::Run;
use crate::{Board, Solutions, StopReason};

/// From this size on, a count takes long enough to report its progress.
const LONG_COUNT: usize = 15;

/// The column of each row's queen, and a solver for them.
fn model(run: &Run) -> (Vec<IntVar>, Solver) {
    let mut model = Model::new();
    let queens = model.int_vars(run.size, 0..run.size as i64);
    for slope in [0, 1, -1] {
        let lines = queens.iter().zip(0..).map(|(&column, row)| column + slope * row);
        model.post(all_different(lines).consistency(Consistency::Value));
    }
    let mut solver = model.solver().expect("the model has no mistake");
    solver.cancel_with(run.monitor.cancel_handle());
    limit_time(&mut solver, run);
    (queens, solver)
}

fn limit_time(solver: &mut Solver, run: &Run) {
    solver.time_limit(
        run.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
    );
}

pub(crate) fn solve(run: &Run) -> Result<Option<Board>, StopReason> {
    let (queens, mut solver) = model(run);
    // Random squares spread the queens evenly. A search that is stuck is best begun again.
    solver.branch(Branching::new(&queens, VarChoice::FirstFail, ValueChoice::Random));
    let solution = solver.restarts(Restarts::Luby(100 + run.size as u64)).solve();
    report(run, solver.statistics(), Statistics::default());
    Ok(solution.map_err(|error| stop_reason(&error))?.map(|solution| board(&solution, &queens)))
}

pub(crate) fn list(run: Run) -> Solutions {
    let (queens, mut solver) = model(&run);
    solver.branch(Branching::input_order(&queens));
    let mut solutions = solver.into_solutions();
    Solutions::new(move || {
        run.check()?;
        let before = solutions.statistics();
        let solution = solutions.next().transpose();
        report(&run, solutions.statistics(), before);
        Ok(solution.map_err(|error| stop_reason(&error))?.map(|solution| board(&solution, &queens)))
    })
}

pub(crate) fn count(run: &Run) -> Result<u128, StopReason> {
    let (queens, mut solver) = model(run);
    solver.branch(Branching::first_fail(&queens)).threads(run.threads);
    // First-fail would try the first row's columns in turn anyway, and so they mark the progress.
    let parts = if run.size < LONG_COUNT { 1 } else { run.size };
    (0..parts).try_fold(0, |total, column| {
        limit_time(solver.assume((parts > 1).then(|| queens[0].is(column as i64))), run);
        let count = solver.count();
        report(run, solver.statistics(), Statistics::default());
        let count = count.map_err(|error| stop_reason(&error))?;
        run.monitor.raise_progress((column + 1) as f64 / parts as f64);
        Ok(total + u128::from(count))
    })
}

fn board(solution: &Solution, queens: &[IntVar]) -> Board {
    Board::new(queens.iter().map(|queen| solution.value(queen) as usize))
}

fn report(run: &Run, now: Statistics, before: Statistics) {
    run.report(&mut Effort {
        nodes: now.nodes - before.nodes,
        failures: now.failures - before.failures,
    });
}

fn stop_reason(error: &ferz_csp::Error) -> StopReason {
    match error {
        ferz_csp::Error::Stopped(stopped) if stopped.limit == Limit::Time => StopReason::TimeLimit,
        ferz_csp::Error::Stopped(_) => StopReason::Cancelled,
        mistake => unreachable!("the search has no mistake: {mistake}"),
    }
}
