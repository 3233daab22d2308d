//! Any linear constraint whose sum may not fit 64 bits. It is rare, so it is plain.

use super::{Sum, Term};
use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, Side, State, View, Why};
use crate::model::Sense;

#[derive(Clone)]
pub(crate) struct Wide {
    guard: Atom,
    terms: Vec<(Side, i128)>,
    sense: Sense,
    bound: i128,
}

impl Wide {
    pub(super) fn new(guard: Atom, terms: Vec<(Side, i128)>, sense: Sense, bound: i128) -> Self {
        Self { guard, terms, sense, bound }
    }

    /// The comparison for the graph of differences, if it has at most three terms of weight 1. Its
    /// slack then fits `i64`, though without room to spare.
    pub(super) fn as_short_sum(&self) -> Option<Sum> {
        let Self { guard, sense, bound, .. } = *self;
        let terms = self.terms.iter().map(|&(side, _)| Term { side, weight: 1 });
        (self.terms.len() <= 3 && self.terms.iter().all(|term| term.1 == 1)).then(|| Sum {
            guard,
            terms: terms.collect(),
            sense,
            bound: bound as i64,
            most: i64::MAX,
        })
    }

    /// Propagates `sum <= bound`, or if `negated`, `sum >= bound`.
    fn limit(&self, state: &mut State, negated: bool) -> Outcome {
        let terms =
            self.terms.iter().map(|&(side, weight)| (if negated { -side } else { side }, weight));
        let cite_others = |why: &mut Why, pruned: Option<Side>| {
            terms
                .clone()
                .filter(|term| Some(term.0) != pruned)
                .for_each(|term| why.cite_lower(term.0));
        };
        let least: i128 =
            terms.clone().map(|(side, weight)| weight * i128::from(state.lower(side))).sum();
        let slack = if negated { -self.bound } else { self.bound } - least;
        if slack < 0 {
            return state.enforce(!self.guard, |why| cite_others(why, None));
        }
        if state.holds(self.guard) {
            for (side, weight) in terms.clone() {
                let steps = (slack / weight).min(state.slot(side.var()).width().into()) as i64;
                state.enforce((-side).at_least(-state.lower(side) - steps), |why| {
                    why.cite(self.guard);
                    cite_others(why, Some(side));
                })?;
            }
        }
        Ok(())
    }

    fn differ(&self, state: &mut State) -> Outcome {
        let (mut rest, mut open) = (self.bound, None);
        for &(side, weight) in &self.terms {
            if state.slot(side.var()).is_fixed() {
                rest -= weight * i128::from(state.lower(side));
            } else if open.replace((side, weight)).is_some() {
                return Ok(());
            }
        }
        let forbidden = match open {
            None if rest == 0 => self.guard,
            Some((side, weight)) if state.holds(self.guard) && rest % weight == 0 => {
                i64::try_from(rest / weight)
                    .map_or(Atom::FALSE, |value| side.var().is(side.orient(value.max(-i64::MAX))))
            }
            _ => Atom::FALSE,
        };
        state.enforce(!forbidden, |why| why.whole_scope())
    }
}

impl Propagator for Wide {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_true(self.guard);
        self.terms.iter().for_each(|(side, _)| subscriber.on_bounds([&View::from(side.var())]));
        Priority::Linear
    }

    fn linearise(&self, rows: &mut Inequalities) {
        let signs: &[i128] = match self.sense {
            Sense::AtMost => &[1],
            Sense::Equal => &[1, -1],
            Sense::NotEqual => &[],
        };
        for sign in signs {
            let view = |side| View { side, scale: 1, offset: 0 };
            let terms = self.terms.iter().map(|&(side, weight)| (sign * weight, view(side)));
            rows.add(&[self.guard], terms, sign * self.bound);
        }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        match self.sense {
            Sense::NotEqual => self.differ(state)?,
            Sense::AtMost => self.limit(state, false)?,
            Sense::Equal => {
                [false, true].into_iter().try_for_each(|negated| self.limit(state, negated))?;
            }
        }
        Ok(Progress::Pruned)
    }
}
