//! The routes of a fleet. The harness's variables are tied to the successors and the arrivals.

use ferz_csp::{Domain, IntVar, Model};

use super::{Checked, harnesses};
use crate::fleets::Case;

/// Checks `case`, whose successors come first in the harness, and then its arrivals.
fn check_case(case: &Case) -> Checked {
    let stops = case.distances.len() - 1;
    let mut domains = vec![Domain::from(0..=stops as i64); stops];
    domains.extend(case.windows.iter().skip(1).map(|&(open, close)| Domain::from(open..=close)));
    let post = |model: &mut Model, vars: &[IntVar]| {
        let routes = model.routes(case.fleet());
        let (next, arrivals) = vars.split_at(stops);
        (1..).zip(next).for_each(|(stop, &var)| model.post(routes.next(stop).eq(var)));
        (1..).zip(arrivals).for_each(|(stop, &var)| model.post(routes.arrival(stop).eq(var)));
        model.post(routes.cost().le(case.budget()));
    };
    let holds = |values: &[i64]| {
        let (next, arrivals) = values.split_at(stops);
        case.routes_of(next).is_some_and(|routes| {
            case.cost_of(&routes).is_some_and(|cost| cost <= case.budget())
                && case.allows_arrivals(&routes, arrivals)
        })
    };
    harnesses(domains).take(1).try_for_each(|harness| harness.check(post, holds))
}

#[test]
fn routes_with_loads_optional_stops_and_pairs() -> Checked {
    (0..12).try_for_each(|seed| check_case(&Case::random(seed, (seed as usize).min(4), None)))
}

#[test]
fn routes_with_time_windows() -> Checked {
    (0..8).try_for_each(|seed| check_case(&Case::random(seed, 3, Some(3))))
}
