//! Fails if the bound L2 (Martello and Toth, 1990) asks for more bins than there are.
//!
//! As in Shaw (2004), all bins get the greatest capacity, and an item that leaves them their room.

use std::cmp::Reverse;
use std::sync::Arc;

use super::bins::Item;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State, View};

#[derive(Clone)]
pub(super) struct BinCount {
    items: Arc<[Item]>,
    loads: Arc<[View]>,
    /// Scratch: for each bin, the weight that it can still take.
    rooms: Vec<i64>,
    /// Scratch: the weights of the reduced problem.
    weights: Vec<i64>,
}

impl BinCount {
    pub(super) fn new(items: Arc<[Item]>, loads: Arc<[View]>) -> Self {
        Self { items, loads, rooms: Vec::new(), weights: Vec::new() }
    }
}

/// Whether L2 lets `weights`, in decreasing order, fit `bins` bins of `capacity`.
fn may_fit(weights: &[i64], bins: usize, capacity: i64) -> bool {
    // No two large items share a bin.
    let (large, small) = weights.split_at(weights.partition_point(|weight| 2 * weight > capacity));
    let Some(empty) = bins.checked_sub(large.len()) else { return false };
    let mut gaps = large.iter().rev().map(|weight| capacity - weight).peekable();
    let mut room = empty as i128 * i128::from(capacity);
    // The small items down to some weight must fit the gaps that are at least so wide.
    small.iter().all(|&weight| {
        while let Some(gap) = gaps.next_if(|&gap| gap >= weight) {
            room += i128::from(gap);
        }
        room -= i128::from(weight);
        room >= 0
    })
}

impl Propagator for BinCount {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_fixed(self.items.iter().map(|item| &item.bin));
        self.loads.iter().for_each(|load| subscriber.on_lower(-load.side));
        subscriber.costs(2 * self.items.len() + 8 * self.loads.len());
        Priority::Slowest
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        self.rooms.clear();
        self.rooms.extend(self.loads.iter().map(|&load| state.max(load)));
        self.weights.clear();
        for item in self.items.iter() {
            match state.value(item.bin) {
                Some(bin) => self.rooms[bin as usize] -= item.weight,
                None => self.weights.push(item.weight),
            }
        }
        let Some(&lightest) = self.weights.last() else { return Ok(Progress::Entailed) };
        self.rooms.retain(|&room| room >= lightest);
        let capacity = self.rooms.iter().copied().fold(0, i64::max);
        self.weights.extend(self.rooms.iter().map(|room| capacity - room));
        self.weights.sort_by_key(|&weight| Reverse(weight));
        if may_fit(&self.weights, self.rooms.len(), capacity) {
            return Ok(Progress::Stable);
        }
        state.fail(|why| {
            self.loads.iter().for_each(|&load| why.cite_max(load));
            for item in self.items.iter() {
                if why.min(item.bin) == why.max(item.bin) {
                    why.cite_value(item.bin);
                }
            }
        })
    }
}
