//! The solver as its users see it.

mod bad_input;
mod conditions;
mod configuring;
mod counting;
mod discovery;
#[path = "../fleets/mod.rs"]
mod fleets;
mod free_search;
mod hooks;
mod learning;
mod limits;
mod optimising;
mod packing;
mod passes;
mod proofs;
mod random_models;
mod readable;
mod relaxation;
mod routing;
mod schedules;
mod search;
mod soft;
mod subsolvers;
mod symmetry;
mod tours;
mod warm_starts;
mod wide;

use ferz_csp::{Domain, Error, IntVar, Limit, Model, Solver, Stopped, all_different};

type Checked = Result<(), Error>;

fn queens(size: usize) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let queens = model.int_vars(size, 0..size as i64);
    for slope in [0, 1, -1] {
        model
            .post(all_different(queens.iter().zip(0..).map(|(&column, row)| column + slope * row)));
    }
    (model, queens)
}

/// The values of `vars` in every solution, in the order found.
fn listed(solver: &mut Solver, vars: &[IntVar]) -> Result<Vec<Vec<i64>>, Error> {
    solver.solutions().map(|solution| Ok(solution?.values(vars))).collect()
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

#[track_caller]
fn stopped<T: std::fmt::Debug>(result: Result<T, Error>, limit: Limit) -> Stopped {
    match result {
        Err(Error::Stopped(stopped)) if stopped.limit == limit => stopped,
        other => panic!("expected a stop by {limit:?}, got {other:?}"),
    }
}

/// Every combination of values from `domains`, in lexicographic order.
fn assignments(domains: &[Domain]) -> Vec<Vec<i64>> {
    domains.iter().fold(vec![Vec::new()], |prefixes, domain| {
        let extended = |prefix: &[i64], value| [prefix, &[value]].concat();
        prefixes
            .iter()
            .flat_map(|prefix| domain.values().map(move |value| extended(prefix, value)))
            .collect()
    })
}

/// Draws seeded numbers below a bound.
fn random_numbers(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    }
}
