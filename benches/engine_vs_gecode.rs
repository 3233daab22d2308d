//! Times `csp` against the same queens model on Gecode's C++ library, and on two threads.
//!
//! `cargo bench --bench engine_vs_gecode [-- N]`, with N = 13 by default. It needs `c++` and
//! Debian's `libgecode-dev`.

use std::process::Command;
use std::time::Duration;

use ferz_csp::{Branching, Consistency, Counting, Learning, Model, all_different};
use ferz_queens::{Method, Queens};
use ferz_workspace::{build_baseline, number_argument, run, time};

/// Every program runs in each round, so that all see the same moods of the machine. Each one's
/// best time is reported.
const ROUNDS: usize = 7;

const GECODE: [&str; 5] =
    ["-DNDEBUG", "-lgecodesearch", "-lgecodeint", "-lgecodekernel", "-lgecodesupport"];

/// Gecode visits every solution, so Ferz must too.
fn list_queens(size: usize, threads: usize) -> Result<u128, ferz_csp::Error> {
    let mut model = Model::new();
    let queens = model.int_vars(size, 0..size as i64);
    for slope in [0, 1, -1] {
        let lines = queens.iter().zip(0..).map(|(&column, row)| column + slope * row);
        model.post(all_different(lines).consistency(Consistency::Value));
    }
    let mut solver = model.solver()?;
    solver
        .branch(Branching::first_fail(&queens))
        .learning(Learning::Off)
        .counting(Counting::Listing);
    solver.threads(threads).count().map(Into::into)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let size = number_argument().unwrap_or(13);
    let program = build_baseline("c++", "queens_gecode.cpp", &GECODE);
    let count = |size, threads| time(|| list_queens(size, threads));
    let larger = Queens::new(size + 1).method(Method::Simd).count()?;

    let [mut gecode, mut ferz, mut one, mut two] = [Duration::MAX; 4];
    for _ in 0..ROUNDS {
        let (report, elapsed) =
            time(|| run(Command::new(&program).args([&size.to_string(), "ff"])));
        gecode = gecode.min(elapsed);
        let (solutions, elapsed) = count(size, 1);
        assert!(report.contains(&format!(" solutions={} ", solutions?)), "Gecode reports {report}");
        ferz = ferz.min(elapsed);
        for (threads, best) in [(1, &mut one), (2, &mut two)] {
            let (solutions, elapsed) = count(size + 1, threads);
            assert_eq!(solutions?, larger);
            *best = elapsed.min(*best);
        }
    }
    let row = |name: &str, slow: Duration, fast: Duration| {
        println!(
            "{name:<34}{:>8.3} s{:>8.3} s{:>7.2}x",
            slow.as_secs_f64(),
            fast.as_secs_f64(),
            slow.div_duration_f64(fast)
        );
    };
    row(&format!("n = {size}: Gecode, Ferz"), gecode, ferz);
    row(&format!("n = {}: one thread, two threads", size + 1), one, two);
    Ok(())
}
