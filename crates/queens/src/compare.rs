//! Every method that counts, on the same boards.

use std::time::{Duration, Instant};

use ferz_csp::Counting;

use crate::{Error, Job, Limit, Method, Monitor, Queens};

/// A short count is repeated for this long, and its best time is taken.
const LEAST_TIME: Duration = Duration::from_millis(100);
const MOST_RUNS: u32 = 1000;

/// The engine with each of its ideas alone, under the names that timings give them.
const ABLATIONS: [(&str, Counting); 3] = [
    ("csp-listing", Counting::Listing),
    ("csp-sharing", Counting::Components),
    ("csp-symmetry", Counting::Symmetry),
];

/// Times the methods that count, one after the other, and checks that they agree.
///
/// ```
/// use ferz_queens::{Comparison, Method};
///
/// let timings = Comparison::new().run(8)?;
/// assert_eq!(timings[0].method, Method::Scan);
/// assert!(timings.iter().all(|timing| timing.count == Some(92)));
/// # Ok::<(), ferz_queens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    threads: usize,
    budget: Duration,
    monitor: Monitor,
    /// The least size on which each method has run out of time.
    given_up: Vec<(&'static str, usize)>,
    has_ablations: bool,
}

/// How one method did on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The method.
    pub method: Method,
    /// The method's name, or that of an [ablation](Comparison::with_ablations) of it.
    pub name: &'static str,
    /// The number of solutions, unless the method ran out of time or was not run.
    pub count: Option<u128>,
    /// The nodes of its whole tree, if it has one and has finished.
    pub nodes: Option<u64>,
    /// That of its fastest run. It is `None` if the method was not run, because it does not accept
    /// the size, lacks the memory, or has run out of time on a board that is no larger.
    pub time: Option<Duration>,
    /// How many times as fast as [`Method::Scan`] it is, if both have finished.
    pub speed: Option<f64>,
}

impl Default for Comparison {
    fn default() -> Self {
        Self {
            threads: 1,
            budget: Duration::from_secs(5),
            monitor: Monitor::new(),
            given_up: Vec::new(),
            has_ablations: false,
        }
    }
}

impl Comparison {
    /// A comparison on one thread, with five seconds for each count.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets those methods that can use threads have so many; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Gives each count this long.
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, given_up: Vec::new(), ..self }
    }

    /// Shows what each idea of the engine buys. Three more timings come before that of [`Method::Csp`]: `csp-listing`
    /// visits every solution, `csp-sharing` counts by components, and `csp-symmetry` lists by symmetry.
    pub fn with_ablations(self) -> Self {
        Self { has_ablations: true, ..self }
    }

    /// Lets `monitor` watch and cancel the counts.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// A timing for each method that counts, in the order of [`Method::ALL`].
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`] if two counts differ, [`Error::TooLarge`] if no method accepts the size,
    /// and [`Error::Stopped`] if it is cancelled.
    pub fn run(&mut self, size: usize) -> Result<Vec<Timing>, Error> {
        crate::request::Request::plain(Job::Count, size).admit(Method::Simd)?;
        let mut timings = Vec::new();
        for &method in Method::ALL.iter().filter(|method| method.does(Job::Count)) {
            let ablations =
                if self.has_ablations && method == Method::Csp { &ABLATIONS[..] } else { &[] };
            for &(name, counting) in ablations.iter().chain(&[(method.name(), Counting::Auto)]) {
                timings.push(self.time(method, name, counting, size)?);
            }
        }
        relate(timings)
    }

    fn time(
        &mut self,
        method: Method,
        name: &'static str,
        counting: Counting,
        size: usize,
    ) -> Result<Timing, Error> {
        let mut timing = Timing { method, name, count: None, nodes: None, time: None, speed: None };
        let is_hopeless =
            self.given_up.iter().any(|&(other, least)| other == name && least <= size);
        if is_hopeless || Some(size) > method.max_size(Job::Count) {
            return Ok(timing);
        }
        let queens = Queens::new(size)
            .method(method)
            .counting(counting)
            .threads(self.threads)
            .time_limit(self.budget)
            .monitor(&self.monitor);
        let first = Instant::now();
        for _ in 0..MOST_RUNS {
            let start = Instant::now();
            let (count, time) = (queens.count(), start.elapsed());
            timing.time = Some(timing.time.map_or(time, |best| best.min(time)));
            match (count, timing.count) {
                (Ok(count), Some(earlier)) if count != earlier => {
                    return Err(Error::Mismatch([(method, earlier), (method, count)]));
                }
                (Ok(count), _) => {
                    timing.count = Some(count);
                    timing.nodes = (method != Method::Join).then(|| self.monitor.nodes());
                }
                (Err(Error::Stopped(Limit::Time)), earlier) => {
                    self.given_up.extend(earlier.is_none().then_some((name, size)));
                    break;
                }
                (Err(Error::OutOfMemory { .. }), None) => {
                    return Ok(Timing { time: None, ..timing });
                }
                (Err(error), _) => return Err(error),
            }
            if first.elapsed() >= LEAST_TIME.min(self.budget) {
                break;
            }
        }
        Ok(timing)
    }
}

/// Checks the counts against each other, and the times against the first.
fn relate(mut timings: Vec<Timing>) -> Result<Vec<Timing>, Error> {
    let counts: Vec<(Method, u128)> =
        timings.iter().filter_map(|timing| Some((timing.method, timing.count?))).collect();
    if let Some(&other) = counts.iter().find(|other| other.1 != counts[0].1) {
        return Err(Error::Mismatch([counts[0], other]));
    }
    let finished_in = |timing: &Timing| {
        timing.count.and(timing.time).map(|time| time.max(Duration::from_nanos(1)))
    };
    let baseline = timings.first().and_then(finished_in);
    for timing in &mut timings {
        timing.speed = baseline
            .zip(finished_in(timing))
            .map(|(baseline, time)| baseline.div_duration_f64(time));
    }
    Ok(timings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_relative_to_the_first_and_counts_must_agree() {
        let timing = |method: Method, count, seconds| Timing {
            method,
            name: method.name(),
            count,
            nodes: None,
            time: Some(Duration::from_secs(seconds)),
            speed: None,
        };
        let mut timings = vec![
            timing(Method::Scan, Some(92), 6),
            timing(Method::Flags, None, 9),
            timing(Method::Csp, Some(92), 2),
        ];
        assert!(relate(timings.clone()).unwrap().iter().map(|timing| timing.speed).eq([
            Some(1.0),
            None,
            Some(3.0)
        ]));
        timings.push(timing(Method::Join, Some(91), 1));
        assert_eq!(
            relate(timings).unwrap_err().to_string(),
            "the counts differ: 92 by `scan`, but 91 by `join`"
        );
    }
}
