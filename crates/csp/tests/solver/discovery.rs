//! Structure that a model only spells out, and that compiling finds.

use ferz_csp::{Expr, Learning, Model, count, sum, weighted_sum};

use super::{Checked, random_numbers};

#[test]
fn separate_counts_are_bounded_together() -> Checked {
    let mut model = Model::new();
    let days = model.int_vars(30, 0..10);
    (0..10).for_each(|person| model.post(count(&days, person).le(2)));
    assert!(model.solver()?.node_limit(10).solve()?.is_none());
    Ok(())
}

#[test]
fn pairwise_orders_are_seen_as_one_machine() -> Checked {
    let schedules = |durations: &[i64], horizon: i64| {
        let mut model = Model::new();
        let starts: Vec<_> = durations
            .iter()
            .zip(0..)
            .map(|(duration, task)| model.int_var(task % 2..=horizon - duration))
            .collect();
        for (later, &b) in starts.iter().enumerate() {
            for (earlier, &a) in starts[..later].iter().enumerate() {
                model.post((a + durations[earlier]).le(b) | (b + durations[later]).le(a));
            }
        }

        model.solver()?.node_limit(100_000).count()
    };
    // With no time to spare, any order will do that begins with one of the three even tasks.
    assert_eq!(schedules(&[2, 3, 1, 4, 2], 12)?, 3 * 24);
    assert_eq!(schedules(&(1..=20).collect::<Vec<_>>(), 209)?, 0);
    Ok(())
}

/// Looking for machines among these pairs without a limit would take minutes.
#[test]
fn one_task_apart_from_very_many_is_compiled() -> Checked {
    let mut model = Model::new();
    let hubs = model.int_vars(3, 0..9);
    for other in model.int_vars(20_000, 0..9) {
        hubs.iter().for_each(|&hub| model.post((hub + 2).le(other) | (other + 2).le(hub)));
    }
    assert!(model.solver()?.solve()?.is_some());
    Ok(())
}

#[test]
fn sums_of_equalities_are_bounded_together() -> Checked {
    let rosters = |days: usize, people: i64, most: i64| {
        let mut model = Model::new();
        let duty = model.int_vars(days, 0..people);
        for person in 0..people {
            let shifts = model.int_var(0..=most);
            model.post(sum(duty.iter().map(|day| Expr::from(day.is(person)))).eq(shifts));
        }
        model.solver()?.node_limit(1000).count()
    };
    assert_eq!(rosters(30, 10, 2)?, 0);
    assert_eq!(rosters(6, 3, 2)?, 6 * 5 * 4 * 3 * 2 / 8);
    Ok(())
}

#[test]
fn a_choice_among_booleans_bounds_its_cost() -> Checked {
    let (mut below, mut model) = (random_numbers(0), Model::new());
    let prices: Vec<Vec<i64>> =
        (0..30).map(|_| (0..10).map(|_| 100 + below(900) as i64).collect()).collect();
    let picks: Vec<_> = prices.iter().map(|offers| model.bool_vars(offers.len())).collect();
    picks.iter().for_each(|picked| model.post(sum(picked).eq(1)));
    let cost = model.define(weighted_sum(prices.concat(), picks.concat()));
    let [least, most] = [i64::min, i64::max].map(|pick| {
        prices.iter().filter_map(|offers| offers.iter().copied().reduce(pick)).sum::<i64>()
    });

    let mut solver = model.solver()?;
    solver.learning(Learning::Off).node_limit(1000);
    for (limit, exists) in [
        (cost.at_most(least), true),
        (cost.at_most(least - 1), false),
        (cost.at_least(most), true),
        (cost.at_least(most + 1), false),
    ] {
        assert_eq!(solver.assume([limit]).solve()?.is_some(), exists, "{limit:?}");
    }
    Ok(())
}

#[test]
fn subtotals_keep_the_solutions_of_a_long_count() -> Checked {
    for length in [16, 17, 21, 65] {
        let mut model = Model::new();
        let digits = model.int_vars(length, -1..=1);
        let total = model.define(sum(&digits));
        let (mut solver, top) = (model.solver()?, length as i64);
        // Two below the top: one digit is -1, or two are 0.
        let expected = (length + length * (length - 1) / 2) as u64;
        for learning in [Learning::Off, Learning::On] {
            for end in [top - 2, 2 - top] {
                assert_eq!(solver.learning(learning).assume([total.is(end)]).count()?, expected);
            }
        }
    }
    Ok(())
}

/// Floyd and Warshall's method decides the same systems. Propagation alone would take years.
#[test]
fn precedences_fail_at_once_just_if_they_have_a_negative_cycle() -> Checked {
    let mut refuted = 0;
    for seed in 0..300 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let size = 2 + below(30);
        let starts = model.int_vars(size, 0..1 << 50);
        let mut most = vec![vec![i64::MAX / 4; size]; size];
        for _ in 0..2 * size {
            let (x, y, lag) = (below(size), below(size), below(14) as i64 - 4);
            model.post((starts[x] - starts[y]).le(lag));
            most[x][y] = most[x][y].min(lag);
        }
        for via in 0..size {
            for (x, y) in (0..size * size).map(|pair| (pair / size, pair % size)) {
                most[x][y] = most[x][y].min(most[x][via] + most[via][y]).max(-1000);
            }
        }
        let has_cycle = (0..size).any(|x| most[x][x] < 0);
        assert_eq!(model.solver()?.solve()?.is_none(), has_cycle, "seed {seed}");
        refuted += usize::from(has_cycle);
    }
    assert!((60..240).contains(&refuted), "only {refuted} are refuted");
    Ok(())
}
