//! The heuristics for bins and rectangles: right on small models, and good on large ones.

use ferz_csp::testing::{force_subsolver, work_of};
use ferz_csp::{Branching, Domain, Error, Expr, IntVar, Model, bin_packing, diffn, max, sum};

use super::{Checked, assignments, random_numbers};

/// The subsolvers that only bins and rectangles suit.
pub(super) const PACKING: [&str; 3] = ["bins", "bin_lns", "skyline"];

#[derive(Clone, Copy, Debug)]
enum Aim {
    LastBin,
    UsedBins,
    GreatestLoad,
    Squares,
}

impl Aim {
    fn expr(self, bins: &[IntVar], loads: &[IntVar]) -> Expr {
        match self {
            Self::LastBin => max(bins) + 1,
            Self::UsedBins => sum(loads.iter().map(|load| load.gt(0))),
            Self::GreatestLoad => max(loads),
            Self::Squares => sum(loads.iter().map(|&load| load * load)),
        }
    }

    fn value(self, bins: &[i64], loads: &[i64]) -> i64 {
        match self {
            Self::LastBin => bins.iter().max().unwrap() + 1,
            Self::UsedBins => loads.iter().filter(|&&load| load > 0).count() as i64,
            Self::GreatestLoad => *loads.iter().max().unwrap(),
            Self::Squares => loads.iter().map(|load| load * load).sum(),
        }
    }
}

/// A model in which items `2 * i` and `2 * i + 1` are apart for each `i` below `feuds`, and its cost.
fn bins_model(weights: &[i64], capacities: &[i64], feuds: usize, aim: Aim) -> (Model, IntVar) {
    let mut model = Model::new();
    let bins = model.int_vars(weights.len(), 0..capacities.len() as i64);
    let loads: Vec<_> = capacities.iter().map(|&most| model.int_var(0..=most)).collect();
    model.post(bin_packing(&bins, weights, &loads));
    bins.chunks(2).take(feuds).for_each(|pair| model.post(pair[0].ne(pair[1])));
    let cost = model.define(aim.expr(&bins, &loads));
    (model, cost)
}

#[test]
fn small_packings_agree_with_brute_force() -> Checked {
    let (all_bins, mut runs) = (assignments(&vec![Domain::from(0..4); 6]), [0; 2]);
    let aims = [Aim::LastBin, Aim::UsedBins, Aim::GreatestLoad, Aim::Squares];
    for (seed, aim) in (0..32).zip(aims.into_iter().cycle()) {
        let (mut below, feuds) = (random_numbers(seed), seed as usize % 3);
        let weights = [(); 6].map(|()| below(12) as i64);
        let capacities = [(); 4].map(|()| 5 + below(14) as i64);
        let cost_of = |bins: &Vec<i64>| {
            let mut loads = [0; 4];
            bins.iter().zip(weights).for_each(|(&bin, weight)| loads[bin as usize] += weight);
            let fits = loads.iter().zip(capacities).all(|(&load, most)| load <= most);
            let are_apart = bins.chunks(2).take(feuds).all(|pair| pair[0] != pair[1]);
            (fits && are_apart).then(|| aim.value(bins, &loads))
        };
        let optimum = all_bins.iter().filter_map(cost_of).min();
        let (model, cost) = bins_model(&weights, &capacities, feuds, aim);
        for (name, runs) in ["bins", "bin_lns"].into_iter().zip(&mut runs) {
            let mut solver = model.solver()?;
            force_subsolver(solver.seed(seed).threads(1 + seed as usize % 2), name);
            let best = solver.minimize(cost)?.map(|best| best.value(cost));
            assert_eq!(best, optimum, "{name}, {aim:?}, seed {seed}");
            *runs += u32::from(work_of(&solver, name) > 0);
            assert_eq!(solver.solve()?.is_some(), optimum.is_some(), "{name}, seed {seed}");
        }
    }
    assert!(runs.iter().all(|&runs| runs >= 8), "{runs:?}");
    Ok(())
}

/// The default search finds a solution whose cost is at most `target`.
fn reaches(model: &Model, cost: IntVar, target: i64) -> Checked {
    let mut solver = model.solver()?;
    for found in solver.node_limit(50_000).minimizing(cost) {
        if found?.value(cost) <= target {
            return Ok(());
        }
    }
    panic!("the optimum is above {target}");
}

/// Each three of the weights fill a bin of 1,000, as in Falkenauer (1996).
fn triplets(bins: usize) -> Vec<i64> {
    let mut below = random_numbers(1);
    let triplet = |_| {
        let first = 380 + below(111);
        let second = 250 + below((1000 - first) / 2 - 249);
        [first, second, 1000 - first - second].map(|weight| weight as i64)
    };
    (0..bins).flat_map(triplet).collect()
}

#[test]
fn many_items_come_within_a_bin_of_the_bound() -> Checked {
    for (aim, feuds) in [(Aim::LastBin, 0), (Aim::UsedBins, 0), (Aim::LastBin, 10)] {
        let (model, cost) = bins_model(&triplets(50), &[1000; 70], feuds, aim);
        reaches(&model, cost, 51)?;
    }
    Ok(())
}

#[test]
fn many_items_are_balanced_in_any_unit() -> Checked {
    [1, 3600].into_iter().try_for_each(|unit| {
        let weights: Vec<i64> = triplets(60).iter().map(|weight| weight * unit).collect();
        let (model, cost) = bins_model(&weights, &[60_000 * unit; 20], 0, Aim::GreatestLoad);
        reaches(&model, cost, 3000 * unit)
    })
}

/// A strip that runs upwards, with the corners in it and its height.
fn strip_model(sizes: &[[i64; 2]], width: i64) -> (Model, Vec<IntVar>, IntVar) {
    let (mut model, horizon) = (Model::new(), sizes.iter().map(|size| size[1]).sum::<i64>());
    let xs: Vec<_> = sizes.iter().map(|size| model.int_var(0..=width - size[0])).collect();
    let ys: Vec<_> = sizes.iter().map(|size| model.int_var(0..=horizon - size[1])).collect();
    let [widths, heights] = [0, 1].map(|axis| sizes.iter().map(move |size| size[axis]));
    model.post(diffn(&xs, &ys, widths, heights.clone()));
    let height = model.define(max(ys.iter().zip(heights).map(|(&y, height)| y + height)));
    (model, [xs, ys].concat(), height)
}

#[test]
fn small_strips_agree_with_plain_search() -> Checked {
    let mut runs = 0;
    for seed in 0..12 {
        let mut below = random_numbers(seed);
        let sizes = [(); 5].map(|()| [1 + below(3) as i64, 1 + below(3) as i64]);
        let (mut model, corners, height) = strip_model(&sizes, 4);
        model.post(corners[5].ge(corners[6] + seed as i64 % 3 - 1));
        let cost_of = |best: Option<ferz_csp::Solution>| best.map(|best| best.value(height));
        let optimum = model.solver()?.branch(Branching::input_order(&corners)).minimize(height)?;
        let mut solver = model.solver()?;
        force_subsolver(&mut solver, "skyline");
        assert_eq!(cost_of(solver.minimize(height)?), cost_of(optimum), "seed {seed}");
        runs += u32::from(work_of(&solver, "skyline") > 0);
    }
    assert!(runs >= 6, "{runs}");
    Ok(())
}

#[test]
fn a_long_strip_is_nearly_full() -> Result<(), Error> {
    let mut below = random_numbers(1);
    let sizes = [(); 120].map(|()| [1 + below(30) as i64, 1 + below(30) as i64]);
    let (model, _, height) = strip_model(&sizes, 100);
    reaches(&model, height, sizes.iter().map(|[x, y]| x * y).sum::<i64>() * 106 / 100 / 100)
}
