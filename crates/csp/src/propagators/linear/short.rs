//! `guard -> sum <= bound` or `guard -> sum == bound` over a few terms, added up at each run.

use super::holes::WithHoles;
use super::term::{self, Always, Guard, Term};
use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, Why};
use crate::propagators::Builder;

/// Installs a short sum. Arrays of the commonest lengths let the compiler unroll the loops.
pub(super) fn install<const EQUAL: bool>(
    builder: &mut Builder,
    guard: Atom,
    terms: &[Term],
    bound: i64,
) -> Outcome {
    let is_small_unit =
        |term: &Term| term.weight == 1 && builder.state.slot(term.side.var()).is_word();
    match *terms {
        _ if EQUAL && guard == Atom::TRUE && terms.iter().all(is_small_unit) => match *terms {
            [a, b, c] => builder.later(move |state| equation(state, [a, b, c], bound)),
            [a, b, c, d] => builder.later(move |state| equation(state, [a, b, c, d], bound)),
            _ => {
                let terms = terms.to_vec();
                builder.later(move |state| equation(state, terms, bound))
            }
        },
        [a, b] if guard == Atom::TRUE => {
            builder.add(Short::<_, _, EQUAL> { guard: Always, terms: [a, b], bound })
        }
        [a, b, c] if guard == Atom::TRUE => {
            builder.add(Short::<_, _, EQUAL> { guard: Always, terms: [a, b, c], bound })
        }
        [a, b] => builder.add(Short::<_, _, EQUAL> { guard, terms: [a, b], bound }),
        [a, b, c] => builder.add(Short::<_, _, EQUAL> { guard, terms: [a, b, c], bound }),
        [a, b, c, d] => builder.add(Short::<_, _, EQUAL> { guard, terms: [a, b, c, d], bound }),
        _ => builder.add(Short::<_, _, EQUAL> { guard, terms: terms.to_vec(), bound }),
    }
}

/// Holes are worth passing on where masks make them.
fn equation<T: AsRef<[Term]> + Clone + Send + 'static>(
    state: &State,
    terms: T,
    bound: i64,
) -> Box<dyn Propagator> {
    let fused = terms.as_ref().iter().filter(|term| state.slot(term.side.var()).is_fused()).count();
    let sum = Short::<_, _, true> { guard: Always, terms, bound };
    if fused >= 2 { Box::new(WithHoles(sum)) } else { Box::new(sum) }
}

#[derive(Clone)]
pub(super) struct Short<G, T, const EQUAL: bool> {
    guard: G,
    pub terms: T,
    pub bound: i64,
}

/// A hint names the pruned term, and whether the sum was too small rather than too large.
fn hint(place: usize, from_below: bool) -> usize {
    place * 2 + usize::from(from_below)
}

impl<G: Guard, T: AsRef<[Term]> + Clone + Send + 'static, const EQUAL: bool> Propagator
    for Short<G, T, EQUAL>
{
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_true(self.guard.atom());
        for term in self.terms.as_ref() {
            if EQUAL {
                subscriber.on_bounds([&term.view()]);
            } else {
                subscriber.on_lower(term.side);
            }
        }
        if self.terms.as_ref().len() <= 3 { Priority::Constant } else { Priority::Linear }
    }

    #[inline(always)]
    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let terms = self.terms.as_ref();
        // How far the sum may rise above its least value, and fall below its greatest.
        let (mut rise, mut total_reach, mut widest) = (self.bound, 0, 0);
        for &term in terms {
            rise -= term.least(state);
            total_reach += term.reach(state);
            widest = widest.max(term.reach(state));
        }
        let fall = total_reach - rise;
        if widest <= rise && 0 < fall && (!EQUAL || widest <= fall) {
            return Ok(Progress::Stable);
        }
        if rise < 0 || (EQUAL && fall < 0) {
            state.enforce(!self.guard.atom(), |why| why.later(hint(terms.len(), rise >= 0)))?;
            return Ok(Progress::Entailed);
        }
        if fall <= 0 && (!EQUAL || rise == 0) {
            return Ok(Progress::Entailed);
        }
        if !self.guard.holds(state) {
            return Ok(if state.holds(!self.guard.atom()) {
                Progress::Entailed
            } else {
                Progress::Stable
            });
        }
        let mut progress = Progress::Stable;
        for (place, &term) in terms.iter().enumerate() {
            let reach = term.reach(state);
            if reach > rise {
                term.limit(state, rise, hint(place, false))?;
                // A hole or a rounding moved the bound further, which the other direction can use.
                if EQUAL && term.reach(state) != rise {
                    progress = Progress::Pruned;
                    continue;
                }
            }
            if EQUAL && reach > fall {
                let expected = reach.min(rise) - (reach - fall);
                let least = term.least(state) + reach - fall;
                state.set_min(term.view(), least, |why| why.later(hint(place, true)))?;
                if term.reach(state) != expected {
                    progress = Progress::Pruned;
                }
            }
        }
        Ok(progress)
    }

    fn linearise(&self, rows: &mut Inequalities) {
        let terms = self.terms.as_ref().iter().copied();
        term::linearise(terms.clone(), self.bound, self.guard.atom(), rows);
        if EQUAL {
            term::linearise(terms.map(|term| -term), -self.bound, self.guard.atom(), rows);
        }
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let (terms, pruned) = (self.terms.as_ref().iter().copied(), (hint / 2, atom));
        if hint % 2 == 1 {
            term::explain(terms.map(|term| -term), -self.bound, self.guard.atom(), pruned, why);
        } else {
            term::explain(terms, self.bound, self.guard.atom(), pruned, why);
        }
    }
}
