//! Each subsolver forced on, on seeded models that suit it, against brute force.

use std::sync::mpsc;

use ferz_csp::testing::{force_subsolver, subsolvers, work_of};
use ferz_csp::{
    Branching, Domain, Error, IntVar, Model, all_different, element, if_then_else, max, sum,
    weighted_sum,
};

use super::packing::PACKING;
use super::routing::ROUTING;
use super::schedules::SCHEDULING;
use super::{Checked, assignments, random_numbers};

/// A model, its decisions and its cost, and the least cost if it has a solution.
struct Example {
    model: Model,
    vars: Vec<IntVar>,
    cost: IntVar,
    optimum: Option<i64>,
}

fn dot(weights: &[i64], values: &[i64]) -> i64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// Rows that must reach a demand, and rows that must stay within a capacity.
fn integer_program(seed: u64) -> Example {
    let (mut below, mut model) = (random_numbers(seed), Model::new());
    let domains = [vec![Domain::from(0..2); 11], vec![Domain::from(0..4); 2]].concat();
    let vars: Vec<_> = domains.iter().map(|domain| model.int_var(domain)).collect();
    let mut draw =
        |sign: i64| -> Vec<i64> { vars.iter().map(|_| sign * below(20) as i64).collect() };
    let prices = draw(1);
    let rows = [1, -1, 1, -1, -1, 1].map(|sign| {
        let weights = draw(sign);
        let bound = weights.iter().sum::<i64>() * (48 + seed as i64 % 8 * sign) / 100;
        (weights, bound)
    });
    rows.iter().for_each(|(weights, bound)| model.post(weighted_sum(weights, &vars).ge(*bound)));
    let cost = model.define(weighted_sum(&prices, &vars));
    let fits =
        |values: &&Vec<i64>| rows.iter().all(|(weights, bound)| dot(weights, values) >= *bound);
    let optimum =
        assignments(&domains).iter().filter(fits).map(|values| dot(&prices, values)).min();
    Example { model, vars, cost, optimum }
}

/// The point of a wide square whose squared distances to some beacons are least.
fn location(seed: u64) -> Example {
    let (mut below, mut model) = (random_numbers(seed), Model::new());
    let domains = vec![Domain::from(0..150); 2];
    let vars: Vec<_> = domains.iter().map(|domain| model.int_var(domain)).collect();
    let beacons = [(); 4].map(|()| [below(150) as i64, below(150) as i64]);
    let squares = beacons.map(|[x, y]| (vars[0] - x).pow(2) + (vars[1] - y).pow(2));
    let cost = model.define(sum(squares));
    let cost_at =
        |at: &Vec<i64>| beacons.iter().map(|[x, y]| (at[0] - x).pow(2) + (at[1] - y).pow(2)).sum();
    Example { model, vars, cost, optimum: assignments(&domains).iter().map(cost_at).min() }
}

/// Guests in distinct seats, who pay for their seat, for their distance from a friend, and for wishes unmet.
fn seating(seed: u64) -> Example {
    let (mut below, mut model) = (random_numbers(seed), Model::new());
    let domains = vec![Domain::from(0..7); 5];
    let vars: Vec<_> = domains.iter().map(|domain| model.int_var(domain)).collect();
    let prices = [(); 5].map(|()| [(); 7].map(|()| below(9) as i64));
    let friends = [(); 5].map(|()| below(5));
    model.post(all_different(&vars));
    model.post(vars[0].lt(3).implies(max(&vars[1..3]).ge(5)));
    let fee = |guest: usize| {
        let (own, friend) = (vars[guest], vars[friends[guest]]);
        element(prices[guest], own) + (own - friend).abs() + if_then_else(own.gt(friend), 3, 0)
    };
    let cost = model.define(sum((0..5).map(fee)));
    let fits = |at: &&Vec<i64>| {
        (1..5).all(|guest| !at[..guest].contains(&at[guest]))
            && (at[0] >= 3 || at[1].max(at[2]) >= 5)
    };
    let cost_at = |at: &Vec<i64>| {
        let fee = |guest: usize| {
            let (own, friend) = (at[guest], at[friends[guest]]);
            prices[guest][own as usize] + (own - friend).abs() + 3 * i64::from(own > friend)
        };
        (0..5).map(fee).sum()
    };
    Example {
        model,
        vars,
        cost,
        optimum: assignments(&domains).iter().filter(fits).map(cost_at).min(),
    }
}

#[test]
fn each_subsolver_runs_when_forced_and_gives_the_optimum() -> Checked {
    let examples: Vec<_> = (0..24)
        .map(integer_program)
        .chain((0..6).map(location))
        .chain((0..12).map(seating))
        .collect();
    assert!(examples.iter().any(|example| example.optimum.is_none()));
    // These need a structure, and have tests of their own.
    let special = [&SCHEDULING[..], &ROUTING, &PACKING, &["tour_bound", "boxes"]].concat();
    for name in subsolvers().filter(|name| !special.contains(name)) {
        let mut runs = 0;
        for (Example { model, vars, cost, optimum }, seed) in examples.iter().zip(0..) {
            for threads in [1, 2] {
                let mut solver = model.solver()?;
                force_subsolver(
                    solver.hint(Branching::input_order(vars)).threads(threads).seed(seed),
                    name,
                );
                let best = solver.minimize(*cost)?.map(|best| best.value(cost));
                assert_eq!(best, *optimum, "{name}, seed {seed}");
                runs += u32::from(work_of(&solver, name) > 0);
                assert_eq!(solver.solve()?.is_some(), optimum.is_some(), "{name}, seed {seed}");
            }
        }
        assert!(runs >= 6, "{name} has worked in only {runs} searches");
    }
    Ok(())
}

#[test]
fn no_subsolver_gives_a_false_bound() -> Checked {
    let examples: Vec<_> = (0..16)
        .map(integer_program)
        .chain((0..3).map(location))
        .chain((0..4).map(seating))
        .collect();
    for name in subsolvers().chain(["the portfolio"]) {
        let mut stops = 0;
        for (Example { model, vars, cost, optimum }, seed) in examples.iter().zip(0..) {
            let Some(optimum) = *optimum else { continue };
            for (nodes, sign) in
                [3, 10, 30, 100, 300, 100_000].into_iter().zip([1, -1].into_iter().cycle())
            {
                let (mut solver, (sender, events)) = (model.solver()?, mpsc::channel());
                force_subsolver(
                    solver
                        .hint(Branching::input_order(vars))
                        .threads(1 + seed % 2)
                        .node_limit(nodes),
                    name,
                );
                solver.on_progress(move |progress| _ = sender.send(progress.bound));
                let mut bounds = Vec::new();
                for found in
                    if sign == 1 { solver.minimizing(cost) } else { solver.maximizing(-*cost) }
                {
                    match found {
                        Ok(better) => {
                            let quality = better.quality().expect("it is an improvement");
                            assert_eq!(quality.objective, sign * better.value(cost));
                            bounds.push(quality.bound);
                        }
                        Err(Error::Stopped(stopped)) => {
                            bounds.push(stopped.bound.expect("it was optimising"));
                            stops += 1;
                        }
                        Err(mistake) => return Err(mistake),
                    }
                }
                bounds.extend(events.try_iter().flatten());
                assert!(
                    bounds.iter().all(|bound| sign * bound <= optimum),
                    "{name}, seed {seed}: {bounds:?}"
                );
            }
        }
        assert!(stops >= 10, "{name} was stopped only {stops} times");
    }
    Ok(())
}

#[test]
fn a_portfolio_on_one_thread_repeats_exactly() -> Checked {
    let (mut below, mut model) = (random_numbers(0), Model::new());
    let picks = model.bool_vars(60);
    let mut weighted = || weighted_sum(picks.iter().map(|_| below(100) as i64), &picks);
    (0..10).for_each(|_| model.post(weighted().le(1400)));
    let gain = model.define(weighted());
    let run = || -> Result<_, Error> {
        let mut solver = model.solver()?;
        let found = solver.node_limit(30_000).maximizing(gain).map_while(Result::ok);
        let gains: Vec<i64> = found.map(|better| better.value(gain)).collect();
        Ok((gains, subsolvers().map(|name| work_of(&solver, name)).collect::<Vec<_>>()))
    };
    let (first, second) = (run()?, run()?);
    assert_eq!(first, second);
    assert!(first.1.iter().filter(|&&work| work > 0).count() >= 4, "{:?}", first.1);
    Ok(())
}

/// A path is compacted at a depth of about a thousand, which must not cost a dive its progress.
#[test]
fn each_subsolver_gets_through_a_deep_tree() -> Checked {
    let mut model = Model::new();
    let flags = model.bool_vars(3000);
    flags.chunks(2).for_each(|pair| model.post(pair[0] | pair[1]));
    let total = model.define(weighted_sum((0..3000).map(|place| 100 + place % 7), &flags));
    for name in subsolvers() {
        let mut solver = model.solver()?;
        force_subsolver(solver.node_limit(20_000), name);
        assert!(solver.minimizing(total).next().expect("all may be true").is_ok(), "{name}");
        assert_eq!(solver.statistics().restarts, 0, "{name}");
    }
    Ok(())
}

#[test]
fn each_subsolver_copes_with_constraints_over_nothing() -> Checked {
    let Example { mut model, vars, cost, optimum } = seating(0);
    let none = [0_i64; 0];
    model.post(ferz_csp::cumulative(none, none, none, vars[0]));
    model.post(ferz_csp::diffn(none, none, none, none));
    model.post(ferz_csp::bin_packing(none, none, [0]));
    model.routes(ferz_csp::Fleet::new([[0]]));
    for name in subsolvers() {
        let mut solver = model.solver()?;
        force_subsolver(&mut solver, name);
        assert_eq!(solver.minimize(cost)?.map(|best| best.value(cost)), optimum, "{name}");
    }
    Ok(())
}
