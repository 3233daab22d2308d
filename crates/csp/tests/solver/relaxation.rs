//! Models that only their linear relaxation or a discovered constraint makes easy.

use ferz_csp::{Learning, Model, count, weighted_sum};

use super::{Checked, random_numbers};

/// The best worth within two capacities, by dynamic programming.
fn best_packing(items: &[[i64; 3]], room: [i64; 2]) -> i64 {
    let [width, height] = room.map(|room| room as usize + 1);
    let mut best = vec![0; width * height];
    for &[worth, a, b] in items {
        let (a, b) = (a as usize, b as usize);
        for cell in
            (0..width * height).rev().filter(|cell| cell / height >= a && cell % height >= b)
        {
            best[cell] = best[cell].max(best[cell - a * height - b] + worth);
        }
    }
    best[width * height - 1]
}

#[test]
fn knapsacks_have_the_optimum_of_dynamic_programming() -> Checked {
    for (seed, scale) in (0..24).zip([1, 1, 1000, 1 << 22].into_iter().cycle()) {
        let mut below = random_numbers(seed);
        let items: Vec<[i64; 3]> =
            (0..60).map(|_| [200, 20, 20].map(|most| 1 + below(most) as i64)).collect();
        let room = [200, 250];
        let mut model = Model::new();
        let packed = model.bool_vars(items.len());
        let total = |kind: usize| {
            weighted_sum(
                items.iter().map(|item| item[kind] * if kind == 1 { scale } else { 1 }),
                &packed,
            )
        };
        model.post(total(1).le(room[0] * scale + scale / 2) & total(2).le(room[1]));
        let worth = model.define(total(0));
        let expected = best_packing(&items, room);

        let mut solver = model.solver()?;
        // Without the relaxation, many millions of nodes would not do.
        solver.node_limit(300_000).threads(1 + seed as usize % 3 / 2);
        assert_eq!(
            solver.maximize(worth)?.map(|best| best.value(worth)),
            Some(expected),
            "seed {seed}"
        );
        assert!(solver.assume([worth.at_least(expected + 1)]).solve()?.is_none(), "seed {seed}");
    }
    Ok(())
}

#[test]
fn mixed_rows_have_the_optimum_of_plain_search() -> Checked {
    for seed in 0..40 {
        let mut below = random_numbers(seed);
        let mut model = Model::new();
        let vars = model.int_vars(12, -2..=2);
        let mut row = |spread: usize| {
            weighted_sum((0..12).map(|_| below(2 * spread + 1) as i64 - spread as i64), &vars)
        };
        (0..6).for_each(|place| model.post(row(9).le(place * 3 - 8)));
        model.post(row(4).eq(1));
        let cost = model.define(row(30) + 5 * row(1).abs() + ferz_csp::max([row(3), row(3)]));
        let best = |learning| {
            Ok::<_, ferz_csp::Error>(
                model.solver()?.learning(learning).minimize(cost)?.map(|best| best.value(cost)),
            )
        };
        assert_eq!(best(Learning::On)?, best(Learning::Off)?, "seed {seed}");
    }
    Ok(())
}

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
