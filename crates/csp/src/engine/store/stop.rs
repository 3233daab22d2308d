//! When a search must stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Conflict, Outcome};
use crate::model::Limit;
use crate::sync::{Instant, lock};

/// The steps that a long propagator takes between two looks at the clock: about a millisecond.
const STEPS_BETWEEN_LOOKS: usize = 1 << 18;

/// Stops a search from another thread or from a signal handler. Clones share one flag, which
/// stays set.
///
/// ```
/// use ferz_csp::{Cancel, Error, Model};
///
/// let mut model = Model::new();
/// model.int_vars(30, 0..10);
/// let cancel = Cancel::new();
/// let mut solver = model.solver()?;
/// solver.cancel_with(&cancel);
///
/// std::thread::spawn(move || cancel.cancel());
/// assert!(matches!(solver.solutions().last(), Some(Err(Error::Stopped(_)))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every search that has this handle to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether this handle or a clone was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Cancels when the flag is set, as signal libraries do.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// The deadline of a search, and the handles that cancel it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    pub deadline: Option<Instant>,
    pub cancels: Vec<Cancel>,
    pub stall: Option<Arc<Stall>>,
}

/// A deadline that each better solution puts off. There is none before the first solution.
#[derive(Debug)]
pub(crate) struct Stall {
    patience: Duration,
    deadline: Mutex<Option<Instant>>,
}

impl Stall {
    pub(crate) fn new(patience: Duration) -> Self {
        Self { patience, deadline: Mutex::default() }
    }

    pub(crate) fn put_off(&self) {
        *lock(&self.deadline) = Instant::now().checked_add(self.patience);
    }

    fn is_over(&self) -> bool {
        lock(&self.deadline).is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl Stop {
    /// Fails with the limit that has been reached, if one has.
    pub(crate) fn check(&self) -> Result<(), Limit> {
        if self.cancels.iter().any(Cancel::is_cancelled) {
            return Err(Limit::Cancelled);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Limit::Time);
        }
        if self.stall.as_ref().is_some_and(|stall| stall.is_over()) {
            return Err(Limit::Stall);
        }
        Ok(())
    }
}

/// Lets a propagator whose run can take more than linear time stop in the middle of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watchdog {
    pub stop: Stop,
    steps: usize,
    /// The limit that the last conflict stands for, if it was not a real one.
    pub reached: Option<Limit>,
}

impl Watchdog {
    /// Counts `steps`, and at a limit, ends the run as a conflict does. Call it only where the
    /// propagator could begin again without backtracking, as it must at the root.
    #[inline]
    pub(crate) fn poll(&mut self, steps: usize) -> Outcome {
        self.steps += steps;
        if self.steps < STEPS_BETWEEN_LOOKS { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&mut self) -> Outcome {
        self.steps = 0;
        self.reached = self.stop.check().err();
        self.reached.map_or(Ok(()), |_| Err(Conflict(())))
    }
}
