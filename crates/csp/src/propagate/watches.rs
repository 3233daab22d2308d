//! Which filters a change wakes.

use super::Lists;
use super::queue::Queue;
use crate::store::{Cell, Cells, Side, Slot, Var};

/// What a filter waits for. In this order, the watchers that any one change wakes are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trigger {
    Min,
    Bounds,
    Domain,
    Max,
    Fixed,
}

const TRIGGERS: usize = Trigger::Fixed as usize + 1;

/// A term of a sum that the engine keeps up to date without running its filter.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub weight: i64,
    pub slack: Cell,
    pub filter: u32,
}

/// The filters' declarations, before they are sorted by variable.
#[derive(Debug, Default)]
pub(super) struct Subscriptions {
    pub watchers: Vec<(Var, Trigger, u32)>,
    pub tallies: Vec<(Side, Tally)>,
}

#[derive(Debug, Default)]
pub(super) struct Watches {
    /// For each variable, where the watchers of each trigger start, and where the last end.
    starts: Vec<[u32; TRIGGERS + 1]>,
    watchers: Vec<u32>,
    tallies: Lists<Tally>,
}

impl Watches {
    pub(super) fn new(vars: usize, subscriptions: &Subscriptions) -> Self {
        let watchers = subscriptions.watchers.iter();
        let watchers = watchers
            .map(|&(var, trigger, filter)| (var.index() * TRIGGERS + trigger as usize, filter));
        let lists = Lists::grouped(vars * TRIGGERS, watchers);
        let starts = (0..vars)
            .map(|var| std::array::from_fn(|trigger| lists.start(var * TRIGGERS + trigger) as u32));
        let tallies = subscriptions.tallies.iter().map(|&(side, tally)| (tally_key(side), tally));
        let tally_keys = if subscriptions.tallies.is_empty() { 0 } else { vars * 2 };
        Self {
            starts: starts.collect(),
            watchers: lists.into_items(),
            tallies: Lists::grouped(tally_keys, tallies),
        }
    }

    /// Wakes the filters that care about the change from `before` to `now`.
    #[inline]
    pub(super) fn wake(&self, before: &Slot, now: &Slot, cells: &mut Cells, queue: &mut Queue) {
        let (var, starts) = (before.var(), &self.starts[before.var().index()]);
        if starts[0] != starts[TRIGGERS] {
            // The first trigger that fires and the first after those, for each kind of change.
            const SPANS: [(usize, usize); 8] =
                [(2, 3), (0, 3), (1, 4), (0, 4), (2, 5), (0, 5), (1, 5), (0, 5)];
            let moved =
                usize::from(now.min() != before.min()) + 2 * usize::from(now.max() != before.max());
            let (first, end) = SPANS[moved + 4 * usize::from(now.is_fixed())];
            for &filter in &self.watchers[starts[first] as usize..starts[end] as usize] {
                queue.push(filter);
            }
        }
        if self.tallies.total() > 0 {
            for side in [var.side(), -var.side()] {
                if now.lower(side) != before.lower(side) {
                    self.count(side, now.lower(side) - before.lower(side), cells, queue);
                }
            }
        }
    }

    #[inline(always)]
    fn count(&self, side: Side, steps: i64, cells: &mut Cells, queue: &mut Queue) {
        for tally in &self.tallies[tally_key(side)] {
            let slack = cells.get(tally.slack) - tally.weight * steps;
            cells.set(tally.slack, slack);
            if slack < cells.get(tally.slack.nth(1)) {
                queue.push(tally.filter);
            }
        }
    }
}

#[inline]
fn tally_key(side: Side) -> usize {
    side.var().index() * 2 + side.parity()
}
