//! Items in bins that may be overloaded, and the local search that removes the overload.
//!
//! A move empties a few bins, and fills all but one of them with the least slack that a short search
//! finds (Gupta and Ho, 1999; Fleszar and Hindi, 2002). The last bin takes the rest. So an overload
//! wanders through the full bins until it meets some room.

use std::collections::BTreeSet;

use crate::parameters::packing::{FILL_STEPS, MAX_EMPTIED, MAX_REPACKED, PATIENCE, SAMPLED_BINS};
use crate::random::Random;

/// Where items may go, apart from their weights.
pub(super) trait Rules {
    /// A quick test, of one item alone.
    fn admits(&self, item: usize, bin: usize) -> bool;

    /// The bin of an item that is admitted to just one.
    fn only_bin(&self, item: usize) -> Option<usize>;

    /// Whether `item` may go into `bin` beside the items that were placed. If so, it is placed too.
    fn place(&mut self, item: usize, bin: usize) -> bool;

    fn forget_places(&mut self);

    /// Whether the items may be in `bins`, which is known but for the items that have `moved`.
    fn accepts(&mut self, bins: &[usize], moved: impl Iterator<Item = usize>) -> bool;
}

pub(super) struct Packing {
    /// The weights of the items, in decreasing order.
    weights: Vec<i64>,
    /// For each item, its bin.
    bins: Vec<usize>,
    contents: Vec<Vec<usize>>,
    /// For each bin, its capacity less its load.
    rooms: Vec<i64>,
    /// The bins that have any capacity.
    usable: Vec<usize>,
    overloaded: Vec<usize>,
    /// The moves since the overload last fell.
    idle_moves: u64,
    random: Random,
    /// All the work so far.
    pub work: u64,
}

impl Packing {
    pub(super) fn new(weights: Vec<i64>, random: Random) -> Self {
        let (bins, contents, rooms) = (vec![0; weights.len()], Vec::new(), Vec::new());
        let (usable, overloaded) = (Vec::new(), Vec::new());
        Self { weights, bins, contents, rooms, usable, overloaded, idle_moves: 0, random, work: 0 }
    }

    pub(super) fn bins(&self) -> &[usize] {
        &self.bins
    }

    pub(super) fn fits(&self) -> bool {
        self.overloaded.is_empty()
    }

    /// Begins anew. It keeps each item in the bin that `kept` gives, and places the others by
    /// best-fit decreasing, or else where they overload least. It fails if an item has no place.
    pub(super) fn pack(
        &mut self,
        capacities: &[i64],
        kept: impl Fn(usize) -> Option<usize>,
        rules: &mut impl Rules,
    ) -> bool {
        (self.rooms, self.idle_moves) = (capacities.to_vec(), 0);
        self.contents = vec![Vec::new(); capacities.len()];
        self.usable = (0..capacities.len()).filter(|&bin| capacities[bin] > 0).collect();
        self.work += 64 * (self.weights.len() + capacities.len()) as u64;
        let mut others = Vec::new();
        for item in 0..self.weights.len() {
            let bin = rules.only_bin(item).or_else(|| kept(item));
            match bin.filter(|&bin| capacities[bin] > 0 && rules.place(item, bin)) {
                Some(bin) => self.put(item, bin),
                None => others.push(item),
            }
        }
        let mut by_room: BTreeSet<_> =
            self.usable.iter().map(|&bin| (self.rooms[bin], bin)).collect();
        for item in others {
            let least = (self.weights[item], 0);
            let tried = by_room.range(least..).chain(by_room.range(..least).rev());
            let mut tried = tried.inspect(|_| self.work += 4);
            let Some(&(room, bin)) = tried.find(|&&(_, bin)| rules.place(item, bin)) else {
                rules.forget_places();
                return false;
            };
            by_room.remove(&(room, bin));
            self.put(item, bin);
            by_room.insert((self.rooms[bin], bin));
        }
        rules.forget_places();
        self.overloaded = self.usable.iter().copied().filter(|&bin| self.rooms[bin] < 0).collect();
        true
    }

    fn put(&mut self, item: usize, bin: usize) {
        self.bins[item] = bin;
        self.contents[bin].push(item);
        self.rooms[bin] -= self.weights[item];
    }

    /// Makes one move, if it adds no overload. There must be some.
    pub(super) fn improve(&mut self, rules: &mut impl Rules) {
        self.idle_moves += 1;
        let emptied = self.choose_bins();
        let overload = |rooms: &[i64]| emptied.iter().map(|&bin| -rooms[bin].min(0)).sum::<i64>();
        let before = overload(&self.rooms);
        let old = self.take_out(&emptied);
        let mut pool: Vec<usize> = old.iter().map(|placed| placed.0).collect();
        self.work += 64 + 24 * pool.len() as u64;
        let (&last, others) = emptied.split_last().expect("a bin is overloaded");
        for &bin in others {
            self.fill(bin, &mut pool, rules);
        }
        let is_admitted = pool.iter().all(|&item| rules.admits(item, last));
        pool.into_iter().for_each(|item| self.put(item, last));
        let after = overload(&self.rooms);
        let is_stuck = self.idle_moves > PATIENCE * self.usable.len() as u64;
        let moved = old.iter().filter(|&&(item, bin)| self.bins[item] != bin).map(|old| old.0);
        if is_admitted && (after <= before || is_stuck) && rules.accepts(&self.bins, moved) {
            if after != before {
                self.idle_moves = 0;
            }
            self.overloaded.retain(|bin| !emptied.contains(bin));
            self.overloaded.extend(emptied.iter().filter(|&&bin| self.rooms[bin] < 0));
        } else {
            for &(item, _) in &old {
                let bin = self.bins[item];
                self.contents[bin].pop();
                self.rooms[bin] += self.weights[item];
            }
            old.into_iter().for_each(|(item, bin)| self.put(item, bin));
        }
    }

    /// An overloaded bin and some others, in random order. The longer the search has been idle, the
    /// more there can be.
    fn choose_bins(&mut self) -> Vec<usize> {
        let most = (1 + self.idle_moves.ilog2() as usize).min(MAX_EMPTIED - 1);
        let mut chosen = vec![self.overloaded[self.random.place(self.overloaded.len())]];
        for _ in 0..=self.random.place(most) {
            let sampled = if self.random.below(2) == 0 { 1 } else { SAMPLED_BINS };
            let sample = (0..sampled).map(|_| self.usable[self.random.place(self.usable.len())]);
            let roomiest = sample.max_by_key(|&bin| self.rooms[bin]);
            if let Some(bin) = roomiest.filter(|bin| !chosen.contains(bin)) {
                chosen.insert(self.random.place(chosen.len() + 1), bin);
            }
        }
        chosen
    }

    /// Empties `bins`, or takes some items from a very full one. It returns the items with their
    /// bins, heaviest first.
    fn take_out(&mut self, bins: &[usize]) -> Vec<(usize, usize)> {
        let mut taken = Vec::new();
        for &bin in bins {
            let contents = &mut self.contents[bin];
            for _ in 0..contents.len().min(MAX_REPACKED) {
                let item = contents.swap_remove(self.random.place(contents.len()));
                self.rooms[bin] += self.weights[item];
                taken.push((item, bin));
            }
        }
        taken.sort_unstable();
        taken
    }

    /// Moves items from `pool` to `bin`: a random one, and those that then leave the least room.
    fn fill(&mut self, bin: usize, pool: &mut Vec<usize>, rules: &impl Rules) {
        let fits = |&item: &usize| self.weights[item] <= self.rooms[bin] && rules.admits(item, bin);
        let mut candidates: Vec<usize> = pool.iter().copied().filter(fits).collect();
        if candidates.is_empty() {
            return;
        }
        let first = candidates.remove(self.random.place(candidates.len()));
        self.put(first, bin);
        let weights: Vec<i64> = candidates.iter().map(|&item| self.weights[item]).collect();
        let (subset, steps) = fullest_subset(&weights, self.rooms[bin]);
        self.work += 4 * steps + 4 * pool.len() as u64;
        subset.iter().for_each(|&place| self.put(candidates[place], bin));
        let added = &self.contents[bin][self.contents[bin].len() - subset.len() - 1..];
        pool.retain(|item| !added.contains(item));
    }
}

/// The places of some of the decreasing `weights` that fill `room` well, and the steps that it took.
fn fullest_subset(weights: &[i64], mut room: i64) -> (Vec<usize>, u64) {
    let (mut subset, mut best, mut least_room) = (Vec::new(), Vec::new(), room);
    let (mut next, mut steps) = (0, 0);
    while least_room > 0 && steps < FILL_STEPS {
        steps += 1;
        next += weights[next..].partition_point(|&weight| weight > room);
        if let Some(weight) = weights.get(next) {
            subset.push(next);
            (room, next) = (room - weight, next + 1);
            if room < least_room {
                least_room = room;
                best.clone_from(&subset);
            }
        } else {
            let Some(last) = subset.pop() else { break };
            room += weights[last];
            next = last + weights[last..].partition_point(|&weight| weight == weights[last]);
        }
    }
    (best, steps)
}
