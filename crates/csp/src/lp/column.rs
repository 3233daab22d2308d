//! What the columns of the relaxation stand for.

use std::ops::Neg;

use crate::engine::store::{Atom, Side, State, Var, Why};

/// A variable, the 0/1 indicator of an atom, or the negation of either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Column {
    side: Side,
    atom: Option<Atom>,
}

impl Column {
    pub(super) fn of(var: Var) -> Self {
        Self { side: var.side(), atom: None }
    }

    pub(super) fn of_value(var: Var, value: i64) -> Self {
        Self::of_atom(var.is(value))
    }

    pub(super) fn of_atom(atom: Atom) -> Self {
        Self { side: atom.var().side(), atom: Some(atom) }
    }

    pub(super) fn var(self) -> Var {
        self.side.var()
    }

    #[inline]
    pub(super) fn lower(self, state: &State) -> i64 {
        let top = i64::from(!self.side.is_negated());
        match self.atom {
            None => state.lower(self.side),
            Some(_) => top - i64::from(!state.holds(self.at_least(top))),
        }
    }

    #[inline]
    pub(super) fn bounds(self, state: &State) -> [i64; 2] {
        [self.lower(state), -(-self).lower(state)]
    }

    pub(super) fn width(self, state: &State) -> i64 {
        -(-self).lower(state) - self.lower(state)
    }

    /// The lower bound before anything was logged.
    pub(super) fn given_lower(self, why: &Why) -> i64 {
        let top = i64::from(!self.side.is_negated());
        match self.atom {
            None => why.given_lower(self.side),
            Some(_) => top - i64::from(!why.is_given(self.at_least(top))),
        }
    }

    /// The atom `self >= bound`. `bound` must be above the column's initial lower bound, and not
    /// above its initial upper bound.
    #[inline]
    pub(super) fn at_least(self, bound: i64) -> Atom {
        match self.atom {
            None => self.side.at_least(bound),
            Some(atom) if self.side.is_negated() => !atom,
            Some(atom) => atom,
        }
    }
}

impl Neg for Column {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { side: -self.side, ..self }
    }
}
