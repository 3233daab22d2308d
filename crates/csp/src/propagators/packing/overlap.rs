//! Keeps many rectangles apart in linear memory. Of the four orders in which two can be apart, it
//! enforces the last that is left.

use std::sync::Arc;

use super::rectangles::Rectangle;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Cell, Outcome, State, Why};

/// The bounds of a rectangle on one axis, at its least size.
#[derive(Clone, Copy, Default)]
struct Bounds {
    earliest: i64,
    latest: i64,
    size: i64,
}

impl Bounds {
    #[inline]
    fn may_precede(self, other: Self) -> bool {
        self.earliest + self.size <= other.latest
    }

    /// A number that falls whenever one of the bounds moves.
    fn play(self) -> i64 {
        self.latest - self.earliest - self.size
    }
}

/// That the rectangle `first` ends on `axis` before `second` starts.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Order {
    axis: usize,
    first: usize,
    second: usize,
}

fn orders(a: usize, b: usize) -> [Order; 4] {
    [(0, a, b), (0, b, a), (1, a, b), (1, b, a)].map(|(axis, first, second)| Order {
        axis,
        first,
        second,
    })
}

#[derive(Clone)]
pub(super) struct NoOverlap {
    rectangles: Arc<[Rectangle]>,
    is_strict: bool,
    /// For each rectangle, its play on both axes when it was last compared with the others.
    compared_at: Cell,
    /// Scratch: the bounds at the start of the run.
    bounds: Vec<[Bounds; 2]>,
}

impl NoOverlap {
    pub(super) fn new(state: &mut State, rectangles: &[Rectangle], is_strict: bool) -> Self {
        Self {
            rectangles: rectangles.into(),
            is_strict,
            compared_at: state.cells.add(rectangles.iter().map(|_| i64::MAX)),
            bounds: vec![Default::default(); rectangles.len()],
        }
    }

    fn may_be_exempt(&self, rectangle: usize) -> bool {
        !self.is_strict && self.bounds[rectangle].iter().any(|on| on.size == 0)
    }

    #[inline]
    fn is_possible(&self, Order { axis, first, second }: Order) -> bool {
        self.bounds[first][axis].may_precede(self.bounds[second][axis])
    }

    /// Cites that two rectangles must be apart, and can be in no order but `left`.
    fn cite_others(&self, (a, b): (usize, usize), left: Option<Order>, why: &mut Why) {
        for order in orders(a, b).into_iter().filter(|&order| Some(order) != left) {
            let [first, second] = [order.first, order.second].map(|at| self.rectangles[at]);
            let size = self.bounds[order.first][order.axis].size;
            let latest = self.bounds[order.second][order.axis].latest;
            why.cite(first[order.axis].start.at_least(latest - size + 1));
            why.cite(first[order.axis].size.at_least(size));
            why.cite(second[order.axis].start.at_most(latest));
        }
        if !self.is_strict {
            let extents = self.rectangles[a].iter().chain(&self.rectangles[b]);
            why.cite_all(extents.map(|extent| extent.size.at_least(1)));
        }
    }

    fn enforce(&self, state: &mut State, order: Order) -> Outcome {
        let pair = (order.first, order.second);
        let [first, second] = [pair.0, pair.1].map(|at| self.rectangles[at][order.axis]);
        let Bounds { earliest, size, .. } = self.bounds[pair.0][order.axis];
        let latest = self.bounds[pair.1][order.axis].latest;
        let starts_late = first.start.at_least(earliest);
        let (is_long, must_end) = (first.size.at_least(size), second.start.at_most(latest));
        for (consequence, causes) in [
            (second.start.at_least(earliest + size), [starts_late, is_long]),
            (first.start.at_most(latest - size), [must_end, is_long]),
            (first.size.at_most(latest - earliest), [must_end, starts_late]),
        ] {
            state.enforce(consequence, |why| {
                why.cite_all(causes);
                self.cite_others(pair, Some(order), why);
            })?;
        }
        Ok(())
    }

    fn compare_with_others(&self, state: &mut State, a: usize) -> Outcome {
        state.watchdog.poll(self.bounds.len())?;
        for b in (0..self.bounds.len()).filter(|&b| b != a && !self.may_be_exempt(b)) {
            let mut possible = orders(a, b).into_iter().filter(|&order| self.is_possible(order));
            match (possible.next(), possible.next()) {
                (None, _) => return state.fail(|why| self.cite_others((a, b), None, why)),
                (Some(order), None) if !self.is_certain(state, order) => {
                    self.enforce(state, order)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn is_certain(&self, state: &State, Order { axis, first, second }: Order) -> bool {
        let last_end =
            self.bounds[first][axis].latest + state.max(self.rectangles[first][axis].size);
        last_end <= self.bounds[second][axis].earliest
    }
}

impl Propagator for NoOverlap {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        for extent in self.rectangles.iter().flatten() {
            subscriber.on_bounds([&extent.start]);
            subscriber.on_lower(extent.size.side);
        }
        subscriber.costs(8 * self.rectangles.len());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        for (bounds, rectangle) in self.bounds.iter_mut().zip(self.rectangles.iter()) {
            *bounds = rectangle.map(|extent| {
                let (earliest, latest) = state.bounds(extent.start);
                Bounds { earliest, latest, size: state.min(extent.size) }
            });
        }
        for (rectangle, [x, y]) in self.bounds.iter().enumerate() {
            let (cell, play) = (self.compared_at.nth(rectangle), x.play() + y.play());
            if play < state.cells.get(cell) && !self.may_be_exempt(rectangle) {
                self.compare_with_others(state, rectangle)?;
                state.cells.set(cell, play);
            }
        }
        Ok(Progress::Pruned)
    }
}
