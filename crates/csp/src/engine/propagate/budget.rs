//! Noticing, cheaply and soon, that it is time to stop.

use crate::engine::store::Stop;
use crate::model::Limit;

/// When a search must stop, and how much work is left until the clock is next checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub stop: Stop,
    spent: u64,
    check_at: u64,
}

impl Budget {
    /// The work between two looks at the clock, in units of about one variable visited.
    pub(super) const WORK_BETWEEN_CHECKS: u64 = 1 << 14;

    /// The assumed cost of a user's hook. Its true cost is unknown, so every fourth call checks the
    /// clock.
    pub(crate) const HOOK_COST: u32 = Self::WORK_BETWEEN_CHECKS as u32 / 4;

    #[inline]
    pub(crate) fn spend(&mut self, work: u32) {
        self.spent += u64::from(work);
    }

    /// Adds work that was done outside the engine.
    pub(crate) fn spend_much(&mut self, work: u64) {
        self.spent += work;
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
        self.stop.check()?;
        self.check_at = self.spent + Self::WORK_BETWEEN_CHECKS;
        Ok(())
    }

    /// Makes a check due, so that the later ones do not depend on the work so far.
    pub(crate) fn realign(&mut self) {
        self.check_at = self.spent;
    }
}
