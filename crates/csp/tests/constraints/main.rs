//! Every constraint against brute force, through the public harness.

mod arithmetic;
mod derived;
mod differences;
#[path = "../fleets/mod.rs"]
mod fleets;
mod globals;
mod graphs;
mod intervals;
mod linear;
mod logic;
mod machines;
mod packing;
mod planted;
mod reified;
mod routes;
mod scheduling;

use ferz_csp::testing::{Failure, Harness};
use ferz_csp::{Consistency, Constraint, Domain, IntVar, MAX_VALUE, MIN_VALUE};

type Checked = Result<(), Failure>;

/// The harness on `domains` under several seeds.
fn harnesses<D: Into<Domain>>(
    domains: impl IntoIterator<Item = D>,
) -> impl Iterator<Item = Harness> {
    let harness = Harness::new(domains);
    let seeds = std::env::var("FERZ_SEEDS").ok().and_then(|seeds| seeds.parse().ok()).unwrap_or(2);
    (0..seeds).map(move |seed| harness.clone().seed(seed))
}

/// Checks a constraint that claims `consistency` on `domains`.
fn check<D: Into<Domain>, C: Into<Constraint>>(
    domains: impl IntoIterator<Item = D>,
    consistency: Consistency,
    constraint: impl Fn(&[IntVar]) -> C,
    holds: impl Fn(&[i64]) -> bool,
) -> Checked {
    harnesses(domains).try_for_each(|harness| {
        harness.claims(consistency).check(|model, x| model.post(constraint(x)), &holds)
    })
}

/// Checks a condition in all its forms.
fn check_condition<D: Into<Domain>>(
    domains: impl IntoIterator<Item = D>,
    consistency: Consistency,
    condition: impl Fn(&[IntVar]) -> ferz_csp::Condition,
    holds: impl Fn(&[i64]) -> bool,
) -> Checked {
    harnesses(domains)
        .try_for_each(|harness| harness.claims(consistency).check_condition(&condition, &holds))
}

fn same(count: usize, domain: impl Into<Domain>) -> Vec<Domain> {
    vec![domain.into(); count]
}

/// The ends of the range of values, and the middle.
fn extremes() -> Domain {
    [MIN_VALUE, MIN_VALUE + 1, -1, 0, 1, MAX_VALUE - 1, MAX_VALUE].into()
}
