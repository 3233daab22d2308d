//! `|x| == z`.

use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, View, Why};
use crate::model::magnitudes;
use crate::propagators::Builder;

pub(crate) fn install(builder: &mut Builder, x: View, z: View) -> Outcome {
    builder.enforce(z.at_least(0))?;
    if builder.state.max(z) < 64 && magnitudes(builder.state.bounds(x)).1 < 64 {
        builder.add(Values { x, z })
    } else {
        builder.add(Bounds { x, z })
    }
}

#[derive(Clone)]
struct Bounds {
    x: View,
    z: View,
}

impl Propagator for Bounds {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds([&self.x, &self.z]);
        Priority::Constant
    }

    fn linearise(&self, rows: &mut Inequalities) {
        for x in [self.x, -self.x] {
            rows.order(&[], x, self.z);
            rows.order(&[x.at_least(0)], self.z, x);
        }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let z = self.z;
        for x in [self.x, -self.x] {
            state.set_min(z, state.min(x), |why| why.cite_min(x))?;
            state.set_max(x, state.max(z), |why| why.cite_max(z))?;
            let least = state.min(z);
            if state.min(x) > -least {
                state.set_min(x, least, |why| {
                    why.cite_all([x.at_least(1 - least), z.at_least(least)]);
                })?;
            }
        }
        let most = magnitudes(state.bounds(self.x)).1;
        state
            .set_max(z, most, |why| why.cite_all([self.x.at_most(most), self.x.at_least(-most)]))?;
        Ok(Progress::Pruned)
    }
}

/// The propagator for magnitudes below 64, each of which is a bit of a word.
#[derive(Clone)]
struct Values {
    x: View,
    z: View,
}

impl Values {
    fn views(&self) -> [View; 3] {
        [self.x, -self.x, self.z]
    }
}

impl Propagator for Values {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_domain([&self.x, &self.z]);
        Priority::Constant
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let views = self.views();
        let present =
            [state.window(views[0], 0), state.window(views[1], 0), state.window(views[2], 0)];
        let common = (present[0] | present[1]) & present[2];
        for (place, (view, present)) in views.into_iter().zip(present).enumerate() {
            if present & !common != 0 {
                state.remove_window(view, 0, !common, |why| why.later(place))?;
            }
        }
        Ok(Progress::Stable)
    }

    fn explain(&mut self, place: usize, atom: Atom, why: &mut Why) {
        let magnitude = self.views()[place].removed_by(atom);
        let lacking = if place == 2 { 0..2 } else { 2..3 };
        why.cite_all(self.views()[lacking].iter().map(|view| view.is_not(magnitude)));
    }
}
