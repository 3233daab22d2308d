//! `csp`: the general engine, and how it searches for each job.

pub(crate) mod model;
mod tightest_line;

use std::time::Instant;

use ferz_csp::{
    Branching, Consistency, IntVar, Learning, Milestone, Restarts, Solution, Solver, Statistics,
    ValueOrder, VarOrder,
};
use tightest_line::TightestLine;

use crate::monitor::Effort;
use crate::run::Run;
use crate::{Board, Limit, Solutions};

/// The node limit of the random search that first tries to complete a position. It grows by
/// `LUCKY_NODES_PER_ROW` for each row.
const LUCKY_NODES: u64 = 5000;
const LUCKY_NODES_PER_ROW: u64 = 20;

const GLANCE_NODES: u64 = 2000;

/// The column of each row's queen, and a solver for them.
fn compile(run: &Run) -> (Vec<IntVar>, Solver) {
    // Only on a crowded board does it pay to look for a column with one free square left.
    compile_with(run, if run.given.is_some() { Consistency::Default } else { Consistency::Value })
}

fn compile_with(run: &Run, on_columns: Consistency) -> (Vec<IntVar>, Solver) {
    let (model, queens) = model::build(run.size, run.rule, run.given.as_deref(), on_columns);
    let mut solver = model.solver().expect("the model has no mistake");
    // Nogoods about queens are long, and prune next to nothing.
    solver.learning(Learning::Off).cancel_with(run.monitor.cancel_handle());
    limit_time(&mut solver, run);
    (queens, solver)
}

fn limit_time(solver: &mut Solver, run: &Run) {
    solver.time_limit(
        run.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
    );
}

pub(crate) fn solve(run: &Run) -> Result<Option<Board>, Limit> {
    let (queens, mut solver) = compile(run);
    // Random squares spread the queens evenly. A search that is stuck is best begun again.
    solver.branch(Branching::new(&queens, VarOrder::FirstFail, ValueOrder::Random));
    solver.seed(run.seed.unwrap_or(0)).restarts(Restarts::Luby(100 + run.size as u64));
    let patience = run.given.as_ref().map(|_| LUCKY_NODES + LUCKY_NODES_PER_ROW * run.size as u64);
    let mut solution = solver.node_limit(patience).solve();
    report(run, solver.statistics(), Statistics::default());
    if solution.as_ref().is_err_and(is_out_of_nodes) {
        match glance(run)? {
            Glance::Solved(board) => return Ok(Some(board)),
            Glance::Refuted => return Ok(None),
            Glance::Open => {}
        }
        // Completions are rare or there is none, so what counts is a small tree.
        solver.branch(Branching::custom(TightestLine::new(&queens))).restarts(Restarts::Never);
        // A seed promises the same board every time.
        limit_time(solver.node_limit(None).threads(run.seed.map_or(run.threads, |_| 1)), run);
        solution = solver.solve();
        report(run, solver.statistics(), Statistics::default());
    }
    Ok(solution.map_err(|error| limit_of(&error))?.map(|solution| board(&solution, &queens)))
}

/// What a very short search finds out. Unlike the other searches, it detects any set of rows that
/// has too few columns.
pub(crate) enum Glance {
    Solved(Board),
    Refuted,
    Open,
}

pub(crate) fn glance(run: &Run) -> Result<Glance, Limit> {
    let (queens, mut solver) = compile_with(run, Consistency::Domain);
    let solution = solver
        .branch(Branching::custom(TightestLine::new(&queens)))
        .node_limit(GLANCE_NODES)
        .solve();
    report(run, solver.statistics(), Statistics::default());
    match solution {
        Ok(Some(solution)) => Ok(Glance::Solved(board(&solution, &queens))),
        Ok(None) => Ok(Glance::Refuted),
        Err(error) if is_out_of_nodes(&error) => Ok(Glance::Open),
        Err(error) => Err(limit_of(&error)),
    }
}

pub(crate) fn list(run: Run) -> Solutions {
    let (queens, mut solver) = compile(&run);
    solver.branch(Branching::input_order(&queens));
    let mut solutions = solver.into_solutions();
    Solutions::new(move || {
        run.check()?;
        let before = solutions.statistics();
        let solution = solutions.next().transpose();
        report(&run, solutions.statistics(), before);
        Ok(solution.map_err(|error| limit_of(&error))?.map(|solution| board(&solution, &queens)))
    })
}

pub(crate) fn count(run: &Run) -> Result<u128, Limit> {
    let (queens, mut solver) = compile(run);
    solver.threads(run.threads).counting(run.counting).branch(match run.given {
        Some(_) => Branching::custom(TightestLine::new(&queens)),
        None => Branching::first_fail(&queens),
    });
    let monitor = run.monitor.clone();
    solver.on_progress(move |progress| {
        if let Milestone::Counted(done, parts) = progress.milestone {
            monitor.raise_progress(done as f64 / parts as f64);
        }
    });
    let count = solver.big_count();
    report(run, solver.statistics(), Statistics::default());
    let count = count.map_err(|error| limit_of(&error))?;
    run.monitor.raise_progress(1.0);
    Ok(count.to_u128().expect("no board that may be counted has more solutions"))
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

fn is_out_of_nodes(error: &ferz_csp::Error) -> bool {
    matches!(error, ferz_csp::Error::Stopped(stopped) if stopped.limit == ferz_csp::Limit::Nodes)
}

fn limit_of(error: &ferz_csp::Error) -> Limit {
    match error {
        ferz_csp::Error::Stopped(stopped) if stopped.limit == ferz_csp::Limit::Time => Limit::Time,
        ferz_csp::Error::Stopped(_) => Limit::Cancelled,
        mistake => unreachable!("the search has no mistake: {mistake}"),
    }
}
