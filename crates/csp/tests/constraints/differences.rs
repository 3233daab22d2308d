//! Sums of two or three wide variables, which share one propagator.

use ferz_csp::Consistency::Default;
use ferz_csp::{Domain, IntVar, Model};

use super::{Checked, check, check_condition, harnesses, same};

/// Wide, but with few values. Most are neighbours, so that bounds move by exact steps.
fn wide() -> Domain {
    (0..5).chain([1000]).collect()
}

#[test]
fn one_difference_with_or_without_a_length() -> Checked {
    check_condition(same(2, wide()), Default, |x| (x[0] + 2).le(x[1]), |x| x[0] + 2 <= x[1])?;
    check_condition(same(2, wide()), Default, |x| (x[0] + x[1]).le(5), |x| x[0] + x[1] <= 5)?;
    for (length, weight) in [((0..3).into(), 1), ((0..2).into(), 3), (wide(), 1)] {
        let domains = || [wide(), length.clone(), wide()];
        let (end, value) = (|x: &[IntVar]| x[0] + weight * x[1], |x: &[i64]| x[0] + weight * x[1]);
        check(domains(), Default, |x| end(x).le(x[2]), |x| value(x) <= x[2])?;
        check_condition(domains(), Default, |x| end(x).eq(x[2]), |x| value(x) == x[2])?;
    }
    Ok(())
}

#[test]
fn cycles_of_guarded_differences() -> Checked {
    let domains = same(3, wide()).into_iter().chain([0..3, 0..2, 0..3].map(Domain::from));
    let post = |model: &mut Model, x: &[IntVar]| {
        model.post((x[0] + x[3]).le(x[1]));
        model.post(x[4].is(1).implies(x[1].lt(x[2])));
        model.post(x[5].is(1).implies(x[2].le(x[0] + 1)));
        model.post(x[5].is(2).implies(x[2].eq(x[0])));
        model.post(x[0].ge(2).implies(x[1].le(x[0] + 1)));
    };
    let holds = |x: &[i64]| {
        x[0] + x[3] <= x[1]
            && (x[4] != 1 || x[1] < x[2])
            && (x[5] != 1 || x[2] <= x[0] + 1)
            && (x[5] != 2 || x[2] == x[0])
            && (x[0] < 2 || x[1] <= x[0] + 1)
    };
    harnesses(domains).try_for_each(|harness| harness.check(post, holds))
}
