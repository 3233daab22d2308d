//! Which propagators a change wakes.

use super::queue::{Members, Queue};
use super::{Lists, Priority};
use crate::engine::store::{Cell, Cells, Side, Slot, Var};

/// What a propagator waits for. In this order, the watchers that any one change wakes are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trigger {
    Min,
    Bounds,
    Domain,
    Max,
    Fixed,
}

const TRIGGERS: usize = Trigger::Fixed as usize + 1;

/// A term of a sum that the engine keeps up to date without running its propagator.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    weight: i64,
    slack: Cell,
    member: Members,
}

/// The propagators' declarations, before they are sorted by variable.
#[derive(Debug, Default)]
pub(super) struct Subscriptions {
    pub watchers: Vec<(Var, Trigger, u32)>,
    pub tallies: Vec<(Side, i64, Cell, u32)>,
    pub followers: Vec<(Side, u32)>,
}

#[derive(Debug, Default)]
pub(super) struct Watches {
    /// For each variable, where the watchers of each trigger start, and where the last end.
    starts: Vec<[u32; TRIGGERS + 1]>,
    watchers: Vec<Members>,
    tallies: Lists<Tally>,
    followers: Lists<Members>,
}

impl Watches {
    pub(super) fn new(vars: usize, subscriptions: &Subscriptions, priorities: &[Priority]) -> Self {
        let watchers = subscriptions.watchers.iter();
        let watchers = watchers.map(|&(var, trigger, propagator)| {
            (var.index() * TRIGGERS + trigger as usize, propagator)
        });
        let lists = Lists::grouped(vars * TRIGGERS, watchers);
        let member = |propagator: u32| Members::one(propagator, priorities[propagator as usize]);
        let mut watchers: Vec<Members> = Vec::new();
        let mut add_list = |key: usize| {
            let start = watchers.len();
            for member in lists[key].iter().map(|&propagator| member(propagator)) {
                // The propagators come in order, so a group is among the last of each priority.
                match watchers[start..]
                    .iter_mut()
                    .rev()
                    .take(4)
                    .find(|known| known.group == member.group)
                {
                    Some(known) => known.bits |= member.bits,
                    None => watchers.push(member),
                }
            }
            watchers.len() as u32
        };
        let mut end = 0;
        let starts = (0..vars).map(|var| {
            std::array::from_fn(|trigger| {
                end = if trigger == 0 { end } else { add_list(var * TRIGGERS + trigger - 1) };
                end
            })
        });
        let starts = starts.collect();
        let tallies = subscriptions.tallies.iter().map(|&(side, weight, slack, propagator)| {
            (side.index(), Tally { weight, slack, member: member(propagator) })
        });
        let followers = subscriptions.followers.iter();
        let followers = followers.map(|&(side, propagator)| (side.index(), member(propagator)));
        let sides = |entries: usize| if entries == 0 { 0 } else { vars * 2 };
        Self {
            starts,
            watchers,
            tallies: Lists::grouped(sides(tallies.len()), tallies),
            followers: Lists::grouped(sides(followers.len()), followers),
        }
    }

    /// Whether some propagator cares about the values of `var` between its bounds.
    pub(super) fn sees_values(&self, var: Var) -> bool {
        let starts = &self.starts[var.index()];
        [Trigger::Domain, Trigger::Fixed]
            .iter()
            .any(|&on| starts[on as usize] < starts[on as usize + 1])
    }

    /// Wakes the propagators that care about the change from `before` to `now`.
    #[inline]
    pub(super) fn wake(&self, before: &Slot, now: &Slot, cells: &mut Cells, queue: &mut Queue) {
        let (var, starts) = (before.var(), &self.starts[before.var().index()]);
        let (min_moved, max_moved) = (now.min() != before.min(), now.max() != before.max());
        let first =
            Trigger::Domain as usize - usize::from(min_moved | max_moved) - usize::from(min_moved);
        let end = Trigger::Max as usize
            + usize::from(max_moved | now.is_fixed())
            + usize::from(now.is_fixed());
        for &members in &self.watchers[starts[first] as usize..starts[end] as usize] {
            queue.push(members);
        }
        if self.tallies.total() > 0 {
            for side in [var.side(), -var.side()] {
                if now.lower(side) != before.lower(side) {
                    self.count(side, now.lower(side) - before.lower(side), cells, queue);
                }
            }
        }
    }

    /// Visits each propagator that follows a side which has risen from `before` to `now`.
    #[inline]
    pub(super) fn tell(&self, before: &Slot, now: &Slot, mut visit: impl FnMut(Members, Side)) {
        if self.followers.total() > 0 {
            for side in [now.var().side(), -now.var().side()] {
                if now.lower(side) != before.lower(side) {
                    self.followers[side.index()].iter().for_each(|&member| visit(member, side));
                }
            }
        }
    }

    #[inline(always)]
    fn count(&self, side: Side, steps: i64, cells: &mut Cells, queue: &mut Queue) {
        for tally in &self.tallies[side.index()] {
            let slack = cells.get(tally.slack) - tally.weight * steps;
            cells.set(tally.slack, slack);
            if slack < cells.get(tally.slack.nth(1)) {
                queue.push(tally.member);
            }
        }
    }
}
