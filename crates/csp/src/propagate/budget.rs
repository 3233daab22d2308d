//! Noticing, cheaply and soon, that it is time to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::Limit;

/// The work between two looks at the clock, in units of about one variable visited.
const WORK_BETWEEN_CHECKS: u64 = 1 << 14;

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
/// assert!(matches!(solver.count(), Err(Error::Stopped(_))));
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

/// When a search must stop, and how much work is left until the next look.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub deadline: Option<Instant>,
    pub cancels: Vec<Cancel>,
    spent: u64,
    check_at: u64,
}

impl Budget {
    /// The cost of a user's hook, of which nothing is known: a look at every fourth call.
    pub(crate) const HOOK_COST: u32 = WORK_BETWEEN_CHECKS as u32 / 4;

    pub(crate) fn new(deadline: Option<Instant>, cancel: Option<Cancel>) -> Self {
        Self { deadline, cancels: cancel.into_iter().collect(), spent: 0, check_at: 0 }
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: u32) {
        self.spent += u64::from(work);
    }

    /// All the work so far. It depends on the search alone, never on the clock.
    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether it is time for a [`Self::check`].
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.spent >= self.check_at
    }

    #[inline]
    pub(crate) fn check_if_due(&mut self) -> Result<(), Limit> {
        if self.is_due() { self.check() } else { Ok(()) }
    }

    pub(crate) fn check(&mut self) -> Result<(), Limit> {
        self.look()?;
        self.check_at = self.spent + WORK_BETWEEN_CHECKS;
        Ok(())
    }

    /// Like [`Self::check`], for work that is done outside the engine.
    pub(crate) fn look(&self) -> Result<(), Limit> {
        if self.cancels.iter().any(Cancel::is_cancelled) {
            return Err(Limit::Cancelled);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Limit::Time);
        }
        Ok(())
    }
}
