//! The shortest schedule for six jobs on six machines: ft06, from Fisher and Thompson (1963).
//!
//! `cargo run --example job_shop`

use ferz_csp::{Error, Model, disjunctive};

const MACHINES: usize = 6;
const PUBLISHED_MAKESPAN: i64 = 55;

/// The tasks of each job in their order, as a machine and a duration.
const JOBS: [[(usize, i64); MACHINES]; 6] = [
    [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
    [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
    [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
    [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
    [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
    [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
];

fn main() -> Result<(), Error> {
    let horizon = JOBS.iter().flatten().map(|&(_, duration)| duration).sum();
    let mut model = Model::new();
    let makespan = model.int_var(0..=horizon);
    let starts = JOBS.map(|_| model.int_array::<MACHINES>(0..=horizon));
    let mut machines = vec![(Vec::new(), Vec::new()); MACHINES];
    for (job, starts) in JOBS.iter().zip(&starts) {
        for (step, &(machine, duration)) in job.iter().enumerate() {
            let next = starts.get(step + 1).unwrap_or(&makespan);
            model.post((starts[step] + duration).le(next));
            machines[machine].0.push(starts[step]);
            machines[machine].1.push(duration);
        }
    }
    for (starts, durations) in machines {
        model.post(disjunctive(starts, durations));
    }
    let best = model.solver()?.minimize(makespan)?.expect("the jobs fit one after another");

    let mut chart = vec![vec!['.'; best.value(makespan) as usize]; MACHINES];
    for ((job, starts), letter) in JOBS.iter().zip(&starts).zip('A'..) {
        let mut ready = 0;
        for (&(machine, duration), start) in job.iter().zip(best.values(starts)) {
            assert!(ready <= start, "job {letter} is out of order");
            ready = start + duration;
            let busy = &mut chart[machine][start as usize..ready as usize];
            assert!(busy.iter().all(|&slot| slot == '.'), "machine {machine} runs two tasks");
            busy.fill(letter);
        }
    }
    for (machine, slots) in chart.iter().enumerate() {
        println!("machine {machine}  {}", String::from_iter(slots));
    }
    println!("Jobs A to F end at time {}, which is optimal.", best.value(makespan));
    assert_eq!(best.value(makespan), PUBLISHED_MAKESPAN);
    Ok(())
}
