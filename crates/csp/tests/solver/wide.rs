//! Small models with wide domains, which propagation alone would cross a few values at a time.

use ferz_csp::testing::{force_subsolver, work_of};
use ferz_csp::{Branching, Domain, Expr, Learning, Model, all_different, element, max, sum};

use super::{Checked, assignments, random_numbers};

const WIDE: i64 = 1 << 40;

/// Far fewer nodes than a domain has values, so a search that creeps is stopped.
const NODES: u64 = 100_000;

#[test]
fn a_cycle_of_sums_is_refuted_at_the_root_and_below() -> Checked {
    for is_guarded in [false, true] {
        let mut model = Model::new();
        let ([x, y], guard) = (model.int_array(0..WIDE), model.bool_var());
        // The cycle has too many terms to be one of differences.
        let [gap, pause] = model.int_array(1..=2);
        model.post(guard.implies((x + gap + pause).le(y) & y.lt(x)) & (guard | is_guarded));
        model.post((!guard).implies(x.eq(7) & y.lt(3)));
        let count =
            model.solver()?.branch(Branching::input_order([!guard])).node_limit(NODES).count()?;
        assert_eq!(count, if is_guarded { 12 } else { 0 });
    }
    Ok(())
}

#[test]
fn a_cycle_that_converges_slowly_keeps_its_limit() -> Checked {
    for factor in [1000, 99_991] {
        let mut model = Model::new();
        let [x, y] = model.int_array(0..WIDE);
        // With y = x + 1000, this says that x is at least 1000 * (factor - 1).
        model.post((factor * x).ge((factor - 1) * y) & y.ge(x + 1000));
        let best = model.solver()?.node_limit(NODES).minimize(x)?;
        assert_eq!(best.map(|best| best.value(x)), Some(1000 * (factor - 1)));
    }
    Ok(())
}

/// The least times at which each node comes at least its delay after the node that it follows, and not
/// before zero. Node 0 is at `first`. There are none if a cycle has a delay.
fn earliest(follows: &[i64], delays: &[i64], first: i64) -> Option<Vec<i64>> {
    let mut times = vec![0; follows.len() + 1];
    times[0] = first;
    let round = |times: &mut Vec<i64>| {
        let before = times.clone();
        for (node, (&leader, delay)) in (1..).zip(follows.iter().zip(delays)) {
            times[node] = times[leader as usize] + delay;
        }
        *times == before
    };
    (0..=2 * follows.len()).any(|_| round(&mut times)).then_some(times)
}

#[test]
fn times_that_follow_a_chosen_predecessor_agree_with_brute_force() -> Checked {
    let mut feasible = 0;
    for seed in 0..60 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let choices: Vec<Domain> =
            (0..4).map(|_| (0..3).map(|_| below(5) as i64).collect()).collect();
        let (delays, first) = ([(); 4].map(|()| below(3) as i64), WIDE / 2 + below(9) as i64);
        let (times, follows) = (
            model.int_vars(5, 0..WIDE),
            Vec::from_iter(choices.iter().map(|it| model.int_var(it))),
        );
        model.post(times[0].eq(first));
        for node in 1..5 {
            model.post(times[node].ge(element(&times, follows[node - 1]) + delays[node - 1]));
        }
        let total = model.define(sum(&times));
        let plans =
            assignments(&choices).into_iter().filter_map(|plan| earliest(&plan, &delays, first));
        let expected = plans.map(|times| times.iter().sum::<i64>()).min();
        feasible += u32::from(expected.is_some());
        for learning in [Learning::On, Learning::Auto] {
            let best = model.solver()?.learning(learning).node_limit(NODES).minimize(total)?;
            assert_eq!(best.map(|best| best.value(total)), expected, "seed {seed}");
        }
    }
    assert!((30..60).contains(&feasible), "{feasible}");
    Ok(())
}

#[test]
fn maxima_that_must_exceed_themselves_are_refuted() -> Checked {
    let mut model = Model::new();
    let [a, b, c] = model.int_array(0..WIDE);
    model.post(a.lt(max([b, c])) & b.lt(max([a, c])) & c.lt(max([a, b])));
    assert!(model.solver()?.node_limit(NODES).solve()?.is_none());
    Ok(())
}

#[test]
fn boxes_find_the_small_solutions_of_wide_variables() -> Checked {
    let mut model = Model::new();
    let sides = model.int_vars(3, -(1 << 29)..1 << 29);
    let square = |place: usize| Expr::from(sides[place]).pow(2);
    model.post(all_different(&sides));
    model.post((square(0) + square(1) - square(2)).eq(2027) & sides[2].abs().ge(20));
    let mut solver = model.solver()?;
    force_subsolver(solver.node_limit(NODES), "boxes");
    let found = solver.solve()?.expect("there are solutions").values(&sides);
    assert_eq!(found[0].pow(2) + found[1].pow(2) - found[2].pow(2), 2027);
    assert!(work_of(&solver, "boxes") > 0);
    Ok(())
}
