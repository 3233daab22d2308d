//! Anything that can be posted.

use std::fmt;
use std::ops::Not;

use super::{Condition, Expr, Scheduling};
use crate::model::{BoolVar, Custom, Error, Fact, Global};

/// Something that every solution satisfies, ready for [`Model::post`](crate::Model::post).
///
/// Conditions, facts, Boolean variables and [`Propagator`](crate::Propagator)s convert to it. A mistake in its
/// arguments is reported by [`Model::solver`](crate::Model::solver).
#[must_use = "a constraint does nothing until it is posted"]
pub struct Constraint {
    pub(crate) body: Result<Body, Error>,
    pub(crate) consistency: Consistency,
    /// The logic around the body, innermost first. A condition takes its logic into itself.
    pub(crate) connectives: Vec<Connective>,
}

pub(crate) enum Connective {
    Not,
    OnlyIf(Condition),
    Iff(Condition),
}

pub(crate) enum Body {
    Condition(Condition),
    Global(Global<Expr>),
    /// The operands are defined, and break the constraint.
    Complement(Global<Expr>),
    Scheduling(Scheduling),
    Custom(Custom),
}

/// How hard a constraint works to remove values. This changes the time, never the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consistency {
    /// What is usually fastest; each constraint's documentation says what that is.
    #[default]
    Default,
    /// Once all variables but one are fixed, that one has only values that are solutions. For
    /// `all_different`, a fixed variable's value is removed from all the others.
    Value,
    /// Each variable's least and greatest value is part of a solution in which the other
    /// variables are within their bounds.
    Bounds,
    /// Every value that is left is part of a solution of this constraint.
    Domain,
}

impl Constraint {
    fn new(body: Result<Body, Error>) -> Self {
        Self { body, consistency: Consistency::Default, connectives: Vec::new() }
    }

    pub(super) fn global(global: Global<Expr>) -> Self {
        Self::new(Ok(Body::Global(global)))
    }

    pub(super) fn scheduling(body: Scheduling) -> Self {
        Self::new(Ok(Body::Scheduling(body)))
    }

    pub(super) fn mistaken(mistake: Error) -> Self {
        Self::new(Err(mistake))
    }

    pub(crate) fn custom(custom: Custom) -> Self {
        Self::new(Ok(Body::Custom(custom)))
    }

    /// Makes this a mistake if `check` is one.
    pub(crate) fn provided(self, check: Result<(), Error>) -> Self {
        Self { body: check.and(self.body), ..self }
    }

    /// Makes this a mistake unless `what` has the expected length.
    pub(crate) fn with_length(self, what: &'static str, expected: usize, found: usize) -> Self {
        let mismatch = Error::LengthMismatch { what, expected, found, origin: None };
        self.provided(if found == expected { Ok(()) } else { Err(mismatch) })
    }

    /// Asks for a level of propagation. A constraint that has no choice of levels ignores it.
    pub fn consistency(self, level: Consistency) -> Self {
        Self { consistency: level, ..self }
    }

    /// This constraint need only hold where `condition` is true: half-reification. Elsewhere its
    /// operands may take any values, or be undefined.
    ///
    /// ```
    /// use ferz_csp::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let (rooms, is_exam) = (model.int_vars(3, 0..3), model.bool_var());
    /// model.post(all_different(&rooms).only_if(is_exam));
    /// assert_eq!(model.solver()?.count()?, 6 + 27);
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    pub fn only_if(self, condition: impl Into<Condition>) -> Self {
        self.within(Connective::OnlyIf(condition.into()))
    }

    /// This constraint holds exactly where `condition` is true: reification. It does not hold where
    /// an operand is undefined. For a [`Propagator`](crate::Propagator), this is a mistake.
    ///
    /// ```
    /// use ferz_csp::{Model, circuit};
    ///
    /// let mut model = Model::new();
    /// let (next, is_tour) = (model.int_vars(3, 0..3), model.bool_var());
    /// model.post(circuit(&next).iff(is_tour));
    /// model.post(!is_tour);
    /// assert_eq!(model.solver()?.count()?, 27 - 2);
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    pub fn iff(self, condition: impl Into<Condition>) -> Self {
        self.within(Connective::Iff(condition.into()))
    }

    fn within(mut self, connective: Connective) -> Self {
        let Ok(Body::Condition(inner)) = self.body else {
            self.connectives.push(connective);
            return self;
        };
        let whole = match connective {
            Connective::Not => !inner,
            Connective::OnlyIf(condition) => inner.only_if(condition),
            Connective::Iff(condition) => condition.iff(inner),
        };
        Self { body: Ok(Body::Condition(whole)), ..self }
    }

    /// The values of the operands break this constraint. Unlike `!self`, it needs them to be defined.
    pub(super) fn complement(self) -> Self {
        match self.body {
            Ok(Body::Global(global)) => Self { body: Ok(Body::Complement(global)), ..self },
            _ => !self,
        }
    }
}

/// The constraint does not hold, or an operand is undefined. For a
/// [`Propagator`](crate::Propagator), this is a mistake.
impl Not for Constraint {
    type Output = Self;

    fn not(self) -> Self {
        self.within(Connective::Not)
    }
}

impl fmt::Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Constraint").field("consistency", &self.consistency).finish_non_exhaustive()
    }
}

macro_rules! from_conditions {
    ($($source:ty),*) => {$(
        impl From<$source> for Constraint {
            fn from(condition: $source) -> Self {
                Self::new(Ok(Body::Condition(condition.into())))
            }
        }
    )*};
}

from_conditions!(Condition, Fact, BoolVar, bool);
