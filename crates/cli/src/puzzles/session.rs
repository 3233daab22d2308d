//! The limits that a command's puzzles share, and what becomes of their reports.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use ferz_csp::Cancel;
use ferz_puzzles::{Effort, Search};

use super::picture;
use super::report::{Printed, Report};
use crate::arguments::SearchFlags;
use crate::output::{Output, note};
use crate::status::{Failure, Status};
use crate::svg::{self, MAX_FIGURES};
use crate::{ordered, signals};

/// After the time limit, the rest of a list is marked as unknown for so long. It may be endless.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Session<'a> {
    flags: &'a SearchFlags,
    start: Instant,
    cancel: Cancel,
    is_reading: Arc<AtomicBool>,
    pub(super) threads: usize,
}

impl<'a> Session<'a> {
    pub(super) fn start(flags: &'a SearchFlags) -> Result<Self, Failure> {
        let cancel = Cancel::new();
        let interrupted = cancel.clone();
        signals::on_interrupt(move || interrupted.cancel())?;
        let threads = flags.threads.or_else(|| thread::available_parallelism().ok());
        let is_reading = Arc::new(AtomicBool::new(false));
        if let Some(limit) = flags.time_limit {
            let is_reading = Arc::clone(&is_reading);
            // Without a thread for this, only input that stalls outlasts the limit.
            let _ = thread::Builder::new().spawn(move || {
                thread::sleep(limit.saturating_add(2 * GRACE));
                while !is_reading.load(Relaxed) {
                    thread::sleep(GRACE);
                }
                let stopped = Failure::Stopped(
                    "the time limit was reached before the end of the input".to_owned(),
                );
                std::process::exit(stopped.report().code().into());
            });
        }
        Ok(Self {
            flags,
            start: Instant::now(),
            cancel,
            is_reading,
            threads: threads.map_or(1, Into::into),
        })
    }

    /// Calls `read`. Nothing can interrupt that, so if it far outlasts the time limit, the process ends.
    pub(super) fn reading<T>(&self, read: impl FnOnce() -> T) -> T {
        self.is_reading.store(true, Relaxed);
        let value = read();
        self.is_reading.store(false, Relaxed);
        value
    }

    /// A search on one thread, in the time that is left.
    pub(super) fn search(&self, counts: bool) -> Search {
        let search = if counts { Search::new().counting() } else { Search::new() };
        let left = self.flags.time_limit.map(|limit| limit.saturating_sub(self.start.elapsed()));
        search.cancel_with(&self.cancel).time_limit(left)
    }

    /// Why a search was stopped.
    pub(super) fn stop_reason(&self) -> &'static str {
        if self.cancel.is_cancelled() {
            "the search was cancelled"
        } else {
            "the time limit was reached"
        }
    }

    fn is_over(&self) -> bool {
        let is_late = |limit: Duration| self.start.elapsed() > limit.saturating_add(GRACE);
        self.cancel.is_cancelled() || self.flags.time_limit.is_some_and(is_late)
    }

    pub(super) fn print_statistics(
        &self,
        effort: Effort,
        output: &mut Output,
    ) -> Result<(), Failure> {
        if self.flags.stats {
            output.flush()?;
            let seconds = self.start.elapsed().as_secs_f64();
            note(format_args!(
                "nodes: {}\nfailures: {}\ntime: {seconds:.3} s",
                effort.nodes, effort.failures
            ));
        }
        Ok(())
    }

    /// Prints the report of each item, in order, and returns the gravest status.
    pub(super) fn print_all<T, W: FnMut(T) -> Report>(
        &self,
        mut items: impl Iterator<Item = T> + Send,
        threads: usize,
        worker: impl Fn() -> W + Sync,
        output: &mut Output,
    ) -> Result<Status, Failure> {
        let (mut status, mut effort, mut figures) = (Status::Done, Effort::default(), Vec::new());
        let (mut reports, mut unfinished, mut is_cut_short) = (0_u64, 0_u64, false);
        let items = std::iter::from_fn(move || self.reading(|| items.next())).take_while(|_| {
            is_cut_short = self.is_over();
            !is_cut_short
        });
        ordered::map(items, threads, worker, |report: Report| {
            if let Some(message) = report.message {
                output.flush()?;
                note(format_args!("error: {message}"));
            }
            match report.printed {
                Printed::Line(text) => output.print(|out| out.write_all(text.as_bytes()))?,
                Printed::Paragraph(text) => output
                    .print(|out| write!(out, "{}{text}", if reports > 0 { "\n" } else { "" }))?,
                Printed::Figure(_) if figures.len() == MAX_FIGURES => {
                    return Err(Failure::Error(format!(
                        "a picture holds up to {MAX_FIGURES} puzzles, and there are more"
                    )));
                }
                Printed::Figure(figure) => figures.push(figure),
                Printed::Nothing => {}
            }
            (status, reports) = (status.max(report.status), reports + 1);
            unfinished += u64::from(report.status == Status::Stopped);
            effort += report.effort;
            Ok(())
        })?;
        if !figures.is_empty() {
            output.print(|out| svg::write_sheet("Puzzles", picture::DEFINITIONS, &figures, out))?;
        }
        if unfinished > 0 || is_cut_short {
            output.flush()?;
            let rest = if is_cut_short { ", and the rest were not begun" } else { "" };
            note(format_args!(
                "stopped: {}; the result is partial: {} of {reports} puzzles are finished{rest}",
                self.stop_reason(),
                reports - unfinished
            ));
            status = status.max(Status::Stopped);
        }
        self.print_statistics(effort, output)?;
        Ok(status)
    }
}
