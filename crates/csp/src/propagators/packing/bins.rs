//! The loads of bins, and the items that they exclude or need (Shaw, 2004).

use std::cmp::Reverse;
use std::sync::Arc;

use super::bin_count::BinCount;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, View, Why};
use crate::model::{BinPacking, Sense};
use crate::propagators::Builder;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub bin: View,
    pub weight: i64,
}

pub(crate) fn install(builder: &mut Builder, packing: &BinPacking<View>) -> Outcome {
    let (loads, total) = (Arc::<[View]>::from(&packing.loads[..]), packing.total_weight());
    builder.linear(Atom::TRUE, loads.iter().map(|&load| (1, load)), Sense::Equal, total.into())?;
    let items = packing.bins.iter().zip(packing.weights.iter());
    let items = items.map(|(&bin, &weight)| Item { bin, weight });
    let mut items: Vec<Item> = items.filter(|item| item.weight > 0).collect();
    items.sort_by_key(|item| Reverse(item.weight));
    let items = Arc::<[Item]>::from(items);
    builder.add(BinCount::new(Arc::clone(&items), Arc::clone(&loads)))?;
    let too_heavy = builder.state.cells.add(loads.iter().map(|_| 0));
    let (packed, open) = (vec![0; loads.len()], Vec::new());
    builder.add(Loads { items, loads, total, too_heavy, packed, open })
}

/// The kinds of deferred reasons. A hint is one of these, plus `KINDS` times a bin or an item.
const LEAST_LOAD: usize = 0;
const GREATEST_LOAD: usize = 1;
const ELIMINATION: usize = 2;
const KINDS: usize = 3;

#[derive(Clone)]
struct Loads {
    /// The items, heaviest first.
    items: Arc<[Item]>,
    loads: Arc<[View]>,
    total: i64,
    /// For each bin, how many of the first items are known to be in it or else too heavy for it.
    too_heavy: Cell,
    /// Scratch: for each bin, the weight that is in it for certain.
    packed: Vec<i64>,
    /// Scratch: the items that are in no bin yet, in order.
    open: Vec<usize>,
}

impl Loads {
    /// Removes `bin` from the items that exceed `room`. It returns the open items that do not.
    fn eliminate(&self, state: &mut State, bin: usize, room: i64) -> Outcome<&[usize]> {
        let cell = self.too_heavy.nth(bin);
        let known = state.cells.get(cell) as usize;
        let too_heavy = known + self.items[known..].partition_point(|item| item.weight > room);
        let place = |item: usize| self.open.partition_point(|&open| open < item);
        let end = place(too_heavy);
        if known < too_heavy {
            for &item in &self.open[place(known)..end] {
                let hint = ELIMINATION + KINDS * item;
                state.remove(self.items[item].bin, bin as i64, |why| why.later(hint))?;
            }
            state.watchdog.poll(end - place(known))?;
            state.cells.set(cell, too_heavy as i64);
        }
        Ok(&self.open[end..])
    }

    /// Unless the bin `is_in_reach`, no open item can go into it.
    fn propagate_bin(&self, state: &mut State, bin: usize, is_in_reach: bool) -> Outcome {
        let (load, packed) = (self.loads[bin], self.packed[bin]);
        state.set_min(load, packed, |why| why.later(LEAST_LOAD + KINDS * bin))?;
        let (least, most) = state.bounds(load);
        let light = if is_in_reach { self.eliminate(state, bin, most - packed)? } else { &[] };
        state.watchdog.poll(light.len())?;
        // Most bins have far more candidates than room, which the first few show.
        let (mut possible, mut heaviest) = (packed, 0);
        for item in light.iter().map(|&item| self.items[item]) {
            if state.contains(item.bin, bin as i64) {
                (possible, heaviest) = (possible + item.weight, heaviest.max(item.weight));
                if possible >= most.max(least + heaviest) {
                    return Ok(());
                }
            }
        }
        state.set_max(load, possible, |why| why.later(GREATEST_LOAD + KINDS * bin))?;
        for &place in light.iter().take_while(|&&at| possible - self.items[at].weight < least) {
            let item = self.items[place];
            if state.contains(item.bin, bin as i64) {
                state.fix(item.bin, bin as i64, |why| {
                    why.cite(load.at_least(least));
                    let elsewhere = self.total - item.weight - least + 1;
                    self.cite_items(|of| of.is_not(bin as i64), elsewhere, Some(place), why);
                })?;
            }
        }
        Ok(())
    }

    /// Cites `fact` of the bins of few items other than `except`, which weigh `needed` or more.
    fn cite_items(
        &self,
        fact: impl Fn(View) -> Atom,
        mut needed: i64,
        except: Option<usize>,
        why: &mut Why,
    ) {
        let mut citable = smallvec::SmallVec::<[(Atom, i64); 16]>::new();
        for (_, item) in self.items.iter().enumerate().filter(|item| Some(item.0) != except) {
            match why.since(fact(item.bin)) {
                Some(0) => needed -= item.weight,
                Some(_) => citable.push((fact(item.bin), item.weight)),
                None => {}
            }
        }
        for (atom, weight) in citable {
            if needed > 0 {
                why.cite(atom);
                needed -= weight;
            }
        }
        debug_assert!(needed <= 0, "the items weigh too little");
    }
}

impl Propagator for Loads {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_domain(self.items.iter().map(|item| &item.bin));
        subscriber.on_bounds(self.loads.iter());
        subscriber.costs(2 * self.items.len() + 12 * self.loads.len());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        self.packed.fill(0);
        self.open.clear();
        let (mut first, mut last) = (i64::MAX, i64::MIN);
        for (place, item) in self.items.iter().enumerate() {
            let (least, most) = state.bounds(item.bin);
            if least == most {
                self.packed[least as usize] += item.weight;
            } else {
                self.open.push(place);
                (first, last) = (first.min(least), last.max(most));
            }
        }
        for bin in 0..self.loads.len() {
            self.propagate_bin(state, bin, (first..=last).contains(&(bin as i64)))?;
        }
        Ok(Progress::Pruned)
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let place = hint / KINDS;
        match hint % KINDS {
            LEAST_LOAD => {
                let inside = self.loads[place].least_by(atom);
                self.cite_items(|of| of.is(place as i64), inside, None, why);
            }
            GREATEST_LOAD => {
                let elsewhere = self.total - self.loads[place].most_by(atom);
                self.cite_items(|of| of.is_not(place as i64), elsewhere, None, why);
            }
            _ => {
                let item = self.items[place];
                let bin = item.bin.removed_by(atom);
                let load = self.loads[bin as usize];
                why.cite_max(load);
                self.cite_items(|of| of.is(bin), why.max(load) - item.weight + 1, Some(place), why);
            }
        }
    }
}
