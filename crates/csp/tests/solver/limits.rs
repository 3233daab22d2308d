//! These searches would run for years, so a limit that is ignored shows as a test that hangs.

use std::time::Duration;

use ferz_csp::{Branching, Cancel, Limit, Model, sum};

use super::{Checked, queens, stopped};

const MOMENT: Duration = Duration::from_millis(30);

#[test]
fn a_slow_cycle_stops_in_time_at_the_root_and_below() -> Checked {
    for is_guarded in [false, true] {
        let mut model = Model::new();
        let ([x, y], guard) = (model.int_array(0..1 << 29), model.bool_var());
        // Two squares never differ by 2 (mod 4), but bounds learn that only a value at a time.
        let [gap] = model.int_array(0..1 << 20);
        model.post(guard.implies((x.pow(2) - y.pow(2)).eq(4 * gap + 2)) & (guard | is_guarded));
        let mut solver = model.solver()?;
        solver.branch(Branching::input_order([!guard])).time_limit(MOMENT);
        for threads in [1, 1, 2] {
            assert_eq!(stopped(solver.threads(threads).count(), Limit::Time).limit, Limit::Time);
        }
    }
    Ok(())
}

#[test]
fn a_slow_cycle_is_refuted_when_it_is_given_time() -> Checked {
    let mut model = Model::new();
    let ([x, y], guard) = (model.int_array(0..100_000), model.bool_var());
    model.post(guard.implies(x.lt(y) & y.lt(x)) & (!guard).implies(x.eq(7) & y.lt(3)));
    assert_eq!(model.solver()?.branch(Branching::input_order([!guard])).count()?, 3);
    Ok(())
}

/// One run of this propagator takes minutes.
#[test]
fn a_long_run_of_one_propagator_stops_in_time() -> Checked {
    let mut model = Model::new();
    let starts = model.int_vars(300_000, 0..3_000_000);
    model.post(ferz_csp::disjunctive(&starts, starts.iter().map(|_| 3)));
    let mut solver = model.solver()?;
    for _ in 0..2 {
        stopped(solver.time_limit(MOMENT).solve(), Limit::Time);
    }
    Ok(())
}

#[test]
fn learning_over_large_sparse_tables_stops_in_time() -> Checked {
    let mut model = Model::new();
    let vars = model.int_vars(24, 0..1_000_000);
    for (place, pair) in (1..).zip(vars.windows(2)) {
        let rows = (0..20_000).map(|row| [row * 50, (row * 7919 + place) % 20_000 * 50]);
        model.post(ferz_csp::table(pair, rows));
    }
    let total = model.define(sum(&vars));
    let mut solver = model.solver()?;
    solver.learning(ferz_csp::Learning::On).time_limit(MOMENT * 10);
    stopped(solver.minimize(total), Limit::Time);
    Ok(())
}

#[test]
fn a_stopped_enumeration_says_so_once_and_ends() -> Checked {
    for threads in [1, 2] {
        let mut solver = queens(24).0.solver()?;
        let mut results: Vec<_> = solver.threads(threads).time_limit(MOMENT).solutions().collect();
        let last = stopped(results.pop().expect("the stop is an item"), Limit::Time);
        assert!(results.iter().all(Result::is_ok));
        assert_eq!(last.solutions, results.len() as u64);
    }
    Ok(())
}

#[test]
fn limits_on_nodes_and_solutions() -> Checked {
    for threads in [1, 2] {
        let mut solver = queens(20).0.solver()?;
        stopped(solver.threads(threads).node_limit(500).count(), Limit::Nodes);
        assert!((500..520).contains(&solver.statistics().nodes), "{:?}", solver.statistics());
        assert_eq!(
            stopped(solver.node_limit(None).solution_limit(5).count(), Limit::Solutions).solutions,
            5
        );
        assert_eq!(solver.solutions().flatten().count(), 5);
        assert_eq!(
            queens(6).0.solver()?.threads(threads).solution_limit(5).node_limit(999).count()?,
            4
        );
    }
    Ok(())
}

#[test]
fn a_stopped_optimisation_keeps_its_best() -> Checked {
    let (mut model, queens) = queens(30);
    let cost = model.define(sum(queens.iter().zip(0..).map(|(&column, row)| (column - row).abs())));
    for threads in [1, 2] {
        let partial =
            stopped(model.solver()?.threads(threads).node_limit(5000).minimize(cost), Limit::Nodes);
        let columns = partial.best.expect("a solution is easy to find").values(&queens);
        assert_eq!(super::sorted(columns), (0..30).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn cancelling_stops_a_search_and_all_later_ones() -> Checked {
    for threads in [1, 3] {
        let (cancel, mut solver) = (Cancel::new(), queens(30).0.solver()?);
        solver.threads(threads).cancel_with(&cancel);
        std::thread::spawn(move || {
            std::thread::sleep(MOMENT);
            cancel.cancel();
        });
        stopped(solver.count(), Limit::Cancelled);
        stopped(solver.solve(), Limit::Cancelled);
    }
    Ok(())
}

#[test]
fn dropping_an_iterator_ends_its_threads_and_frees_the_solver() -> Checked {
    let (model, queens) = queens(20);
    let mut solver = model.solver()?;
    assert_eq!(solver.threads(4).solutions().flatten().take(3).count(), 3);
    assert_eq!(solver.assume([queens[0].is(1), queens[1].is(2)]).count()?, 0);
    solver.clear_assumptions().time_limit(Duration::MAX);
    assert_eq!(solver.into_solutions().flatten().take(3).count(), 3);
    Ok(())
}
