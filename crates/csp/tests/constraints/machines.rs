//! Optional tasks and set-up times, on machines with and without a Boolean for each pair.

use ferz_csp::Consistency::Default;
use ferz_csp::testing::Harness;
use ferz_csp::{
    Domain, Expr, IntVar, MAX_VALUE, Model, SetupTimes, cumulative, disjunctive_with_setups,
};

use super::scheduling::fits;
use super::{Checked, check, extremes, same};

/// So many fixed tasks, long before the others, make a machine too large for Booleans.
const CROWD: usize = 100;

/// Checks a machine whose variables are the starts, then the durations. Each task has its own family.
fn check_machine<const N: usize>(
    starts: &Domain,
    durations: [&[i64]; N],
    setups: [[i64; N]; N],
) -> Checked {
    let holds = |x: &[i64]| {
        let mut order: Vec<usize> = (0..N).filter(|&task| x[N + task] > 0).collect();
        order.sort_by_key(|&task| x[task]);
        order.windows(2).all(|it| x[it[0]] + x[N + it[0]] + setups[it[0]][it[1]] <= x[it[1]])
    };
    let lengths = durations.map(|values| values.iter().copied().collect());
    let harness = Harness::new(same(N, starts.clone()).into_iter().chain(lengths));
    let is_small = starts.bounds().is_some_and(|(min, _)| min >= 0);
    let rows = setups.iter().chain([&[0; N]]).map(|row| [&row[..], &[0]].concat());
    let times = SetupTimes::new(rows);
    for crowd in [0, CROWD].into_iter().filter(|&crowd| crowd == 0 || is_small) {
        let post = |model: &mut Model, x: &[IntVar]| {
            let starts = (0..crowd as i64).map(|task| IntVar::from(-1000 - task));
            let starts = x[..N].iter().copied().chain(starts);
            let durations = x[N..].iter().copied().chain(vec![IntVar::from(1); crowd]);
            let families = (0..N).chain(vec![N; crowd]);
            model.post(disjunctive_with_setups(starts, durations, families, &times));
        };
        harness.check(post, holds)?;
    }
    Ok(())
}

#[test]
fn optional_tasks_on_a_machine() -> Checked {
    check_machine(&(0..6).into(), [&[2], &[0, 3], &[1], &[2]], [[0; 4]; 4])?;
    check_machine(&(0..4).into(), [&[0, 2], &[0, 1, 3], &[1, 2]], [[0; 3]; 3])
}

#[test]
fn set_ups_bind_only_neighbours() -> Checked {
    let far = [[0, 0, 5], [1, 0, 0], [4, 2, 0]];
    check_machine(&(0..7).into(), [&[1], &[0, 1], &[1, 2]], far)?;
    let wide = (0..5).chain([1000]).collect();
    let setups = [[0, 0, 3, 1], [1, 0, 0, 9], [4, 2, 0, 0], [0, 3, 1, 0]];
    check_machine(&wide, [&[1], &[1], &[0, 1], &[1]], setups)?;
    let long = [[0, MAX_VALUE, MAX_VALUE], [1, 0, 0], [MAX_VALUE, MAX_VALUE, 0]];
    check_machine(&extremes(), [&[MAX_VALUE], &[0, 1], &[MAX_VALUE - 1]], long)
}

#[test]
fn optional_tasks_on_a_resource() -> Checked {
    let (durations, demands) = ([2, 3, 2, 2], [2, 1, 2, 1]);
    let domains = same(4, 0..4).into_iter().chain(same(2, 0..2)).chain([(2..4).into()]);
    let post = |x: &[IntVar]| {
        let lengths = [Expr::from(2), Expr::from(3), (2 * x[4]).into(), (2 * x[5]).into()];
        let loads = [Expr::from(2), Expr::from(1), Expr::from(2), x[5].into()];
        cumulative(&x[..4], lengths, loads, x[6])
    };
    check(domains, Default, post, |x| {
        let present = [1, 1, x[4], x[5]];
        let loads: Vec<i64> = demands.iter().zip(present).map(|(load, is)| load * is).collect();
        fits(&x[..4], &durations, &loads, x[6])
    })
}
