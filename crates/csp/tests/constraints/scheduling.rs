use ferz_csp::Consistency::Default;
use ferz_csp::{MAX_VALUE, cumulative, disjunctive};

use super::{Checked, check, extremes, same};

/// The load is highest at some task's start.
pub(super) fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> bool {
    let load = |time: i64| -> i64 {
        (0..starts.len())
            .filter(|&task| (starts[task]..starts[task] + durations[task]).contains(&time))
            .map(|task| demands[task])
            .sum()
    };
    durations.iter().chain(demands).chain([&capacity]).all(|&amount| amount >= 0)
        && starts.iter().all(|&time| load(time) <= capacity)
}

#[test]
fn cumulative_with_fixed_tasks() -> Checked {
    for (durations, demands, capacity, horizon) in [
        (&[][..], &[][..], 0, 1),
        (&[], &[], -1, 1),
        (&[2, 0, 1, 2], &[2, 7, 1, 1], 3, 3),
        (&[3, 2, 4, 1], &[2, 1, 2, 3], 3, 8),
        (&[2, 2, 3, 3, 1], &[1, 2, 1, 0, 2], 2, 6),
        (&[1, 2], &[5, 1], 4, 3),
    ] {
        let post = |x: &[ferz_csp::IntVar]| cumulative(x, durations, demands, capacity);
        check(same(durations.len(), 0..horizon), Default, post, |x| {
            fits(x, durations, demands, capacity)
        })?;
    }
    let (long, heavy) = ([MAX_VALUE, 2, MAX_VALUE], [MAX_VALUE, 1, MAX_VALUE - 1]);
    check(
        same(3, extremes()),
        Default,
        |x| cumulative(x, long, heavy, MAX_VALUE),
        |x| fits(x, &long, &heavy, MAX_VALUE),
    )
}

#[test]
fn cumulative_with_everything_variable() -> Checked {
    let two = [0..3, 0..3, -1..3, 0..3, 0..4, -1..3, -1..4];
    check(
        two,
        Default,
        |x| cumulative(&x[..2], &x[2..4], &x[4..6], x[6]),
        |x| fits(&x[..2], &x[2..4], &x[4..6], x[6]),
    )?;
    let three = [0..4, 0..4, 0..4, 2..4, 0..3, 2..3, 1..3, 1..2, 1..4, 2..4];
    check(
        three,
        Default,
        |x| cumulative(&x[..3], &x[3..6], &x[6..9], x[9]),
        |x| fits(&x[..3], &x[3..6], &x[6..9], x[9]),
    )
}

#[test]
fn disjunctive_tasks() -> Checked {
    for (durations, horizon) in
        [(&[][..], 1), (&[3], 2), (&[2, 0, 3], 6), (&[2, 3, 1, 3], 9), (&[2, 1, 2, 1, 2], 8)]
    {
        check(
            same(durations.len(), 0..horizon),
            Default,
            |x| disjunctive(x, durations),
            |x| fits(x, durations, &[1; 5], 1),
        )?;
    }
    let long = [MAX_VALUE, 1, MAX_VALUE - 1];
    check(same(3, extremes()), Default, |x| disjunctive(x, long), |x| fits(x, &long, &[1; 3], 1))?;
    for durations in [[-1..3, 0..3, 1..3], [1..4, 2..4, 1..3]] {
        let domains = [0..6, 0..6, 0..6].into_iter().chain(durations);
        check(
            domains,
            Default,
            |x| disjunctive(&x[..3], &x[3..]),
            |x| fits(&x[..3], &x[3..], &[1; 3], 1),
        )?;
    }
    Ok(())
}
