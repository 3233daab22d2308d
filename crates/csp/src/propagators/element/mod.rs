//! An entry of an array, at a position that is a variable.

mod lookup;

use std::sync::Arc;

use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, Var, View, Why, bits_between, ones};
use crate::propagators::Builder;
use crate::propagators::sets::{are_disjoint, cite_disjoint, keep_common, windows};

/// The result keeps only the values of some entry while it spans at most this many.
const MAX_UNION: i64 = 256;

pub(crate) fn install(builder: &mut Builder, index: View, items: &[View], result: View) -> Outcome {
    let (index, items) = reachable(&builder.state, index, items, result);
    let state = &builder.state;
    if let Some(values) = items.iter().map(|&item| state.value(item)).collect::<Option<Vec<_>>>() {
        return builder.lookup(index, &values, result);
    }
    if let Some(value) = state.value(result) {
        let mut places = items.iter().zip(0..);
        return places
            .try_for_each(|(item, place)| builder.clause([index.is_not(place), item.is(value)]));
    }
    let size = state.size(result);
    let is_within = |&item: &View| {
        state.size(item) <= 64 && state.values(item).all(|value| state.contains(result, value))
    };
    let harmless_size = if size <= 64 && items.iter().all(is_within) { size } else { 0 };
    let words = Words::new(state, index, &items, result);
    builder.add(Selection { index, items, result, harmless_size, words })
}

/// An index and a list that select the same, without the items that `index` skips. So a column of a
/// matrix is as cheap as a row, and no change elsewhere wakes its propagator.
fn reachable(state: &State, index: View, items: &[View], result: View) -> (View, Arc<[View]>) {
    let own = View::from(index.var());
    let (first, last) = state.bounds(own);
    let filler = View::constant(state.min(result));
    let item = |value| {
        if state.contains(own, value) { items[index.of_var(value) as usize] } else { filler }
    };
    (own - first, (first..=last).map(item).collect())
}

#[derive(Clone)]
struct Selection {
    index: View,
    items: Arc<[View]>,
    result: View,
    /// While the result has this many values, it contains every value of every item.
    harmless_size: u64,
    words: Option<Words>,
}

/// The items' domains as words aligned with the result's. Most runs prune nothing, and these words
/// show that soonest.
#[derive(Clone)]
struct Words(Arc<[Word]>);

#[derive(Clone, Copy)]
struct Word {
    var: Var,
    rotation: u32,
    /// The bits that the rotation does not wrap around.
    mask: u64,
}

impl Words {
    /// Returns `None` unless every view is a shifted word domain.
    fn new(state: &State, index: View, items: &[View], result: View) -> Option<Self> {
        let is_word = |view: &View| {
            state.slot(view.var()).is_word() && *view == View::from(view.var()) + view.offset
        };
        let word = |item: &View| {
            let shift = item.offset - result.offset;
            let mask = bits_between(shift, shift + 63);
            Word { var: item.var(), rotation: shift.rem_euclid(64) as u32, mask }
        };
        items
            .iter()
            .chain([&index, &result])
            .all(is_word)
            .then(|| Self(items.iter().map(word).collect()))
    }

    #[inline]
    fn are_consistent(&self, state: &State, index: View, result: View) -> bool {
        let places = state.slot(index.var()).word() >> -index.offset;
        let (wanted, mut union, mut all_fit) = (state.slot(result.var()).word(), 0, true);
        for Word { var, rotation, mask } in ones(places).map(|place| self.0[place]) {
            let word = state.slot(var).word().rotate_left(rotation);
            union |= word & mask;
            all_fit &= word & mask & wanted != 0;
            if places.is_power_of_two() {
                return word == wanted && union == wanted && !wanted.is_power_of_two();
            }
        }
        all_fit && wanted & !union == 0
    }
}

impl Selection {
    /// Of the result's 64 values from `base`, those that no item in the index has.
    #[inline]
    fn unsupported(&self, state: &State, base: i64) -> u64 {
        let mut unsupported = state.window(self.result, base);
        for place in state.values(self.index) {
            unsupported &= !state.window(self.items[place as usize], base);
            if unsupported == 0 {
                break;
            }
        }
        unsupported
    }

    /// Removes from the index the place of each item that `fits` rejects.
    #[inline(always)]
    fn keep_items(&self, state: &mut State, mut fits: impl FnMut(&State, View) -> bool) -> Outcome {
        let (first, last) = state.bounds(self.index);
        for base in windows(first, last) {
            let (items, mut lost) = (&self.items[base as usize..], 0);
            for bit in ones(state.window(self.index, base)) {
                lost |= u64::from(!fits(state, items[bit])) << bit;
            }
            if lost != 0 {
                state.remove_window(self.index, base, lost, |why| why.later(INDEX))?;
            }
        }
        Ok(())
    }
}

const INDEX: usize = 0;
const RESULT_MIN: usize = 1;
const RESULT_MAX: usize = 2;
const RESULT_VALUE: usize = 3;

impl Propagator for Selection {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_domain(self.items.iter().chain([&self.index, &self.result]));
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (index, result) = (self.index, self.result);
        if self.words.as_ref().is_some_and(|words| words.are_consistent(state, index, result)) {
            return Ok(Progress::Stable);
        }
        let (base, max) = state.bounds(result);
        // A narrow result is one word, and then one pass over the items does everything.
        let (is_narrow, mut unsupported) = (max - base < 64, 0);
        if is_narrow && state.size(result) == self.harmless_size {
            unsupported = self.unsupported(state, base);
        } else if is_narrow && !state.is_fixed(index) {
            let wanted = state.window(result, base);
            unsupported = wanted;
            self.keep_items(state, |state, item| {
                let values = state.window(item, base);
                unsupported &= !values;
                values & wanted != 0
            })?;
        } else if !state.is_fixed(index) {
            self.keep_items(state, |state, item| !are_disjoint(state, item, result))?;
        }
        if let Some(place) = state.value(index) {
            return keep_common(state, self.items[place as usize], result, |why| {
                why.cite(index.is(place));
            });
        }
        if !is_narrow || unsupported & (1 | 1 << (max - base)) != 0 {
            let bounds = state.values(index).map(|place| state.bounds(self.items[place as usize]));
            let (min, max) = bounds.fold((i64::MAX, i64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
            state.extra_work += state.size(index);
            for (result, min, hint) in [(result, min, RESULT_MIN), (-result, -max, RESULT_MAX)] {
                if is_narrow || !state.is_damped(result, min) {
                    state.set_min(result, min, |why| why.later(hint))?;
                }
            }
        }
        if is_narrow {
            state.remove_window(result, base, unsupported, |why| why.later(RESULT_VALUE))?;
            return Ok(Progress::Stable);
        }
        let (min, max) = state.bounds(result);
        if max - min >= MAX_UNION {
            return Ok(Progress::Pruned);
        }
        for base in windows(min, max) {
            let unsupported = self.unsupported(state, base);
            state.remove_window(result, base, unsupported, |why| why.later(RESULT_VALUE))?;
        }
        Ok(Progress::Stable)
    }

    fn linearise(&self, rows: &mut Inequalities) {
        let (state, index) = (rows.state, self.index);
        if let Some(place) = state.value(index) {
            return rows.equate(&[index.is(place)], self.items[place as usize], self.result);
        }
        let places = 0..self.items.len() as i64;
        let gone =
            Vec::from_iter(places.map(|place| index.is_not(place)).filter(|&it| state.holds(it)));
        let left = || state.values(index).map(|place| self.items[place as usize]);
        rows.exceed_one(&gone, self.result, left());
        rows.exceed_one(&gone, -self.result, left().map(|item| -item));
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let (index, result) = (self.index, self.result);
        if hint == INDEX {
            return cite_disjoint(why, self.items[index.removed_by(atom) as usize], result);
        }
        for (item, place) in self.items.iter().zip(0..) {
            let agrees = match hint {
                RESULT_MIN => item.at_least(result.least_by(atom)),
                RESULT_MAX => item.at_most(result.most_by(atom)),
                _ => item.is_not(result.removed_by(atom)),
            };
            why.cite_either(index.is_not(place), agrees);
        }
    }
}
