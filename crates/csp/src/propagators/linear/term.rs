//! The terms of a compiled sum, and the reason that all its propagators share.

use std::ops::Neg;

use crate::engine::propagate::Inequalities;
use crate::engine::store::{Atom, Outcome, Side, State, View, Why};

/// What a sum is conditional on. Most sums are not, and [`Always`] costs them no room and no test.
pub(super) trait Guard: Copy + Send + 'static {
    fn atom(self) -> Atom;
    fn holds(self, state: &State) -> bool;
}

#[derive(Clone, Copy)]
pub(super) struct Always;

impl Guard for Always {
    fn atom(self) -> Atom {
        Atom::TRUE
    }

    fn holds(self, _: &State) -> bool {
        true
    }
}

impl Guard for Atom {
    fn atom(self) -> Self {
        self
    }

    #[inline]
    fn holds(self, state: &State) -> bool {
        state.holds(self)
    }
}

/// A positive weight times a side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub side: Side,
    pub weight: i64,
}

impl Term {
    pub(super) fn view(self) -> View {
        View { side: self.side, scale: self.weight, offset: 0 }
    }

    #[inline]
    pub(super) fn least(self, state: &State) -> i64 {
        self.weight * state.lower(self.side)
    }

    /// The distance between the term's least and greatest value.
    #[inline]
    pub(super) fn reach(self, state: &State) -> i64 {
        self.weight * state.slot(self.side.var()).width()
    }

    /// Lets the term rise by at most `slack`, which is less than its reach.
    #[inline]
    pub(super) fn limit(self, state: &mut State, slack: i64, hint: usize) -> Outcome {
        let steps = if self.weight == 1 { slack } else { slack / self.weight };
        state.raise(-self.side, -(state.lower(self.side) + steps), |why| why.later(hint))
    }
}

impl Neg for Term {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { side: -self.side, ..self }
    }
}

/// States `guard -> sum <= bound`.
pub(super) fn linearise(
    terms: impl Iterator<Item = Term>,
    bound: i64,
    guard: Atom,
    rows: &mut Inequalities,
) {
    rows.add(&[guard], terms.map(|term| (1, term.view())), bound.into());
}

/// Explains why `guard -> sum <= bound` gave the term at `place` the upper bound `atom`, or, if
/// there is no such term, why the guard is false.
///
/// What the sum exceeds its bound by is spent on citing fewer and weaker bounds, which makes the
/// learned clause more general.
pub(super) fn explain(
    terms: impl Iterator<Item = Term> + Clone,
    bound: i64,
    guard: Atom,
    (place, atom): (usize, Atom),
    why: &mut Why,
) {
    let mut excess = -bound - 1;
    let mut open = smallvec::SmallVec::<[(Term, i64, i64); 16]>::new();
    for (index, term) in terms.enumerate() {
        if index == place {
            why.cite(guard);
            excess += term.weight * (1 - atom.value);
            continue;
        }
        let (given, lower) = why.rise(term.side);
        excess += term.weight * lower;
        let gain = lower - given;
        if gain > 0 {
            open.push((term, lower, term.weight * gain));
        }
    }
    debug_assert!(excess >= 0);
    // Light terms come last in a long sum, and dropping those saves the most atoms.
    open.reverse();
    open.retain(|&mut (_, _, gain)| {
        let is_needed = gain > excess;
        excess -= if is_needed { 0 } else { gain };
        is_needed
    });
    for (term, lower, _) in open {
        let steps = if excess < term.weight { 0 } else { excess / term.weight };
        excess -= steps * term.weight;
        why.cite(term.side.at_least(lower - steps));
    }
}
