//! How many items have each of several values.

use std::sync::Arc;

use super::count::{Census, explain, hint_count};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, View, Why, ones};
use crate::model::Sense;
use crate::propagators::Builder;

pub(crate) fn install(
    builder: &mut Builder,
    items: &[View],
    values: &[i64],
    counts: &[View],
) -> Outcome {
    let mut counted: Vec<(i64, View)> =
        values.iter().copied().zip(counts.iter().copied()).collect();
    counted.sort_unstable();
    for pair in counted.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        builder.linear(Atom::TRUE, [(1, pair[0].1), (-1, pair[1].1)], Sense::Equal, 0)?;
    }
    counted.dedup_by_key(|entry| entry.0);
    let items: Arc<[View]> = items.into();

    // Values that share a window share a propagator, and one pass over the items.
    let mut rest = &counted[..];
    while let Some(&(base, _)) = rest.first() {
        let group;
        (group, rest) = rest.split_at(rest.partition_point(|entry| entry.0 - base < 64));
        let settled = builder.state.cells.add([0]);
        builder.add(Window { items: Arc::clone(&items), base, counted: group.into(), settled })?;
    }
    Ok(())
}

#[derive(Clone)]
struct Window {
    items: Arc<[View]>,
    base: i64,
    counted: Arc<[(i64, View)]>,
    /// A bit for each value that no open item has, and whose count is fixed.
    settled: Cell,
}

impl Propagator for Window {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_domain(self.items.iter());
        subscriber.on_bounds(self.counted.iter().map(|entry| &entry.1));
        subscriber.costs(self.items.len() * self.counted.len());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let before = state.cells.get(self.settled) as u64;
        let (mut censuses, mut settled) = ([Census::default(); 64], before);
        for &item in self.items.iter() {
            for bit in ones(state.window(item, self.base) & !before) {
                censuses[bit].possible += 1;
                censuses[bit].sure += i64::from(state.is_fixed(item));
            }
        }
        for (place, &(value, count)) in self.counted.iter().enumerate() {
            let bit = (value - self.base) as usize;
            if before >> bit & 1 == 0 {
                censuses[bit].enforce(
                    state,
                    &self.items,
                    value,
                    count,
                    place * hint_count(&self.items),
                )?;
                settled |= u64::from(censuses[bit].sure == censuses[bit].possible) << bit;
            }
        }
        state.cells.update(self.settled, settled as i64);
        Ok(Progress::Pruned)
    }

    fn reason_cost(&self) -> Option<u32> {
        Some(4 * self.items.len() as u32)
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let (value, count) = self.counted[hint / hint_count(&self.items)];
        explain(&self.items, value, count, (hint % hint_count(&self.items), atom), why);
    }
}
