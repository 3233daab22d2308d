//! Times `join` in units of the textbook counter, on threads and in shards, and estimates the boards
//! that are too large to count here.
//!
//! `cargo bench --bench queens_long_counts` needs `cc`. With `-- N` it times N alone, on one thread:
//! whole up to 22, and beyond that from a sample of its tasks.

use std::process::Command;
use std::time::Duration;

use ferz_queens::{Error, InstructionSet, Method, Queens, Shard, Tally};
use ferz_workspace::{build_baseline, number_argument, peak_megabytes, run, time};

/// OEIS A000170, from n = 14.
const PUBLISHED: [u128; 9] = [
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
];

/// Every program runs in each round, so that all see the same moods of the machine. Each one's
/// best time is reported.
const ROUNDS: usize = 3;

const SHARDS: usize = 16;

fn join(size: usize, threads: usize) -> Queens {
    Queens::new(size).method(Method::Join).threads(threads)
}

fn checked_time(size: usize, queens: &Queens) -> Result<Duration, Error> {
    let (count, elapsed) = time(|| queens.count());
    assert_eq!(count?, PUBLISHED[size - 14]);
    Ok(elapsed)
}

/// Reads the number of tasks from the checkpoint of a count that has barely begun.
fn task_count(size: usize) -> Result<usize, Error> {
    let path = std::env::temp_dir().join(format!("ferz-bench-{}", std::process::id()));
    let _stopped = join(size, 1).checkpoint(&path).time_limit(Duration::from_millis(100)).count();
    let text = std::fs::read(&path).expect("the count has made its checkpoint");
    std::fs::remove_file(path).expect("the checkpoint is ours");
    Ok(Tally::read(&text[..])?.tasks())
}

fn time_one_size(size: usize) -> Result<(), Error> {
    if (14..=22).contains(&size) {
        print!("n = {size}: {:.3} s", checked_time(size, &join(size, 1))?.as_secs_f64());
    } else {
        // A middle shard is tasks at even intervals. Those of the largest boards take a minute each.
        let tasks = task_count(size)?;
        let sample = match size {
            ..=23 => 60,
            24 => 30,
            25 => 12,
            26 => 16,
            _ => 8,
        };
        let shards = (tasks / sample).clamp(1, 1_000_000);
        let (tally, elapsed) = time(|| join(size, 1).count_shard(Shard::new(shards / 2, shards)?));
        let tally = tally?;
        let scale = tasks as f64 / tally.finished() as f64;
        let (hours, solutions) =
            (scale * elapsed.as_secs_f64() / 3600.0, scale * tally.subtotal() as f64);
        print!(
            "n = {size}: about {hours:.2} hours and {solutions:.1e} solutions, from {} of {tasks} tasks",
            tally.finished()
        );
    }
    println!("; {} MB", peak_megabytes().unwrap_or(0));
    Ok(())
}

fn main() -> Result<(), Error> {
    if let Some(size) = number_argument() {
        return time_one_size(size);
    }
    let program = build_baseline("cc", "queens_textbook.c", &[]);
    let sets: Vec<_> = InstructionSet::available().collect();
    let [mut unit, mut two_threads] = [Duration::MAX; 2];
    let (mut by_set, mut shards) = (vec![[Duration::MAX; 3]; sets.len()], [Duration::MAX; SHARDS]);
    for round in 0..ROUNDS {
        unit = unit.min(time(|| run(Command::new(&program).arg("16"))).1);
        for (&set, times) in sets.iter().zip(&mut by_set) {
            for (size, best) in (18..).zip(times).filter(|&(size, _)| size < 20 || round == 0) {
                *best = checked_time(size, &join(size, 1).instruction_set(set))?.min(*best);
            }
        }
        two_threads = checked_time(19, &join(19, 2))?.min(two_threads);
        for (index, best) in shards.iter_mut().enumerate() {
            let (tally, elapsed) = time(|| join(19, 1).count_shard(Shard::new(index, SHARDS)?));
            *best = tally.map(|_| elapsed.min(*best))?;
        }
    }
    println!(
        "U, the textbook counter at n = 16: {:.2} s\n\n{:28}n = 18{:14}n = 19{:14}n = 20",
        unit.as_secs_f64(),
        "",
        "",
        ""
    );
    for (set, times) in sets.iter().zip(&by_set) {
        let cells = times.map(|best| {
            format!("{:>9.2} s{:>7.3} U", best.as_secs_f64(), best.div_duration_f64(unit))
        });
        println!("{set:<14}{}", cells.concat());
    }
    println!("\nn = 19 on two threads: {:.2}x", by_set[0][1].div_duration_f64(two_threads));
    shards.sort_unstable();
    let [fastest, .., slowest] = shards.map(|best| best.as_secs_f64());
    println!(
        "its {SHARDS} shards: {fastest:.3} to {slowest:.3} s, {:.0}% apart",
        100.0 * (slowest / fastest - 1.0)
    );
    Ok(())
}
