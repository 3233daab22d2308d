//! Bounds consistency when all values span a few words, so that sets of them are cheap.
//!
//! It finds Hall intervals as `bounds` does. The values of fixed views are used from the start, and
//! stepping over those comes first, since that is most of the pruning and needs no sorting.

use super::bounds::{Item, cite_crowd, mark_run, next_clear};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, View, Why};
use crate::propagators::resort;

pub(super) const MAX_SPAN: i64 = 1022;

#[derive(Clone)]
pub(super) struct Narrow {
    /// The views, shifted to lie strictly between 0 and `top` so that a search for a free value
    /// always ends. The fixed views come first.
    items: Vec<Item>,
    top: i64,
    /// The number of fixed views. The next cells hold the set of their values, and its mirror image.
    fixed: Cell,
    /// Scratch: the open items in order, and two sets of values.
    order: Vec<Item>,
    used: Vec<u64>,
    in_hall: Vec<u64>,
}

impl Narrow {
    pub(super) fn new(state: &mut State, views: &[View], least: i64, most: i64) -> Self {
        let top = most - least + 2;
        let words = vec![0; top as usize / 64 + 1];
        let fixed = state.cells.add(std::iter::repeat_n(0, 1 + 2 * words.len()));
        let items = views.iter().map(|&view| Item::new(view - least + 1)).collect();
        Self { items, top, fixed, order: Vec::new(), used: words.clone(), in_hall: words }
    }

    #[inline]
    fn mirrored(&self, item: Item) -> Item {
        Item { view: -item.view + self.top, min: self.top - item.max, max: self.top - item.min }
    }

    /// The cell and the bit of a fixed view's value, in the set or its mirror image.
    #[inline]
    fn place_of(&self, value: i64, is_mirrored: bool) -> (Cell, i64) {
        (
            self.fixed.nth(1 + usize::from(is_mirrored) * self.used.len() + value as usize / 64),
            1 << (value as usize % 64),
        )
    }

    #[inline]
    fn is_taken(&self, state: &State, value: i64, is_mirrored: bool) -> bool {
        let (cell, bit) = self.place_of(value, is_mirrored);
        state.cells.get(cell) & bit != 0
    }

    /// Cites the views that crowd `view` out of the values from its minimum up to `end`, or with a
    /// `surplus`, that are too many for them.
    fn cite(&self, view: View, end: i64, surplus: i64, why: &mut Why) {
        let is_mirrored = self.items.iter().all(|item| item.view != view);
        let views = self
            .items
            .iter()
            .map(|&item| if is_mirrored { self.mirrored(item) } else { item }.view);
        let rivals = views.filter(|&other| surplus > 0 || other != view);
        let rivals: Vec<Item> =
            rivals.map(|view| Item { view, min: why.min(view), max: why.max(view) }).collect();
        let start = cite_crowd(rivals.iter(), why.min(view), end, surplus, why);
        match start {
            Some(start) => why.cite_all((surplus == 0).then(|| view.at_least(start))),
            None => self.items.iter().for_each(|item| why.cite_bounds(item.view)),
        }
    }

    /// Reads the bounds of the open views, and returns how many views are fixed.
    fn take_values(&mut self, state: &mut State) -> Outcome<usize> {
        let first = state.cells.get(self.fixed) as usize;
        let mut fixed = first;
        for place in first..self.items.len() {
            let item = &mut self.items[place];
            (item.min, item.max) = state.bounds(item.view);
            let Item { view, min, max } = *item;
            if min == max {
                if self.is_taken(state, min, false) {
                    return state.fail(|why| self.cite(view, min, 1, why));
                }
                for (cell, bit) in [self.place_of(min, false), self.place_of(self.top - min, true)]
                {
                    state.cells.set(cell, state.cells.get(cell) | bit);
                }
                self.items[fixed..=place].rotate_right(1);
                fixed += 1;
            }
        }
        state.cells.update(self.fixed, fixed as i64);
        Ok(fixed)
    }

    /// Raises the minimum of `item` past the values of fixed views, and returns whether it did.
    #[inline(always)]
    fn step_over(&self, state: &mut State, item: Item, is_mirrored: bool) -> Outcome<bool> {
        let mut least = item.min;
        while self.is_taken(state, least, is_mirrored) {
            least += 1;
        }
        if least > item.min {
            state.set_min(item.view, least, |why| why.later(least as usize - 1))?;
        }
        Ok(least > item.min)
    }

    fn raise_minima(&mut self, state: &mut State, is_mirrored: bool) -> Outcome {
        let taken = state.cells.block(self.place_of(0, is_mirrored).0, self.used.len());
        for ((used, in_hall), &taken) in self.used.iter_mut().zip(&mut self.in_hall).zip(taken) {
            (*used, *in_hall) = (taken as u64, taken as u64);
        }
        for &Item { view, min, max } in &self.order {
            let given = next_clear(&self.used, min as usize);
            if given as i64 > max {
                return state.fail(|why| self.cite(view, max, 1, why));
            }
            let least = next_clear(&self.in_hall, min as usize) as i64;
            if least > min {
                state.set_min(view, least, |why| why.later(least as usize - 1))?;
            }
            self.used[given / 64] |= 1 << (given % 64);
            let end = next_clear(&self.used, given);
            if end as i64 > max {
                mark_run(&self.used, end, &mut self.in_hall);
            }
        }
        Ok(())
    }
}

impl Propagator for Narrow {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_bounds(self.items.iter().map(|item| &item.view));
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (fixed, mut has_stepped) = (self.take_values(state)?, false);
        for &item in &self.items[fixed..] {
            has_stepped |= self.step_over(state, item, false)?
                | self.step_over(state, self.mirrored(item), true)?;
        }
        if !has_stepped {
            resort(&mut self.items[fixed..], |item| item.max);
            self.order.clear();
            self.order.extend(&self.items[fixed..]);
            self.raise_minima(state, false)?;
            for place in 0..self.order.len() {
                self.order[place] = self.mirrored(self.items[self.items.len() - 1 - place]);
            }
            resort(&mut self.order, |item| item.max);
            self.raise_minima(state, true)?;
        }
        Ok(Progress::Pruned)
    }

    fn reason_cost(&self) -> Option<u32> {
        Some(16 * self.items.len() as u32)
    }

    /// The hint is the last value that the view was crowded out of.
    fn explain(&mut self, end: usize, atom: Atom, why: &mut Why) {
        let item = self.items.iter().find(|item| item.view.var() == atom.var());
        let item = *item.expect("a pruning is of one of the views");
        let view = if item.view.side == atom.side() { item } else { self.mirrored(item) }.view;
        self.cite(view, end as i64, 0, why);
    }
}
