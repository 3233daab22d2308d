//! Routes and tours under each subsolver, against brute force or a known optimum.

use std::time::Duration;

use ferz_csp::testing::{force_subsolver, subsolvers, work_of};
use ferz_csp::{
    Error, Fleet, IntVar, Limit, Model, Routes, Solver, all_different, circuit, element, predicate,
    subcircuit, sum, table,
};

use super::{Checked, random_numbers, stopped};
use crate::fleets::{self, Case};

/// The subsolvers that only routes and tours suit.
pub(super) const ROUTING: [&str; 4] =
    ["lin_kernighan", "ruin_recreate", "route_subsets", "route_lns"];

fn next_of(plan: &fleets::Routes, stop: usize) -> i64 {
    let after = |route: &Vec<usize>| {
        Some(route.get(route.iter().position(|&at| at == stop)? + 1).copied().unwrap_or(0))
    };
    plan.iter().find_map(after).unwrap_or(stop) as i64
}

#[test]
fn small_fleets_agree_with_brute_force() -> Checked {
    let mut runs = [0; ROUTING.len()];
    let (mut feasible, mut infeasible) = (0, 0);
    for seed in 0..36 {
        let case = Case::random(seed, 5, (seed % 2 == 0).then_some(6));
        let (mut model, has_side, has_rest) = (Model::new(), seed % 5 < 2, seed % 7 < 2);
        let routes = model.routes(case.fleet());
        let is_allowed = |[a, b]: [i64; 2]| (a + b) % 3 == 1;
        if has_side {
            model.post(predicate([routes.next(1), routes.next(2)], is_allowed));
        }
        let rest = routes.next(3) * (9 * i64::from(has_rest));
        let objective = model.define(routes.cost() + rest);
        let value = |plan: &fleets::Routes| {
            let is_kept = !has_side || is_allowed([1, 2].map(|stop| next_of(plan, stop)));
            Some(case.cost_of(plan)? + next_of(plan, 3) * 9 * i64::from(has_rest))
                .filter(|_| is_kept)
        };
        let optimum = case.plans().iter().filter_map(value).min();
        *if optimum.is_some() { &mut feasible } else { &mut infeasible } += 1;
        // The others are the same for any model, so a few cases are enough for them.
        for name in subsolvers().filter(|name| seed < 6 || ROUTING.contains(name)) {
            let mut solver = model.solver()?;
            force_subsolver(solver.seed(seed).threads(1 + usize::from(seed % 9 == 8)), name);
            let best = solver.minimize(objective)?;
            assert_eq!(
                best.as_ref().map(|best| best.value(objective)),
                optimum,
                "{name}: {case:?}"
            );
            assert_eq!(best.and_then(|best| value(&routes.of(&best))), optimum, "{name}: {case:?}");
            if let Some(place) = ROUTING.iter().position(|&known| known == name) {
                runs[place] += u32::from(work_of(&solver, name) > 0);
            }
        }
    }
    assert!(feasible >= 18 && infeasible >= 1, "{feasible} feasible, {infeasible} not");
    assert!(runs[1..].iter().all(|&count| count >= 12), "{runs:?}");
    Ok(())
}

#[test]
fn each_plan_is_counted_once() -> Checked {
    for seed in 0..9 {
        let (case, mut model) = (Case::random(seed, 5, None), Model::new());
        model.routes(case.fleet());
        let plans = case.plans().iter().filter(|plan| case.cost_of(plan).is_some()).count();
        assert_eq!(model.solver()?.count()?, plans as u64, "{case:?}");
    }
    Ok(())
}

/// The points of a grid whose side is even, in random order. The shortest tour takes only steps of 10.
fn grid(side: usize) -> Vec<Vec<i64>> {
    let (mut below, mut cells) = (random_numbers(1), Vec::from_iter(0..side * side));
    (1..cells.len()).for_each(|last| cells.swap(last, below(last + 1)));
    let distance = |a: usize, b: usize| {
        let [across, down] = [(a % side).abs_diff(b % side), (a / side).abs_diff(b / side)];
        (10.0 * (across as f64).hypot(down as f64)).round() as i64
    };
    cells.iter().map(|&a| cells.iter().map(|&b| distance(a, b)).collect()).collect()
}

/// Checks that the subsolver of this name comes to `target`, though plain search has half the work.
#[track_caller]
fn assert_reaches(model: &Model, objective: IntVar, name: &'static str, target: i64) -> Checked {
    let (mut solver, (sender, events)) = (model.solver()?, std::sync::mpsc::channel());
    force_subsolver(solver.time_limit(Duration::from_secs(60)), name);
    solver.on_progress(move |progress| _ = sender.send(format!("{:?}", progress.milestone)));
    let reaches = |better: &Result<_, Error>| {
        better
            .as_ref()
            .map_or(true, |better: &ferz_csp::Solution| better.value(objective) <= target)
    };
    let best = solver.minimizing(objective).find(reaches).expect("the target can be reached")?;
    assert!(best.value(objective) <= target);
    assert!(events.try_iter().any(|event| event.contains(name)), "{name} has found nothing");
    Ok(())
}

#[test]
fn each_heuristic_finds_the_shortest_tour_however_it_is_stated() -> Checked {
    let distances = grid(6);
    let length = |model: &mut Model, next: &[IntVar]| {
        model.define(sum(distances.iter().zip(next).map(|(row, next)| element(row, next))))
    };
    let mut by_fleet = Model::new();
    let cost = by_fleet.routes(Fleet::new(&distances).vehicle_cost(5)).cost();
    let mut by_circuit = Model::new();
    let next = by_circuit.int_vars(36, 0..36);
    by_circuit.post(circuit(&next));
    let circuit_length = length(&mut by_circuit, &next);
    for name in ["lin_kernighan", "ruin_recreate"] {
        assert_reaches(&by_fleet, cost, name, 365)?;
        assert_reaches(&by_circuit, circuit_length, name, 360)?;
    }
    assert_reaches(&by_fleet, cost, "route_lns", 420)?;

    // Any node but the first may be skipped, and then costs more than any detour.
    let mut skipping = Model::new();
    let next = skipping.int_vars(36, 0..36);
    skipping.post(subcircuit(&next));
    skipping.post(next[7].is_not(7));
    let with_penalty = |(node, row): (usize, &Vec<i64>)| {
        element(
            row.iter().enumerate().map(|(to, &cost)| if to == node { 50 } else { cost }),
            next[node],
        )
    };
    let total = skipping.define(sum(distances.iter().enumerate().map(with_penalty)));
    assert_reaches(&skipping, total, "ruin_recreate", 360)?;

    let (distances, mut by_order) = (grid(4), Model::new());
    let order = by_order.int_vars(16, 0..16);
    by_order.post(all_different(&order));
    let leg = |at: usize| element(distances.concat(), order[at] * 16 + order[(at + 1) % 16]);
    let total = by_order.define(sum((0..16).map(leg)));
    ["lin_kernighan", "ruin_recreate"]
        .into_iter()
        .try_for_each(|name| assert_reaches(&by_order, total, name, 160))
}

/// A problem that is made around a plan of four full routes, whose cost is returned too.
fn planted(model: &mut Model, unit: i64) -> (Routes, i64) {
    let (stops, mut below) = (1..25_usize, random_numbers(3));
    let after = |stop: usize| if stop.is_multiple_of(6) { 0 } else { stop + 1 };
    let is_planted =
        |from: usize, to: usize| if from == 0 { to % 6 == 1 } else { to == after(from) };
    let mut cost = |from, to| unit * if is_planted(from, to) { 10 } else { 5 + below(40) as i64 };
    let distances: Vec<Vec<i64>> =
        (0..25).map(|from| (0..25).map(|to| cost(from, to)).collect()).collect();
    let due = |stop: usize| 10 * ((stop as i64 - 1) % 6 + 1);
    let windows = stops.map(|stop| (unit * (due(stop) - 30), unit * (due(stop) + 40)));
    let fleet = Fleet::new(distances)
        .vehicles(4)
        .capacity((0..25).map(|stop| 1 + stop % 6), 21)
        .time_windows([(0, 200 * unit)].into_iter().chain(windows), [0; 25])
        .pickup_and_delivery(4, 6, 3)
        .same_route(11, 8);
    (model.routes(fleet), 28 * 10 * unit)
}

#[test]
fn ruin_and_recreate_fills_a_tight_fleet_under_side_constraints() -> Checked {
    let mut model = Model::new();
    let (routes, cost) = planted(&mut model, 1);
    model.post((routes.next(1) + routes.next(20)).eq(23));
    model.post(table([routes.next(9), routes.next(15)], [[3, 5], [10, 16], [22, 0]]));
    model.post(predicate([routes.arrival(2)], |[time]| time % 7 == 6));
    model.post((routes.arrival(3) + 15).le(routes.arrival(14)));
    assert_reaches(&model, routes.cost(), "ruin_recreate", cost + cost / 4)
}

#[test]
fn ruin_and_recreate_takes_the_same_work_in_any_unit() -> Checked {
    let work = |unit: i64| -> Result<u64, Error> {
        let mut model = Model::new();
        let (routes, _) = planted(&mut model, unit);
        let mut solver = model.solver()?;
        force_subsolver(&mut solver, "ruin_recreate");
        solver.minimizing(routes.cost()).next().expect("a plan was planted")?;
        Ok(work_of(&solver, "ruin_recreate"))
    };
    let (hours, seconds) = (work(1)?, work(3600)?);
    assert!(hours < 2 * seconds && seconds < 2 * hours, "{hours} and {seconds}");
    Ok(())
}

#[test]
fn the_fewest_vehicles_can_be_the_objective() -> Checked {
    let mut model = Model::new();
    let demands = (0..36).map(|stop| 1 + stop % 5);
    let routes = model.routes(Fleet::new(grid(6)).vehicles(35).capacity(demands, 15));
    assert_reaches(&model, routes.vehicles_used(), "ruin_recreate", 7)
}

#[test]
fn a_dozen_stops_are_proved_and_a_limit_stops_more() -> Checked {
    let solver = |places: usize| -> Result<(Solver, IntVar), Error> {
        let mut model = Model::new();
        let distances = grid(6).into_iter().take(places).map(|row| row.into_iter().take(places));
        let demands = (0..places as i64).map(|stop| 1 + stop % 4);
        let routes = model.routes(Fleet::new(distances).vehicles(places).capacity(demands, 9));
        Ok((model.solver()?, routes.cost()))
    };
    let (mut small, cost) = solver(13)?;
    assert!(small.node_limit(20_000).minimize(cost)?.is_some());
    let (mut large, cost) = solver(36)?;
    stopped(large.time_limit(Duration::from_millis(50)).minimize(cost), Limit::Time);
    Ok(())
}

#[test]
fn a_mistake_in_a_fleet_is_named() {
    let square = || Fleet::new([[0, 1, 2], [1, 0, 3], [2, 3, -9]]);
    for (fleet, message) in [
        (Fleet::new([[0; 0]; 0]), "there is no depot"),
        (Fleet::new([vec![0, 1], vec![1]]), "a row of the distances: expected 2 entries, found 1"),
        (Fleet::new([[0, -1], [1, 0]]), "the distance from 0 to 1 is -1"),
        (square().travel_times([[i64::MAX; 3]; 3]), "the travel time from 0 to 1 is 9223"),
        (square().capacity([1, 2], 5), "the demands: expected 3 entries, found 2"),
        (square().capacity([0, 1, 2], -5), "the capacity is -5"),
        (
            square().time_windows([(0, 9), (5, 4), (0, 9)], [0; 3]),
            "window of place 1 closes before",
        ),
        (square().optional(0, 1), "place 0 is not one of its 2 stops"),
        (square().optional(2, -1), "the penalty of stop 2 is -1"),
        (square().same_route(1, 3), "place 3 is not one of its 2 stops"),
        (square().pickup_and_delivery(2, 2, 1), "stop 2 is paired with itself"),
    ] {
        let mut model = Model::new();
        let routes = model.routes(fleet);
        model.post(routes.next(7).ne(routes.arrival(1)));
        let error = model.solver().expect_err(message).to_string();
        assert!(error.contains(message) && error.contains(file!()), "{error}");
    }
}

#[test]
fn extreme_fleets_are_solved() -> Checked {
    let huge = 1 << 40;
    let far = || Fleet::new([[huge; 6]; 6]).vehicle_cost(huge);
    for (fleet, optimum) in [
        (Fleet::new([[7]]), Some(0)),
        (far().vehicles(0), None),
        (far().vehicles(usize::MAX).capacity([huge; 6], huge), Some(15 * huge)),
        (
            far().capacity([huge; 6], i64::MAX).time_windows([(i64::MIN, i64::MAX); 6], [huge; 6]),
            Some(7 * huge),
        ),
    ] {
        let mut model = Model::new();
        let cost = model.routes(fleet).cost();
        for name in ROUTING {
            let mut solver = model.solver()?;
            force_subsolver(&mut solver, name);
            assert_eq!(solver.minimize(cost)?.map(|best| best.value(cost)), optimum, "{name}");
        }
    }
    Ok(())
}

#[test]
fn routes_print_but_are_no_flatzinc() {
    let mut model = Model::new();
    model.routes(Fleet::new([[0, 1], [1, 0]]).vehicles(2));
    assert!(model.to_string().contains("routes([0, "), "{model}");
    let refusal = model.write_flatzinc(Vec::new()).expect_err("FlatZinc has no such constraint");
    assert!(refusal.to_string().contains("(routes)"), "{refusal}");
}

#[test]
fn a_stop_that_cannot_be_served_in_time_is_refuted_without_a_search() -> Checked {
    let distances = vec![vec![10; 20]; 20];
    for window in [(0, 9), (991, 1000)] {
        let (mut model, mut windows) = (Model::new(), [(0, 1000); 20]);
        windows[7] = window;
        model.routes(Fleet::new(&distances).vehicles(4).time_windows(windows, [0; 20]));
        assert!(model.solver()?.node_limit(1).solve()?.is_none());
    }
    Ok(())
}
