//! The heuristics for schedules: against brute force, and on planted schedules of some size.

use ferz_csp::testing::{force_subsolver, subsolvers, work_of};
use ferz_csp::{
    Calendar, Error, IntVar, Interval, Limit, Model, SetupTimes, max, no_overlap,
    no_overlap_with_setups, predicate, resource, sum, table,
};

use super::{Checked, random_numbers, stopped};

/// The subsolvers that only schedules suit.
pub(super) const SCHEDULING: [&str; 4] =
    ["tabu_search", "list_scheduling", "schedule_lns", "probing"];

const TASKS: usize = 4;
const HORIZON: i64 = 12;
const CAPACITY: i64 = 4;
const BREAK: std::ops::Range<i64> = 3..5;

/// A few tasks that each choose one of two machines. The seed decides which other rules there are.
#[derive(Debug)]
struct Case {
    /// How long each task takes on each machine.
    lengths: [[i64; 2]; TASKS],
    demands: Option<[i64; TASKS]>,
    setups: Option<[[i64; TASKS]; TASKS]>,
    /// Task 1 starts at least so long after the end of task 0.
    delay: i64,
    /// Whether task 2 avoids the break.
    has_break: bool,
    has_side_constraints: bool,
    /// Whether the sum of the ends is minimised, and not the makespan.
    is_total: bool,
}

/// The machine and the start of each task.
type Plan = [(usize, i64); TASKS];

impl Case {
    fn random(seed: u64) -> Self {
        let mut below = random_numbers(seed);
        let mut draw = |bound: usize| below(bound) as i64;
        Self {
            lengths: [(); TASKS].map(|()| [draw(5), 1 + draw(5)]),
            demands: (draw(3) == 0).then(|| [(); TASKS].map(|()| draw(5))),
            setups: (draw(2) == 0).then(|| [(); TASKS].map(|()| [(); TASKS].map(|()| draw(5)))),
            delay: draw(6) - 1,
            has_break: draw(3) == 0,
            has_side_constraints: draw(2) == 0,
            is_total: draw(4) == 0,
        }
    }

    fn model(&self) -> (Model, IntVar) {
        let mut model = Model::new();
        let tasks = self.lengths.map(|lengths| model.interval(0..=HORIZON, lengths));
        let modes = Vec::from_iter((0..TASKS).map(|at| model.modes(tasks[at], self.lengths[at])));
        for machine in 0..2 {
            let lane = modes.iter().map(|options| options[machine]);
            model.post(match self.setups {
                Some(times) => no_overlap_with_setups(lane.zip(0..), &SetupTimes::new(times)),
                None => no_overlap(lane),
            });
        }
        if let Some(demands) = self.demands {
            model.post(resource(tasks.into_iter().zip(demands), CAPACITY));
        }
        model.post(tasks[0].end_before_start(tasks[1], self.delay));
        if self.has_break {
            model.post(Calendar::new([BREAK]).avoided_by(tasks[2]));
        }
        if self.has_side_constraints {
            let [a, b, c, d] = tasks.map(Interval::start);
            model.post((a + 2 * d).ge(c + 3));
            model.post(predicate([b, c], |[b, c]| (b + c) % 3 == 1));
            model.post(table([modes[0][0].presence(), modes[3][0].presence()], [[0, 1], [1, 0]]));
        }
        let ends = tasks.map(Interval::end);
        let cost = model.define(if self.is_total { sum(ends) } else { max(ends) });
        (model, cost)
    }

    fn cost(&self, plan: Plan) -> Option<i64> {
        let [a, b, c, d] = plan.map(|place| place.1);
        let end = |task: usize| plan[task].1 + self.lengths[task][plan[task].0];
        let keeps_side = a + 2 * d >= c + 3 && (b + c) % 3 == 1 && plan[0].0 != plan[3].0;
        let is_valid = end(0) + self.delay <= b
            && (keeps_side || !self.has_side_constraints)
            && !(self.has_break && c.max(BREAK.start) < end(2).min(BREAK.end))
            && (0..TASKS).all(|task| end(task) <= HORIZON)
            && self.fits_resource(plan, end)
            && (0..2).all(|machine| self.fits_machine(plan, machine, end));
        let ends = (0..TASKS).map(end);
        is_valid.then(|| if self.is_total { ends.sum() } else { ends.max().unwrap_or(0) })
    }

    fn fits_resource(&self, plan: Plan, end: impl Fn(usize) -> i64) -> bool {
        self.demands.is_none_or(|demands| {
            plan.iter().all(|&(_, time)| {
                let running = (0..TASKS).filter(|&task| (plan[task].1..end(task)).contains(&time));
                running.map(|task| demands[task]).sum::<i64>() <= CAPACITY
            })
        })
    }

    /// Whether some order of the machine's tasks leaves each set-up its time.
    fn fits_machine(&self, plan: Plan, machine: usize, end: impl Fn(usize) -> i64) -> bool {
        fn extends(last: Option<usize>, left: u32, fits: &dyn Fn(usize, usize) -> bool) -> bool {
            let mut open = (0..TASKS).filter(|task| left >> task & 1 == 1);
            left == 0
                || open.any(|next| {
                    last.is_none_or(|last| fits(last, next))
                        && extends(Some(next), left ^ (1 << next), fits)
                })
        }
        let own = (0..TASKS).filter(|&task| plan[task].0 == machine).map(|task| 1 << task).sum();
        extends(None, own, &|a, b| end(a) + self.setups.map_or(0, |times| times[a][b]) <= plan[b].1)
    }

    fn optimum(&self) -> Option<i64> {
        let places = 2 * (HORIZON + 1);
        let plan = |number: i64| {
            let place = |task| number / places.pow(task as u32) % places;
            std::array::from_fn(|task| (place(task) as usize % 2, place(task) / 2))
        };
        (0..places.pow(TASKS as u32)).filter_map(|number| self.cost(plan(number))).min()
    }
}

#[test]
fn small_schedules_agree_with_brute_force() -> Checked {
    let mut runs = [0; SCHEDULING.len()];
    for seed in 0..60 {
        let case = Case::random(seed);
        let ((model, cost), optimum) = (case.model(), case.optimum());
        for name in subsolvers().filter(|name| seed < 10 || SCHEDULING.contains(name)) {
            let mut solver = model.solver()?;
            force_subsolver(solver.seed(seed).threads(1 + usize::from(seed % 8 == 7)), name);
            let best = solver.minimize(cost)?.map(|best| best.value(cost));
            assert_eq!(best, optimum, "{name}: {case:?}");
            if let Some(place) = SCHEDULING.iter().position(|&known| known == name) {
                runs[place] += u32::from(work_of(&solver, name) > 0);
            }
            assert_eq!(solver.solve()?.is_some(), optimum.is_some(), "{name}: {case:?}");
        }
    }
    assert!(runs.iter().all(|&count| count >= 6), "they have worked in only {runs:?} searches");
    Ok(())
}

/// The length of a planted schedule in which nothing is ever idle.
const PLANTED: i64 = 300;

/// Cuts each of some lanes into tasks. A task comes after one that ends sooner in another lane. Each
/// lane is a machine, or else a share of one resource. The planted starts come with the tasks.
fn planted(is_shop: bool, unit: i64) -> (Model, Vec<(IntVar, i64)>, IntVar) {
    let (mut below, mut model, mut pieces) = (random_numbers(3), Model::new(), Vec::new());
    for lane in 0..6 {
        let mut start = 0;
        while start < PLANTED {
            let end = PLANTED.min(start + 5 + below(30) as i64);
            let task = model.interval(0..=9 * PLANTED * unit, (end - start) * unit);
            pieces.push((start, end, lane, task));
            start = end;
        }
    }
    for &(start, _, lane, task) in &pieces {
        let earlier = pieces.iter().filter(|other| other.2 != lane && other.1 <= start);
        if let Some(other) = earlier.max_by_key(|other| other.1 + below(40) as i64) {
            model.post(other.3.precedes(task));
        }
    }
    if is_shop {
        let lanes = pieces.chunk_by(|a, b| a.2 == b.2);
        lanes.for_each(|lane| model.post(no_overlap(lane.iter().map(|piece| piece.3))));
    } else {
        model.post(resource(pieces.iter().map(|piece| (piece.3, 1 + piece.2)), 21));
    }
    let makespan = model.define(max(pieces.iter().map(|piece| piece.3.end())));
    (model, pieces.iter().map(|piece| (piece.3.start(), piece.0 * unit)).collect(), makespan)
}

/// The work that the forced subsolver takes to reach `target`.
fn work_to_reach(model: &Model, cost: IntVar, name: &str, target: i64) -> Result<u64, Error> {
    let mut solver = model.solver()?;
    force_subsolver(solver.target(target).node_limit(300_000), name);
    match solver.minimize(cost) {
        Ok(best) => assert!(best.is_some_and(|best| best.value(cost) <= target), "{name}"),
        stop => _ = stopped(stop, Limit::Target),
    }
    Ok(work_of(&solver, name))
}

const SUITED: [(&str, bool); 4] = [
    ("tabu_search", true),
    ("list_scheduling", false),
    ("schedule_lns", true),
    ("schedule_lns", false),
];

#[test]
fn each_heuristic_comes_near_a_planted_schedule_in_any_unit() -> Checked {
    for (name, is_shop) in SUITED {
        let work_in = |unit| {
            let (model, _, makespan) = planted(is_shop, unit);
            work_to_reach(&model, makespan, name, PLANTED * unit * 105 / 100)
        };
        let (hours, seconds) = (work_in(1)?, work_in(3600)?);
        // The engine's solutions may have slack of a few seconds, which only the others squeeze out.
        let is_alike = seconds < 2 * hours || name == "schedule_lns";
        assert!(hours > 0 && is_alike, "{name}: {hours} and {seconds}");
    }
    Ok(())
}

#[test]
fn each_heuristic_copes_with_side_constraints() -> Checked {
    for (name, is_shop) in SUITED {
        let (mut model, starts, makespan) = planted(is_shop, 1);
        let [a, b, c, d, e, f] = [7, 23, 38, 52, 69, 84].map(|task| starts[task]);
        model.post((a.0 + b.0).ge(a.1 + b.1));
        model.post(table([c.0, d.0], [[c.1, d.1], [c.1 + 200, d.1 + 300], [0, 0]]));
        model.post(predicate([e.0, f.0], move |[x, y]| (x + 2 * y) % 7 == (e.1 + 2 * f.1) % 7));
        assert!(work_to_reach(&model, makespan, name, PLANTED * 108 / 100)? > 0, "{name}");
    }
    Ok(())
}
