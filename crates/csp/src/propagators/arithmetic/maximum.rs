//! The greatest of a list.

use std::sync::Arc;

use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Conflict, Outcome, State, View, Why};
use crate::propagators::Builder;

/// Installs that `result` is the greatest of `items`. For the least, negate them all.
pub(crate) fn install(builder: &mut Builder, mut items: Vec<View>, result: View) -> Outcome {
    if items.is_empty() {
        return Err(Conflict(()));
    }
    items.sort_unstable();
    items.dedup();
    builder.add(Maximum { items: items.into(), result })
}

#[derive(Clone)]
struct Maximum {
    items: Arc<[View]>,
    result: View,
}

/// The hints that follow the item's place.
const ITEM_MIN: usize = 0;
const ITEM_MAX: usize = 1;
const RESULT_MIN: usize = 2;
const RESULT_MAX: usize = 3;

impl Propagator for Maximum {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds(self.items.iter().chain([&self.result]));
        if self.items.len() <= 2 { Priority::Constant } else { Priority::Linear }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (result, ceiling) = (self.result, state.max(self.result));
        // The two greatest upper bounds, and whose the first is.
        let (mut highest, mut second, mut leader) = (i64::MIN, i64::MIN, 0);
        for (place, &item) in self.items.iter().enumerate() {
            state.set_max(item, ceiling, |why| why.later(place * 4 + ITEM_MAX))?;
            state.set_min(result, state.min(item), |why| why.later(place * 4 + RESULT_MIN))?;
            let max = state.max(item);
            second = second.max(max.min(highest));
            if max > highest {
                (highest, leader) = (max, place);
            }
        }
        if !state.is_damped(-result, -highest) || state.is_fixed(self.items[leader]) {
            state.set_max(result, highest, |why| why.later(RESULT_MAX))?;
        }
        if second < state.min(result) {
            state.set_min(self.items[leader], state.min(result), |why| {
                why.later(leader * 4 + ITEM_MIN);
            })?;
        }
        Ok(Progress::Pruned)
    }

    fn linearise(&self, rows: &mut Inequalities) {
        self.items.iter().for_each(|&item| rows.order(&[], item, self.result));
        rows.exceed_one(&[], -self.result, self.items.iter().map(|&item| -item));
        let (state, least) = (rows.state, rows.state.min(self.result));
        let (able, unable): (Vec<View>, Vec<View>) =
            self.items.iter().partition(|&&item| state.max(item) >= least);
        if let [leader] = able[..] {
            let below = unable.iter().map(|item| item.at_most(least - 1));
            let premises: Vec<Atom> = below.chain([self.result.at_least(least)]).collect();
            rows.order(&premises, self.result, leader);
        }
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let (result, place, item) = (self.result, hint / 4, self.items[hint / 4]);
        match hint % 4 {
            ITEM_MAX => why.cite(result.at_most(item.most_by(atom))),
            RESULT_MIN => why.cite(item.at_least(result.least_by(atom))),
            RESULT_MAX => {
                why.cite_all(self.items.iter().map(|item| item.at_most(result.most_by(atom))));
            }
            _ => {
                let others = self
                    .items
                    .iter()
                    .enumerate()
                    .filter(|other| other.0 != place)
                    .map(|other| *other.1);
                let least = others
                    .clone()
                    .map(|other| why.max(other) + 1)
                    .fold(item.least_by(atom), i64::max);
                why.cite(result.at_least(least));
                why.cite_all(others.map(|other| other.at_most(least - 1)));
            }
        }
    }
}
