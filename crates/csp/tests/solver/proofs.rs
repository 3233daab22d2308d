//! Reasoning about schedules: its strength, and that its work depends on neither size nor unit.

use ferz_csp::testing::{force_subsolver, subsolvers, work_of};
use ferz_csp::{
    Branching, Domain, Error, IntVar, Model, SetupTimes, Solver, cumulative, disjunctive,
    disjunctive_with_setups, sum,
};

use super::{Checked, random_numbers};

fn work(solver: &Solver) -> u64 {
    subsolvers().map(|name| work_of(solver, name)).sum()
}

/// Three jobs whose operations each have two machines. The set-ups are spelled out pair by pair, so
/// that the orders can form cycles.
fn shop_with_setups(seed: u64, unit: i64) -> (Model, IntVar) {
    const SETUP: [[i64; 3]; 3] = [[0, 14, 2], [14, 0, 15], [2, 15, 0]];
    let (mut below, mut model) = (random_numbers(seed), Model::new());
    let (makespan, mut lanes) = (model.int_var(0..=700 * unit), vec![vec![]; 5]);
    for job in 0..3 {
        let mut ready = IntVar::from(0);
        for _ in 0..4 {
            let (start, first) = (model.int_var(0..=700 * unit), below(5));
            let options =
                [first, (first + 1) % 5].map(|lane| (lane, (6 + below(50)) as i64 * unit));
            let (used, length) =
                (model.bool_vars(2), model.int_var(Domain::from(options.map(|option| option.1))));
            model.post(start.ge(ready) & sum(&used).eq(1));
            ready = model.define(start + length);
            for (&(lane, time), &used) in options.iter().zip(&used) {
                model.post(used.implies(length.eq(time)));
                lanes[lane].push((job, start, time, used));
            }
        }
        model.post(makespan.ge(ready));
    }
    for lane in &lanes {
        model.post(disjunctive(lane.iter().map(|it| it.1), lane.iter().map(|it| it.2 * it.3)));
        for (place, &(a, a_start, a_time, a_used)) in lane.iter().enumerate() {
            for &(b, b_start, b_time, b_used) in &lane[..place] {
                let a_first = b_start.ge(a_start + a_time + SETUP[a][b] * unit);
                let b_first = a_start.ge(b_start + b_time + SETUP[b][a] * unit);
                model.post((a_used & b_used).implies(a_first | b_first));
            }
        }
    }
    (model, makespan)
}

#[test]
fn a_shop_takes_about_as_long_in_seconds_as_in_hours() -> Checked {
    let mut totals = [0, 0];
    for seed in 0..4 {
        let mut optima = [None; 2];
        for (place, unit) in [1, 3600].into_iter().enumerate() {
            let (model, makespan) = shop_with_setups(seed, unit);
            let mut solver = model.solver()?;
            optima[place] = solver.minimize(makespan)?.map(|best| best.value(makespan) / unit);
            totals[place] += work(&solver);
        }
        assert!(optima[0].is_some() && optima[0] == optima[1], "seed {seed}: {optima:?}");
    }
    assert!(totals[1] < 2 * totals[0], "the work is {totals:?}");
    Ok(())
}

#[test]
fn a_shuffled_chain_takes_linear_work() -> Checked {
    let work_for = |size: usize| -> Result<u64, Error> {
        let (mut below, mut model) = (random_numbers(1), Model::new());
        let mut chain = model.int_vars(size, 0..=2 * size as i64);
        (1..size).for_each(|place| chain.swap(place, below(place + 1)));
        let is_on = model.bool_var();
        chain.windows(2).for_each(|pair| model.post(is_on.implies(pair[0].lt(pair[1]))));
        model.post(chain[0].ge(size as i64 + 1));
        let mut solver = model.solver()?;
        // The guard is decided in the search, whose work is counted.
        solver.hint(Branching::input_order([(!is_on).int()]));
        assert!(solver.solve()?.is_some_and(|solution| solution.value(is_on)));
        Ok(work(&solver))
    };
    let (short, long) = (work_for(1000)?, work_for(8000)?);
    assert!(long < 12 * short, "the work grows from {short} to {long}");
    Ok(())
}

/// The least makespan of tasks of given releases, lengths and tails, over all their orders.
fn best_order(
    tasks: &[[i64; 3]],
    setups: &[Vec<i64>],
    left: u32,
    last: Option<(usize, i64)>,
) -> i64 {
    let next = |task: usize| {
        let [release, length, tail] = tasks[task];
        let end = length + last.map_or(release, |(at, end)| release.max(end + setups[at][task]));
        (end + tail).max(best_order(tasks, setups, left & !(1 << task), Some((task, end))))
    };
    (0..tasks.len()).filter(|task| left >> task & 1 == 1).map(next).min().unwrap_or(0)
}

#[test]
fn machines_give_the_best_order_with_or_without_booleans_and_probing() -> Checked {
    const TASKS: usize = 6;
    let mut probed = 0;
    for seed in 0..24 {
        let (mut below, mut model) = (random_numbers(seed), Model::new());
        let tasks = [(); TASKS].map(|()| [below(30), 1 + below(9), below(30)].map(|it| it as i64));
        let mut setup =
            |a: usize, b| if a.max(b) < TASKS { below(1 + 6 * (seed as usize % 3)) } else { 0 };
        let setups: Vec<Vec<i64>> =
            (0..=TASKS).map(|a| (0..=TASKS).map(|b| setup(a, b) as i64).collect()).collect();
        let (mut starts, makespan) = (model.int_vars(TASKS, 0..=400), model.int_var(0..=400));
        for (&start, [release, length, tail]) in starts.iter().zip(tasks) {
            model.post(start.ge(release) & makespan.ge(start + length + tail));
        }
        // A hundred fixed tasks make the machine too large for Booleans.
        starts.extend((0..100 * (seed as i64 % 2)).map(|task| IntVar::from(-1 - task)));
        let lengths = (0..starts.len()).map(|task| tasks.get(task).map_or(1, |task| task[1]));
        let families = (0..starts.len()).map(|task| task.min(TASKS));
        let times = SetupTimes::new(setups.clone());
        model.post(disjunctive_with_setups(&starts, lengths, families, &times));
        let optimum = best_order(&tasks, &setups, (1 << TASKS) - 1, None);
        for name in ["free", "probing"] {
            let mut solver = model.solver()?;
            force_subsolver(&mut solver, name);
            let best = solver.minimize(makespan)?.map(|best| best.value(makespan));
            assert_eq!(best, Some(optimum), "{name}, seed {seed}");
            probed += u32::from(work_of(&solver, "probing") > 0);
        }
    }
    assert!(probed >= 20, "only {probed} searches have probed");
    Ok(())
}

/// Whether propagation alone shows that `model` has no solution.
fn is_refuted_at_once(model: &Model) -> Result<bool, Error> {
    let mut solver = model.solver()?;
    Ok(solver.solve()?.is_none() && solver.statistics().nodes <= 1)
}

#[test]
fn energy_refutes_what_no_timetable_can() -> Checked {
    let mut model = Model::new();
    let starts = model.int_vars(30, 0..45);
    model.post(cumulative(&starts, [5; 30], [1; 30], 3));
    assert!(is_refuted_at_once(&model)?);
    Ok(())
}

/// In each case only the named rule shows that the last task cannot start sooner.
#[test]
fn each_rule_of_a_machine_prunes_without_search() -> Checked {
    for (rule, tasks, earliest) in [
        ("edge-finding", [(1, 6, 4), (1, 7, 3), (0, 30, 4)], 8),
        ("detectable precedences", [(0, 14, 11), (1, 17, 10), (14, 30, 5)], 21),
        ("not-first", [(0, 6, 4), (0, 6, 4), (1, 30, 2)], 4),
    ] {
        for sign in [1, -1] {
            let mut model = Model::new();
            let starts = tasks.map(|(release, latest, _)| model.int_var(release..=latest));
            let oriented = starts
                .iter()
                .zip(tasks)
                .map(|(&start, (.., length))| if sign == 1 { start + 0 } else { -start - length });
            model.post(disjunctive(oriented, tasks.map(|task| task.2)));
            let mut solver = model.solver()?;
            solver.branch(Branching::input_order([starts[2], starts[0], starts[1]]));
            assert_eq!(solver.solve()?.map(|it| it.value(starts[2])), Some(earliest), "{rule}");
            assert_eq!(solver.statistics().failures, 0, "{rule}");
        }
    }
    Ok(())
}
