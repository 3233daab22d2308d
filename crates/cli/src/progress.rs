//! A progress bar for long jobs.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

/// Shorter jobs show no bar.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const STEPS: u64 = 10_000;

/// Runs `job`. If standard error is a terminal, a bar there follows `share_done`, from 0 to 1.
pub(crate) fn show_during<T>(share_done: impl Fn() -> f64 + Send, job: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return job();
    }
    let start = Instant::now();
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let draw = move || {
            let runs_after = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if runs_after(DELAY) {
                let bar = new_bar().with_elapsed(start.elapsed());
                // A resumed job has a head start, and a verified one begins again.
                let mut origin = (Instant::now(), share_done());
                while runs_after(REDRAW_INTERVAL) {
                    let share = share_done();
                    if share < origin.1 {
                        origin = (Instant::now(), share);
                    }
                    bar.set_message(time_left(
                        origin.0.elapsed(),
                        (share - origin.1) / (1.0 - origin.1),
                    ));
                    bar.set_position((share * STEPS as f64) as u64);
                }
                bar.finish_and_clear();
            }
        };
        // Without a thread for the bar, the job still runs.
        let _ = thread::Builder::new().spawn_scoped(scope, draw);
        job()
    })
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.cyan} {percent:>3}% in {elapsed}, {msg}");
    ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
}

fn time_left(elapsed: Duration, share_done: f64) -> String {
    let seconds = elapsed.as_secs_f64() * (1.0 - share_done) / share_done;
    // Beyond `u32` seconds, over a century, the figure would mean nothing.
    match Duration::try_from_secs_f64(seconds) {
        Ok(left) if left.as_secs() <= u32::MAX.into() => {
            format!("about {} left", HumanDuration(left))
        }
        _ => "no estimate yet".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_from_the_share_done() {
        let minute = Duration::from_secs(60);
        assert_eq!(time_left(minute, 0.25), "about 3 minutes left");
        assert_eq!(time_left(minute, 0.0), "no estimate yet");
        assert_eq!(time_left(minute, 1e-15), "no estimate yet");
    }
}
