//! Watching and cancelling a job from outside.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use ferz_csp::Cancel;

use crate::Method;

/// Watches a job, during it or afterwards, and can cancel it. Clones share one state.
///
/// The figures start again from zero with each job, so give each of several simultaneous jobs its
/// own monitor.
///
/// ```
/// use ferz_queens::{Error, Monitor, Queens, Limit};
///
/// let monitor = Monitor::new();
/// let queens = Queens::new(30).monitor(&monitor);
/// let counter = std::thread::spawn(move || queens.count());
///
/// monitor.cancel();
/// assert!(matches!(counter.join().unwrap(), Err(Error::Stopped(Limit::Cancelled))));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancel: Cancel,
    nodes: AtomicU64,
    failures: AtomicU64,
    /// The bits of an `f64`. Those of non-negative numbers are ordered as the numbers are.
    progress: AtomicU64,
    method: Mutex<Option<Method>>,
}

/// Work that a search has done and not yet reported.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub(crate) nodes: u64,
    pub(crate) failures: u64,
}

impl Monitor {
    /// A monitor that has seen no job.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the job that this monitor watches, and any later one.
    pub fn cancel(&self) {
        self.0.cancel.cancel();
    }

    /// An estimate of the share of a count that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.0.progress.load(Relaxed))
    }

    /// The method of the latest job. That of a resumed count is its checkpoint's.
    pub fn method(&self) -> Option<Method> {
        *self.0.method.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The nodes of the search tree visited so far, or for [`Method::Join`], which has no tree, its
    /// tests of 512 pairs. The number may change between releases.
    pub fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }

    /// How many of the nodes were dead ends.
    pub fn failures(&self) -> u64 {
        self.0.failures.load(Relaxed)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.cancel.is_cancelled()
    }

    pub(crate) fn cancel_handle(&self) -> &Cancel {
        &self.0.cancel
    }

    pub(crate) fn add(&self, effort: Effort) {
        self.0.nodes.fetch_add(effort.nodes, Relaxed);
        self.0.failures.fetch_add(effort.failures, Relaxed);
    }

    /// Progress never falls, in whatever order threads report it.
    pub(crate) fn raise_progress(&self, share: f64) {
        self.0.progress.fetch_max(share.to_bits(), Relaxed);
    }

    pub(crate) fn set_method(&self, method: Method) {
        *self.0.method.lock().unwrap_or_else(PoisonError::into_inner) = Some(method);
    }

    pub(crate) fn restart_progress(&self) {
        self.0.progress.store(0, Relaxed);
    }

    pub(crate) fn reset(&self) {
        for figure in [&self.0.nodes, &self.0.failures, &self.0.progress] {
            figure.store(0, Relaxed);
        }
    }
}
