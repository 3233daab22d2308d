//! The shortest schedule of a job shop, perhaps with a choice of machines and set-up times.
//!
//! `cargo run --release --example shop -- [INSTANCE.json] [--svg CHART.svg]`
//!
//! `docs/scheduling.md` describes the file and the output.

mod support;

use std::collections::BTreeMap;
use std::process::ExitCode;

use ferz_csp::{Interval, Model, SetupTimes, Solution, no_overlap, no_overlap_with_setups};
use serde::Deserialize;
use support::gantt::{Bar, Lane, chart};
use support::{Fallible, Run, check_amounts, check_indices, check_square};

/// Five jobs on four machines, with a choice of machine for some operations.
const BUILT_IN: &str = r#"{"machines": 4, "jobs": [
    [[[0, 3], [1, 5]], [[2, 6]], [[3, 4]], [[1, 2]]],
    [[[1, 4]], [[0, 5]], [[2, 3], [3, 6]], [[3, 3]]],
    [[[2, 5], [3, 4]], [[1, 6]], [[0, 4]]],
    [[[3, 3]], [[0, 4], [2, 5]], [[1, 3]], [[2, 4]]],
    [[[0, 2]], [[3, 5]], [[1, 4], [2, 3]], [[0, 3]]]
]}"#;

#[derive(Deserialize)]
struct Shop {
    machines: usize,
    /// The operations of each job, in their order.
    jobs: Vec<Vec<Operation>>,
    /// The pause on a machine between an operation of one job and the next, of another or the same.
    setup: Option<Vec<Vec<i64>>>,
}

/// The machines that can do an operation, each with the time that it takes.
type Operation = Vec<(usize, i64)>;

/// What may run on each machine: intervals, each with its job.
type Machines = BTreeMap<usize, Vec<(Interval, usize)>>;

fn main() -> ExitCode {
    support::main(BUILT_IN, solve)
}

fn solve(shop: &Shop, run: &Run) -> Fallible<Option<Solution>> {
    shop.check()?;
    let horizon = shop.horizon();
    let mut model = Model::new();
    let makespan = model.int_var(0..=horizon);
    let (mut machines, mut jobs) = (Machines::new(), Vec::new());
    for (job, operations) in shop.jobs.iter().enumerate() {
        let (mut ready, mut steps) = (None, Vec::new());
        for options in operations {
            let (able, lengths): (Vec<usize>, Vec<i64>) = options.iter().copied().unzip();
            let task = model.interval(0..=horizon, &lengths);
            let modes = Vec::from_iter(able.into_iter().zip(model.modes(task, &lengths)));
            for &(machine, mode) in &modes {
                machines.entry(machine).or_default().push((mode, job));
            }
            if let Some(previous) = ready.replace(task) {
                model.post(previous.precedes(task));
            }
            steps.push(modes);
        }
        if let Some(last) = ready {
            model.post(last.end().le(makespan));
        }
        jobs.push(steps);
    }
    let setups = shop.setup.as_ref().map(SetupTimes::new);
    for tasks in machines.values() {
        model.post(match &setups {
            Some(times) => no_overlap_with_setups(tasks.iter().copied(), times),
            None => no_overlap(tasks.iter().map(|(task, _)| task)),
        });
    }

    let plan = |solution: &Solution| -> Vec<Vec<(usize, i64)>> {
        let place = |&(machine, mode): &(_, _)| Some((machine, solution.interval(mode)?.start));
        jobs.iter().map(|steps| steps.iter().flatten().filter_map(place).collect()).collect()
    };
    run.minimize(&model, makespan, plan, |solution| {
        chart(&format!("Makespan {}", solution.value(makespan)), &lanes(&machines, solution))
    })
}

impl Shop {
    /// A time by which the operations can end, one after another.
    fn horizon(&self) -> i64 {
        let pause = self.setup.iter().flatten().flatten().max().unwrap_or(&0);
        let longest = |options: &Operation| options.iter().map(|option| option.1 + pause).max();
        self.jobs.iter().flatten().filter_map(longest).sum()
    }

    fn check(&self) -> Fallible {
        for (job, operations) in self.jobs.iter().enumerate() {
            for (step, options) in operations.iter().enumerate() {
                let name = format!("operation {step} of job {job}");
                if options.is_empty() {
                    return Err(format!("{name} has no machine").into());
                }
                let machines = options.iter().map(|option| &option.0);
                check_indices(format_args!("the machines of {name}"), machines, self.machines)?;
                let durations = options.iter().map(|option| &option.1);
                check_amounts(format_args!("the durations of {name}"), durations)?;
            }
        }
        self.setup.iter().try_for_each(|rows| check_square("`setup`", rows, self.jobs.len()))
    }
}

fn lanes(machines: &Machines, solution: &Solution) -> Vec<Lane> {
    let bar = |&(task, job): &(Interval, usize)| {
        Some(Bar { times: solution.interval(task)?, label: job.to_string(), group: job })
    };
    let lane = |(machine, tasks): (&usize, &Vec<_>)| Lane {
        name: format!("machine {machine}"),
        bars: tasks.iter().filter_map(bar).collect(),
    };
    machines.iter().map(lane).collect()
}
