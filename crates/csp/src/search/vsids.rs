//! VSIDS: branching on the atoms of recent conflicts (Moskewicz et al., 2001).

use super::ROOT_LEVEL;
use crate::engine::store::{Atom, AtomMap, State, Test};
use crate::parameters::search::{FADING_CONFLICTS, FIRST_FADING, LEAST_FADING, MAX_SCORED_ATOMS};

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Item {
    atom: Atom,
    score: f64,
    /// The item's position in the heap.
    place: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vsids {
    numbers: AtomMap<u32>,
    items: Vec<Item>,
    heap: Vec<u32>,
    /// The items that were found decided, each with the level at which it was found so.
    parked: Vec<(u32, u32)>,
    increment: f64,
    conflicts: f64,
    /// The number of items beyond which the less active half is dropped.
    max_items: usize,
}

impl Vsids {
    pub(crate) fn new(state: &State) -> Self {
        Self { increment: 1.0, max_items: MAX_SCORED_ATOMS + state.var_count(), ..Self::default() }
    }

    /// Bumps the activity of the atoms of a conflict.
    pub(crate) fn bump(&mut self, atoms: &[Atom]) {
        for &atom in atoms {
            let atom =
                if atom.test() == Test::IsNot || atom.side().is_negated() { !atom } else { atom };
            let fresh = self.items.len() as u32;
            let number = *self.numbers.entry(atom).or_insert(fresh);
            if number == fresh {
                self.items.push(Item { atom, score: 0.0, place: ABSENT });
                self.insert(number);
            }
            let item = &mut self.items[number as usize];
            item.score += self.increment;
            if item.place != ABSENT {
                let place = item.place as usize;
                self.sift_up(place);
            }
        }
        self.conflicts += 1.0;
        self.increment /=
            1.0 - (FIRST_FADING / (1.0 + self.conflicts / FADING_CONFLICTS)).max(LEAST_FADING);
        if self.increment > 1e100 {
            self.items.iter_mut().for_each(|item| item.score *= 1e-100);
            self.increment *= 1e-100;
        }
    }

    /// Prepares for the engine's going back to `level`.
    pub(crate) fn backtrack(&mut self, level: usize) {
        while let Some((number, _)) = self.parked.pop_if(|parked| parked.1 as usize > level) {
            self.insert(number);
        }
        if level == ROOT_LEVEL && self.items.len() > self.max_items {
            self.prune();
        }
    }

    /// The most active atom that is not decided.
    pub(crate) fn choose(&mut self, state: &State) -> Option<Atom> {
        while let Some(&number) = self.heap.first() {
            let atom = self.items[number as usize].atom;
            if state.truth(atom).is_none() {
                return Some(atom);
            }
            self.pop();
            self.parked.push((number, state.level() as u32));
        }
        None
    }

    /// Drops the less active half of the items, which keeps memory bounded.
    fn prune(&mut self) {
        self.items.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.items.truncate(self.items.len() / 2);
        self.items.iter_mut().zip(0..).for_each(|(item, place)| item.place = place);
        self.heap = (0..self.items.len() as u32).collect();
        self.numbers = self.items.iter().map(|item| (item.atom, item.place)).collect();
        self.parked.clear();
    }

    fn insert(&mut self, number: u32) {
        self.heap.push(number);
        self.sift_up(self.heap.len() - 1);
    }

    fn score(&self, place: usize) -> f64 {
        self.items[self.heap[place] as usize].score
    }

    fn put(&mut self, place: usize, number: u32) {
        self.heap[place] = number;
        self.items[number as usize].place = place as u32;
    }

    fn sift_up(&mut self, mut place: usize) {
        let (number, score) = (self.heap[place], self.score(place));
        while place > 0 && self.score((place - 1) / 2) < score {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, number);
    }

    fn pop(&mut self) {
        self.items[self.heap.swap_remove(0) as usize].place = ABSENT;
        let Some(&number) = self.heap.first() else { return };
        let (score, mut place) = (self.score(0), 0);
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let child = left
                + usize::from(
                    left + 1 < self.heap.len() && self.score(left + 1) > self.score(left),
                );
            if self.score(child) <= score {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, number);
    }
}
