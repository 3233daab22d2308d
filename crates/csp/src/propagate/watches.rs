//! Which filters a change wakes.

use super::Lists;
use super::queue::Queue;
use crate::store::{Cell, Side, Slot, State, Var};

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
    watchers: Lists<u32>,
    tallies: Lists<Tally>,
}

impl Watches {
    pub(super) fn new(vars: usize, subscriptions: &Subscriptions) -> Self {
        let watchers = subscriptions.watchers.iter();
        let watchers = watchers
            .map(|&(var, trigger, filter)| (var.index() * TRIGGERS + trigger as usize, filter));
        let tallies = subscriptions.tallies.iter().map(|&(side, tally)| (tally_key(side), tally));
        let tally_keys = if subscriptions.tallies.is_empty() { 0 } else { vars * 2 };
        Self {
            watchers: Lists::grouped(vars * TRIGGERS, watchers),
            tallies: Lists::grouped(tally_keys, tallies),
        }
    }

    /// Wakes the filters that care about the change from `before` to `now`.
    #[inline]
    pub(super) fn wake(&self, before: &Slot, now: &Slot, state: &mut State, queue: &mut Queue) {
        let var = now.var();
        let (min_moved, max_moved) = (now.min() != before.min(), now.max() != before.max());
        let first =
            Trigger::Domain as usize - usize::from(min_moved | max_moved) - usize::from(min_moved);
        let last = Trigger::Domain as usize
            + usize::from(max_moved | now.is_fixed())
            + usize::from(now.is_fixed());
        let key = var.index() * TRIGGERS;
        for &filter in self.watchers.joined(key + first, key + last) {
            queue.push_if(true, filter);
        }
        if self.tallies.total() > 0 {
            if min_moved {
                self.count(var.side(), now.min() - before.min(), state, queue);
            }
            if max_moved {
                self.count(-var.side(), before.max() - now.max(), state, queue);
            }
        }
    }

    #[inline]
    fn count(&self, side: Side, steps: i64, state: &mut State, queue: &mut Queue) {
        for tally in &self.tallies[tally_key(side)] {
            let slack = state.get(tally.slack) - tally.weight * steps;
            state.set(tally.slack, slack);
            queue.push_if(slack < state.get(tally.slack.nth(1)), tally.filter);
        }
    }
}

#[inline]
fn tally_key(side: Side) -> usize {
    side.var().index() * 2 + side.parity()
}
