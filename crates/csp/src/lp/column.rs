//! What the columns of the relaxation stand for.

use std::ops::Neg;

use crate::engine::store::{Atom, Side, State, Var, Why};

/// A number that every solution gives a whole value, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Column {
    side: Side,
    meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Meaning {
    Value,
    /// It is 1 if the atom is true, and otherwise 0.
    Truth(Atom),
    /// It is 0 or 1, and the engine does not know it. So its bounds never move, and need no reason.
    Auxiliary(u32),
}

impl Column {
    pub(super) fn of(var: Var) -> Self {
        Self { side: var.side(), meaning: Meaning::Value }
    }

    pub(super) fn of_value(var: Var, value: i64) -> Self {
        Self::of_atom(var.is(value))
    }

    pub(super) fn of_atom(atom: Atom) -> Self {
        Self { side: atom.var().side(), meaning: Meaning::Truth(atom) }
    }

    pub(super) fn auxiliary(number: u32) -> Self {
        Self { side: Var::ZERO.side(), meaning: Meaning::Auxiliary(number) }
    }

    pub(super) fn var(self) -> Var {
        self.side.var()
    }

    /// The column's value, given those of all the variables.
    pub(super) fn value_in(self, values: &[i64]) -> Option<i64> {
        let value = values[self.var().index()];
        match self.meaning {
            Meaning::Value => Some(value),
            Meaning::Truth(atom) => Some(atom.accepts(value).into()),
            Meaning::Auxiliary(_) => None,
        }
    }

    #[inline]
    pub(super) fn lower(self, state: &State) -> i64 {
        self.lower_by(|side| state.lower(side), |atom| state.holds(atom))
    }

    /// The lower bound before anything was logged.
    pub(super) fn given_lower(self, why: &Why) -> i64 {
        self.lower_by(|side| why.given_lower(side), |atom| why.is_given(atom))
    }

    #[inline]
    fn lower_by(self, lower: impl Fn(Side) -> i64, holds: impl Fn(Atom) -> bool) -> i64 {
        let top = i64::from(!self.side.is_negated());
        match self.meaning {
            Meaning::Value => lower(self.side),
            Meaning::Truth(_) => top - i64::from(!holds(self.at_least(top))),
            Meaning::Auxiliary(_) => top - 1,
        }
    }

    #[inline]
    pub(super) fn bounds(self, state: &State) -> [i64; 2] {
        [self.lower(state), -(-self).lower(state)]
    }

    pub(super) fn width(self, state: &State) -> i64 {
        -(-self).lower(state) - self.lower(state)
    }

    /// The atom `self >= bound`, or for an auxiliary column one that says nothing. `bound` must be
    /// above the column's initial lower bound, and not above its initial upper bound.
    #[inline]
    pub(super) fn at_least(self, bound: i64) -> Atom {
        match self.meaning {
            Meaning::Value => self.side.at_least(bound),
            Meaning::Truth(atom) if self.side.is_negated() => !atom,
            Meaning::Truth(atom) => atom,
            Meaning::Auxiliary(_) => Atom::TRUE,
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
