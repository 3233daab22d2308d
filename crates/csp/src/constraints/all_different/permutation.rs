//! With as many values as views, every value is used: one that only one view can take is its value.

use std::sync::Arc;

use crate::constraints::Builder;
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{Atom, Domain, Outcome, State, View, Why};

pub(super) fn install(builder: &mut Builder, views: Vec<View>, values: &Domain) -> Outcome {
    builder.filter(Permutation { views: views.into(), windows: super::cover(values).collect() })
}

#[derive(Clone)]
struct Permutation {
    views: Arc<[View]>,
    /// The start of each window of values, and the values in it.
    windows: Arc<[(i64, u64)]>,
}

impl Filter for Permutation {
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_domain(self.views.iter());
        wiring.costs(self.views.len() * self.windows.len());
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        for (window, &(base, values)) in self.windows.iter().enumerate() {
            let (mut once, mut twice, mut placed) = (0, 0, 0);
            for &view in self.views.iter() {
                let present = state.window(view, base);
                twice |= once & present;
                once |= present;
                placed |= if state.is_fixed(view) { present } else { 0 };
            }
            let hint = |bits: u64| window * 64 + bits.trailing_zeros() as usize;
            if values & !once != 0 {
                return state.fail(|why| why.later(hint(values & !once)));
            }
            let lonely = once & !twice & !placed;
            if lonely == 0 {
                continue;
            }
            for &view in self.views.iter() {
                let own = state.window(view, base) & lonely;
                if own != 0 {
                    state.fix(view, base + i64::from(own.trailing_zeros()), |why| {
                        why.later(hint(own));
                    })?;
                }
            }
        }
        Ok(Progress::Pruned)
    }

    fn explain(&mut self, hint: usize, _: Atom, why: &mut Why) {
        let value = self.windows[hint / 64].0 + (hint % 64) as i64;
        for lacks in self.views.iter().map(|view| view.is_not(value)) {
            if why.holds(lacks) {
                why.cite(lacks);
            }
        }
    }
}
