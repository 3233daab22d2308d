//! Builds and solves chains of binary constraints with first-fail, to show that time and memory
//! grow linearly: `cargo bench --bench engine_scaling`.

use std::process::Command;

use ferz_csp::{Branching, Error, Model};
use ferz_workspace::{number_argument, peak_megabytes, run, time};

const KINDS: [&str; 3] =
    ["x != y over 10 values", "x != y over 1,000 values", "x + y <= 1,500 over 1,000 values"];

fn solve_chain(kind: usize, length: usize) -> Result<(), Error> {
    let mut model = Model::new();
    let chain = model.int_vars(length, 0..if kind == 0 { 10 } else { 1000 });
    for pair in chain.windows(2) {
        model.post(if kind < 2 { pair[0].ne(pair[1]) } else { (pair[0] + pair[1]).le(1500) });
    }
    let solution = model.solver()?.branch(Branching::first_fail(&chain)).solve()?;
    let values = solution.expect("a chain has a solution").values(&chain);
    assert!(values.windows(2).all(|pair| if kind < 2 {
        pair[0] != pair[1]
    } else {
        pair[0] + pair[1] <= 1500
    }));
    Ok(())
}

fn main() -> Result<(), Error> {
    // Each chain gets a process of its own, so that the peak is its own.
    if let (Ok(kind), Some(length)) = (std::env::var("CHAIN"), number_argument()) {
        let (solved, elapsed) = time(|| solve_chain(kind.parse().expect("a number"), length));
        println!("{} {}", elapsed.as_secs_f64(), peak_megabytes().unwrap_or(0));
        return solved;
    }
    println!("{:<34}{:>10}{:>11}{:>7}{:>9}", "chain", "100,000", "1,000,000", "ratio", "memory");
    for (kind, name) in KINDS.iter().enumerate() {
        let [(short, _), (long, memory)] = ["100000", "1000000"].map(|length| {
            let runs = (0..3).map(|_| {
                let report = run(Command::new(std::env::current_exe().expect("a path"))
                    .env("CHAIN", kind.to_string())
                    .arg(length));
                let (seconds, memory) = report.split_once(' ').expect("two figures");
                (seconds.parse::<f64>().expect("a time"), memory.to_owned())
            });
            runs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("three runs")
        });
        println!("{name:<34}{short:>8.3} s{long:>9.3} s{:>7.1}{memory:>6} MB", long / short);
    }
    Ok(())
}
