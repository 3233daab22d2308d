//! How many items have a value.

use std::sync::Arc;

use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, View, Why};
use crate::propagators::Builder;
use crate::propagators::sets::MAX_SCAN;

pub(crate) fn install(builder: &mut Builder, items: &[View], value: View, total: View) -> Outcome {
    builder.add(Counter { items: items.into(), value, total })
}

/// How many items are fixed to a value, and how many have it at all.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub sure: i64,
    pub possible: i64,
}

impl Census {
    fn take(state: &State, items: &[View], value: i64) -> Self {
        let holders = items.iter().filter(|&&item| state.contains(item, value));
        holders.fold(Self::default(), |census, &item| Self {
            sure: census.sure + i64::from(state.is_fixed(item)),
            possible: census.possible + 1,
        })
    }

    /// Propagates that `total` of `items` equal `value`. The reasons are left to [`explain`], with hints
    /// from `first_hint` on.
    pub(super) fn enforce(
        self,
        state: &mut State,
        items: &[View],
        value: i64,
        total: View,
        first_hint: usize,
    ) -> Outcome {
        let for_total = |why: &mut Why| why.later(first_hint + 2 * items.len());
        state.set_min(total, self.sure, for_total)?;
        state.set_max(total, self.possible, for_total)?;
        let is_full = state.max(total) == self.sure;
        if self.sure == self.possible || !(is_full || state.min(total) == self.possible) {
            return Ok(());
        }
        // The open items are listed first, since pruning one may change another view of its variable.
        let is_open = |&place: &usize| state.truth(items[place].is(value)).is_none();
        let open: Vec<usize> = (0..items.len()).filter(is_open).collect();
        if open.len() as i64 != self.possible - self.sure {
            return Ok(());
        }
        open.into_iter().try_for_each(|place| {
            let atom = if is_full { items[place].is_not(value) } else { items[place].is(value) };
            state.enforce(atom, |why| why.later(first_hint + 2 * place + usize::from(is_full)))
        })
    }
}

/// How many hints the count of one value takes.
pub(super) fn hint_count(items: &[View]) -> usize {
    2 * items.len() + 1
}

/// Gives the reason of a pruning by [`Census::enforce`].
pub(super) fn explain(
    items: &[View],
    value: i64,
    total: View,
    (hint, atom): (usize, Atom),
    why: &mut Why,
) {
    let (pruned, all) = (items.get(hint / 2), items.len() as i64);
    let (have, enough) = match pruned {
        None if atom.side() == total.side => (true, total.least_by(atom)),
        None => (false, all - total.most_by(atom)),
        Some(_) if hint % 2 == 1 => {
            why.cite_max(total);
            (true, why.max(total))
        }
        Some(_) => {
            why.cite_min(total);
            (false, all - why.min(total))
        }
    };
    let others = items.iter().filter(|&item| Some(item) != pruned);
    let atoms = others.map(|item| if have { item.is(value) } else { item.is_not(value) });
    cite_earliest(why, atoms, enough.max(0));
}

/// Cites the `enough` of `atoms` that became true first.
fn cite_earliest(why: &mut Why, atoms: impl Iterator<Item = Atom>, enough: i64) {
    let mut held: Vec<(u32, Atom)> =
        atoms.filter_map(|atom| Some((why.since(atom)?, atom))).collect();
    if held.len() > enough as usize {
        held.select_nth_unstable(enough as usize);
    }
    why.cite_all(held[..enough as usize].iter().map(|found| found.1));
}

#[derive(Clone)]
struct Counter {
    items: Arc<[View]>,
    value: View,
    total: View,
}

impl Propagator for Counter {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_domain(self.items.iter().chain([&self.value]));
        subscriber.on_bounds([&self.total]);
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (items, total) = (&*self.items, self.total);
        if !state.is_fixed(self.value) && state.size(self.value) <= MAX_SCAN as u64 {
            let fits = |state: &State, value| {
                let census = Census::take(state, items, value);
                census.sure <= state.max(total) && state.min(total) <= census.possible
            };
            for value in state.values(self.value).collect::<Vec<_>>() {
                state.watchdog.poll(items.len())?;
                if fits(state, value) {
                    continue;
                }
                state.remove(self.value, value, |why| {
                    let sure = items.iter().filter(|item| why.holds(item.is(value))).count() as i64;
                    if sure > why.max(total) {
                        why.cite_max(total);
                        cite_earliest(
                            why,
                            items.iter().map(|item| item.is(value)),
                            why.max(total) + 1,
                        );
                    } else {
                        why.cite_min(total);
                        cite_earliest(
                            why,
                            items.iter().map(|item| item.is_not(value)),
                            items.len() as i64 - why.min(total) + 1,
                        );
                    }
                })?;
            }
        }
        if let Some(value) = state.value(self.value) {
            let census = Census::take(state, items, value);
            census.enforce(state, items, value, total, 0)?;
            if census.sure == census.possible {
                return Ok(Progress::Entailed);
            }
        }
        Ok(Progress::Pruned)
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        why.cite_value(self.value);
        explain(&self.items, why.min(self.value), self.total, (hint, atom), why);
    }
}
