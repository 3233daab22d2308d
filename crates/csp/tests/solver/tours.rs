//! The bounds of tours, against dynamic programming.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use ferz_csp::testing::{force_subsolver, work_of};
use ferz_csp::{
    Domain, Error, Expr, IntVar, Limit, Milestone, Model, Solver, all_different, circuit, element,
    element_2d, subcircuit, sum, weighted_sum,
};

use super::{Checked, random_numbers, stopped};

/// The cost of each arc that may be taken. The arc from a node to itself skips it.
type Arcs = Vec<Vec<Option<i64>>>;

/// The cost of the cheapest tour that visits node 0 (Held and Karp, 1962).
fn cheapest(arcs: &Arcs) -> Option<i64> {
    let nodes = arcs.len();
    let (mut paths, mut tours) = (vec![vec![None; nodes]; 1 << nodes], Vec::new());
    paths[1][0] = Some(0);
    for (set, last) in (1..1 << nodes).flat_map(|set| (0..nodes).map(move |last| (set, last))) {
        let Some(length) = paths[set][last] else { continue };
        let others = (1..nodes).filter(|next| set >> next & 1 == 0);
        for next in others.clone() {
            let known = &mut paths[set | 1 << next][next];
            *known = arcs[last][next].map(|cost| length + cost).into_iter().chain(*known).min();
        }
        let closing = others.map(|other| arcs[other][other]).chain([arcs[last][0]]);
        tours.extend(closing.sum::<Option<i64>>().map(|rest| length + rest));
    }
    tours.into_iter().min()
}

/// Seeds differ in symmetry, in missing arcs, and in the sign and the size of the costs.
fn random_arcs(seed: u64, nodes: usize, may_skip: bool) -> Arcs {
    let mut below = random_numbers(seed);
    let (unit, shift) =
        [(1, 0), (1, -70), (3600, 0), (1 << 49, -50), (1, 1 << 55)][seed as usize % 5];
    let spread = if seed % 7 == 6 { 3 } else { 100 };
    let mut arcs = vec![vec![None; nodes]; nodes];
    for (from, to) in (0..nodes).flat_map(|from| (0..nodes).map(move |to| (from, to))) {
        let cost = Some(below(spread) as i64 * unit + shift * unit)
            .filter(|_| below(12) >= seed as usize % 3 * 2);
        arcs[from][to] = match from.cmp(&to) {
            std::cmp::Ordering::Equal => cost.filter(|_| may_skip && from > 0),
            std::cmp::Ordering::Greater if seed.is_multiple_of(2) => arcs[to][from],
            _ => cost,
        };
    }
    arcs
}

/// A model of the tours over `arcs`, with their successors and their cost.
fn by_successors(arcs: &Arcs) -> (Model, Vec<IntVar>, Expr) {
    let mut model = Model::new();
    let heads = |row: &[Option<i64>]| {
        Domain::from_iter((0..).zip(row).filter_map(|(to, cost)| cost.and(Some(to))))
    };
    let next: Vec<_> = arcs.iter().map(|row| model.int_var(heads(row))).collect();
    let may_skip = arcs.iter().enumerate().any(|(node, row)| row[node].is_some());
    model.post(if may_skip { subcircuit(&next) } else { circuit(&next) });
    let costs = arcs.iter().map(|row| row.iter().map(|cost| cost.unwrap_or(0)));
    let length = sum(costs.zip(&next).map(|(row, &to)| element(row, to)));
    (model, next, length)
}

/// Minimises `cost` with `method` forced on. It returns the optimum, and the bounds of that method.
fn minimize(
    solver: &mut Solver,
    cost: IntVar,
    method: &'static str,
) -> Result<(Option<i64>, Vec<i64>), Error> {
    let (sender, events) = mpsc::channel();
    force_subsolver(
        solver.on_progress(move |progress| _ = sender.send((progress.milestone, progress.bound))),
        method,
    );
    let best = solver.minimize(cost)?.map(|best| best.value(cost));
    let own = events.try_iter().filter(|event| event.0 == Milestone::Bound(method));
    Ok((best, own.filter_map(|event| event.1).collect()))
}

#[test]
fn small_tours_have_the_optimum_and_no_false_bound() -> Checked {
    for may_skip in [false, true] {
        let mut bounded = 0;
        for seed in 0..70 {
            let arcs = random_arcs(seed, 3 + seed as usize % 8, may_skip);
            let ((mut model, _, length), optimum) = (by_successors(&arcs), cheapest(&arcs));
            let cost = model.define(length);
            for method in ["tour_bound", "free_lp"] {
                let (best, bounds) = minimize(&mut model.solver()?, cost, method)?;
                assert_eq!(best, optimum, "{method}, seed {seed}");
                assert!(
                    bounds.iter().all(|&bound| optimum.is_none_or(|least| bound <= least)),
                    "seed {seed}"
                );
                bounded += u32::from(method == "tour_bound" && !bounds.is_empty());
            }
        }
        assert!(bounded > 30, "only {bounded} tours were bounded");
    }
    Ok(())
}

/// The objective has a weight, nested sums, fines for skipping and a part that is no arc's, and a
/// side constraint forbids many tours.
#[test]
fn a_tour_may_be_a_part_of_the_objective() -> Checked {
    for seed in (0..60).filter(|seed| seed % 5 < 3) {
        let (mut model, next, length) = by_successors(&random_arcs(seed, 8, seed % 4 == 1));
        let (length, bonus) = (model.define(length), model.int_var(-20..30));
        model.post((next[1] + next[2]).le(next[3] + 3) & bonus.le(5 * next[4]));
        let skips = sum(next.iter().zip(0..).map(|(to, node)| Expr::from(to.is(node))));
        let cost = model.define([3, -2][seed as usize / 2 % 2] * length + 9 * skips - bonus + 7);
        let optimum = minimize(&mut model.solver()?, cost, "fixed")?.0;
        for (method, threads) in [("tour_bound", 1), ("tour_bound", 2), ("free_lp", 1)] {
            let mut solver = model.solver()?;
            let (best, bounds) = minimize(solver.threads(threads), cost, method)?;
            assert_eq!(best, optimum, "{method}, seed {seed}");
            assert!(
                bounds.iter().all(|&bound| optimum.is_none_or(|least| bound <= least)),
                "seed {seed}"
            );
            assert!(
                optimum.is_none() || threads > 1 || work_of(&solver, method) > 0,
                "{method}, seed {seed}"
            );
        }
    }
    Ok(())
}

#[test]
fn an_order_of_visits_is_a_tour() -> Checked {
    for seed in (0..30).step_by(3) {
        let (mut arcs, mut model) = (random_arcs(seed, 8, false), Model::new());
        let (order, is_pinned, is_path) = (model.int_vars(8, 1..=8), seed > 6, seed > 18);
        model.post(all_different(&order));
        if is_pinned {
            model.post(order[0].is(3));
        }
        let matrix: Vec<Vec<_>> =
            arcs.iter().map(|row| row.iter().map(|cost| cost.unwrap_or(0)).collect()).collect();
        let leg = |from: usize| element_2d(&matrix, order[from] - 1, order[(from + 1) % 8] - 1);
        let cost = model.define(sum((0..8 - usize::from(is_path)).map(leg)));
        arcs.iter_mut().filter(|_| is_path).for_each(|row| row[2] = row[2].and(Some(0)));

        let mut solver = model.solver()?;
        assert_eq!(minimize(&mut solver, cost, "tour_bound")?.0, cheapest(&arcs), "seed {seed}");
        assert!(work_of(&solver, "tour_bound") > 0, "seed {seed}");
    }
    Ok(())
}

/// Weights that depend on the place in the order give an arc no one cost.
#[test]
fn an_order_whose_legs_differ_is_no_tour() -> Checked {
    let mut model = Model::new();
    let order = model.int_vars(5, 0..5);
    model.post(all_different(&order));
    let matrix = (0..5).map(|from| (0..5).map(move |to| (from * 7 + to * to) % 11));
    let legs = (0..5).map(|from| element_2d(matrix.clone(), order[from], order[(from + 1) % 5]));
    let cost = model.define(weighted_sum([1, 2, 3, 4, 5], legs));
    let mut solver = model.solver()?;
    minimize(&mut solver, cost, "tour_bound")?;
    assert_eq!(work_of(&solver, "tour_bound"), 0);
    Ok(())
}

fn euclidean(seed: u64, nodes: usize) -> Arcs {
    let mut below = random_numbers(seed);
    let points: Vec<[f64; 2]> = (0..nodes).map(|_| [0; 2].map(|_| below(1000) as f64)).collect();
    let cost = |a: &[f64; 2], b: &[f64; 2]| {
        (!std::ptr::eq(a, b)).then(|| (a[0] - b[0]).hypot(a[1] - b[1]) as i64)
    };
    points.iter().map(|a| points.iter().map(|b| cost(a, b)).collect()).collect()
}

/// The two proofs share no reasoning, and plain search alone would take years.
#[test]
fn one_trees_and_subtour_cuts_prove_the_same_optimum() -> Checked {
    for seed in 0..3 {
        let (mut model, _, length) = by_successors(&euclidean(seed, 24));
        let cost = model.define(length);
        let optimum =
            |method| Ok::<_, Error>(minimize(model.solver()?.node_limit(100_000), cost, method)?.0);
        assert_eq!(optimum("tour_bound")?, optimum("free_lp")?, "seed {seed}");
    }
    Ok(())
}

/// Steps within a village are free and all others cost 1, so only cuts show that each must be left.
#[test]
fn subtours_are_cut_among_many_nodes() -> Checked {
    let (villages, houses) = (35_usize, 4);
    let cost = |from: usize, to: usize| {
        let apart = (villages + to / houses - from / houses) % villages;
        (from != to && apart <= 2).then_some(i64::from(apart > 0))
    };
    let nodes = 0..villages * houses;
    let arcs = nodes.clone().map(|from| nodes.clone().map(|to| cost(from, to)).collect()).collect();
    let (mut model, next, length) = by_successors(&arcs);
    let (cost, mut solver) = (model.define(length), model.solver()?);
    solver.warm_start(
        next.iter().zip(nodes.clone().cycle().skip(1)).map(|(next, to)| next.is(to as i64)),
    );
    assert_eq!(minimize(solver.node_limit(20_000), cost, "free_lp")?.0, Some(villages as i64));
    Ok(())
}

#[test]
fn the_bound_of_a_large_tour_stops_in_time() -> Checked {
    let (mut model, _, length) = by_successors(&euclidean(0, 300));
    let (cost, mut solver) = (model.define(length), model.solver()?);
    let began = Instant::now();
    stopped(
        minimize(solver.time_limit(Duration::from_millis(200)), cost, "tour_bound"),
        Limit::Time,
    );
    assert!(began.elapsed() < Duration::from_secs(5));
    Ok(())
}
