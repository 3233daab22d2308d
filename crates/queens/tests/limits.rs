//! Sizes, time limits and cancellation.
//!
//! The searches here would run for years, so a limit that is ignored shows as a test that hangs.

use std::thread;
use std::time::Duration;

use ferz_queens::{Error, Job, Limit, Method, Monitor, Queens};

const MOMENT: Duration = Duration::from_millis(20);

/// Does all of `job`.
fn attempt(queens: &Queens, job: Job) -> Result<(), Error> {
    match job {
        Job::Solve => queens.solve().map(drop),
        Job::List => queens.solutions()?.try_for_each(|board| board.map(drop)),
        _ => queens.count().map(drop),
    }
}

#[track_caller]
fn assert_stopped(outcome: &Result<(), Error>, expected: Limit) {
    assert!(matches!(outcome, Err(Error::Stopped(reason)) if *reason == expected), "{outcome:?}");
}

#[test]
fn word_edges_are_searched_or_refused() {
    for &method in Method::ALL {
        for job in [Job::List, Job::Count].into_iter().filter(|&job| method.does(job)) {
            for size in [22, 27, 31, 32, 33, 64, 65, usize::MAX] {
                let outcome =
                    attempt(&Queens::new(size).threads(2).method(method).time_limit(MOMENT), job);
                if Some(size) <= method.max_size(job) {
                    assert_stopped(&outcome, Limit::Time);
                } else {
                    assert!(matches!(outcome, Err(Error::TooLarge { .. })), "{outcome:?}");
                }
            }
        }
    }
}

#[test]
fn solving_stops_at_the_time_limit() {
    for method in [Method::Scan, Method::Flags, Method::Bitmask, Method::Simd] {
        let queens = Queens::new(64).method(method).time_limit(MOMENT);
        assert_stopped(&attempt(&queens, Job::Solve), Limit::Time);
    }
}

#[test]
fn local_search_stops_at_the_time_limit() {
    let queens = Queens::new(50_000_000).seed(1).time_limit(MOMENT);
    assert_stopped(&attempt(&queens, Job::Solve), Limit::Time);
}

#[test]
fn csp_accepts_its_largest_board_and_no_larger() {
    let largest = Method::Csp.max_size(Job::Solve).unwrap();
    let solve =
        |size| attempt(&Queens::new(size).method(Method::Csp).time_limit(MOMENT), Job::Solve);
    assert_stopped(&solve(largest), Limit::Time);
    let refusal = solve(largest + 1).unwrap_err();
    insta::assert_snapshot!(refusal, @"n is too large: for solving, `csp` accepts n up to 4096: choose from formula, local");
}

#[test]
fn a_search_under_way_can_be_cancelled() {
    for &method in Method::ALL {
        for job in [Job::List, Job::Count].into_iter().filter(|&job| method.does(job)) {
            let monitor = Monitor::new();
            let queens = Queens::new(method.max_size(job).unwrap().min(32) - 4)
                .threads(2)
                .method(method)
                .monitor(&monitor);
            let search = thread::spawn(move || attempt(&queens, job));
            thread::sleep(MOMENT);
            monitor.cancel();
            assert_stopped(&search.join().unwrap(), Limit::Cancelled);
        }
    }
}

#[test]
fn a_vector_task_is_interrupted_midway() {
    let monitor = Monitor::new();
    let queens = Queens::new(30).method(Method::Simd).monitor(&monitor);
    let search = thread::spawn(move || attempt(&queens, Job::Count));
    while monitor.nodes() == 0 {
        thread::yield_now();
    }
    monitor.cancel();
    assert_stopped(&search.join().unwrap(), Limit::Cancelled);
}

#[test]
fn a_stopped_list_says_so_once_and_ends() {
    for &method in Method::ALL.iter().filter(|method| method.does(Job::List)) {
        let monitor = Monitor::new();
        let mut solutions = Queens::new(14).method(method).monitor(&monitor).solutions().unwrap();
        assert!(solutions.next().unwrap().is_ok());
        monitor.cancel();
        assert_stopped(&solutions.next().unwrap().map(drop), Limit::Cancelled);
        assert!(solutions.next().is_none());
    }
}

#[test]
fn dropping_a_list_ends_its_threads() {
    let queens = Queens::new(20).threads(4);
    assert_eq!(queens.solutions().unwrap().flatten().take(3).count(), 3);
}

#[test]
fn a_time_limit_beyond_the_clock_is_no_limit() {
    assert_eq!(Queens::new(8).time_limit(Duration::MAX).count().unwrap(), 92);
}

#[test]
fn a_count_that_would_not_fit_in_memory_is_refused() {
    let queens = Queens::new(30).threads(100_000).time_limit(100 * MOMENT);
    assert!(matches!(queens.count(), Err(Error::OutOfMemory { threads: 100_000, .. })));
}

#[test]
fn refusals_name_the_cause() {
    let too_large = Queens::new(33).count().unwrap_err();
    insta::assert_snapshot!(too_large, @"n is too large: for counting, `simd` accepts n up to 32");
    let unknown = "fast".parse::<Method>().unwrap_err();
    insta::assert_snapshot!(unknown, @"unknown method `fast`: choose from scan, flags, bitmask, csp, simd, join, formula, local");
}
