//! Times `simd` against the textbook counter in C, and checks that they agree.
//!
//! `cargo bench --bench queens_vs_textbook [-- N]`, with N = 16 by default. It needs `cc`.

use std::process::Command;
use std::time::Duration;

use ferz_queens::{Error, InstructionSet, Method, Queens};
use ferz_workspace::{build_baseline, number_argument, run, time};

/// Every program runs in each round, so that all see the same moods of the machine. Each one's
/// best time is reported.
const ROUNDS: usize = 3;
/// The runs of `simd` in a round. They are short, so a single one is easily disturbed.
const REPEATS: usize = 5;

struct Contender {
    set: InstructionSet,
    threads: usize,
    best: Duration,
}

fn main() -> Result<(), Error> {
    let size = number_argument().unwrap_or(16);
    let program = build_baseline("cc", "queens_textbook.c", &[]);
    let thread_counts = [1, 2];
    let mut contenders: Vec<_> = InstructionSet::available()
        .map(|set| thread_counts.map(|threads| Contender { set, threads, best: Duration::MAX }))
        .collect();

    let mut textbook = Duration::MAX;
    for _ in 0..ROUNDS {
        let (expected, elapsed) = time(|| run(Command::new(&program).arg(size.to_string())));
        textbook = textbook.min(elapsed);
        for Contender { set, threads, best } in contenders.iter_mut().flatten() {
            let queens =
                Queens::new(size).method(Method::Simd).instruction_set(*set).threads(*threads);
            for _ in 0..REPEATS {
                let (count, elapsed) = time(|| queens.count());
                assert_eq!(count?.to_string(), expected, "{set} on {threads} threads");
                *best = elapsed.min(*best);
            }
        }
    }

    println!("n = {size}; the textbook counter takes {:.3} s\n", textbook.as_secs_f64());
    println!("simd       1 thread   x textbook   2 threads   x 1 thread");
    for [one, two] in &contenders {
        println!(
            "{:<8} {:>8.4} s {:>12.1} {:>9.4} s {:>12.2}",
            one.set,
            one.best.as_secs_f64(),
            textbook.div_duration_f64(one.best),
            two.best.as_secs_f64(),
            one.best.div_duration_f64(two.best),
        );
    }
    Ok(())
}
