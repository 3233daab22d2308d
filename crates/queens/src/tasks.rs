//! A count as a sum over numbered tasks, on threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{panic, thread};

use crate::StopReason;
use crate::run::Run;

/// A count split into independent parts. The split depends on the problem alone, never on the
/// threads or the instruction set.
pub(crate) trait Tasks: Sync {
    /// Memory that a thread keeps from one task to the next.
    type Scratch: Default;

    fn len(&self) -> usize;

    /// What the task numbered `task` adds to the total.
    fn count(
        &self,
        task: usize,
        scratch: &mut Self::Scratch,
        run: &Run,
    ) -> Result<u128, StopReason>;
}

/// The total of all tasks. Each thread takes the next one whenever it is free.
pub(crate) fn sum(tasks: &impl Tasks, run: &Run) -> Result<u128, StopReason> {
    let (started, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut scratch = Default::default();
        let mut total = 0;
        loop {
            let task = started.fetch_add(1, Relaxed);
            if task >= tasks.len() {
                return Ok(total);
            }
            run.check()?;
            total += tasks.count(task, &mut scratch, run)?;
            let done = finished.fetch_add(1, Relaxed) + 1;
            run.monitor.raise_progress(done as f64 / tasks.len() as f64);
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, those that run do its share.
        let others: Vec<_> = (1..run.threads.min(tasks.len()))
            .take_while(|_| started.load(Relaxed) < tasks.len() && run.check().is_ok())
            .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
            .collect();
        let own = work();
        let totals = others.into_iter().map(|other| other.join());
        totals.map(|total| total.unwrap_or_else(|bug| panic::resume_unwind(bug))).chain([own]).sum()
    })
}
