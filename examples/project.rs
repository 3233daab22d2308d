//! The shortest schedule of a project whose tasks share resources (RCPSP).
//!
//! `cargo run --release --example project -- [INSTANCE.json] [--svg CHART.svg]`
//!
//! `docs/scheduling.md` describes the file and the output.

mod support;

use std::process::ExitCode;

use ferz_csp::{Interval, Model, Solution, resource};
use serde::Deserialize;
use support::gantt::{Bar, Lane, chart};
use support::{Fallible, Run, check_amounts, check_indices, check_length};

/// Ten tasks for four workers and two cranes.
const BUILT_IN: &str = r#"{"capacities": [4, 2], "tasks": [
    {"duration": 3, "demands": [2, 1], "successors": [2, 3]},
    {"duration": 4, "demands": [2, 0], "successors": [4, 5]},
    {"duration": 5, "demands": [1, 2], "successors": [6]},
    {"duration": 2, "demands": [3, 0], "successors": [7]},
    {"duration": 6, "demands": [1, 0], "successors": [7]},
    {"duration": 3, "demands": [2, 1], "successors": [8]},
    {"duration": 4, "demands": [2, 1], "successors": [9]},
    {"duration": 3, "demands": [1, 1], "successors": [9]},
    {"duration": 5, "demands": [2, 0], "successors": []},
    {"duration": 2, "demands": [2, 2], "successors": []}
]}"#;

#[derive(Deserialize)]
struct Project {
    capacities: Vec<i64>,
    tasks: Vec<Task>,
}

#[derive(Deserialize)]
struct Task {
    duration: i64,
    /// How much it needs of each resource while it runs.
    demands: Vec<i64>,
    /// The tasks that must wait for its end.
    successors: Vec<usize>,
}

fn main() -> ExitCode {
    support::main(BUILT_IN, solve)
}

fn solve(project: &Project, run: &Run) -> Fallible<Option<Solution>> {
    project.check()?;
    let Project { capacities, tasks } = project;
    let horizon = tasks.iter().map(|task| task.duration).sum();
    let mut model = Model::new();
    let makespan = model.int_var(0..=horizon);
    let intervals: Vec<Interval> =
        tasks.iter().map(|task| model.interval(0..=horizon, task.duration)).collect();
    for (task, interval) in tasks.iter().zip(&intervals) {
        for &successor in &task.successors {
            model.post(interval.precedes(intervals[successor]));
        }
        model.post(interval.end().le(makespan));
    }
    for (kind, capacity) in capacities.iter().enumerate() {
        let demands = tasks.iter().map(|task| task.demands[kind]);
        model.post(resource(intervals.iter().zip(demands), capacity));
    }

    let plan = |solution: &Solution| solution.values(intervals.iter().map(|task| task.start()));
    run.minimize(&model, makespan, plan, |solution| {
        chart(&format!("Makespan {}", solution.value(makespan)), &lanes(&intervals, solution))
    })
}

impl Project {
    fn check(&self) -> Fallible {
        check_amounts("`capacities`", &self.capacities)?;
        for (index, Task { duration, demands, successors }) in self.tasks.iter().enumerate() {
            let part = |name: &str| format!("the {name} of task {index}");
            check_amounts(part("duration"), [duration])?;
            check_length(part("demands"), demands, self.capacities.len())?;
            check_amounts(part("demands"), demands)?;
            check_indices(part("successors"), successors, self.tasks.len())?;
        }
        Ok(())
    }
}

fn lanes(intervals: &[Interval], solution: &Solution) -> Vec<Lane> {
    let lane = |(index, &task): (usize, &Interval)| {
        let bar = |times| Bar { times, label: index.to_string(), group: index };
        Lane {
            name: format!("task {index}"),
            bars: Vec::from_iter(solution.interval(task).map(bar)),
        }
    };
    intervals.iter().enumerate().map(lane).collect()
}
