//! The handle of a task, and precedences.

use std::ops::{Range, RangeInclusive};

use crate::model::{BoolVar, Condition, Domain, Error, Expr, IntVar, MAX_VALUE, Solution};

/// A task that runs from its start up to, but not at, its end. An optional one may be absent, and
/// then no constraint over intervals binds it.
///
/// A [`Model`](crate::Model) makes it, by [`interval`](crate::Model::interval),
/// [`optional_interval`](crate::Model::optional_interval),
/// [`interval_of`](crate::Model::interval_of) or [`modes`](crate::Model::modes).
///
/// ```
/// use ferz_csp::Model;
///
/// let mut model = Model::new();
/// let (paint, varnish) = (model.interval(0..=24, 3), model.interval(0..=24, 2));
/// // The paint dries for six hours.
/// model.post(paint.end_before_start(varnish, 6));
/// let best = model.solver()?.minimize(varnish.end())?.expect("a day is enough");
/// assert_eq!(best.interval(varnish), Some(9..11));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub(crate) start: IntVar,
    pub(crate) length: IntVar,
    pub(crate) end: IntVar,
    pub(crate) presence: BoolVar,
}

impl Interval {
    /// The first moment at which it runs.
    pub fn start(self) -> IntVar {
        self.start
    }

    /// Its end less its start, which is never negative.
    pub fn length(self) -> IntVar {
        self.length
    }

    /// The first moment at which it has ended.
    pub fn end(self) -> IntVar {
        self.end
    }

    /// Whether it is part of the plan. This is the constant `true` unless it is optional.
    pub fn presence(self) -> BoolVar {
        self.presence
    }

    /// If both are present, `later` starts when this has ended, or after that.
    pub fn precedes(self, later: Self) -> Condition {
        self.end_before_start(later, 0)
    }

    /// If both are present, `later` starts at least `delay` after this ends. A delay may be negative.
    pub fn end_before_start(self, later: Self, delay: impl Into<Expr>) -> Condition {
        self.if_both(later, (self.end + delay.into()).le(later.start))
    }

    /// If both are present, `later` starts at least `delay` after this starts.
    pub fn start_before_start(self, later: Self, delay: impl Into<Expr>) -> Condition {
        self.if_both(later, (self.start + delay.into()).le(later.start))
    }

    /// If both are present, `later` ends at least `delay` after this ends.
    pub fn end_before_end(self, later: Self, delay: impl Into<Expr>) -> Condition {
        self.if_both(later, (self.end + delay.into()).le(later.end))
    }

    /// If both are present, `later` ends at least `delay` after this starts.
    pub fn start_before_end(self, later: Self, delay: impl Into<Expr>) -> Condition {
        self.if_both(later, (self.start + delay.into()).le(later.end))
    }

    pub(crate) fn is_mandatory(self) -> bool {
        self.presence.int().constant() == Some(1)
    }

    /// `condition`, which need only hold if this is present.
    pub(crate) fn if_present(self, condition: impl Into<Condition>) -> Condition {
        if self.is_mandatory() { condition.into() } else { self.presence.implies(condition) }
    }

    fn if_both(self, other: Self, condition: Condition) -> Condition {
        match (self.is_mandatory(), other.is_mandatory()) {
            (true, _) => other.if_present(condition),
            (_, true) => self.if_present(condition),
            _ => (self.presence & other.presence).implies(condition),
        }
    }

    /// `amount` if this is present, and 0 otherwise, which is how the flat model tells absence.
    pub(crate) fn or_zero(self, amount: impl Into<Expr>) -> Expr {
        self.presence * amount.into()
    }
}

impl From<&Self> for Interval {
    fn from(task: &Self) -> Self {
        *task
    }
}

impl Solution {
    /// The times at which `task` runs, unless it is absent.
    ///
    /// # Panics
    ///
    /// As [`Solution::value`] does.
    #[track_caller]
    pub fn interval(&self, task: Interval) -> Option<Range<i64>> {
        self.value(task.presence).then_some(self.value(task.start)..self.value(task.end))
    }
}

/// The lengths that an [`Interval`] may have: one number, a range or a [`Domain`].
#[derive(Clone, Debug)]
pub struct Lengths(pub(crate) Domain);

impl From<i64> for Lengths {
    fn from(length: i64) -> Self {
        Self([length].into())
    }
}

macro_rules! from_sets {
    ($($source:ty),*) => {$(
        impl From<$source> for Lengths {
            fn from(lengths: $source) -> Self {
                Self(lengths.into())
            }
        }
    )*};
}

from_sets!(
    Domain,
    &Domain,
    Range<i64>,
    std::ops::RangeFrom<i64>,
    RangeInclusive<i64>,
    &[i64],
    Vec<i64>,
    &Vec<i64>
);

impl<const N: usize> From<[i64; N]> for Lengths {
    fn from(lengths: [i64; N]) -> Self {
        Self(lengths.into())
    }
}

/// Checks that `amount`, which is `what`, is a value that is not negative.
pub(crate) fn check_amount(what: &'static str, amount: i64) -> Result<(), Error> {
    match amount {
        ..0 => Err(Error::OutOfRange { what, value: amount, origin: None }),
        0..=MAX_VALUE => Ok(()),
        _ => Err(Error::Overflow),
    }
}
