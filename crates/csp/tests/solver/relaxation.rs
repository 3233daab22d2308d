//! Models that only their linear rows, taken together, make easy.

use ferz_csp::{
    Expr, Learning, Model, any, circuit, count, element, subcircuit, sum, weighted_sum,
};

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

/// For each set of cities with the first, the shortest round trip (Held and Karp, 1962).
fn round_trips(distances: &[Vec<i64>]) -> Vec<i64> {
    let cities = distances.len();
    let mut paths = vec![vec![i64::MAX / 2; cities]; 1 << cities];
    paths[1][0] = 0;
    for (set, last) in (1..1 << cities).flat_map(|set| (0..cities).map(move |last| (set, last))) {
        for next in (1..cities).filter(|next| set >> next & 1 == 0) {
            let length = paths[set][last] + distances[last][next];
            paths[set | 1 << next][next] = paths[set | 1 << next][next].min(length);
        }
    }
    let closed =
        |paths: &Vec<i64>| paths.iter().zip(distances).map(|(path, from)| path + from[0]).min();
    paths.iter().filter_map(closed).collect()
}

#[test]
fn tours_have_the_optimum_of_dynamic_programming() -> Checked {
    for seed in 0..12 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        // Towns in clusters tempt the relaxation into short cycles.
        let points: Vec<[i64; 2]> = (0..14)
            .map(|city| [city % 2, city % 3].map(|at| at * 150 + below(100) as i64))
            .collect();
        let apart = |a: &[i64; 2]| {
            points.iter().map(|b| (a[0] - b[0]).abs() + (a[1] - b[1]).abs()).collect()
        };
        let distances: Vec<Vec<i64>> = points.iter().map(apart).collect();
        let fines: Vec<i64> = (0..14).map(|_| below(200) as i64).collect();

        let (next, may_skip) = (model.int_vars(14, 0..14), seed % 2 == 1);
        model.post(if may_skip { subcircuit(&next) } else { circuit(&next) });
        model.post(next[0].is_not(0));
        let length = sum(next.iter().zip(&distances).map(|(&to, row)| element(row, to)));
        let skipped = next.iter().zip(0..).map(|(to, city)| Expr::from(to.is(city)));
        let cost = model.define(length + weighted_sum(&fines, skipped));

        let trips = round_trips(&distances).into_iter().enumerate().skip(2);
        let allowed = trips.filter(|(set, _)| may_skip || set.count_ones() == 14);
        let fined = |(set, trip): (usize, i64)| {
            trip + (0..14).filter(|city| set >> city & 1 == 0).map(|city| fines[city]).sum::<i64>()
        };
        let best = model.solver()?.node_limit(100_000).minimize(cost)?;
        assert_eq!(best.map(|best| best.value(cost)), allowed.map(fined).min(), "seed {seed}");
    }
    Ok(())
}

/// The prizes depend on the steps through Booleans, which the relaxation must tie to those steps.
#[test]
fn trips_within_a_budget_have_the_optimum_of_dynamic_programming() -> Checked {
    for seed in 0..6 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let mut row =
            |from| (0..16).map(|to| i64::from(from != to) * (1 + below(999) as i64)).collect();
        let distances: Vec<Vec<i64>> = (0..16).map(&mut row).collect();
        let (prizes, budget) = (row(16), 1100);

        let next = model.int_vars(16, 0..16);
        model.post(subcircuit(&next));
        model.post(next[0].is_not(0));
        model.post(sum(next.iter().zip(&distances).map(|(&to, row)| element(row, to))).le(budget));
        let visited = next.iter().zip(0..).map(|(to, city)| Expr::from(to.is_not(city)));
        let won = model.define(weighted_sum(&prizes, visited));

        let trips = round_trips(&distances).into_iter().enumerate().skip(2);
        let worth = |(set, _): (usize, i64)| {
            (0..16).filter(|city| set >> city & 1 == 1).map(|city| prizes[city]).sum::<i64>()
        };
        let best = model.solver()?.node_limit(100_000).maximize(won)?;
        let expected = trips.filter(|&(_, trip)| trip <= budget).map(worth).max();
        assert_eq!(best.map(|best| best.value(won)), expected, "seed {seed}");
    }
    Ok(())
}

/// A country is at no more tables than it has guests, which clauses alone take ages to prove.
#[test]
fn clauses_take_part() -> Checked {
    let (tables, mut model) = (9, Model::new());
    let countries: Vec<_> =
        [12, 7, 6, 5, 4, 2].iter().map(|&guests| model.int_vars(guests, 0..tables)).collect();
    let mut presences = Vec::new();
    for table in 0..tables {
        model.post(count(countries.concat(), table).eq(4));
        for guests in &countries {
            presences.push(Expr::from(any(guests.iter().map(|guest| guest.is(table)))));
        }
    }
    let variety = model.define(sum(presences));
    let best = model.solver()?.node_limit(300_000).maximize(variety)?;
    assert_eq!(best.map(|best| best.value(variety)), Some(9 + 7 + 6 + 5 + 4 + 2));
    Ok(())
}

/// Each day leaves its own gap to the relaxation, and only cuts close them all.
#[test]
fn daily_covers_have_the_sum_of_their_optima() -> Checked {
    for seed in 0..8 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let [loads, prices] =
            [40, 30].map(|most| (0..8).map(|_| 5 + below(most) as i64).collect::<Vec<_>>());
        let of = |set: usize, numbers: &[i64]| {
            (0..8).filter(|truck| set >> truck & 1 == 1).map(|truck| numbers[truck]).sum::<i64>()
        };
        let (mut costs, mut expected) = (Vec::new(), 0);
        for _ in 0..25 {
            let (demand, hired) =
                (1 + below(of(255, &loads) as usize / 2) as i64, model.bool_vars(8));
            model.post(weighted_sum(&loads, &hired).ge(demand));
            costs.push(weighted_sum(&prices, &hired));
            let enough = (0..256).filter(|&set| of(set, &loads) >= demand);
            expected += enough.map(|set| of(set, &prices)).min().expect("all trucks suffice");
        }
        let cost = model.define(sum(costs));
        let best = model.solver()?.node_limit(300_000).minimize(cost)?;
        assert_eq!(best.map(|best| best.value(cost)), Some(expected), "seed {seed}");
    }
    Ok(())
}

/// There are rolls to spare, but a tree search leaves the first ones empty, and overfills the last.
#[test]
fn a_loose_cutting_plan_is_found() -> Checked {
    for seed in 0..3 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let [lengths, demands] = [(250, 500), (40, 60)].map(|(least, spread)| {
            (0..10).map(|_| least + below(spread) as i64).collect::<Vec<_>>()
        });
        let enough =
            lengths.iter().zip(&demands).map(|(length, demand)| demand / (1000 / length) + 1);
        let used = model.bool_vars(enough.sum::<i64>() as usize);
        let cuts: Vec<_> = used.iter().map(|_| model.int_vars(10, 0..100)).collect();
        for (roll, &is_used) in cuts.iter().zip(&used) {
            model.post(weighted_sum(&lengths, roll).le(1000 * Expr::from(is_used)));
        }
        for (item, &demand) in demands.iter().enumerate() {
            model.post(sum(cuts.iter().map(|roll| roll[item])).ge(demand));
        }
        let rolls = model.define(sum(&used));

        let plan =
            model.solver()?.node_limit(20_000).minimizing(rolls).next().expect("it is loose")?;
        let made = |item: usize| cuts.iter().map(|roll| plan.value(roll[item])).sum::<i64>();
        assert!((0..10).all(|item| made(item) >= demands[item]), "seed {seed}");
        let cut =
            |roll: &Vec<_>| plan.values(roll).iter().zip(&lengths).map(|(a, b)| a * b).sum::<i64>();
        assert!(cuts.iter().all(|roll| cut(roll) <= 1000), "seed {seed}");
    }
    Ok(())
}
