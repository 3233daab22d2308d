//! What arbitrary side constraints cost a shop, a project and a fleet.
//!
//! Each seeded instance is first solved plain. Then it gets two sums, two tables and two closures,
//! which that plan satisfies and hardly any other does, and is solved afresh with another seed. So a
//! plan as good as the first exists. `cargo bench --bench side_constraints -- SECONDS`

use std::time::Duration;

use ferz_csp::{
    Error, Fleet, IntVar, Interval, Model, Solution, max, no_overlap, predicate, resource, table,
};
use ferz_workspace::number_argument;
use oorandom::Rand64;

const SEEDS: u64 = 3;

/// A model, the variables of its plans, and its objective.
type Problem = (Model, Vec<IntVar>, IntVar);

fn between(random: &mut Rand64, least: i64, most: i64) -> i64 {
    least + random.rand_range(0..(most - least + 1) as u64) as i64
}

fn with_makespan(mut model: Model, tasks: &[Interval]) -> Problem {
    let makespan = model.define(max(tasks.iter().map(|task| task.end())));
    (model, tasks.iter().map(|task| task.start()).collect(), makespan)
}

/// Twenty jobs on fifteen machines.
fn shop(random: &mut Rand64) -> Problem {
    let (mut model, mut machines) = (Model::new(), vec![Vec::new(); 15]);
    for _ in 0..20 {
        let mut route = Vec::from_iter(0..machines.len());
        route.sort_by_cached_key(|_| random.rand_u64());
        let steps = route.iter().map(|_| model.interval(0..=30_000, between(random, 1, 99)));
        let steps: Vec<_> = steps.collect();
        steps.windows(2).for_each(|pair| model.post(pair[0].precedes(pair[1])));
        route.iter().zip(steps).for_each(|(&machine, step)| machines[machine].push(step));
    }
    machines.iter().for_each(|tasks| model.post(no_overlap(tasks)));
    with_makespan(model, &machines.concat())
}

/// 120 tasks on four resources.
fn project(random: &mut Rand64) -> Problem {
    let mut model = Model::new();
    let tasks = Vec::from_iter((0..120).map(|_| model.interval(0..=1200, between(random, 1, 10))));
    for (place, task) in tasks.iter().enumerate().flat_map(|task| [task; 2]) {
        if let Some(&later) = tasks.get(place + between(random, 1, 30) as usize) {
            model.post(task.precedes(later));
        }
    }
    for _ in 0..4 {
        model.post(resource(tasks.iter().map(|&task| (task, between(random, -2, 10).max(0))), 25));
    }
    with_makespan(model, &tasks)
}

/// A hundred stops with loads.
fn fleet(random: &mut Rand64) -> Problem {
    let places = [(); 101].map(|()| [(); 2].map(|()| between(random, 0, 1000) as f64));
    let distances = places.map(|a| places.map(|b| (a[0] - b[0]).hypot(a[1] - b[1]) as i64));
    let (demands, mut model) = (places.map(|_| between(random, 1, 20)), Model::new());
    let routes = model.routes(Fleet::new(distances).vehicles(25).capacity(demands, 100));
    (model, (1..places.len()).map(|stop| routes.next(stop)).collect(), routes.cost())
}

fn post_side_constraints(model: &mut Model, vars: &[IntVar], plan: &Solution, random: &mut Rand64) {
    let pick = |random: &mut Rand64| vars[random.rand_range(0..vars.len() as u64) as usize];
    for _ in 0..2 {
        let [a, b, c, d, e, f, g] = [(); 7].map(|()| pick(random));
        model.post((a + b - c).ge(plan.value(a) + plan.value(b) - plan.value(c)));
        let others = [(); 20].map(|()| [(); 2].map(|()| plan.value(pick(random))));
        model.post(table([d, e], others.into_iter().chain([[d, e].map(|var| plan.value(var))])));
        let residue = (plan.value(f) + 2 * plan.value(g)) % 7;
        model.post(predicate([f, g], move |[f, g]| (f + 2 * g) % 7 == residue));
    }
}

fn main() -> Result<(), Error> {
    let limit = Duration::from_secs(number_argument().unwrap_or(10) as u64);
    let solve = |model: &Model, cost: IntVar, seed| -> Result<Option<Solution>, Error> {
        match model.solver()?.seed(seed).time_limit(limit).minimize(cost) {
            Err(Error::Stopped(stopped)) => Ok(stopped.best),
            outcome => outcome,
        }
    };
    let kinds: [fn(&mut Rand64) -> Problem; 3] = [shop, project, fleet];
    for (name, make) in ["shop", "project", "fleet"].into_iter().zip(kinds) {
        print!("{name:8}");
        for seed in 0..SEEDS {
            let mut random = Rand64::new(seed.into());
            let (mut model, vars, cost) = make(&mut random);
            let plain = solve(&model, cost, 0)?.expect("the first plan comes at once");
            post_side_constraints(&mut model, &vars, &plain, &mut random);
            let before = plain.value(cost);
            match solve(&model, cost, 1)?.map(|best| best.value(cost)) {
                Some(after) => {
                    let excess = 100.0 * (after - before) as f64 / before as f64;
                    print!("  {before:6} to {after:6} ({excess:+.1}%)");
                }
                None => print!("  {before:6} to no plan"),
            }
        }
        println!();
    }
    Ok(())
}
