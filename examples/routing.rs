//! The shortest routes of a fleet of vehicles, perhaps with loads and time windows.
//!
//! `cargo run --release --example routing -- [INSTANCE.json] [--svg MAP.svg]`
//!
//! `docs/routing.md` describes the file and the output.

mod support;

use std::process::ExitCode;
use std::sync::LazyLock;

use ferz_csp::{Fleet, Model, Solution};
use serde::Deserialize;
use support::map::Map;
use support::{Fallible, Run, check_amounts, check_length, check_square};

/// Twelve shops, and four vans that each carry ten crates.
const BUILT_IN: &str = r#"{"vehicles": 4, "capacity": 10,
  "demands": [0, 3, 2, 4, 1, 3, 2, 3, 4, 2, 1, 3, 2],
  "distances": [
    [ 0, 31, 35, 23, 26, 26, 27, 35, 36, 31, 20, 28, 20],
    [31,  0, 17, 27, 16, 34, 46, 60, 67, 62, 48, 44, 50],
    [35, 17,  0, 18, 32, 48, 57, 69, 71, 60, 46, 35, 55],
    [23, 27, 18,  0, 35, 45, 50, 58, 56, 43, 29, 17, 42],
    [26, 16, 32, 35,  0, 18, 32, 47, 57, 57, 46, 48, 40],
    [26, 34, 48, 45, 18,  0, 15, 30, 45, 51, 44, 54, 31],
    [27, 46, 57, 50, 32, 15,  0, 15, 32, 42, 39, 54, 20],
    [35, 60, 69, 58, 47, 30, 15,  0, 20, 37, 40, 58, 18],
    [36, 67, 71, 56, 57, 45, 32, 20,  0, 21, 30, 50, 17],
    [31, 62, 60, 43, 57, 51, 42, 37, 21,  0, 15, 32, 22],
    [20, 48, 46, 29, 46, 44, 39, 40, 30, 15,  0, 20, 22],
    [28, 44, 35, 17, 48, 54, 54, 58, 50, 32, 20,  0, 40],
    [20, 50, 55, 42, 40, 31, 20, 18, 17, 22, 22, 40,  0]
]}"#;

#[derive(Deserialize)]
struct Instance {
    /// From each place to each other. Place 0 is the depot.
    distances: Vec<Vec<i64>>,
    vehicles: usize,
    demands: Option<Vec<i64>>,
    capacity: Option<i64>,
    /// The earliest and the latest arrival at each place.
    windows: Option<Vec<(i64, i64)>>,
    service: Option<Vec<i64>>,
}

fn main() -> ExitCode {
    support::main(BUILT_IN, solve)
}

fn solve(instance: &Instance, run: &Run) -> Fallible<Option<Solution>> {
    instance.check()?;
    let Instance { distances, vehicles, demands, capacity, windows, service } = instance;
    let mut fleet = Fleet::new(distances).vehicles(*vehicles);
    if let (Some(demands), Some(capacity)) = (demands, capacity) {
        fleet = fleet.capacity(demands, *capacity);
    }
    if let Some(windows) = windows {
        fleet = fleet.time_windows(windows, service.clone().unwrap_or(vec![0; windows.len()]));
    }
    let mut model = Model::new();
    let routes = model.routes(fleet);

    let map = LazyLock::new(|| Map::new(distances));
    let plan = |solution: &Solution| routes.of(solution);
    run.minimize(&model, routes.cost(), plan, |solution| {
        map.draw(&format!("Distance {}", solution.value(routes.cost())), &plan(solution))
    })
}

impl Instance {
    fn check(&self) -> Fallible {
        let places = self.distances.len();
        if places == 0 {
            return Err("`distances` is empty, but place 0 must be the depot".into());
        }
        if self.demands.is_some() != self.capacity.is_some() {
            return Err("give both `demands` and `capacity`, or neither".into());
        }
        check_square("`distances`", &self.distances, places)?;
        check_amounts("`capacity`", &self.capacity)?;
        for (name, list) in [("`demands`", &self.demands), ("`service`", &self.service)] {
            list.iter().try_for_each(|list| check_length(name, list, places))?;
            check_amounts(name, list.iter().flatten())?;
        }
        self.windows.iter().try_for_each(|windows| check_length("`windows`", windows, places))?;
        match self.windows.iter().flatten().position(|(open, close)| open > close) {
            Some(place) => {
                Err(format!("the window of place {place} closes before it opens").into())
            }
            None => Ok(()),
        }
    }
}
